#!/usr/bin/env bats
# What flipsim prints can be typed back: source lines, grouped numbers and functions' own names.

load helpers
load weak

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build_weak weak.c weak.elf
    # time|pc|line of each instruction of the run, as addr2line has it.
    "$FLIPSIM" trace weak.elf --db trace.db
    sqlite3 trace.db "SELECT time, printf('0x%08x', pc) FROM pctrace" >steps
    cut -d '|' -f 2 steps | powerpc-linux-gnu-addr2line -se weak.elf | cut -d ' ' -f 1 |
        paste -d '|' steps - >lines
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

traced_times() {
    "$FLIPSIM" trace "$@" --format json | jq '.[].time'
}

length_of() {
    "$FLIPSIM" run "$@" --format json 2>/dev/null | jq .instructions
}

@test "--in takes every part of a line, such as the three of a for" {
    assert_equal "$(traced_times weak.elf --in weak.c:6)" "$(grep '|weak.c:6$' lines | cut -d '|' -f 1)"
    assert_equal "$(traced_times weak.elf --not-in weak.c:6 | wc -l)" "$(grep -vc '|weak.c:6$' lines)"
}

@test "a line is a moment, with its visits" {
    local pc times
    pc=$(grep -m 1 '|weak.c:7$' lines | cut -d '|' -f 2)
    mapfile -t times < <(grep "|$pc|" lines | cut -d '|' -f 1)
    assert_equal "$(length_of weak.elf --until weak.c:7)" "${times[0]}"
    assert_equal "$(length_of weak.elf --until 'weak.c:7#3')" "${times[2]}"
}

@test "a line without code, of another file or of two files is refused" {
    assert_refused 2 'no instructions' -- run weak.elf --until weak.c:1
    assert_refused 2 "no lines of 'eak.c'" -- run weak.elf --until eak.c:7
    compile_c twins.elf <<'END'
#line 1 "one/twin.c"
int other(void) { return 0; }
#line 1 "two/twin.c"
int main(void) { return other(); }
END
    assert_refused 2 one/twin.c two/twin.c -- run twins.elf --until twin.c:1
    assert_equal "$(length_of twins.elf --until one/twin.c:1)" "$(length_of twins.elf --until other)"
}

@test "a count may be grouped as flipsim prints it, but in no other way" {
    local crc32=$WORKLOADS/mpc565/crc32.elf count
    assert_equal "$(length_of "$crc32" --until 1,003)" 1003
    assert_equal "$("$FLIPSIM" faults "$crc32" --samples 1,000 --list --format csv | wc -l)" 1001
    for count in 1,5 10,00 0,100 1,000ms; do
        assert_refused 2 'not a moment' -- run "$crc32" --until "$count"
    done
    assert_refused 2 1,500 -- run "$WORKLOADS/mpc565/controller.elf" --set reference=1,500
}

@test "a function that GCC has specialised goes by its own name too" {
    local elf=$WORKLOADS/mpc565/quicksort-O2.elf
    assert_equal "$(length_of "$elf" --until quicksort)" \
        "$(length_of "$elf" --until quicksort.constprop.0)"
    assert_refused 2 inlined -- run "$elf" --until partition
}
