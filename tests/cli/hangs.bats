# A loop that computes is called a hang without being run only if nothing ends it before the time-out.

load shortcuts

# endless SETUP BODY [DATA]
# The loop runs once, unless r5 is flipped. r9 never repeats, and `crash` ends the run.
endless() {
    program <<ASM
        ${3:-}
_start: movi r5, 0
        $1
lap:    $2
        mul r9, r9, r9; add r9, r9, r10; addi r10, r10, 1
        bne r5, r0, lap
        br _exit
crash:  break 0
ASM
}

# The run crashes long after the first proofs are tried, unless the time-out comes just before.
assert_crashes_late() {
    local end
    assert_outcomes DHW "${FLIPS[@]}" --timeout 1000000 || return
    end=$(sqlite3 rows.db 'SELECT time + latency FROM experiments LIMIT 1')
    ((end > 5000)) &&
        assert_outcomes DHW "${FLIPS[@]}" --timeout "$end" &&
        assert_outcomes TO "${FLIPS[@]}" --timeout $((end - 1))
}

@test "a hang that computes is proved, with a table, a store and a counter in memory" {
    endless nop "andi r11, r9, 0xFC; ldw r11, 0x1000(r11); xor r9, r9, r11; stb r9, 0x2000(r0)
        ldw r12, 0x2004(r0); addi r12, r12, 1; stw r12, 0x2004(r0); $(repeated 60 'mul r13, r9, r9')"
    assert_equal "$(outcomes_at_once "${FLIPS[@]}" --timeout 100000000000)" TO
}

@test "a counter that reaches its bound ends it" {
    endless 'movi r6, 3000' 'addi r6, r6, -1; beq r6, r0, crash'
    assert_crashes_late
}

@test "a comparison that wraps round ends it" {
    endless 'movia r6, 0x7FFFF000' 'addi r6, r6, 1; cmplti r7, r6, 0; bne r7, r0, crash'
    assert_crashes_late
}

@test "data that decides a branch ends it" {
    endless 'movi r7, 1234' 'xor r6, r10, r7; beq r6, r0, crash'
    assert_crashes_late
}

@test "a byte that counts in memory ends it" {
    endless nop "ldbu r6, 0x2001(r0); addi r6, r6, 1; stb r6, 0x2001(r0); ldb r6, 0x2001(r0)
        blt r6, r0, crash; $(repeated 40 nop)"
    assert_crashes_late
}

@test "loads that leave the memory end it, upwards and downwards" {
    endless 'movia r6, 0xE000' 'ldw r7, 0(r6); addi r6, r6, 4'
    assert_crashes_late
    endless 'movia r6, 0x20800' 'ldb r7, 0(r6); addi r6, r6, -1'
    assert_crashes_late
}

@test "an index that may leave the memory ends it" {
    endless 'movia r6, 0x20C00' 'andi r7, r10, 0x400; add r7, r7, r6; ldw r7, 0(r7)'
    assert_crashes_late
}

@test "stores that reach the loop's code end it" {
    endless 'movi r6, 0; ldw r7, crash(r0)' 'stw r7, 0(r6); addi r6, r6, 4' '.space 8000'
    assert_crashes_late
}

@test "stores that reach a word that the loop tests end it" {
    endless 'movi r6, 0x2000' 'stw r6, 0(r6); addi r6, r6, 4; ldw r7, 0x4000(r0); bne r7, r0, crash'
    assert_crashes_late
}

@test "stores that reach a variable of --detected are seen, at an alias too" {
    local start
    board 'strays: alias'
    for start in 0 0x80000; do
        endless "movia r6, $start" 'stw r6, 0(r6); addi r6, r6, 4' \
            '.space 8000; flag: .word 0; .size flag, 4; .space 8000'
        assert_outcomes TO "${FLIPS[@]}" --detected 'flag!=0' --timeout 12000
        assert_outcomes DSW "${FLIPS[@]}" --detected 'flag!=0' --timeout 12010
    done
}

@test "a variable of --detected that the loop writes is read at the time-out" {
    endless nop 'andi r6, r10, 0x800; stw r6, flag(r0)' 'flag: .word 0; .size flag, 4'
    assert_outcomes DSW "${FLIPS[@]}" --detected 'flag!=0' --timeout 20000
    assert_outcomes TO "${FLIPS[@]}" --detected 'flag!=0' --timeout 30000
}

@test "a variable of --detected that is already set has the time-out's latency" {
    endless 'stw r5, flag(r0)' nop 'flag: .word 0; .size flag, 4'
    assert_outcomes DSW "${FLIPS[@]}" --detected 'flag!=0' --timeout 20000
}

@test "a watchdog ends it" {
    board 'strays: fault' 'devices: {timer: {type: timer, address: 0x40000, period: 500us, watchdog: yes}}'
    endless 'movi r6, 4; movia r7, 0x40000; stwio r6, 4(r7)' nop
    assert_outcomes DHW "${FLIPS[@]}" --timeout 1000000
}
