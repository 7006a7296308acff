# What the tests of boards share. Each runs in its own folder.

load helpers

BOARD_FILES=$SOURCE_DIR/tests/cli/boards

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BOARD_FILES"/* .
}

# assemble OUTPUT.elf ADDRESS <SOURCE
assemble() {
    python3 "$SOURCE_DIR/tests/cli/nios2_elf.py" "$@"
}

# on_nano <SOURCE
# Makes program.elf, which exits with the status in r4 when it falls off its end.
on_nano() {
    { cat; echo '_exit: br _exit'; } | assemble program.elf 0x02000000
}

# result_of JQ_FILTER ARGUMENTS...
result_of() {
    { "$FLIPSIM" run "${@:2}" --format json 2>/dev/null || true; } | jq --join-output "$1"
}

# line_of PATTERN FILE
line_of() {
    grep -n -m 1 -e "$1" "$2" | cut -d : -f 1
}
