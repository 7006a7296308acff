#!/usr/bin/env bats
# The kernel and its sorting tasks on the de0-nano board.

load helpers
load workloads

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    plain=$WORKLOADS/de0-nano/rtos-merge.elf
    checked=$WORKLOADS/de0-nano/rtos-merge-cfcss.elf
    short_run=(--set length=3 --set tick_us=30 --detected control_flow_error)
}

# expected_console SEED LENGTH
expected_console() {
    model random_numbers "$1" "$2" >numbers
    xargs -r -n 10 <numbers
    echo '<--'
    sort -n numbers | xargs -r -n 10
    echo '<--'
}

# outcomes_of ARGUMENTS...
outcomes_of() {
    campaign_rows "$@" | cut -d '|' -f 7 | sort -u | xargs
}

@test "every sort equals sort -n, under both schedulers" {
    usual=$(expected_console 1 100)
    odd=$(expected_console 2020 37)
    for build in de0-nano/rtos-{bubble,insertion,merge,selection}{,-cfcss}; do
        assert_prints "$usual" "$build"
        assert_prints "$odd" "$build" --set seed=2020 --set length=37
    done
}

@test "the endless tasks sort at either priority, and then print a line every two seconds" {
    local -A lines=([0]='generated done' [1]='done generated')
    local build number
    for build in merge bubble-cfcss; do
        for number in 0 1; do
            "$FLIPSIM" run "$WORKLOADS/de0-nano/rtos-$build-endless.elf" --set generator_number=$number \
                --set tick_us=10000 --until 2100ms >console
            grep '[0-9]' console >numbers
            assert_equal "$(head -n 1 numbers | xargs -n 1 | sort -nu | tee sorted | xargs)" "$(tail -n 1 numbers)"
            assert_equal "$(wc -l <sorted)" 100
            assert_equal "$(grep '[a-z]' console | xargs)" "${lines[$number]} ${lines[$number]}"
        done
    done
}

@test "no numbers and one number are sorted too, and too many end with status 2" {
    for length in 0 1; do
        expected=$(expected_console 1 "$length")
        for build in de0-nano/rtos-{bubble,insertion,merge,selection}; do
            assert_prints "$expected" "$build" --set "length=$length"
        done
    done
    assert_equal "$(field_of .status de0-nano/rtos-merge --set length=101)" 2
}

@test "the result stays in values, and is_sorted says when" {
    assert_equal "$(words_of values de0-nano/rtos-bubble)" "$(model random_numbers 1 100 | sort -n)"
    assert_equal "$(words_of is_sorted de0-nano/rtos-bubble --until bubble_sort)" 0
    assert_equal "$(words_of is_sorted de0-nano/rtos-bubble)" 1
}

@test "the console is the same wherever the ticks fall" {
    expected=$(expected_console 1 100)
    for tick_us in {30..45} 2000; do
        assert_prints "$expected" de0-nano/rtos-merge-cfcss --set "tick_us=$tick_us"
    done
}

@test "a tick comes every 100 microseconds, and the generator makes a number at each" {
    assert_equal "$(words_of tick_count de0-nano/rtos-bubble --until 5090us)" 50
    assert_equal "$(words_of values de0-nano/rtos-bubble --until 5090us | grep -cv '^0$')" 51
}

@test "running_task names the idle, generator and sorting tasks" {
    assert_equal "$(words_of running_task de0-nano/rtos-bubble --until idle_task)" 2
    assert_equal "$(words_of running_task de0-nano/rtos-bubble --until next_random#50)" 0
    assert_equal "$(words_of running_task de0-nano/rtos-bubble --until bubble_sort)" 1
}

@test "the generator preempts the sort at every second tick" {
    local first=$(($(field_of .instructions de0-nano/rtos-bubble --until bubble_sort) + 1))
    local last=$((first + 100000)) name counts=()
    assert_equal "$(words_of is_sorted de0-nano/rtos-bubble --until $last)" 0
    for name in tick_count heartbeats; do
        counts+=($(($(words_of $name de0-nano/rtos-bubble --until $last) -
            $(words_of $name de0-nano/rtos-bubble --until $first))))
    done
    echo "ticks and heartbeats: ${counts[*]}"
    ((counts[0] >= 20 && (counts[0] - 2 * counts[1]) ** 2 <= 4))
}

@test "every flip in the run-time signature reaches control_flow_error" {
    assert_equal "$(outcomes_of "$checked" "${short_run[@]}" --targets runtime_signature)" DSW
}

# wild_jumps ELF OUTCOME
# How many jumps of at most 64 bytes, from one tick's scheduler, end so.
wild_jumps() {
    campaign_rows "$1" "${short_run[@]}" --targets pc --in schedule \
        --during 'timer_interrupt..timer_interrupt#2' | awk -F '|' "\$5 <= 6 && \$7 == \"$2\"" | wc -l
}

@test "only the checked scheduler notices a short wild jump" {
    (($(wild_jumps "$checked" DSW) > 0))
    (($(wild_jumps "$plain" NI) > 0))
    assert_equal "$(wild_jumps "$plain" DSW)" 0
}

@test "the engines agree on a sample of a whole run" {
    assert_engines_agree "$plain" --samples 300 --timeout 2x
    assert_contains "$(reference_outcomes)" NI VF
}

@test "the engines agree on a sample of the scheduler's code" {
    assert_engines_agree "$checked" --detected control_flow_error --set length=20 \
        --targets schedule --samples 1000 --timeout 2x
    assert_contains "$(reference_outcomes)" DSW NI TO
}

@test "the engines agree on every flip of an interrupt that switches tasks" {
    assert_engines_agree "$checked" "${short_run[@]}" --timeout 2x \
        --during 'exception_vector#2..next_random#3'
    assert_contains "$(reference_outcomes)" DSW NI TO VF
}
