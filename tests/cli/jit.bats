# Hot code that has become the host's own gives the rows of the interpreter, which the reference
# engine keeps to.

load shortcuts

BOTH=(-- '--engine fast' '--without lanes')
LONG=("${FLIPS[@]}" --samples 2 --timeout 1000000 -- '--without lanes,loops' '--engine fast')
CALLR_R6=0x303EE83A
BRANCH_TO_NEXT=6

@test "code that is flipped while hot runs as flipped, and then as restored" {
    program <<'ASM'
        movi r8, 400
lap:    addi r4, r4, 3; xor r4, r4, r8; addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_outcomes 'DHW NI TO VF' --targets code --during 600..608 "${BOTH[@]}"
}

@test "a store into the running block takes effect at once" {
    program <<'ASM'
        movi r5, 0; movi r8, 600; movi r6, 0x2000
        ldw r7, other(r0); movi r10, 100
lap:    stw r7, 0(r6)
target: addi r4, r4, 1
        xor r9, r9, r5; addi r8, r8, -1
        sub r6, r8, r10; cmpltu r6, r0, r6; movi r11, 0x2000; mul r6, r6, r11; addi r6, r6, target
        bne r8, r0, lap
        br _exit
other:  addi r4, r4, 77
ASM
    assert_outcomes NI "${FLIPS[@]}" "${BOTH[@]}"
}

# A flip of r5 keeps the loop going, and the flag tells at which instruction the time-out came.
@test "wait states count, and a limit in cycles is met exactly" {
    local nanoseconds
    program <<'ASM'
flag:   .word 0; .size flag, 4
_start: movi r5, 0; movia r6, 0x20000; movi r8, 300
lap:    stw r5, flag(r0); ldw r7, 0(r6); add r7, r7, r8; stw r7, 0(r6)
        andi r7, r7, 0xFC; add r7, r7, r6; ldb r9, 0x100(r7); mul r9, r9, r7
        addi r8, r8, -1; blt r0, r8, lap; bne r5, r0, lap
ASM
    for nanoseconds in 2000000 2000300 2000700; do
        assert_outcomes DSW "${FLIPS[@]}" --detected 'flag!=0' --timeout ${nanoseconds}ns "${BOTH[@]}"
    done
}

@test "one block serves a memory and its alias, each with its own return addresses" {
    board 'strays: alias'
    program <<ASM
_start: movi r5, 0; andi r6, r5, 0xFFFF; sub r5, r5, r6; movia ra, begin; add ra, ra, r5; ret
leaf:   add r4, r4, ra; ret
begin:  movi r8, 300
lap:    movia r6, leaf; add r6, r6, r5; .word $CALLR_R6
        addi r8, r8, -1; bne r8, r0, lap
        call _exit
ASM
    assert_outcomes 'NI VF' "${FLIPS[@]}" --output r4 "${BOTH[@]}"
}

@test "more blocks than the cache holds" {
    local loop blocks
    blocks=$(repeated 100 "$BRANCH_TO_NEXT" | paste -sd ,)
    echo 'memories: {ram: {address: 0, size: 128K}}' >board.yaml
    {
        echo 'movi r5, 0; movi r7, 2; again: nop'
        for loop in loop{1..170}; do
            echo "movi r8, 60; $loop: .word $blocks; add r4, r4, r8; addi r8, r8, -1; bne r8, r0, $loop"
        done
        echo 'addi r7, r7, -1; beq r7, r0, _exit; call again'
    } | program
    assert_outcomes NI "${FLIPS[@]}" --samples 1 --without skipping
}

@test "a hot loop's printing is compared, and heard by --cut and --until-text after it has gone wrong" {
    board 'strays: fault' 'devices: {uart: {type: uart, address: 0x40000}}'
    program <<'ASM'
        movi r5, 0; movia r6, 0x40000; movi r8, 600
        movi r7, 33; stwio r7, 4(r6); movi r7, 10; stwio r7, 4(r6)
lap:    ldwio r7, 8(r6); andi r7, r7, 0x40; beq r7, r0, lap
        cmplti r7, r8, 200; mul r7, r7, r5; addi r7, r7, 46; stwio r7, 4(r6)
        addi r8, r8, -1; bne r8, r0, lap
        movi r7, 10; stwio r7, 4(r6); movi r8, 100; movi r7, 32
ending: stwio r7, 4(r6); addi r7, r7, 1; addi r8, r8, -1; bne r8, r0, ending
ASM
    assert_outcomes 'NI VF' "${FLIPS[@]}" "${BOTH[@]}"
    assert_outcomes 'NI VF' "${FLIPS[@]}" --cut '!' --cut z "${BOTH[@]}"
    assert_outcomes NI "${FLIPS[@]}" --until-text xyz --output r8 "${BOTH[@]}"
}

@test "an interrupt that a hot wrctl or eret lets in comes at once" {
    timers 'period: 150'
    faulty_program 'stwio r0, 0x7000(r0); add r4, r4, ea; add r4, r4, r8' <<'ASM'
        movi r7, 1; wrctl ienable, r7; movi r6, 7; stwio r6, 0x7004(r0); movi r8, 2000
lap:    wrctl status, r0; mul r9, r9, r9; wrctl status, r7; rdctl r6, status; add r4, r4, r6
        wrctl status, r0; wrctl estatus, r7; movi ea, next; eret
next:   addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_breaks_late "${LONG[@]}"
}

@test "a held bit of a control register resists a hot wrctl and eret" {
    local body
    for body in 'wrctl status, r0' 'movi ea, next; eret'; do
        program <<ASM
        movi r8, 600
lap:    $body
next:   rdctl r6, status; add r4, r4, r6; addi r8, r8, -1; bne r8, r0, lap
tell:   addi r4, r4, -1; blt r0, r4, tell
        beq r4, r0, crash; br _exit
crash:  break 0
ASM
        assert_breaks_late --targets status --trigger at:1 --duration 2500 -- '--without loops'
    done
}

