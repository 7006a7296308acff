# What counts as a run's result when --output names none, and how a report says so.

load helpers

CASES=$BATS_TEST_DIRNAME/cases

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# outputs_of ARGUMENTS...
outputs_of() {
    "$FLIPSIM" campaign --db outputs.db --replace --samples 1 --format json "$@" |
        jq -r '.[0].outputs | join(" ")'
}

# outcome_of ARGUMENTS...
outcome_of() {
    "$FLIPSIM" inject --format json "$@" | jq -r '[.outcome, .detail | values] | join(" ")'
}

# failures_in DATABASE CAMPAIGN
failures_in() {
    sqlite3 "$1" "SELECT time, location, bit, weight FROM experiments
                  WHERE campaign = '$2' AND outcome = 'VF'" | sort
}

# nios2_program <SOURCE
# With a console at 0x1000, a second port at 0x1020, four LEDs at 0x1040 and a DAC at 0x1060.
nios2_program() {
    printf '%s\n' 'memories: {ram: {address: 0, size: 4K}}' 'strays: fault' 'devices:' \
        '  jtag: {type: jtag_uart, address: 0x1000}' \
        '  link: {type: uart, address: 0x1020, console: false}' \
        '  leds: {type: pio, address: 0x1040, width: 4}' \
        '  dac: {type: stub, address: 0x1060, size: 16}' >board.yaml
    { cat; echo '_exit: br _exit'; } | python3 "$BATS_TEST_DIRNAME/nios2_elf.py" program.elf 0
    NIOS2=(program.elf --board board.yaml)
}

@test "a result that stays in RAM is judged as if --output named it" {
    compile_c meter.elf -O1 <"$CASES/meter.c"
    "$FLIPSIM" campaign meter.elf --db r.db --name named --output bill --output @status
    run -0 "$FLIPSIM" campaign meter.elf --db r.db
    assert_contains "$output" 'Outputs: @console, @status, @devices, bill' ' 50.67'
    diff <(failures_in r.db meter) <(failures_in r.db named)

    compile_c pedal.elf -O1 <"$CASES/pedal.c"
    assert_contains "$("$FLIPSIM" campaign pedal.elf --db r.db --name torque --output torque)" 80.85%
    "$FLIPSIM" campaign pedal.elf --db r.db
    assert_equal "$(comm -13 <(failures_in r.db pedal) <(failures_in r.db torque))" ''
    run -1 "$FLIPSIM" report r.db --campaign pedal --fail-above 1%
}

@test "inputs, values that are read again, stacks and flags of a detection are no outputs" {
    compile_c silent.elf <<'END'
int input = 3, scratch, result[2], never_used, repairs;
char task_stack[256] __attribute__((aligned(16)));
void task(void) { volatile int local = 1; }
int main(void) {
    static volatile int last;
    scratch = input + 1;
    last = scratch;
    result[0] = scratch;
    repairs = 0;
    __asm__ volatile("mr 30, 1; mr 1, %0; bl task; mr 1, 30" : : "r"(task_stack + 240) : "r30", "lr");
    return 0;
}
END
    assert_equal "$(outputs_of silent.elf --corrected repairs | xargs -n 1 | sort | xargs)" \
        '@console @devices @status last.0 result'
    assert_equal "$(outputs_of silent.elf --log scratch)" '@console @status @devices scratch'
}

@test "any number of variables is judged, and so is a program without symbols" {
    {
        printf 'int v%d;\n' $(seq 50)
        echo 'int input = 1; int main(void) {'
        printf 'v%d = input;\n' $(seq 50)
        echo 'return 0; }'
    } | compile_c many.elf
    local end
    end=$("$FLIPSIM" run many.elf --format json | jq .instructions)
    for variable in v1 v25 v50; do
        assert_contains "$(outcome_of many.elf --at "$end" --flip "$variable:3")" VF
    done
    assert_equal "$(outcome_of many.elf --at "$end" --flip input:3)" 'NI latent'

    compile_c meter.elf -O1 <"$CASES/meter.c"
    local tariff exit
    tariff=$(powerpc-linux-gnu-nm meter.elf | awk '$3 == "tariff" {print "0x" $1}')
    exit=$(powerpc-linux-gnu-nm meter.elf | awk '$3 == "_exit" {print "0x" $1}')
    powerpc-linux-gnu-strip meter.elf
    assert_contains "$(outcome_of meter.elf --until "$exit" --at 0 --flip "$tariff:0")" 'VF 0x'
}

