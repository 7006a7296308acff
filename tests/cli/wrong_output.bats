# Wrong output that has left is a value failure, whatever follows it.

load helpers

CASES=$BATS_TEST_DIRNAME/cases

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# outcome_of ARGUMENTS...
outcome_of() {
    "$FLIPSIM" inject --format json "$@" | jq -r '[.outcome, .detail | values] | join(" ")'
}

# compile_checker [FLAGS...] <BODY
# `value` is 3, and `copy` stays so. wait() takes at least 1,000 and under 20,000 cycles.
compile_checker() {
    compile_c checker.elf "$@" <<END
#include "console.h"
#define PWM (*(volatile short *)0x306002)
volatile int value = 3, copy = 3, alarm, spin;
__attribute__((noipa)) void detected(void) { for (;;) {} }
__attribute__((noipa)) void say(const char *text) { while (*text) console_put(*text++); }
__attribute__((noipa)) void show(int number) { console_put('0' + number); console_put('\n'); }
__attribute__((noipa)) void wait(void) { for (spin = 0; spin < 500; spin++) {} }
int main(void) {
    console_open();
    say("dose ");
    $(cat)
    return 0;
}
END
}

# after_flip OPTIONS...
after_flip() {
    outcome_of checker.elf --at main --flip value:2 --timeout 1000000 "$@"
}

@test "a wrong dose and then a hang is a value failure, and inject shows both" {
    compile_c dose.elf -O1 <"$CASES/dose.c"
    assert_engines_agree dose.elf --targets dose
    assert_equal "$(reference_rows | grep -c '|VF|@console')" 32
    assert_contains "$("$FLIPSIM" inject dose.elf --at 0 --flip dose:20)" 'End      timeout' \
        '  is     ==\n00100003\n==\n' 'wrong output had left before the time-out'
    assert_equal "$(outcome_of dose.elf --at 0 --flip dose:20 --ftti 1s)" 'VF @console'
}

