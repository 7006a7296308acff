# Merged shards equal the campaign that ran in one piece, and merge refuses what does not add up.

load helpers
load databases

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    crc32=("$WORKLOADS/mpc565/crc32.elf" --set length=3)
}

# run_shards COUNT NUMBERS ARGUMENTS...
run_shards() {
    local number
    for number in $2; do
        "$FLIPSIM" campaign "${@:3}" --shard "$number/$1" --db "$number-of-$1.db" >/dev/null
    done
}

# assert_shards_add_up COUNT ARGUMENTS...
assert_shards_add_up() {
    rm -f ./*.db
    "$FLIPSIM" campaign "${@:2}" --db whole.db >whole.txt
    run_shards "$1" "$(seq "$1")" "${@:2}"
    "$FLIPSIM" merge ./*-of-*.db --db all.db >all.txt
    assert_same_results all.db whole.db
    cmp all.txt whole.txt
}

@test "the shards of an exhaustive campaign add up, and none overlaps or idles" {
    assert_shards_add_up 3 "${crc32[@]}" --label length=3
    local whole number part sum=0
    whole=$(sqlite3 whole.db 'SELECT faults FROM campaigns')
    for number in 1 2 3; do
        part=$(sqlite3 "$number-of-3.db" 'SELECT count(*) FROM experiments')
        ((part > whole * 30 / 100))
        sum=$((sum + part))
    done
    assert_equal "$sum" "$whole"
}

@test "so do one shard, more shards than faults, samples, and faults of several parts" {
    assert_shards_add_up 1 "${crc32[@]}" --samples 50
    assert_shards_add_up 5 "${crc32[@]}" --samples 3
    assert_shards_add_up 2 "${crc32[@]}" --samples 300 --sampling weight
    assert_shards_add_up 3 "$WORKLOADS/de0-nano/crc32.elf" --samples 200 --faults 2 --model stuck1
}

@test "so do logs, and an environment's observations" {
    assert_shards_add_up 2 "$WORKLOADS/mpc565/controller.elf" --set external_plant=1 --loops 4 \
        --environment motor --loop control_step --log command --output @log --samples 100
    (($(sqlite3 all.db 'SELECT count(*) FROM observations WHERE value != golden') > 0))
}

@test "so do the campaigns of a file" {
    printf '%s\n' "program: ${crc32[0]}" 'samples: 200' 'matrix: {set: {length: [1, 5]}}' >study.yaml
    assert_shards_add_up 2 study.yaml
    assert_equal "$(sqlite3 all.db 'SELECT name FROM campaigns' | xargs)" \
        'study-length1 study-length5'
    "$FLIPSIM" merge ./*-of-2.db --campaign '*5' --db some.db
    assert_equal "$(sqlite3 some.db 'SELECT name, complete FROM campaigns')" 'study-length5|1'
}

@test "shards may differ in engine and threads, share a file, and be named twice" {
    local campaign=("${crc32[@]}" --samples 500)
    "$FLIPSIM" campaign "${campaign[@]}" --db whole.db
    "$FLIPSIM" campaign "${campaign[@]}" --shard 3/3 --db a.db --engine reference
    "$FLIPSIM" campaign "${campaign[@]}" --shard 1/3 --db a.db --jobs 3
    "$FLIPSIM" campaign "${campaign[@]}" --shard 2/3 --db b.db --jobs 1
    "$FLIPSIM" merge b.db a.db b.db --db all.db
    "$FLIPSIM" merge a.db all.db b.db --db all.db
    assert_same_results all.db whole.db
}

@test "missing and unfinished shards are named, and nothing is written" {
    run_shards 7 '1 3 7' "${crc32[@]}" --samples 100
    assert_refused 2 'shards 2,4-6 of 7 are missing' -- merge ./*-of-7.db --db all.db
    sqlite3 3-of-7.db 'UPDATE shard SET is_finished = 0'
    assert_refused 2 'shard 3 of 7 is unfinished' -- merge ./*-of-7.db --db all.db
    assert_refused 2 2-of-7.db 'No such file' -- merge {1,2}-of-7.db --db all.db
    [[ ! -e all.db ]]
}

@test "a partial merge says so, and more shards or a plain run complete it" {
    local campaign=("${crc32[@]}" --samples 300)
    "$FLIPSIM" campaign "${campaign[@]}" --db whole.db
    run_shards 3 '1 2 3' "${campaign[@]}"
    run -0 "$FLIPSIM" merge {1,3}-of-3.db --partial --db all.db
    assert_contains "$output" PARTIAL 'only shards 1,3 of 3'
    cp all.db other.db
    "$FLIPSIM" merge 2-of-3.db --db all.db
    assert_same_results all.db whole.db
    "$FLIPSIM" campaign "${campaign[@]}" --db other.db
    assert_same_results other.db whole.db
}

@test "a merge takes what any --campaign names" {
    local name
    for name in a b c; do
        "$FLIPSIM" campaign "${crc32[@]}" --samples 10 --name $name --db three.db
    done
    "$FLIPSIM" merge three.db --db all.db --campaign a --campaign '[ac]'
    assert_equal "$(sqlite3 all.db 'SELECT name, faults FROM campaigns ORDER BY name' | xargs)" 'a|10 c|10'
    assert_refused 2 "campaign 'd'" -- merge three.db --db none.db --campaign d --campaign a
}

@test "shards of different campaigns are refused" {
    local campaign=("${crc32[@]}" --samples 100)
    run_shards 2 1 "${campaign[@]}"
    "$FLIPSIM" campaign "${campaign[@]}" --seed 2 --shard 2/2 --db seed.db
    assert_refused 2 'different campaigns' seed.db '--seed 2' -- merge 1-of-2.db seed.db --db all.db
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32-O2.elf" "${campaign[@]:1}" --name crc32 \
        --shard 2/2 --db program.db
    assert_refused 2 'another program' -- merge 1-of-2.db program.db --db all.db
    "$FLIPSIM" campaign "${campaign[@]}" --name other --shard 2/2 --db name.db
    assert_refused 2 "different campaigns, 'crc32' and 'other'" -- merge 1-of-2.db name.db --db all.db
    run_shards 3 '2 3' "${campaign[@]}"
    assert_refused 2 'shards of 2 and shards of 3' -- merge ./*-of-*.db --db all.db
    run_shards 2 2 "${campaign[@]}"
    sqlite3 2-of-2.db 'UPDATE campaign SET model_version = 0'
    assert_refused 2 'machine model' -- merge ./*-of-2.db --db all.db
    [[ ! -e all.db ]]
}

@test "another campaign of that name in the destination stays, unless it is to be replaced" {
    "$FLIPSIM" campaign "${crc32[@]}" --samples 10 --db all.db
    cp all.db before.db
    run_shards 2 '1 2' "${crc32[@]}" --samples 100
    assert_refused 2 --replace -- merge ./*-of-2.db --db all.db
    cp 2-of-2.db damaged.db
    sqlite3 damaged.db "UPDATE site SET verdicts = '~'"
    assert_refused 2 'damaged.db is damaged' -- merge 1-of-2.db damaged.db --db all.db --replace
    cmp all.db before.db
    "$FLIPSIM" merge ./*-of-2.db --db all.db --replace
    assert_equal "$(sqlite3 all.db 'SELECT faults, complete FROM campaigns')" '100|1'
}

@test "bad usage" {
    local campaign=(campaign "${crc32[@]}" --db none.db) text
    for text in 0/4 5/4; do
        assert_refused 2 'from 1 to 4' -- "${campaign[@]}" --shard "$text"
    done
    for text in 3 1/0 a/b 1/2/3 1/100001; do
        assert_refused 2 I/N -- "${campaign[@]}" --shard "$text"
    done
    assert_refused 2 --shard --samples -- "${campaign[@]}" --shard 1/2 --margin 5%
    assert_refused 2 --slurm --samples -- "${campaign[@]}" --slurm 2 --margin 5%
    assert_refused 2 --slurm 'from 1' -- "${campaign[@]}" --slurm 0
    assert_refused 2 'only one' -- "${campaign[@]}" --slurm 2 --shard 1/2
    assert_refused 2 '--slurm N' -- "${campaign[@]}" --sbatch time=5
    assert_refused 2 'chooses the array' -- "${campaign[@]}" --slurm 2 --sbatch '-t 5 --array=1'
    assert_refused 2 partition=short -- "${campaign[@]}" --slurm 2 --sbatch "-J 'open"
    assert_refused 2 --db -- merge none.db
    [[ -z $(compgen -G 'none*') ]]
}
