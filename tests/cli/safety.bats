#!/usr/bin/env bats
# Failure rates and diagnostic coverage. safety.bash has the program, with the cycles of its reads.

load helpers
load safety

setup_file() {
    prepare_ten_cycles
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# FIT = FIT per Mbit / 10^6 x bit-cycles / 10 cycles.
#   value   4 bits x 6 cycles, silent      1000 / 10^6 x  24 / 10 = 0.0024
#   guard  32 bits x 7 cycles, detected    1000 / 10^6 x 224 / 10 = 0.0224
#   r5      8 bits x 3 cycles, silent       500 / 10^6 x  24 / 10 = 0.0012
# The RAM has 36 KB, or 294,912 bits. The 320 bits of code are fetched from flash, and not struck.
@test "the failure rates are those worked by hand" {
    assert_equal "$(rates_of ram '.raw_fit, .silent, .detected, .safe, .unassessed' ten.db)" \
        '294.912 0.0024 0.0224 294.8872 0'
    assert_equal "$(rates_of registers '.silent, .detected' ten.db)" '0.0012 0'
    assert_equal "$(rates_of flash '.unassessed, .safe' ten.db)" '0.032 838.8288'
    assert_equal "$(rates_of total '.residual, .coverage, .residual_high' ten.db)" '0.0036 86.153846154 null'
    run -0 "$FLIPSIM" report ten.db "${RATES[@]}"
    assert_contains "$output" 'Residual rate: 0.0036 FIT' '320 bits of flash (320 of them code)' \
        'establish no ASIL or SIL'
}

@test "injecting at every cycle gives the rates that pruning does, late ones included" {
    ten_campaign time.db time --targets value,guard,r5 --trigger time
    # Of the guard's 7 cycles, the last 3 are within 7 cycles of the alarm.
    local database
    for database in ten.db time.db; do
        assert_equal "$(rates_of total '.silent, .detected, .late, .residual' $database --ftti 7cycles)" \
            '0.0036 0.0096 0.0128 0.0164'
    done
    assert_equal "$(figures '.[0] | .mechanism, .in_time, .in_time_from_read' ten.db --ftti 7cycles)" \
        'alarm 42.857142857 100'
    assert_equal "$(figures '.[0].in_time' ten.db --ftti 4cycles)" 0
}

@test "a span of time stands for all the time, and a part of the code only for its own" {
    # Cycles 5 to 8 hold 2 of the value's cycles and 3 of the guard's.
    ten_campaign scopes.db during --targets value,guard --during 4..8
    ten_campaign scopes.db in --targets value,guard --in 0x2010..0x2020
    assert_equal "$(rates_of ram '.silent, .detected, .unassessed' scopes.db --campaign during)" '0.002 0.024 0'
    assert_equal "$(rates_of ram '.silent, .detected, .unassessed' scopes.db --campaign in)" '0.0008 0.0096 0.0384'
    assert_refused 2 'its scope has gaps' -- report scopes.db --campaign in --ftti 1ms
    ten_campaign scopes.db both --in 0x2010..0x2020 --during 4..8
    assert_refused 2 'both in code and in time' -- report scopes.db --campaign both --rate ram=1
}

@test "a rate counts the faults of the campaign's model" {
    # 4 of the 31 pairs of adjacent bits reach the status, in 6 of 10 cycles: 0.032 x 4/31 x 0.6.
    ten_campaign models.db pairs --targets value --bits 2 --trigger time
    assert_equal "$(rates_of ram .silent models.db --campaign pairs)" 0.002477419
    # A permanent fault counts in full: 4 bits.
    ten_campaign models.db stuck --targets value --model stuck0 --trigger at:0
    assert_equal "$(rates_of ram '.silent, .unassessed' models.db --campaign stuck)" '0.004 0.032'
}

@test "a campaign that stands for no rate is refused with the reason, but has mechanisms" {
    local case words
    for case in 'outlasts the run:--model stuck1 --trigger time' 'no fault of a stored bit:--model skip' \
        'each run has several:--faults 2 --samples 20' 'stands for no other moment:--bits 2' \
        'moments stand for no others:--trigger at:6'; do
        read -ra words <<<"${case#*:}"
        [[ ${words[1]} == skip ]] || words+=(--targets 'guard,r7')
        ten_campaign none.db none --replace "${words[@]}"
        assert_refused 2 'gives no failure rate' "${case%%:*}" -- report none.db --rate ram=1
        assert_equal "$(figures 'map(.share) | add | round' none.db --by mechanism)" 100
    done
    ten_campaign shard.db shard --shard 1/2
    assert_refused 2 unfinished -- report shard.db --rate ram=1
    assert_refused 2 unfinished -- report shard.db --by mechanism
}

@test "a pool adds different targets, averages inputs, and counts no bit twice" {
    ten_campaign pool.db a-ram --targets value,guard
    ten_campaign pool.db a-registers --targets r5
    local fields='.silent, .detected, .safe, .unassessed'
    assert_equal "$(rates_of total "$fields" pool.db --pool)" "$(rates_of total "$fields" ten.db)"
    # With this input only 4 bits of r5 matter, which halves its rate: (0.0012 + 0.0006) / 2.
    ten_campaign pool.db b --targets value,guard,r5 --set value=15
    assert_equal "$(rates_of registers .silent pool.db --pool)" 0.0009
    ten_campaign pool.db a-memory --targets mem
    assert_refused 2 'the same bits of ram' -- report pool.db --pool --rate ram=1
    ten_campaign pool.db other --targets r6 --model set
    assert_refused 2 'differ in model' -- report pool.db --pool --rate ram=1 --campaign b --campaign other
}

@test "code in RAM is not assessed until a campaign strikes its fetches" {
    local campaign=("$FLIPSIM" campaign "$WORKLOADS/de0-nano/crc32-O2.elf" --set length=1 --db nios.db --samples 50)
    "${campaign[@]}" --name data --targets mem >/dev/null
    "${campaign[@]}" --name code --targets code >/dev/null
    local bytes
    bytes=$(sqlite3 nios.db "SELECT value FROM facts WHERE campaign = 'data' AND key = 'unstruck_code_bytes'")
    assert_equal "$(rates_of ram '.unassessed * 1000 / 8' nios.db --campaign data)" "$bytes"
    assert_equal "$(rates_of ram .unassessed nios.db --pool)" 0
    # A fault at any moment strikes all of the RAM, and the header says the same.
    "${campaign[@]}" --name time --targets mem --trigger time >/dev/null
    assert_equal "$(rates_of ram .unassessed nios.db --campaign time)" 0
    assert_equal "$(figures '.[0].unstruck_code_bytes' nios.db --campaign time)" 0
}

# The program has 7 instructions, and writes an eighth: `blr`.
@test "code that the program writes to RAM is a target under every trigger" {
    cat >written.s <<'END'
        .globl _start
_start: lis 4, 0x4E80
        ori 4, 4, 0x20
        lis 9, 0x3f
        stwu 4, 0x7000(9)
        mtlr 9
        blrl
_exit:  b _exit
END
    link_ten written.s written.elf
    local case
    for case in read=32 write=32 at:5=32 time=$((7 * 32)); do
        "$FLIPSIM" campaign written.elf --targets code --trigger "${case%=*}" --db written.db --replace >/dev/null
        assert_equal "$(sqlite3 written.db "SELECT count(*) FROM experiments WHERE location LIKE '0x%3f7000'")" "${case#*=}"
    done
    assert_equal "$(rates_of ram .unassessed written.db)" 0
}

@test "the limits of samples hold the exact rate, alone and in a pool" {
    local campaign=("$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32-O2.elf" --set length=4 --db samples.db)
    "${campaign[@]}" --name all --targets gpr,mem >/dev/null
    "${campaign[@]}" --name read --targets gpr,mem --samples 2000 >/dev/null
    "${campaign[@]}" --name weight --targets gpr,mem --samples 2000 --sampling weight >/dev/null
    "${campaign[@]}" --name part-1 --targets gpr --samples 2000 --trigger time >/dev/null
    "${campaign[@]}" --name part-2 --targets mem --samples 100 >/dev/null
    local exact name
    exact=$(rates_of total .residual samples.db --campaign all)
    for name in read weight 'part-*'; do
        assert_equal "$(rates_of total ".residual_low < $exact and $exact < .residual_high" \
            samples.db --pool --campaign "$name" --confidence 99.9%)" true
    done
    assert_equal "$(rates_of total .unassessed samples.db --pool --campaign 'part-*')" \
        "$(rates_of total .unassessed samples.db --campaign all)"
    assert_equal "$(rates_of total '.residual_high / .residual_low < 1.2' samples.db --campaign weight)" true
}

@test "samples of different inputs narrow a pool's limits, and copies of one sample do not" {
    local campaign=("$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32-O2.elf" --set length=2 --db many.db
        --samples 200 --sampling weight --jobs 1) i
    for i in 1 2 3 4; do
        "${campaign[@]}" --name "input$i" --set "input=a$i" >/dev/null
        "${campaign[@]}" --name "copy$i" --set input=a1 >/dev/null
    done
    width() {
        figures 'map(select(.view == "weighted" and .outcome == "VF")) | last | (.count_high - .count_low) / .count' \
            many.db --pool --campaign "$1"
    }
    # Four independent samples halve it.
    assert_equal "$(jq -n "$(width input1) as \$one | [$(width 'input*'), $(width 'copy*')] |
        map(. / \$one * 2 | round)" -c)" '[1,2]'
}

@test "a cache is not assessed until it is struck" {
    local campaign=("$FLIPSIM" campaign "$WORKLOADS/de0-nano/crc32-O2.elf" --set length=1 --db caches.db --samples 50)
    "${campaign[@]}" --name plain >/dev/null
    "${campaign[@]}" --name on-data --caches --targets mem,dcache >/dev/null
    "${campaign[@]}" --name on-code --targets code,icache >/dev/null
    assert_equal "$(rates_of cache '.unassessed == .raw_fit, .safe' caches.db --campaign plain --rate cache=1000)" 'true 0'
    assert_equal "$(figures '.[] | select(.level == "kind" and (.kind == "cache" or .kind == "ram")) | .unassessed' \
        caches.db --campaign 'on-*' --pool --rate ram=1000,cache=1000)" '0 0'
}

@test "each software check has its own coverage, and a hang is no detection" {
    compile_asm checks.elf <<'END'
        .globl first, second
        li r5, 0
        li r6, 0
        li r7, 0
        li r8, 0
        cmpwi r5, 0
        bne first
        cmpwi r6, 0
        bne second
        lis r9, flag@ha
        stw r7, flag@l(r9)
        cmpwi r8, 0
1:      bne 1b
        li r3, 0
        blr
first:  b first
second: b second
        .data
flag:   .long 0
        .size flag, 4
END
    local options=(checks.elf --output @status --in main --targets 'r5,r6,r7,r8' --trigger write
        --detected second --detected flag --detected first)
    assert_engines_agree "${options[@]}"
    assert_equal "$(figures '.[] | .mechanism, .effect, .amount, .share' "$BATS_TEST_TMPDIR/rows.db" --by mechanism)" \
        'first detected 32 25 flag detected 32 25 second detected 32 25 null silent 0 0 null hang 32 25'
}

@test "SECDED corrects and parity detects, and check bits have the region's rate" {
    ten_campaign ecc.db secded --targets mem --protect ram=secded
    ten_campaign ecc.db parity --targets mem --protect ram=parity
    # A word has 39 bits, which are exposed for 6 and for 7 cycles: 1000 / 10^6 x 39 x 13 / 10.
    assert_equal "$(rates_of ram '.bits, .residual, .corrected, .unassessed' ecc.db --campaign secded)" \
        "$((9216 * 39)) 0 0.0507 0"
    assert_equal "$(figures '.[0] | .mechanism, .share' ecc.db --campaign secded --by mechanism)" 'ecc correction 100'
    assert_equal "$(figures '.[0] | .mechanism, .share' ecc.db --campaign parity --by mechanism)" 'parity 100'
}

@test "the rows of the FMEDA table add up to each part's raw rate" {
    "$FLIPSIM" report ten.db "${RATES[@]}" --table fmeda --format csv >fmeda.csv
    run -0 sqlite3 :memory: '.import --csv fmeda.csv modes' \
        'SELECT max(abs(total - raw_fit)) < 1e-9 FROM (SELECT sum(fit) AS total, raw_fit FROM modes GROUP BY part)' \
        "SELECT effect, mechanism, fit, iso_26262, iec_61508 FROM modes WHERE part = 'ram' AND fit + 0 BETWEEN 1e-9 AND 1"
    assert_equal "$output" '1
detected|alarm|0.0224|multiple-point|dangerous detected
silent||0.0024|single-point or residual|dangerous undetected'
}

@test "a ranking in FIT weighs each line by the rate of what it reads" {
    assert_equal "$(figures '.[] | .group, .fit' ten.db --by line "${RATES[@]}")" 'ten.s:7 0.0024 ten.s:9 0.0012'
    ten_campaign ranks.db ram --targets value,guard
    ten_campaign ranks.db registers --targets r5
    assert_equal "$(figures '.[] | .group, .share' ranks.db --pool --by line --rate ram=1,registers=3)" 'ten.s:9 75 ten.s:7 25'
    run -0 "$FLIPSIM" report ten.db --by variable "${RATES[@]}"
    assert_contains "$(tr -s ' ' <<<"$output")" 'value 66.67 0.0024'
}

@test "storage without a rate gets none, and is named" {
    run -0 "$FLIPSIM" report ten.db --rate 'RAM = 1e3 FIT' --rate cache=5
    assert_contains "$output" 'Residual rate: 0.0024 FIT; some storage in use has no rate' 'although in use: registers, flash' 'has no cache'
}

@test "a bad rate is refused with its cause" {
    local case
    for case in 'ram:as in ram=100' '=5:as in ram=100' ':as in ram=100' 'ram=:not a number' 'ram=nan:not a number' \
        'ram=0x10:not a number' 'ram=-1:negative' 'ram=1e999:one upset per bit' 'ram=1,200:a comma separates' \
        'cache=1:none of the storage' 'ram=1,RAM=2:two rates' "sram=1:no storage 'sram'; name one of registers, ram"; do
        assert_refused 2 --rate "${case#*:}" -- report ten.db --rate "${case%%:*}"
    done
    assert_refused 2 '--ftti 10' 'with its unit' -- report ten.db --ftti 10
    assert_refused 2 'raw rates' -- report ten.db --table fmeda
    assert_refused 2 '--by task' 'no use' -- report ten.db --rate ram=1 --by task
}

@test "a database of format 1 has mechanisms, and says why it has no rates" {
    cp "$BATS_TEST_DIRNAME/formats/1.db" .
    assert_refused 2 'older versions' -- report 1.db --campaign tiny --rate ram=1
    assert_equal "$(figures '.[] | select(.effect == "silent") | .amount' 1.db --campaign tiny --by mechanism)" \
        "$(sqlite3 1.db "SELECT sum(weight) FROM experiments WHERE campaign = 'tiny' AND outcome = 'VF'")"
}
