# campaign --explain: which shortcuts the plan chooses and why, and what their counters say.

load shortcuts

CRC=("$WORKLOADS/mpc565/crc32.elf" --set length=2)

# explain ARGUMENTS...
explain() {
    campaign_anew "$@" --explain >/dev/null 2>explained.txt || cat explained.txt
}

# explain_program OPTIONS...
explain_program() {
    explain program.elf --board board.yaml --jobs 1 "$@"
}

# The shortcuts that are off, with commas between them.
shortcuts_off() {
    sed -nE 's/^  (.*[a-z])  +off  .*/\1/p' explained.txt | grep -vx 'protected words' | paste -sd ,
}

# reason SHORTCUT
reason() {
    sed -nE "s/^  $1 +(on|off) +//p" explained.txt
}

# counter SHORTCUT MEANING
counter() {
    sed -nE "s/^  $1 +([0-9,]+)  $2\$/\\1/p" explained.txt | tr -d ,
}

# delay ITERATIONS
delay() {
    echo "movi r8, $1; delay: addi r8, r8, -1; bne r8, r0, delay"
}

@test "it writes only to stderr, and is no part of the campaign's identity" {
    "$FLIPSIM" campaign "${CRC[@]}" --db results.db >plain.txt 2>quiet.txt
    assert_equal "$(<quiet.txt)" ''
    "$FLIPSIM" campaign "${CRC[@]}" --db results.db --explain >same.txt 2>explained.txt
    diff plain.txt same.txt
    assert_equal "$(grep -v '^ ' explained.txt | xargs)" \
        'Engine plan for crc32: Engine counters for crc32: Campaign crc32 is already complete, with 15,439 faults.'
    assert_equal "$(counter engine faults)" 0
}

@test "plain flips take every shortcut but those for held bits and waits, and all threads are counted" {
    explain "${CRC[@]}" --set length=20 --jobs 3
    assert_equal "$(shortcuts_off)" 'concurrent simulation,wait loops'
    assert_equal "$(counter engine faults)" "$(sqlite3 rows.db 'SELECT count(*) FROM experiments')"
    (($(counter lanes groups) > 0))
    assert_equal "$(counter 'concurrent simulation' '.*')" ''
}

@test "a shortcut that is switched off takes those with it that need it" {
    local switch
    for switch in 'lanes=lanes' 'pacing=instruction offsets,rejoining' \
        'loops=loops,hang proofs' 'merging=merging,crash sharing' 'skipping=differential simulation' \
        'verdicts=early verdicts' 'translation=translation' \
        'interpreters=interpreters,translation,differential simulation,lanes'; do
        explain "${CRC[@]}" --samples 1 --without "${switch%=*}"
        assert_equal "$(shortcuts_off | sed 's/,\?concurrent simulation//; s/,wait loops//; s/^,//')" "${switch#*=}"
        assert_equal "$(reason "$(cut -d , -f 1 <<<"${switch#*=}")")" 'it was switched off'
    done
    assert_equal "$(reason lanes)" 'it needs the interpreters'
}

@test "the plan says what about a campaign rules a shortcut out" {
    explain "${CRC[@]}" --model stuck1 --samples 300 --jobs 1
    assert_equal "$(shortcuts_off)" 'instruction offsets,rejoining,lanes,hang proofs,wait loops'
    assert_contains "$(reason lanes)" 'hold a bit'
    (($(counter 'concurrent simulation' 'faults admitted') > 0))
    explain "${CRC[@]}" --samples 1 --log digest
    assert_equal "$(shortcuts_off)" 'crash sharing,early verdicts,concurrent simulation,rejoining,hang proofs,wait loops'
    assert_contains "$(reason rejoining)" logs
    explain "${CRC[@]}" --samples 1 --until 100 --output r9
    assert_contains "$(reason 'instruction offsets')" 'at a count of instructions'
    board 'values: {0x40800: {0: 0, 400us: 1}}'
    program <<<'movi r5, 0; movia r6, 0x40800; ldw r4, 0(r6)'
    explain_program "${FLIPS[@]}"
    assert_equal "$(reason rejoining)" 'the golden run reads a clock'
}

@test "the reference engine runs each fault alone" {
    explain "${CRC[@]}" --samples 7 --engine reference
    assert_equal "$(grep -c '  on  ' explained.txt) $(counter engine 'runs of one machine alone')" '1 7'
}

@test "flips that are overwritten converge, and flips that leave one state merge" {
    program <<<"movi r5, 0; nop; movi r5, 0; $(delay 100)"
    explain_program "${FLIPS[@]}"
    assert_equal "$(counter merging 'states converged.*') $(counter merging 'states merged.*')" '32 0'
    program <<<"movi r5, 0; cmpltu r4, r0, r5; movi r5, 0; $(delay 100)"
    explain_program "${FLIPS[@]}"
    assert_equal "$(counter merging 'states converged.*') $(counter merging 'states merged.*')" '0 31'
}

# Bits 16 and 18 to 29 lead to no memory, and the bus has no bit 31. For the PC, bit 17 leads to
# other memory in between, so that 18 is executed again.
@test "of the flips that take a base register or the PC out of memory, one is executed" {
    board '  far: {address: 0x40000000, size: 4K}' 'strays: fault'
    program <<<'movi r5, 0; ldw r6, 0(r5)'
    explain_program "${FLIPS[@]}"
    assert_equal "$(counter 'crash sharing' 'bus errors shared in lanes')" 12
    explain_program --targets pc --trigger at:1
    assert_equal "$(counter 'crash sharing' 'flips of the PC shared')" 11
}

@test "flips that lie unread skip most of the run" {
    program <<<"movi r5, 0; $(delay 30000); add r4, r5, r0"
    explain_program "${FLIPS[@]}"
    local skipped
    skipped=$(counter 'differential simulation' 'instructions passed by states')
    ((skipped > 32 * 55000 && skipped < 32 * 60000))
    (($(counter 'differential simulation' 'steps executed by batches') < 4))
}

# Every flip leads to the same delay of 200,000 instructions, so one run stands for all.
@test "most of a long delay is skipped" {
    program <<<'movi r5, 0; cmpltu r5, r0, r5; movia r6, 100000; mul r5, r5, r6
        delay: addi r5, r5, -1; bge r5, r0, delay'
    explain_program "${FLIPS[@]}" --timeout 1000000
    local skipped
    skipped=$(counter loops 'instructions skipped in faulty runs')
    ((skipped > 180000 && skipped < 200000))
}

@test "each hang that computes is proved once" {
    program <<<'movi r5, 0; spin: mul r9, r9, r9; add r9, r9, r10; addi r10, r10, 1; bne r5, r0, spin'
    explain_program "${FLIPS[@]}" --timeout 1000000
    assert_equal "$(counter 'hang proofs' proofs)" 32
}
