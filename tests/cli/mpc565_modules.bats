# The MPC565's timers, watchdog, interrupt controller and serial ports. Expected values are worked
# out from docs/reference/mpc565-board.md: a timer ticks at each multiple of 40 cycles unless SCCR
# says otherwise.

load helpers
load mpc565

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the time base stands still until it is enabled, and follows SCCR" {
    compile_system time.elf <<'END'
        .macro wait             # 2 + 199 * 2 + 1 = 401 cycles
        li r4, 200; mtctr r4; bdnz .
        .endm
        program
        usiu
        wait
        mftb r20                # At cycle 402.
        li r4, -1; mttbl r4
        li r4, 1
        sth r4, TBSCR(r31)      # At 406.
        wait
        mftb r21                # At 808, after the 10 ticks from 440 to 800.
        mftbu r22
        lis r4, 0x200
        stw r4, SCCR(r31)       # At 811.
        wait
        mftb r23                # At 1213, after the 25 ticks from 816 to 1200.
END
    assert_equal "$(registers_after time.elf r20 r21 r22 r23)" '0 9 1 22'
}

@test "the decrementer interrupts once, on the tick after zero" {
    compile_system decrementer.elf <<'END'
        vector 0x900
        addi r3, r3, 1          # At 402, after the interrupt at 400.
        mfdec r20
        mfsrr0 r21
        li r5, 1
        rfi                     # At 406.
        program
        usiu
        li r4, 9; mtdec r4
        li r4, 1; sth r4, TBSCR(r31)
        mtspr EIE, r0
        nop
idle:   cmpwi r5, 0             # From cycle 7 on, 131 rounds of 3 cycles reach 400.
        beq idle
END
    assert_equal "$(registers_after decrementer.elf r20 r21)" 'ffffffff 201c'
    assert_equal "$(counts_of decrementer.elf)" "status 1, $((7 + 131 * 2 + 5 + 2)) in 410"
}

@test "a write that sets the decrementer's top bit is a request, which waits for MSR.EE" {
    compile_system request.elf <<'END'
        vector 0x900
        mfsrr0 r3
        b _exit
        program
        li r4, -1; mtdec r4
        nop
        mtspr EIE, r0
        b .                     # 0x2010
END
    assert_equal "$(registers_after request.elf r3)" 2010
}

# compile_pit SCCR SIMASK
# It exits in the third interrupt of the PIT, at level 2 with a count of 4.
compile_pit() {
    compile_system pit.elf <<END
        vector 0x500
        lbz r20, SIVEC(r31)
        lwz r21, SIPEND(r31)
        lhz r22, PISCR(r31)
        sth r22, PISCR(r31)     # It has PS set, which clears PS.
        lwz r23, SIPEND(r31)
        lhz r24, PITR(r31)
        addi r3, r3, 1
        cmpwi r3, 3
        beq _exit
        rfi
        program
        usiu
        lis r4, $1; stw r4, SCCR(r31)
        lis r4, $2; stw r4, SIMASK(r31)
        li r4, 4; sth r4, PITC(r31)
        li r4, 0x2005; sth r4, PISCR(r31)
        mtspr EIE, r0
        b .
END
}

cycles_of() {
    "$FLIPSIM" run "$@" --format json --limit 100000 | jq .cycles
}

@test "the PIT interrupts at its level, every PITC + 1 ticks" {
    compile_pit 0 0x400
    assert_equal "$(registers_after pit.elf r20 r21 r22 r23 r24)" '14 4000000 2085 0 4'
    # The third period ends as a branch does. Entry takes 2 cycles, and the handler 11 to exit.
    assert_equal "$(cycles_of pit.elf)" $((3 * 5 * 40 + 2 + 11))
    compile_pit 0x100 0x400
    assert_equal "$(cycles_of pit.elf)" $((3 * 5 * 2560 + 2 + 11))
}

@test "SIMASK holds back a level" {
    compile_pit 0 0x100
    assert_equal "$(registers_after pit.elf r3 -- --until 1ms)" 0
}

@test "the PLL is locked, other modules are stubs, and holes are machine checks" {
    compile_system stubs.elf <<'END'
        program
        usiu
        lis r4, 0x90; stw r4, PLPRCR(r31); lwz r20, PLPRCR(r31)
        stw r4, 0x6800(r31); lwz r21, 0x6800(r31)
END
    run --separate-stderr registers_after stubs.elf r20 r21
    assert_equal "$output" '910000 0'
    # shellcheck disable=SC2154 # `run` sets it.
    [[ $stderr != *warning* ]]
    compile_system hole.elf <<<'program; usiu; lwz r3, 0x5800(r31)'
    assert_refused 1 'machine check' 'loading from 0x00305800' -- run hole.elf
}

# compile_watched SYPCR
# It services the watchdog in each of 50 rounds of 6 cycles. SYPCR is written at cycle 3.
compile_watched() {
    compile_system watched.elf <<END
        vector 0x100
        mfsrr1 r3
        b _exit
        program
        usiu
        set r4, $1
        stw r4, SYPCR(r31)
        stw r0, SYPCR(r31)      # Only the first write counts.
        li r5, 0x556C
        li r6, 0xAA39 - 0x10000
        li r7, 50
round:  sth r5, SWSR(r31)       # First at instruction 8 and cycle 8.
        sth r6, SWSR(r31)
        addi r7, r7, -1
        cmpwi r7, 0
        bne round
END
}

