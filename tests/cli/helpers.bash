# What the command-line tests share; a bats file takes it with `load helpers`.
#   FLIPSIM     the program under test: ctest names it, else it is build/flipsim
#   SOURCE_DIR  the project's top folder
#   WORKLOADS   the folder with a subfolder for each board: $WORKLOADS/mpc565/sha1.elf

bats_require_minimum_version 1.5.0

# bats notes the call stack before every command, which costs more than most commands do. This keeps
# it to the lines of tests, set-ups and tear-downs; `bats --trace` follows a failure into helpers too.
if ((${BATS_TRACE_LEVEL:-0} == 0)) && stack_noter=$(declare -f bats_debug_trap); then
    # shellcheck disable=SC2016
    stack_guard='case ${FUNCNAME[1]:-} in test_* | setup* | teardown*) ;; *) return 0 ;; esac'
    eval "${stack_noter/\{/\{ $stack_guard;}"
fi

SOURCE_DIR=$(realpath "${BASH_SOURCE[0]%/*}/../..")
FLIPSIM=$(realpath --canonicalize-missing "${FLIPSIM:-$SOURCE_DIR/build/flipsim}")
WORKLOADS=$SOURCE_DIR/workloads
export SOURCE_DIR FLIPSIM WORKLOADS

# shellcheck source=tests/cli/skipping.bash
source "$SOURCE_DIR/tests/cli/skipping.bash"

# mpc565_gcc ARGUMENTS...
# Compiles and links for the board, with no start-up file or linker script.
mpc565_gcc() {
    powerpc-linux-gnu-gcc -mcpu=505 -g -ffreestanding -fno-pie -nostdlib -static \
        -I "$WORKLOADS/mpc565" "$@" -lgcc
}

# compile_snippet c|assembler-with-cpp OUTPUT.elf [FLAGS...] <SOURCE
# With the workloads' start-up file, and no C library.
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

# use_c_library BOARD
# Gives `flipsim cc` a cache folder of the test run's own, with the user's compilers and C libraries.
use_c_library() {
    local cache=$BATS_RUN_TMPDIR/cache users=${XDG_CACHE_HOME:-~/.cache}/flipsim
    if [[ ! -d $cache ]]; then
        mkdir -p "$cache/flipsim"
        [[ ! -d $users ]] || find "$users/" -mindepth 1 -maxdepth 1 ! -name boards \
            -exec ln -st "$cache/flipsim" {} +
    fi
    export XDG_CACHE_HOME=$cache
    local message
    message=$("$FLIPSIM" cc --board "$1" --print-flags 2>&1) && return
    [[ $message != *--setup ]] || skip_because "$message"
    echo "$message" >&2
    return 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] && return 0
    printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2
    return 1
}

# assert_contains TEXT PARTS...
assert_contains() {
    local text=$1 part
    shift
    for part in "$@"; do
        [[ $text == *"$part"* ]] && continue
        printf 'expected a part: %s\n             in: %s\n' "$part" "$text" >&2
        return 1
    done
}

# assert_refused STATUS PARTS... -- ARGUMENTS...
# flipsim must exit with that status, and say in one line all those parts.
assert_refused() {
    local expected=$1 parts=() message status=0
    shift
    while [[ $1 != -- ]]; do
        parts+=("$1")
        shift
    done
    shift
    message=$("$FLIPSIM" "$@" 2>&1 >/dev/null) || status=$?
    assert_contains "$message" 'flipsim: ' "${parts[@]}" &&
        assert_equal "$(wc -l <<<"$message") line, status $status" "1 line, status $expected"
}

# rows_of DATABASE
# Its experiments, then any flips and observations, whose lines start with those words.
rows_of() {
    sqlite3 "$1" "SELECT id, time, pc, location, bit, weight, outcome, detail, latency,
                         latency_cycles, hw_corrected FROM experiments ORDER BY id;
                  SELECT 'flip', id, part, time, pc, location, bit, duration FROM flips
                         ORDER BY id, part, bit;
                  SELECT 'observation', id, loop, name, quote(value) FROM observations
                         ORDER BY id, loop, name"
}

