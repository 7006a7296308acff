# What the tests of the bundled workloads share; a bats file takes it after `load helpers`.

# builds_of NAME
# Its files for both boards, at -O0 and at -O2.
builds_of() {
    echo {mpc565,de0-nano}/"$1"{,-O2}
}

# run_workload BOARD/NAME OPTIONS...
# Prints the console, and fails unless the program exits with 0.
run_workload() {
    "$FLIPSIM" run "$WORKLOADS/$1.elf" "${@:2}" 2>"$BATS_TEST_TMPDIR/summary"
}

# field_of JQ_FILTER BOARD/NAME OPTIONS...
field_of() {
    run_workload "${@:2}" --format json | jq --raw-output "$1"
}

# bytes_of SYMBOL BOARD/NAME OPTIONS...
# In hex, at the end of the run.
bytes_of() {
    field_of ".outputs[\"$1\"]" "${@:2}" --output "$1"
}

# words_of SYMBOL BOARD/NAME OPTIONS...
# As signed decimal numbers, one a line.
words_of() {
    local order=big
    [[ $2 != de0-nano/* ]] || order=little
    bytes_of "$@" | from_hex | od -An -v -td4 -w4 --endian=$order | tr -d ' '
}

from_hex() {
    tr a-f A-F | basenc --decode --base16
}

# assert_prints EXPECTED BOARD/NAME OPTIONS...
assert_prints() {
    local console
    console=$(run_workload "${@:2}") && assert_equal "$2: $console" "$2: $1"
}

# model NAME ARGUMENTS...
model() {
    python3 "$SOURCE_DIR/tests/cli/workload_models.py" "$@"
}