@test "a result on the heap or at a fixed address is judged, and locals are not" {
    compile_c mailbox.elf <<'END'
volatile int input = 5;
int main(void) {
    volatile int unread[40];
    for (int i = 0; i < 40; i++)
        unread[i] = i;
    ((volatile int *)0x3f9000)[0] = input;
    ((volatile int *)0x3f9000)[1] = 2;
    return 0;
}
END
    assert_equal "$(outputs_of mailbox.elf)" '@console @status @devices (unnamed memory)'
    assert_engines_agree mailbox.elf
    assert_equal "$(outcome_of mailbox.elf --at 0 --flip input:3)" 'VF (unnamed memory)'

    powerpc-linux-gnu-gcc -O1 -static -x c - -o heap.elf <<'END'
#include <stdlib.h>
volatile int input = 5;
int *volatile result;
int main(void) {
    result = malloc(sizeof *result);
    *result = input;
}
END
    assert_equal "$(outcome_of heap.elf --at 0 --flip input:3)" 'VF (unnamed memory)'
}

@test "a silent program whose symbols are all code is judged on what it stores" {
    python3 "$BATS_TEST_DIRNAME/nios2_elf.py" bare.elf 0 <<'END'
_start: movi r5, 7; stw r5, 0x2000(r0); movi r4, 0
_exit:  br _exit
END
    echo 'memories: {ram: {address: 0, size: 64K}}' >board.yaml
    assert_equal "$(outcome_of bare.elf --board board.yaml --at 1 --flip r5:3)" 'VF (unnamed memory)'
}

@test "the C library's own flags are not named as possible results" {
    powerpc-linux-gnu-gcc -O1 -static -x c - -o hello.elf <<<'int puts(); int main(void) { puts("hello"); }'
    run -0 "$FLIPSIM" campaign hello.elf --db r.db --samples 1500
    [[ $output != *_dl_* ]]
}

@test "a second serial port is shown, and is an output" {
    python3 "$CASES/second-port.py"
    local port=(port.elf --board system.h --until 1ms)
    run --separate-stderr -0 "$FLIPSIM" run "${port[@]}"
    assert_equal "$output" '[serial] A'
    assert_equal "$("$FLIPSIM" run "${port[@]}" --format json | jq -c .ports)" '{"serial":"A"}'
    assert_contains "$("$FLIPSIM" run "${port[@]}" --format csv)" ',ports' '""serial"": ""A""'
    # The store reads all of r9, and the port sends its low byte.
    assert_engines_agree "${port[@]}" --targets r9
    assert_equal "$(reference_rows | grep -c 'VF|@device:serial')" 8
    assert_contains "$("$FLIPSIM" inject "${port[@]}" --at 2 --flip r9:1)" \
        'Output   @device:serial' '  is     C' '  not    A'
}

@test "pins and unmodelled peripherals are outputs, whichever is stored to first" {
    nios2_program <<'END'
_start: movi r5, 6; movi r6, 0x1234; movi r7, 0; movi r8, 0x1064
        beq r7, r0, usual
        stwio r6, 0(r8); stwio r5, 0x1040(r0); br _exit
usual:  stwio r5, 0x1040(r0); stwio r5, 0x1040(r0); stwio r6, 0(r8)
END
    assert_contains "$("$FLIPSIM" run "${NIOS2[@]}" 2>&1)" '; 1 value to leds; 1 value to dac'
    assert_equal "$(outputs_of "${NIOS2[@]}")" '@console @status @devices @device:leds @device:dac'
    assert_equal "$(outcome_of "${NIOS2[@]}" --at 4 --flip r5:3)" 'VF @device:leds'
    assert_equal "$(outcome_of "${NIOS2[@]}" --at 4 --flip r5:4)" 'NI latent'
    assert_equal "$(outcome_of "${NIOS2[@]}" --at 4 --flip r7:0)" 'NI latent'
    assert_equal "$(outcome_of "${NIOS2[@]}" --at 4 --flip r6:31)" 'VF @device:dac'
    assert_contains "$("$FLIPSIM" inject "${NIOS2[@]}" --at 4 --flip r8:3)" \
        '0x00001234 to 0x0000106c' '0x00001234 to 0x00001064'
    assert_equal "$(outcome_of "${NIOS2[@]}" --at 4 --flip r6:31 --output @device:LEDS)" 'NI latent'
    assert_refused 2 "no output device 'jtag'" -- run "${NIOS2[@]}" --output @device:jtag
    assert_engines_agree "${NIOS2[@]}"
}