@test "a hot store to a device raises its interrupt at once, and brings its next event forward" {
    timers 'period: 1ms'
    faulty_program 'stwio r0, 0x7000(r0); add r4, r4, ea; mul r4, r4, r7' <<ASM
        movi r7, 5; wrctl ienable, r7; wrctl status, r7; movi r8, 400
lap:    andi r6, r8, 31; stwio r6, 0x7008(r0); stwio r7, 0x7004(r0); $(repeated 50 nop)
        addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_breaks_late "${LONG[@]}"
}

@test "hot stores to a device are seen by --lockstep and @writes" {
    timers 'period: 1ms'
    program <<'ASM'
        movi r5, 0; movi r8, 600
lap:    cmplti r7, r8, 200; mul r7, r7, r5; stwio r7, 0x7008(r0); addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_outcomes DHW "${FLIPS[@]}" --lockstep "${BOTH[@]}"
    assert_outcomes VF "${FLIPS[@]}" --output @writes:0x7008 "${BOTH[@]}"
}

@test "an idle loop is left at the cycle of its interrupt, but one that counts is run" {
    local body period
    for body in 'movi r6, 2; add r7, r6, r9; beq r7, r0, crash' 'addi r4, r4, 1'; do
        for period in 5000 5001 5002; do
            timers "period: $period"
            faulty_program 'br woken' <<ASM
        movi r6, 5; wrctl ienable, r6; wrctl status, r6; stwio r6, 0x7004(r0)
wait:   $body; br wait
woken:  add r4, r4, ea
ASM
            assert_breaks_late "${LONG[@]}"
        done
    done
}

@test "an idle loop waits for four billion cycles at once" {
    [[ $(uname -m) == x86_64 ]] || skip 'only x86-64 has translations'
    timers 'period: 4000000000'
    faulty_program 'break 0' <<'ASM'
        movi r6, 5; wrctl ienable, r6; wrctl status, r6; stwio r6, 0x7004(r0)
wait:   br wait
ASM
    assert_equal "$(outcomes_at_once "${FLIPS[@]}" --timeout 100s --without lanes,loops)" DHW
}

@test "a base and an offset whose sum wraps round reach the memory" {
    faulty_program <<'ASM'
        movi r8, 300; movi r7, -0x1000
lap:    ldw r6, 0x3000(r7); add r4, r4, r6; add r4, r4, r8; stw r4, 0x3000(r7)
        addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_breaks_late "${LONG[@]}"
}

@test "so does a negative offset from a small base, at the top of the addresses" {
    printf '%s\n' 'from: mpc565' 'memories: {top: {address: 0xFF000000, size: 16M}}' >board.yaml
    compile_asm program.elf <<'ASM'
        li r3, 0
        li r4, 300
        mtctr r4
        li r5, 8
1:      lwz r6, -16(r5)
        mullw r6, r6, r4
        add r6, r6, r3
        stw r6, -16(r5)
        bdnz 1b
        blr
ASM
    assert_outcomes VF --targets r3 --in main --output 0xFFFFFFF8:4 --during 0..40 --samples 2
}

@test "a hot jump drops the bits that the PC lacks" {
    faulty_program <<'ASM'
        movi r8, 300
lap:    movi ra, next; orhi ra, ra, 0x4000; andi r6, r8, 3; add ra, ra, r6; ret
        addi r4, r4, 1
next:   addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_breaks_late "${LONG[@]}"
}

@test "a block that changes back and forth runs as it is each time" {
    faulty_program <<'ASM'
        movi r9, 9; ldw r10, target(r0); ldw r11, other(r0); ldw r12, third(r0)
again:  stw r11, target(r0); add r13, r10, r0; add r10, r11, r0; add r11, r12, r0; add r12, r13, r0
        movi r8, 300
lap:    xor r4, r4, r8
target: addi r4, r4, 1
        addi r8, r8, -1; bne r8, r0, lap
        addi r9, r9, -1; bne r9, r0, again
other:  addi r4, r4, 77
third:  addi r4, r4, 5
ASM
    assert_breaks_late "${LONG[@]}"
}

@test "hot misaligned accesses wait twice, and stop at the end of the memory" {
    local ram
    for ram in '' ', waits: {load: 3}' ', waits: {store: 2}'; do
        printf '%s\n' 'from: mpc565' "memories: {ram: {address: 0x3F7000, size: 36K$ram}}" >board.yaml
        faulty_powerpc_program <<'ASM'
        lis r6, 0x40; andi. r5, r5, 3; subf r6, r5, r6; addi r6, r6, -900
1:      lwz r7, 4(r6); lha r8, 3(r6); add r7, r7, r8; add r7, r7, r6; stw r7, 0(r6)
        addi r6, r6, 4; b 1b
ASM
        assert_outcomes DHW "${POWERPC_FLIPS[@]}" -- '--without lanes,loops'
    done
}

@test "the functions that must keep the vector registers call no others" {
    [[ $(uname -m) == x86_64 ]] || skip 'there is no JIT for this host'
    local name
    for name in warp warp_access; do
        ar x "$(dirname "$FLIPSIM")/libflipsim_sim.a" "$name.c.o"
        objdump --disassemble --reloc "$name.c.o" | grep -v __stack_chk_fail >code
        assert_contains "$(<code)" ret
        run -1 grep -E '[xyz]mm[0-9]|R_X86_64_PLT32\s+[^w]' code
    done
}
