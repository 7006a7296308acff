# What the command-line tests share; a bats file takes it with `load helpers`.
#   FLIPSIM     the program under test: ctest names it, else it is build/flipsim
#   SOURCE_DIR  the project's top folder
#   WORKLOADS   the folder with a subfolder for each board: $WORKLOADS/mpc565/sha1.elf

bats_require_minimum_version 1.5.0

SOURCE_DIR=$(realpath "${BASH_SOURCE[0]%/*}/../..")
FLIPSIM=$(realpath --canonicalize-missing "${FLIPSIM:-$SOURCE_DIR/build/flipsim}")
WORKLOADS=$SOURCE_DIR/workloads
export SOURCE_DIR FLIPSIM WORKLOADS

# mpc565_gcc ARGUMENTS...
# Compiles and links for the board, with no start-up file or linker script.
mpc565_gcc() {
    powerpc-linux-gnu-gcc -mcpu=505 -g -ffreestanding -fno-pie -nostdlib -static \
        -I "$WORKLOADS/mpc565" "$@" -lgcc
}

# compile_snippet c|assembler-with-cpp OUTPUT.elf [FLAGS...] <SOURCE
# With mpc565_gcc, this is the command that docs/workloads.md gives to users.
compile_snippet() {
    local language=$1 elf=$2
    shift 2
    mpc565_gcc -Wl,--gc-sections -T "$WORKLOADS/mpc565/link.ld" "$WORKLOADS/mpc565/start.S" \
        "$@" -x "$language" - -x none -o "$elf"
}

# compile_c OUTPUT.elf [FLAGS...] <SOURCE
# The source defines main(), and may include "console.h".
compile_c() {
    compile_snippet c "$@"
}

# compile_asm OUTPUT.elf [FLAGS...] <SOURCE
# The source is the body of main, and may name registers as r3. `blr` exits with the status in r3.
compile_asm() {
    {
        printf '%s\n' '.text' '.globl main' '.type main, @function' 'main:'
        cat
        printf '%s\n' '.text' '.size main, . - main'
    } | compile_snippet assembler-with-cpp "$@" -Wa,-mregnames,--noexecstack
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] && return 0
    printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2
    return 1
}
