# flipsim replay: the story of a stored fault, its three levels, and what it refuses.

load replaying

# story ID JQ_FILTER
story() {
    "$FLIPSIM" replay sum.db "$1" --format json | jq --compact-output --raw-output "$2"
}

@test "the story has the flip, the spread, the branch and the end, from the database alone" {
    local id
    id=$(flip_of values 4 4)
    rm sum.elf sum.c
    run -0 "$FLIPSIM" replay sum.db "$id"
    assert_contains "$output" 'from 0x00000002 to 0x00000012' 'sum.c:5, where that holds values+4' \
        "leaves the golden run's after" 'sum.c:11' 'is     !a' 'not    k' 'VF: value failure'
    assert_equal "$(story "$id" '.spread[] | select(.variable == "sum") | [.value, .golden, .line]')" \
        '[19,3,"sum.c:5"]'
    assert_equal "$(story "$id" '[.before, .after, .path, .end]')" '[2,18,"diverges","exit"]'
}

@test "a wild pointer is followed to its exception, and a masked flip until it fades" {
    run -0 "$FLIPSIM" replay sum.db "$(flip_of first 0 24)"
    assert_contains "$output" 'machine check' "loading from $(address_of values 0x1000000)" Latency
    assert_equal "$(story "$(fault_where "location = 'pc' AND bit = 0")" '[.path, .spread]')" \
        '["recovers",[]]'
}

@test "a trace has the golden run's PC beside each, and a state has the registers" {
    local id
    id=$(flip_of values 4 4)
    "$FLIPSIM" replay sum.db "$id" --level trace --before all --format json >faulty
    "$FLIPSIM" trace sum.elf --format json >golden
    assert_equal "$(jq -c 'map(.golden_pc | values)' faulty)" "$(jq -c 'map(.pc)' golden)"
    assert_equal "$(jq -r 'map(select(.pc != .golden_pc))[0].line' faulty)" sum.c:11
    assert_equal "$(jq length faulty)" "$(story "$id" .instructions)"
    "$FLIPSIM" replay sum.db "$id" --level state --before 1 --format json >states
    assert_equal "$(jq -c '.[:3] | map(.wrong)' states)" \
        "[\"\",\"$(address_of values 4)\",\"r10 $(address_of values 4)\"]"
    assert_equal "$(jq '.[2].r10' states)" 18
}

@test "stored faults of each model, and of both cores, end as stored" {
    local options words
    for options in '--bits 3' '--model stuck1' '--faults 2' '--targets code'; do
        read -ra words <<<"$options"
        "$FLIPSIM" campaign sum.elf --db other.db --replace --samples 40 "${words[@]}" >/dev/null
        run -0 "$FLIPSIM" replay other.db 1..40
        assert_contains "$output" '0 of 40 outcomes differ'
    done
    "$FLIPSIM" campaign "$WORKLOADS/de0-nano/crc32-O2.elf" --db nios2.db --samples 200 >/dev/null
    run -0 "$FLIPSIM" replay nios2.db --samples 30
    assert_contains "$output" '0 of 30 outcomes differ'
}

@test "a forged outcome is noticed, and a forged fault refused" {
    local id
    id=$(flip_of values 4 4)
    sqlite3 sum.db "UPDATE kind SET outcome = 'TO' WHERE outcome = 'VF'"
    assert_refused 1 'another result' TO -- replay sum.db "$id"
    run -1 "$FLIPSIM" replay sum.db "$id" "$id"
    assert_contains "$output" '2 of 2 outcomes differ'
    sqlite3 sum.db 'UPDATE site SET pc = pc + 4'
    assert_refused 2 'does not fit' damaged -- replay sum.db "$id"
}

@test "a stripped program's story goes by address, and says so" {
    powerpc-linux-gnu-strip sum.elf -o bare.elf
    "$FLIPSIM" campaign bare.elf --db bare.db --until "$(address_of _exit)" \
        --targets "$(address_of values 4)" >/dev/null
    run -0 "$FLIPSIM" replay bare.db 5
    assert_contains "$output" 'build with -g' "$(address_of sum)" 'VF: value failure'
}

@test "bad usage" {
    assert_refused 2 ids --samples -- replay sum.db
    assert_refused 2 'no fault 0' 'ids are 1 to' -- replay sum.db 0
    assert_refused 2 'not an id' -- replay sum.db 9..3
    assert_refused 2 --level 'one id' -- replay sum.db 1 2 --level trace
    assert_refused 2 --before '--level trace' -- replay sum.db 1 --before 3
    assert_refused 2 --reset --remote -- replay sum.db 1 --reset true
    "$FLIPSIM" campaign sum.elf --db sum.db --name second --samples 1 >/dev/null
    assert_refused 2 second --campaign -- replay sum.db 1
}
