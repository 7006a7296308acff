# Parity, SECDED and scrubbing. The syndromes are worked from the columns that the manual gives: 0x0B,
# 0x0D, 0x0E, 0x13 and 0x15 for bits 0 to 4.

load helpers
load mpc565

WORD=0x3f8000
OTHER=0x3f8004

# The word is stored by instruction 3 and loaded by instruction 106. Instruction 107 stores one byte
# of the other word, and nothing uses the third.
setup_file() {
    compile_system "$BATS_FILE_TMPDIR/word.elf" <<'END'
        program
        set r9, 0x3f8000
        li r4, 100
        stw r4, 0(r9)
        mtctr r4
        nop
1:      bdnz 1b
load:   lwz r3, 0(r9)
        stb r4, 4(r9)
END
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/word.elf" .
}

# result PROTECTION TIME LOCATION BITS [OPTIONS...]
# The outcome, its detail, any latency, and whether the ECC made a correction.
result() {
    local bit flips=()
    for bit in $4; do flips+=(--flip "$3:$bit"); done
    "$FLIPSIM" inject word.elf --protect "$1" --at "$2" "${flips[@]}" "${@:5}" --format json |
        jq -r '[.outcome, .detail, .latency, .hw_corrected | values] | join(" ")'
}

@test "SECDED corrects one error and detects two, when the word is read" {
    assert_equal "$(result ram=secded 6 $WORD 0)" 'NI masked 1'
    assert_equal "$(result ram=secded 6 $WORD 38)" 'NI masked 1'
    assert_equal "$(result ram=secded 6 $WORD '0 1')" 'DHW ecc 101 0'
    assert_equal "$(result ram=secded 6 $WORD '0 32')" 'DHW ecc 101 0'
    assert_equal "$(result ram=secded 3 $WORD '0 1')" 'NI masked 0'
    assert_equal "$(result ram=secded 6 0x3f8008 '0 1')" 'NI latent 0'
}

@test "three errors are miscorrected, and four can go unseen" {
    run -0 "$FLIPSIM" inject word.elf --protect ram=secded --at 6 --flip=$WORD:{0,1,3}
    assert_contains "$output" "exit with status $((100 ^ 2#11011))" 'made a correction'
    assert_equal "$(result ram=secded 6 $WORD '0 32 33 35')" 'VF @status 0'
}

@test "parity detects one error and misses two" {
    assert_equal "$(result ram=parity 6 $WORD 5)" 'DHW parity 101 0'
    assert_equal "$(result ram=parity 6 $WORD 32)" 'DHW parity 101 0'
    assert_equal "$(result ram=parity 6 $WORD '0 1')" 'VF @status 0'
}

@test "the store of a byte, a fetch and the reading of an output decode the word" {
    assert_equal "$(result ram=parity 100 $OTHER 31)" 'DHW parity 8 0'
    assert_equal "$(result flash=parity 100 load 3)" 'DHW parity 7 0'
    assert_equal "$(result flash=secded 100 load 3)" 'NI latent 1'
    assert_equal "$(result ram=parity 107 $WORD 3 --output $WORD)" 'DHW parity 1 0'
    assert_equal "$(result ram=secded 107 $WORD 3 --output $WORD)" 'NI masked 1'
}

@test "a stuck bit is an error only while the word needs the other value" {
    assert_equal "$(result ram=parity 0 $WORD 2 --model stuck1)" 'NI latent 0'
    assert_equal "$(result ram=parity 0 $WORD 2 --model stuck0)" 'DHW parity 107 0'
    assert_equal "$(result ram=secded 0 $WORD 2 --model stuck0)" 'NI latent 1'
}

@test "a scrubber repairs one error before the next comes, and finds errors that nothing reads" {
    local second=(--at 100 --flip "$WORD:1")
    assert_equal "$(result ram=secded 6 $WORD 0 "${second[@]}")" 'DHW ecc 101 0'
    assert_equal "$(result ram=secded:50cycles 6 $WORD 0 "${second[@]}")" 'NI masked 1'
    assert_contains "$(result ram=parity:50cycles 6 0x3f8008 0)" 'DHW parity'
}

