# What the tests of replay, --gdb and --remote share. Each runs in its own folder, on a program
# whose sum is 10, or 26 once bit 4 of its second value is flipped.

load helpers

# Long enough that no load on the host can run it out.
PATIENT=(--wait 600)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >sum.c <<'C'
#include "console.h"
unsigned values[4] = {1, 2, 3, 4}, *first = values, sum;
void add(void) {
    for (int i = 0; i < 4; i++)
        sum += first[i];
}
int main(void) {
    add();
    console_open();
    if (sum > 20)
        console_put('!');
    console_put('a' + sum % 26);
    return 0;
}
C
    compile_c sum.elf </dev/null sum.c
    "$FLIPSIM" campaign sum.elf --db sum.db --jobs 1 --output @console --output sum >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/sum.* .
    server=
}

teardown() {
    [[ -z $server ]] || kill "$server"
}

# address_of SYMBOL [OFFSET [ELF]]
address_of() {
    local address
    address=$(powerpc-linux-gnu-nm "${3:-sum.elf}" | awk -v name="$1" '$3 == name { print $1 }')
    printf '0x%08x' $((0x$address + ${2:-0}))
}

# fault_where CONDITION [DATABASE]
fault_where() {
    sqlite3 "${2:-sum.db}" "SELECT min(id) FROM experiments WHERE $1"
}

# flip_of SYMBOL OFFSET BIT
flip_of() {
    fault_where "location = '$(address_of "$1" "$2")' AND bit = $3"
}

# serve ARGUMENTS...
# Starts flipsim on a free port, and sets `port` once it listens.
serve() {
    local line
    rm -f said
    mkfifo said
    "$FLIPSIM" "$1" "${PATIENT[@]}" "${@:2}" --gdb 0 >printed 2>said 3>&- &
    server=$!
    exec {said}<said
    read -r -u "$said" line
    [[ $line =~ 127\.0\.0\.1:([0-9]+) ]]
    port=${BASH_REMATCH[1]}
    export port
}

# assert_server_ends STATUS PARTS...
assert_server_ends() {
    local message status=0
    message=$(cat <&"$said")
    wait "$server" || status=$?
    server=
    assert_contains "$message" "${@:2}" && assert_equal "$status" "$1"
}