# vector_widths
# Those that this processor has.
vector_widths() {
    echo baseline
    if grep -qw avx2 /proc/cpuinfo; then echo avx2; fi
    if grep -qw avx512vl /proc/cpuinfo; then echo avx512; fi
}

# campaign_anew ARGUMENTS...
# Into $BATS_TEST_TMPDIR/rows.db.
campaign_anew() {
    rm -f "$BATS_TEST_TMPDIR/rows.db"
    "$FLIPSIM" campaign --db "$BATS_TEST_TMPDIR/rows.db" "$@" >/dev/null
}

# campaign_rows ARGUMENTS...
campaign_rows() {
    campaign_anew "$@" && rows_of "$BATS_TEST_TMPDIR/rows.db"
}

# digest_of DATABASE
# Of all its tables. Where that is equal so are the rows, which take much longer to unpack.
digest_of() {
    sqlite3 "$1" .sha3sum
}

# assert_engines_agree ARGUMENTS... [-- SETTINGS...]
# The fast engine must give the reference engine's rows under each setting, such as '--jobs 3'.
assert_engines_agree() {
    local arguments=() setting words digest db=$BATS_TEST_TMPDIR/rows.db
    while (($#)) && [[ $1 != -- ]]; do
        arguments+=("$1")
        shift
    done
    shift || true
    campaign_anew "${arguments[@]}" --engine reference && digest=$(digest_of "$db") &&
        mv "$db" "$BATS_TEST_TMPDIR/reference.db" && : >"$BATS_TEST_TMPDIR/reference.rows" || return
    for setting in "${@:---engine fast}"; do
        read -ra words <<<"$setting"
        campaign_anew "${arguments[@]}" "${words[@]}" || return
        [[ $(digest_of "$db") == "$digest" ]] && continue
        rows_of "$db" >"$BATS_TEST_TMPDIR/fast"
        reference_rows | cmp -s - "$BATS_TEST_TMPDIR/fast" && continue
        echo "with $setting:" >&2
        reference_rows | diff - "$BATS_TEST_TMPDIR/fast" | head -n 20 >&2
        return 1
    done
}

# reference_rows
# Those that assert_engines_agree saw last. They are unpacked only when they are first needed.
reference_rows() {
    local rows=$BATS_TEST_TMPDIR/reference.rows
    [[ -s $rows ]] || rows_of "$BATS_TEST_TMPDIR/reference.db" >"$rows" || return
    cat "$rows"
}

# assert_pruning_is_exact ARGUMENTS...
# Each bit must cause each failure for as many cycles as when it is struck before every instruction.
assert_pruning_is_exact() {
    local trigger
    for trigger in read time; do
        campaign_anew "$@" --trigger "$trigger" || return
        sqlite3 "$BATS_TEST_TMPDIR/rows.db" "SELECT location, bit, outcome, detail, sum(weight)
            FROM experiments WHERE outcome != 'NI' GROUP BY 1, 2, 3, 4" >"$BATS_TEST_TMPDIR/$trigger.txt"
    done
    [[ -s $BATS_TEST_TMPDIR/time.txt ]] && diff "$BATS_TEST_TMPDIR"/{read,time}.txt
}

# reference_outcomes
reference_outcomes() {
    sqlite3 "$BATS_TEST_TMPDIR/reference.db" 'SELECT DISTINCT outcome FROM experiments ORDER BY 1' | xargs
}

# Makes the Debian packages here. Installing writes the man pages into the build folder, so suites
# take turns. Finding the libraries' packages would take longer than all their tests.
make_packages() {
    local build=${FLIPSIM%/*}
    flock "$build" cpack --config "$build/CPackConfig.cmake" -B . -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF
}