@test "a campaign strikes the check bits, counts corrections, and replays them" {
    printf 'from: mpc565\nmemories:\n  ram: {protection: SECDED, scrub: 1ms}\n' >ecc.yaml
    "$FLIPSIM" board word.elf --board ecc.yaml >printed.yaml
    run -0 "$FLIPSIM" campaign word.elf --board printed.yaml --targets mem --output @status --db ecc.db
    assert_contains "$output" 'Protection: ram with secded (scrubbed every' 'Corrected by an ECC: 78,'
    assert_equal "$(sqlite3 ecc.db "SELECT time, location, count(*), max(bit), sum(hw_corrected)
        FROM experiments WHERE outcome = 'NI' GROUP BY 1; SELECT target_bits FROM campaigns" | xargs)" \
        "106|0x003f8000|39|38|39 107|0x003f8004|39|38|39 $((36 * 1024 * 39 / 4))"
    run -0 "$FLIPSIM" replay ecc.db 39
    assert_contains "$output" 'check bit 38'
    "$FLIPSIM" faults word.elf --board ecc.yaml --targets mem --output @status --list --format csv >list.csv
    "$FLIPSIM" campaign word.elf --board ecc.yaml --from list.csv --db list.db
    assert_equal "$(sqlite3 list.db 'SELECT sum(hw_corrected) FROM experiments')" 78
}

@test "pruning gives the weights of a flip before every instruction" {
    assert_pruning_is_exact word.elf --protect ram=parity,flash=parity --targets "$WORD:12,load:8"
}

@test "faults that add up in a word give the reference engine's rows" {
    local common=(word.elf --targets "$WORD:12" --samples 300)
    assert_engines_agree "${common[@]}" --protect ram=secded:90cycles --faults 6
    assert_equal "$(reference_outcomes)" 'DHW NI VF'
    assert_engines_agree "${common[@]}" --protect ram=parity --model intermittent --period 30
    assert_equal "$(reference_outcomes)" 'DHW NI'
}

# The line is filled by instruction 3, and its tag is next read by instruction 106.
@test "a cache protects its data and its tags" {
    printf 'from: mpc565\ncaches:\n  dcache: {size: 1K, protection: parity}\n' >cached.yaml
    local cached=(--board cached.yaml)
    assert_equal "$(result ram=none 6 'dcache.data[0][0]' 0 "${cached[@]}")" 'DHW parity 101 0'
    assert_equal "$(result ram=none 6 'dcache.tag[0]' 32 "${cached[@]}")" 'DHW parity 101 0'
    assert_equal "$(result dcache=secded 6 'dcache.tag[0]' 15 "${cached[@]}")" 'NI masked 1'
    assert_equal "$(result ram=parity 0 0x3f8008 0 "${cached[@]}" --caches)" 'DHW parity 4 0'
    assert_engines_agree word.elf "${cached[@]}" --targets dcache --protect dcache=secded
    assert_equal "$(sqlite3 rows.db "SELECT count(*) FROM experiments
        WHERE location GLOB 'dcache.[dt]a*' AND outcome != 'NI'")" 0
}

@test "bad settings are refused with their cause" {
    assert_refused 2 "'hamming' is no protection" -- run word.elf --protect ram=hamming
    assert_refused 2 "no 'rom' to protect" 'flash, ram' -- run word.elf --protect rom=parity
    assert_refused 2 MEMORY=CODE -- run word.elf --protect secded
    assert_refused 2 'not a scrub period' -- run word.elf --protect ram=secded:100
    assert_refused 2 'can be scrubbed' -- run word.elf --protect ram=none:1ms
    assert_refused 2 'flash is read-only' -- run word.elf --protect flash=secded:1ms
    assert_refused 2 'ends at bit 32' -- inject word.elf --protect ram=parity --at 1 --flip $WORD:33
    printf 'from: mpc565\nmemories:\n  ram: {protection: parity, scrub: 0ms}\n' >bad.yaml
    assert_refused 2 bad.yaml:3 'not a scrub period' -- run word.elf --board bad.yaml
}