@test "a store to a device that the golden run leaves alone is wrong, also in a timed run" {
    nios2_program <<'END'
_start: movi r5, 0; movi r6, 65; stwio r6, 0x1000(r0)
        beq r5, r0, idle
        stwio r6, 0x1060(r0)
idle:   br idle
END
    assert_equal "$(outcome_of "${NIOS2[@]}" --until 10us --at 1 --flip r5:0)" 'VF @devices'
}

@test "in a timed run, what the golden run would send next is right, and other text is not" {
    nios2_program <<'END'
_start: movi r6, 65; movi r7, 0; movi r9, 100
next:   add r5, r9, r0
wait:   addi r5, r5, -1; bne r5, r0, wait
        stwio r6, 0x1000(r0); addi r6, r6, 1
        beq r7, r0, next
        stwio r7, 0x1000(r0)
idle:   br idle
END
    local timed=("${NIOS2[@]}" --until 20us) sent
    sent=$("$FLIPSIM" run "${timed[@]}")
    assert_equal "$(outcome_of "${timed[@]}" --at 3 --flip r9:5)" 'NI latent'
    assert_equal "$(outcome_of "${timed[@]}" --at "wait#$((100 * ${#sent}))" --flip r7:5)" \
        'VF @console'
}

@test "the summary names globals that faults leave wrong and no output covers" {
    compile_c chatty.elf -O1 <<'END'
#include "console.h"
int gain = 5, command, shown;
int main(void) {
    console_open();
    command = 3 * *(volatile int *)&gain;
    shown = 'a';
    console_put(*(volatile int *)&shown);
    return 0;
}
END
    local engine
    for engine in fast reference; do
        run -0 "$FLIPSIM" campaign chatty.elf --db r.db --replace --engine "$engine" --targets gain
        assert_contains "$output" $'covered by no output: command\n'
    done
    run -0 "$FLIPSIM" campaign chatty.elf --db r.db --replace --targets gain --output command
    [[ $output != *'covered by no output'* ]]
    for shard in 1 2; do
        "$FLIPSIM" campaign chatty.elf --db "$shard.db" --shard "$shard/2" --targets gain,shown
    done
    "$FLIPSIM" merge 1.db 2.db --db all.db
    assert_equal "$("$FLIPSIM" report all.db --format json | jq -c '.[0].uncovered | sort')" \
        '["command","shown"]'
}

@test "a result names its board, targets and outputs, how the golden run ended, and what is left out" {
    sed 's/^uint32_t tariff/const &/' "$CASES/meter.c" | compile_c meter.elf -O1
    run -0 "$FLIPSIM" campaign meter.elf --db r.db --output bill --samples 10
    assert_contains "$output" 'Board: mpc565' 'Targets: gpr,' 'Outputs: bill' \
        'cycles; exited with status 0' 'bytes of code; 96 bytes of constants or data (tariff)'
    local view
    for view in '--table outcomes' '--table details' '--table latency' '--table comparison' \
        '--by line'; do
        # shellcheck disable=SC2086
        assert_equal "$("$FLIPSIM" report r.db $view --format json |
            jq -c '.[0] | [.board, .outputs, .golden_end, .golden_status, .unstruck_data_bytes]')" \
            '["mpc565",["bill"],"exit",0,96]'
    done
    run -0 "$FLIPSIM" campaign meter.elf --db r.db --replace --samples 10 --targets code,tariff \
        --until 100 --output bill
    assert_contains "$output" 'Targets: code,tariff' 'ended by --until' '; registers (pc, r0'

    compile_c modes.elf -O1 <"$CASES/modes.c"
    run -0 "$FLIPSIM" campaign modes.elf --db r.db --output out --set mode=3 --set-at main
    assert_contains "$output" 'exited with status 1'
}

@test "so do inject and replay, and a campaign names the unmodelled peripherals that it used" {
    compile_c pwm.elf <<<'int duty = 5; int main(void) { *(volatile short *)0x306002 = duty; return 0; }'
    assert_contains "$("$FLIPSIM" campaign pwm.elf --db r.db)" 'not modelled: mios'
    assert_contains "$("$FLIPSIM" replay r.db 1)" '@device:mios, on the board mpc565'
    assert_equal "$("$FLIPSIM" inject pwm.elf --at 0 --flip duty:0 --format json |
        jq -c '[.board, .outputs, .detail]')" \
        '["mpc565",["@console","@status","@devices","@device:mios"],"@device:mios"]'
}
