# Hot code that has become the host's own gives the rows of the interpreter, which the reference
# engine keeps to.

load shortcuts

BOTH=(-- '--engine fast' '--without lanes')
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

@test "lanes that read a slow table each wait for it" {
    program <<'ASM'
        movi r5, 0; movia r6, 0x20000; movi r8, 1500
lap:    add r7, r5, r8; andi r7, r7, 0xFFC; add r7, r7, r6; ldw r9, 0(r7)
        addi r8, r8, -1; bne r8, r0, lap
        beq r5, r0, _exit; break 0
ASM
    assert_outcomes DHW "${FLIPS[@]}"
}

@test "lanes that read a table see their own changes to it" {
    program <<'ASM'
        movi r8, 600
lap:    andi r6, r4, 0x3C; ldw r7, 0x4000(r6); add r4, r4, r7; add r4, r4, r8
        andi r6, r4, 0x3F; ldb r7, 0x4000(r6); xor r4, r4, r7
        cmplti r6, r8, 300; beq r6, r0, next; stw r4, 0x4010(r0)
next:   addi r8, r8, -1; bne r8, r0, lap
ASM
    assert_outcomes 'NI VF' --targets r4 --during 20..60 --output 0x4010:1 "${BOTH[@]}"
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