@test "a command that was wrong for twelve loops is not taken back by its detection" {
    compile_c brake.elf -O2 -I "$WORKLOADS" "$WORKLOADS"/mpc565/{interrupt.S,timer.c} <"$CASES/brake.c"
    local loop=(--loop control_step --loops 40 --log duty --output @log --detected safe_state)
    "$FLIPSIM" campaign brake.elf "${loop[@]}" --not-in main --targets target,slope --db r.db
    local id time bit location
    IFS='|' read -r id time location bit < <(sqlite3 r.db "SELECT id, time, location, bit
        FROM experiments JOIN observations USING (campaign, id)
        WHERE name = '@loops' AND value = 28 AND id IN (SELECT id FROM observations
            WHERE name = 'duty' AND value != golden GROUP BY id HAVING count(*) = 12)")
    assert_contains "$("$FLIPSIM" replay r.db "$id")" 'End      detected' 'in 12 of 28 loops' \
        'VF: value failure (duty), as wrong output had left before software detected the fault'
    # A loop takes 1 ms. The first wrong log is that of loop 17, and the detection follows loop 28.
    local fault=(brake.elf "${loop[@]}" --at "$time" --flip "$location:$bit")
    assert_equal "$(outcome_of "${fault[@]}" --ftti 10ms)" 'VF duty'
    assert_equal "$(outcome_of "${fault[@]}" --ftti 12ms)" DSW
}

@test "a right prefix and then a crash is a detection, and wrong text and then a crash is not" {
    compile_checker <<<'if (value != copy) __builtin_trap(); show(value);'
    assert_equal "$(after_flip)" 'DHW trap'
    compile_checker <<<'show(value); wait(); if (value != copy) __builtin_trap();'
    assert_equal "$(after_flip)" 'VF @console'
    assert_equal "$(after_flip --ftti 1000cycles)" 'VF @console'
    assert_equal "$(after_flip --ftti 20000cycles)" 'DHW trap'
    assert_equal "$(after_flip --output @status)" 'DHW trap'
    assert_equal "$(after_flip --lockstep)" 'DHW lockstep'
    assert_refused 2 '--ftti 10' 'with its unit' -- inject checker.elf --at 0 --flip r3:0 --ftti 10
}

@test "the program's own error message is no wrong output, and hides none" {
    local level check='if (value != copy) { say("error: got "); show(value); detected(); }'
    for level in -O0 -O2 -Os; do
        compile_checker "$level" <<<"$check show(value);"
        assert_equal "$(after_flip --detected detected)" DSW
        assert_equal "$(after_flip)" 'VF @console'
        compile_checker "$level" <<<"show(value); $check"
        assert_equal "$(after_flip --detected detected)" 'VF @console'
        # A branch that the golden run never takes does not make the usual text a message.
        compile_checker "$level" <<<"if (value > 5) say(\"high \"); show(value); $check"
        assert_equal "$(after_flip --detected detected)" 'VF @console'
    done
    compile_checker <<<'if (value != copy) say("warning\n"); show(copy);'
    assert_equal "$(after_flip --detected detected)" 'VF @console'
}

@test "a failed assert of the C library is a detection, unless wrong text had left" {
    local order
    for order in 'DSW|assert(value == 3); printf("%d\n", value); fflush(stdout);' \
        'DSW|printf("%d", value); assert(value == 3);' \
        'VF @console|printf("%d\n", value); fflush(stdout); assert(value == 3);'; do
        powerpc-linux-gnu-gcc -O1 -static -include assert.h -include stdio.h -x c - -o checker.elf \
            <<<"volatile int value = 3; int main(void) { ${order#*|} return 0; }"
        assert_equal "$(after_flip --board linux)" "${order%%|*}"
    done
}

@test "a variable detects when it is set, so the safe state after it is no wrong output" {
    compile_checker <<<'if (value != copy) { alarm = 1; PWM = 0; return 1; } PWM = value;'
    assert_equal "$(after_flip --detected alarm)" DSW
    compile_checker <<<'PWM = value; wait(); alarm = value != copy; wait(); wait(); wait(); wait();
        wait(); wait(); wait(); wait(); wait(); wait(); wait(); wait();'
    assert_equal "$(after_flip --detected alarm)" 'VF @device:mios'
    assert_equal "$(after_flip --detected alarm --ftti 1000cycles)" 'VF @device:mios'
    assert_equal "$(after_flip --detected alarm --ftti 20000cycles)" DSW
    # This one holds from the start, so it says nothing until the end.
    compile_checker <<<'PWM = value; alarm = value == copy;'
    assert_equal "$(after_flip --detected alarm=0)" 'VF @device:mios'
}

@test "an output in memory is read at the end, so a detection still comes first" {
    compile_checker <<<'alarm = value; if (value != copy) detected();'
    assert_equal "$(after_flip --output alarm --detected detected)" DSW
}

@test "a plant that has left its band is not saved by a later crash" {
    local plant=("$WORKLOADS/mpc565/controller.elf" --set external_plant=1 --environment motor
        --loop control_step --loops 60 --output @log)
    assert_equal "$(outcome_of "${plant[@]}" --at 'control_step#50' --flip pc:28)" \
        'DHW machine check'
    "$FLIPSIM" campaign "${plant[@]}" --db r.db --targets command_max,pc --faults 2 --samples 2000
    assert_equal "$(sqlite3 r.db "SELECT DISTINCT outcome, detail
        FROM experiments JOIN observations AS a USING (campaign, id)
        JOIN observations AS b USING (campaign, id)
        WHERE a.name = 'worst_error' AND a.value > 200 AND b.name = '@loops' AND b.value < 60")" \
        'VF|@environment'
}

@test "the engines agree on messages, intervals, and crashes and hangs after wrong output" {
    compile_checker -O2 <<'END'
    for (int i = 0; i < 6; i++) {
        show(value + i);
        PWM = value * i;
        for (spin = 0; spin < 4 * value; spin++) {}
        if (i == 2 && value > 40) alarm = 1;
        if (i == 4 && value != copy) { say("error\n"); detected(); }
    }
END
    local options widths
    mapfile -t widths < <(vector_widths | sed 's/^/--vectors /')
    for options in '' '--detected detected' '--detected detected --detected alarm --ftti 5us' \
        '--ftti 100cycles --output @console' '--detected detected --cut 4 --cut 7' \
        '--detected alarm --until 20us --ftti 2us'; do
        # shellcheck disable=SC2086
        assert_engines_agree checker.elf --during 60..260 $options -- "${widths[@]}"
    done
}