@test "a watchdog that is no longer serviced is DHW" {
    compile_watched 0x00640006
    assert_equal "$(counts_of watched.elf)" 'status 0, 258 in 307'
    # Either key is wrong from the start. Cycle 103 passes in the last instruction of round 16.
    assert_equal "$(outcome_of watched.elf --at 8 --flip r5:0)" 'DHW watchdog reset 80'
    assert_equal "$(outcome_of watched.elf --at 8 --flip r6:15)" 'DHW watchdog reset 80'
    assert_equal "$(outcome_of watched.elf --at 8 --flip r6:15 --deliver-exceptions)" \
        'DHW watchdog reset 80'
    assert_equal "$(outcome_of watched.elf --at 8 --flip r6:16)" 'NI latent'
}

@test "the watchdog can be prescaled, or raise the non-maskable interrupt" {
    compile_watched 0x00010007
    assert_equal "$(outcome_of watched.elf --at 8 --flip r5:0)" 'NI latent'
    compile_watched 0x00040006
    assert_refused 1 'after 7 instructions: watchdog reset' -- run watched.elf
    compile_watched 0x00060004
    assert_equal "$(registers_after watched.elf r3)" 3000
}

@test "a serial port receives --input, a frame's time apart" {
    compile_system echo.elf <<'END'
        program
        usiu
        li r4, 10; sth r4, SCI_BAUD(r31)
        li r4, 0xC; sth r4, SCI_CONTROL(r31)
1:      lhz r4, SCI_STATUS(r31)
        andi. r4, r4, 0x40
        beq 1b
        lhz r4, SCI_DATA(r31)
        addi r5, r4, 1
        sth r5, SCI_DATA(r31)
        cmpwi r4, 'L'
        bne 1b
END
    printf HAL >input
    run --separate-stderr "$FLIPSIM" run echo.elf --input input
    assert_equal "$output" IBM
    local cycles
    cycles=$(cycles_of echo.elf --input input)
    ((cycles > 3 * 3200 && cycles < 3 * 3200 + 50))
    assert_refused 1 'polling 0x0030500c (sci1)' -- run echo.elf --limit 100000
}

@test "a serial port interrupts at the level of QDSCI_IL, and those from 7 up share one" {
    local level expected
    printf ab >input
    for level in '3 1c 10000000' '9 3c 400000'; do
        read -r level expected <<<"$level"
        compile_system receive.elf <<END
            vector 0x500
            lbz r20, SIVEC(r31)
            lwz r21, UIPEND(r31)
            lhz r4, SCI_DATA(r31)
            add r3, r3, r4
            rfi
            program
            usiu
            li r4, $level << 8; sth r4, QDSCI_IL(r31)
            lis r4, 0x5555; stw r4, SIMASK(r31)
            li r4, 0x24; sth r4, SCI_CONTROL(r31)
            mtspr EIE, r0
END
        assert_equal "$(registers_after receive.elf r3 r20 r21 -- --input input)" "c3 $expected"
    done
}

# Two timers, the receiver, a system call and the watchdog, around a loop with a critical section.
compile_busy() {
    printf 'busy' >input
    compile_system busy.elf <<'END'
        vector 0x500
        mtsprg 0, r4
        lhz r4, PISCR(r31); sth r4, PISCR(r31)
        lhz r4, SCI_DATA(r31); add r10, r10, r4
        sth r5, SWSR(r31); sth r6, SWSR(r31)
        mfsprg r4, 0
        rfi
        vector 0x900
        mtdec r7
        addi r10, r10, 1
        rfi
        vector 0xC00
        sth r10, SCI_DATA(r31)
        rfi
        program
        usiu
        set r4, 0x01000006; stw r4, SYPCR(r31)
        li r5, 0x556C; li r6, 0xAA39 - 0x10000
        li r7, 2; mtdec r7
        li r4, 1; sth r4, TBSCR(r31); sth r4, PITC(r31); sth r4, SCI_BAUD(r31)
        li r4, 0x24; sth r4, SCI_CONTROL(r31)
        li r4, 0x4005; sth r4, PISCR(r31)
        lis r4, 0x5555; stw r4, SIMASK(r31)
        li r8, 60
1:      mtspr EID, r0
        addi r3, r3, 3; mullw r3, r3, r7; xor r3, r3, r8
        mtspr EIE, r0
        addic. r8, r8, -1
        bne 1b
        sc
END
}

@test "fast equals reference with interrupts, whatever the targets" {
    compile_busy
    local widths
    mapfile -t widths < <(vector_widths | sed 's/^/--vectors /')
    assert_engines_agree busy.elf --input input --targets gpr,pc,cr,msr,srr0,srr1,sprg0 \
        -- "${widths[@]}" '--without lanes' '--without merging'
    assert_equal "$(reference_outcomes)" 'DHW NI TO VF'
    assert_contains "$(reference_rows | cut -d '|' -f 4,8 | sort -u)" \
        'msr|privileged instruction' 'r5|watchdog reset' 'srr0|machine check'
}

@test "fast equals reference when exceptions are delivered, and at a simulated end" {
    compile_busy
    assert_engines_agree busy.elf --input input --targets gpr,pc,code,msr,srr1 --deliver-exceptions \
        --during 0..150 --until 15us --output r10 --output r3
    assert_equal "$(reference_outcomes)" 'DHW NI VF'
}

@test "what is stored to the I/O pins of the system interface unit is output" {
    compile_system pins.elf <<<'program; usiu; li r4, 5; stw r4, -0x3FDC(r31)'
    assert_contains "$(outcome_of pins.elf --at 2 --flip r4:1)" VF
}
