# Faults in the registers of devices.

load helpers
load mpc565

# The Nios II program starts a timer at 999, waits, and exits with a snapshot of its counter. The
# MPC565's starts the watchdog and the PIT, and exits in the PIT's interrupt.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >timer.yaml <<'END'
core: {variant: f}
memories: {ram: {address: 0, size: 1K}}
devices:
  timer: {type: timer, address: 0x400, period: 1000, irq: 0}
  fixed: {type: timer, address: 0x420, period: 1000, always_run: true, fixed_period: true, snapshot: false}
  leds: {type: pio, address: 0x440, width: 4}
  keys: {type: pio, address: 0x450, width: 2, direction: input, edges: any, irq: 1}
  id: {type: sysid, address: 0x460}
END
    python3 "$BATS_TEST_DIRNAME/nios2_elf.py" timer.elf 0 <<'END'
        addi r2, zero, 6
        stwio r2, 0x404(zero)
        addi r2, zero, 20
wait:   addi r2, r2, -1
        bne r2, zero, wait
        stwio zero, 0x410(zero)
        ldwio r4, 0x410(zero)
_exit:  br _exit
END
    compile_system pit.elf <<'END'
        vector 0x500
        li r3, 7
        b _exit
        program
        usiu
        set r4, 0x4000FF06
        stw r4, SYPCR(r31)
        lis r4, 30
        stw r4, PITC(r31)
        lis r4, 0x4000
        stw r4, SIMASK(r31)
        li r4, 0x8005 - 0x10000
        sth r4, PISCR(r31)
        mtspr EIE, r0
idle:   b idle
END
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.{elf,yaml} .
}

snapshot_with() {
    "$FLIPSIM" inject timer.elf --board timer.yaml "$@" | sed -n 's/.*exit with status \([0-9]*\).*/\1/p'
}

@test "a counter goes on from its flipped value, and from a stuck bit at every tick" {
    local golden
    golden=$("$FLIPSIM" run timer.elf --board timer.yaml --format json | jq .status)
    ((golden > 900 && golden < 999))
    assert_equal "$(snapshot_with --at 10 --flip timer.counter:9)" $((golden - 512))
    assert_equal "$(snapshot_with --at 10 --flip timer.counter:12)" $((golden + 4096))
    assert_equal "$(snapshot_with --at 0 --flip timer.counter:0 --model stuck0)" $((998 - 2 * (999 - golden)))
    assert_equal "$(snapshot_with --at 0 --flip timer.counter:0 --model stuck1)" 999
    assert_equal "$(snapshot_with --at 0 --flip timer.status:1 --model stuck0)" 999
}

@test "a stopped timer or a masked interrupt hangs the program, until the watchdog ends it" {
    assert_equal "$(outcome_of pit.elf --at 20 --flip usiu.piscr:0)" TO
    assert_equal "$(outcome_of pit.elf --at 20 --flip usiu.simask:30)" TO
    assert_contains "$(outcome_of pit.elf --at 20 --flip usiu.simask:30 --timeout 1ms)" 'DHW watchdog'
    assert_equal "$(outcome_of pit.elf --at 20 --flip usiu.simask:29)" 'NI masked'
    # The count of 0x4000 has just gone to 0x3FFx, so this leaves it under 1,024 cycles.
    assert_contains "$(outcome_of pit.elf --at 20 --flip=usiu.swr:{10..13})" 'DHW watchdog'
}

@test "a flip of an output register shows on the pins" {
    assert_equal "$(outcome_of timer.elf --board timer.yaml --at 5 --flip leds.data:3)" 'VF @devices'
}

# The first timer has 2 + 4 + 3 * 32 bits. The second has TO, ITO and a counter of 10 bits.
@test "a device has only the bits that its options give it" {
    local expected
    for expected in timer=102 fixed=12 leds=4 keys=4 TIMER.Control=4 devices=$((102 + 12 + 4 + 4 + 32)); do
        "$FLIPSIM" campaign timer.elf --board timer.yaml --targets "${expected%=*}" --trigger at:3 \
            --db bits.db --replace
        assert_equal "$(sqlite3 bits.db 'SELECT faults FROM campaigns')" "${expected#*=}"
    done
}

# The sums are of the fields in Motorola's headers, such as SWTC, BMT, BME, SWF, SWE, SWRI and SWP.
@test "the MPC565's registers have the widths of their fields" {
    local expected
    for expected in usiu.sypcr=16+8+5 usiu.tbscr=8+4 usiu.piscr=8+4 sci1=13+15 qdsci_il=5 \
        sci1_queues.qsci1cr=4+3+4 sci1_queues.qsci1sr=4+4; do
        "$FLIPSIM" campaign pit.elf --targets "${expected%=*}" --trigger at:3 --db bits.db --replace
        assert_equal "$(sqlite3 bits.db 'SELECT faults FROM campaigns')" $((${expected#*=}))
    done
}

@test "pruning gives the weights of a flip before every instruction" {
    assert_pruning_is_exact timer.elf --board timer.yaml --targets devices
    assert_pruning_is_exact pit.elf --targets usiu --during 0..60 --timeout 1ms
}

@test "device faults are listed, ranked and replayed by name" {
    "$FLIPSIM" faults pit.elf --targets usiu.simask --list --format csv >list.csv
    "$FLIPSIM" campaign pit.elf --from list.csv --db list.db
    local id
    id=$(sqlite3 list.db "SELECT max(id) FROM experiments WHERE outcome = 'TO' AND variable = 'usiu.simask'")
    run -0 "$FLIPSIM" replay list.db "$id"
    assert_contains "$output" 'bit 30 of usiu.simask, from 0x40000000 to 0x00000000'
    assert_contains "$("$FLIPSIM" report list.db --by location)" usiu
}

@test "what cannot be struck is refused with the cause" {
    local board=(timer.elf --board timer.yaml)
    assert_refused 2 "no register 'period'" 'status, control, counter' -- faults "${board[@]}" --targets fixed.period
    assert_refused 2 'no state of the device id' -- faults "${board[@]}" --targets id
    assert_refused 2 'mask 0x0000000f' -- inject "${board[@]}" --at 1 --flip leds.data:4
    assert_refused 2 'name one, such as timer.status' -- inject "${board[@]}" --at 1 --flip timer:0
    assert_refused 2 'no device' -- faults "$WORKLOADS/linux/nios2-chain.elf" --targets devices
}
