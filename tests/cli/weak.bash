# A small program whose weak spots are plain to see, for the tests of rankings, pages and compare.

# build_weak SOURCE.c OUTPUT.elf [FLAGS...]
# Writes the source and compiles it. -DPADDING=N adds no-ops, and -DGREETING='"..."' prints.
build_weak() {
    cat >"$1" <<'END'
#include "console.h"
unsigned samples[4] = {3, 5, 7, 11}, total;
unsigned char pair[4] = {1, 2, 3, 4};
unsigned add_samples(void) {
    unsigned sum = 0;
    for (unsigned i = 0; i < 4; i++)
        sum += samples[i]; /* </script><script>alert(1)</script> */
    return sum;
}
int main(void) {
#ifdef PADDING
    __asm__ volatile(".rept %0\n nop\n .endr" : : "n"(PADDING));
#endif
#ifdef GREETING
    console_open();
    for (const char *next = GREETING; *next; next++)
        console_put(*next);
#endif
    total = add_samples() + pair[1];
    return 0;
}
END
    mpc565_gcc -Wl,--gc-sections -T "$WORKLOADS/mpc565/link.ld" "$WORKLOADS/mpc565/start.S" \
        "${@:3}" "./$1" -o "$2"
}

# weak_campaign PROGRAM.elf DATABASE [OPTIONS...]
weak_campaign() {
    "$FLIPSIM" campaign "$1" --output total --jobs 1 --db "${@:2}" >/dev/null
}

# prepare_weak: weak.c, weak.elf and weak.db, in the folder that a file's tests share.
prepare_weak() {
    cd "$BATS_FILE_TMPDIR" || return
    build_weak weak.c weak.elf
    weak_campaign weak.elf weak.db
}

# failures_of DATABASE [CONDITION]: the weighted count, by SQL.
failures_of() {
    sqlite3 "$1" "SELECT sum(weight) FROM experiments WHERE outcome = 'VF' AND ${2:-1}"
}

# build_odd: odd.db, in which every name that a user chooses looks like markup or a formula.
build_odd() {
    build_weak '=cmd()<script>.c' odd.elf '-DGREETING="<script>alert(2)</script>\033[2J"'
    powerpc-linux-gnu-objcopy --redefine-sym 'add_samples=<script>alert(3)</script>' \
        --redefine-sym $'samples=@cmd()\e[2J' odd.elf
    weak_campaign odd.elf odd.db --targets mem --under main --name '</script><img src=x>'
}
