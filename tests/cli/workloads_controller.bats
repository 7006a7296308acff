#!/usr/bin/env bats
# The PI controller: in floating point on the mpc565 board, and in fixed point on the de0-nano.

load helpers
load workloads

BOARDS=(mpc565 de0-nano)
# What start-up stores in a variable of .bss.
CLEARED=00000000

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the closed loop equals Python's, bit for bit" {
    for board in "${BOARDS[@]}"; do
        assert_prints "$(model controller_console "$board" 60 500)" "$board/controller"
        assert_equal "$(bytes_of @writes:command "$board/controller")" \
            "$CLEARED$(model controller_commands "$board" 60 500)"
    done
}

@test "a load that drives the motor holds the command at its lower limit, and the integral still" {
    for board in "${BOARDS[@]}"; do
        expected=$(model controller_console "$board" 50 -4000)
        assert_equal "${expected##* }" 0.000
        local driven=("$board/controller" --set "load=$(model as_stored "$board" -4000)")
        assert_prints "$expected" "${driven[@]}" --set loops=50
        integral=$(words_of integral "${driven[@]}" --set loops=45)
        ((integral > 0))
        assert_equal "$(words_of integral "${driven[@]}" --set loops=50)" "$integral"
    done
}

# The motor gives 30 revolutions for each per cent, so 2000 and a load of 500 take 83.33.
@test "it starts at the upper limit and settles at the reference, overshooting by under 1%" {
    for board in "${BOARDS[@]}"; do
        run_workload "$board/controller" --set loops=100 >console
        assert_equal "$(head -n 1 console)" '0.000 100.000'
        assert_equal "$(tail -n 1 console | xargs printf '%.1f %.1f')" '2000.0 83.3'
        assert_equal "$(awk '$1 > 2020' console)" ''
    done
}

@test "a loop comes every period_us" {
    for board in "${BOARDS[@]}"; do
        assert_equal "$(words_of loops_done "$board/controller" --until 2050us)" 20
        assert_equal "$(words_of loops_done "$board/controller" --until 2100us --set period_us=250)" 8
    done
}

# An error of 100 gives 10, and 2 more at each loop.
@test "with an external plant it takes the measurement as given, prints nothing and goes on" {
    for board in "${BOARDS[@]}"; do
        local outside=("$board/controller" --set external_plant=1 --set loops=2
            --set "measurement=$(model as_stored "$board" 1900)" --until 'control_step#6')
        assert_equal "$(field_of .console "${outside[@]}")" ''
        command=$(words_of command "${outside[@]}")
        # The fixed-point gains are rounded, which costs a few hundredths.
        (((command - $(model as_stored "$board" 20)) ** 2 < 256 ** 2))
    done
}

@test "the PowerPC handler preserves all that a C function may change" {
    compile_c program.elf -O2 -I "$WORKLOADS" "$WORKLOADS"/mpc565/{interrupt.S,timer.c} <<'END'
#include "timer.h"

unsigned period_us = 65536, interrupts;
struct { double real; unsigned long long whole; } result;

void timer_interrupt(void) {
    timer_acknowledge();
    interrupts++;
    __asm__ volatile("li 0, -1; mtctr 0; mtxer 0; mtcrf 0xC7, 0; mtfsfi 7, 1\n"
                     ".irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12; li \\n, 0; .endr\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13; fneg \\n, \\n; .endr");
}

int main(void) {
    double terms[14] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    unsigned long long sums[6] = {1, 2, 3, 4, 5, 6};
    timer_start(period_us);
    for (int i = 0; i < 3000; i++) {
#pragma GCC unroll 14
        for (int k = 0; k < 14; k++)
            terms[k] += terms[(k + 1) % 14] / 1001;
#pragma GCC unroll 6
        for (int k = 0; k < 6; k++)
            sums[k] += sums[(k + 1) % 6] + (terms[k] < 50);
    }
    result.real = terms[0];
    result.whole = sums[0];
    return 0;
}
END
    local outputs=(run program.elf --output result --output interrupts --format json)
    "$FLIPSIM" "${outputs[@]}" >quiet.json
    "$FLIPSIM" "${outputs[@]}" --set period_us=13 >busy.json
    assert_equal "$(jq -r .outputs.interrupts quiet.json)" 00000000
    ((0x$(jq -r .outputs.interrupts busy.json) > 500))
    assert_equal "$(jq .outputs.result busy.json)" "$(jq .outputs.result quiet.json)"
}

@test "the engines agree on a sample of a whole run" {
    for board in "${BOARDS[@]}"; do
        assert_engines_agree "$WORKLOADS/$board/controller.elf" --set loops=20 --samples 1000 --timeout 2x
        assert_contains "$(reference_outcomes)" NI VF
    done
}

@test "the engines agree on every flip of one floating-point interrupt" {
    assert_engines_agree "$WORKLOADS/mpc565/controller.elf" --set loops=3 --set period_us=30 \
        --timeout 2x --during 'external_vector#2..motor_step#2'
    assert_contains "$(reference_outcomes)" DHW NI TO VF
    grep -q '|f[0-9]*|' <(reference_rows)
}
