# replay --remote: stored faults go into QEMU, into our own server, and into targets that fail.
# shellcheck disable=SC2016,SC2154 # The shell of --reset expands those, and `serve` sets the port.

load replaying

QEMU='rm -f target; ulimit -c 0; ulimit -t 60
    qemu-ppc -g target "$FLIPSIM_PROGRAM" >>console 2>/dev/null 3>&- & echo $! >pid'

# on_own_server DATABASE PROGRAM 'SERVER OPTIONS' ARGUMENTS...
# The server for the fault-free run is started here, to find a free port.
on_own_server() {
    local options
    read -ra options <<<"$3"
    serve run "$2" "${options[@]}"
    rm -f started
    run --separate-stderr "$FLIPSIM" replay "$1" "${@:4}" --format json "${PATIENT[@]}" --hang 600 \
        --remote "127.0.0.1:$port" --reset 'if [ -e started ]; then
            "$FLIPSIM" run "$FLIPSIM_PROGRAM" --gdb $port --wait 600 '"$3"' >/dev/null 2>&1 3>&- &
        fi; touch started'
    assert_server_ends 0
}

# rows JQ_FILTER
rows() {
    jq --raw-output ".[] | $1" <<<"$output" | sort -u | xargs
}

# It prints the low byte of its sum, 10, and waits while `busy` is set.
build_for_linux() {
    require qemu-ppc
    powerpc-linux-gnu-gcc -static -nostdlib -fno-pie -g -x c - -o linux.elf <<'C'
unsigned values[4] = {1, 2, 3, 4}, *first = values, sum;
volatile int busy;
void _start(void) {
    for (int i = 0; i < 4; i++)
        sum += first[i];
    while (busy) {}
    __asm__("li 0, 4; li 3, 1; lis 4, sum+3@ha; la 4, sum+3@l(4); li 5, 1; sc; li 0, 1; li 3, 0; sc");
}
C
    "$FLIPSIM" campaign linux.elf --board linux --db linux.db --jobs 1 "$@" >/dev/null
}

# linux_flip SYMBOL BIT
linux_flip() {
    fault_where "location = '$(address_of "$1" 0 linux.elf)' AND bit = $2" linux.db
}

# on_qemu ARGUMENTS...
on_qemu() {
    run --separate-stderr "$FLIPSIM" replay linux.db --format json "${PATIENT[@]}" --hang 600 \
        --remote ./target --reset "$QEMU" --console console "$@"
}

@test "QEMU ends faults in memory, a register and the PC as the simulator did" {
    build_for_linux --set 'values={0x20}'
    on_qemu "$(linux_flip values 4)" "$(linux_flip values 20)" "$(linux_flip first 30)" \
        "$(fault_where "location = 'r5' AND bit = 0" linux.db)" \
        "$(fault_where "location = 'pc' AND bit = 29 AND time > 30" linux.db)"
    assert_equal "$status $(jq -c 'map([.replayed, .replayed_detail, .note])' <<<"$output")" \
        '0 [["VF","@console",null],["NI",null,null],["DHW","SIGSEGV",null],["VF","@console",null],["DHW","SIGSEGV",null]]'
}

@test "a target that never stops is a hang" {
    build_for_linux
    on_qemu "$(linux_flip busy 0)" --hang 0.05
    kill -KILL "$(<pid)"
    assert_equal "$status $(rows '.outcome + .replayed')" '0 TOTO'
}

@test "a word that the target lacks is noted, and the other faults go on" {
    build_for_linux
    on_qemu "$(fault_where "location LIKE '0x7f%'" linux.db)" "$(linux_flip values 4)"
    assert_equal "$status $(jq -c 'map([.agrees, .note])' <<<"$output")" \
        '1 [[null,"the target cannot change that location"],[true,null]]'
    assert_contains "${stderr:?}" '0 of 1 outcomes differ' '1 more could not be injected'
}

@test "a target whose fault-free run differs is refused" {
    build_for_linux
    assert_refused 1 'without a fault' --console -- \
        replay linux.db 1 --remote ./target --reset "$QEMU" "${PATIENT[@]}"
}

@test "our own server ends every kind of fault as stored, on both cores" {
    local ids
    "$FLIPSIM" campaign sum.elf --db kinds.db --jobs 1 --timeout 2000 \
        --detected sum=12 --in add --targets gpr,pc,mem,code >/dev/null
    mapfile -t ids < <(sqlite3 kinds.db "SELECT min(id) FROM experiments
        WHERE detail IS NOT '@devices' GROUP BY outcome, detail")
    on_own_server kinds.db sum.elf '--limit 2000' "${ids[@]}"
    assert_equal "$status $(rows .replayed)" '0 DHW DSW NI TO VF'
    local nios2=$WORKLOADS/de0-nano/crc32-O2.elf
    "$FLIPSIM" campaign "$nios2" --db nios2.db --set input=12 --timeout 9000 --samples 8 >/dev/null
    on_own_server nios2.db "$nios2" '--limit 9000' 1..8
    assert_equal "$status $(rows .agrees) $(jq length <<<"$output")" '0 true 8'
}

# held_faults DATABASE: for each outcome, the first and last fault that has another in flips.db.
held_faults() {
    sqlite3 "$1" "ATTACH 'flips.db' AS flips;
        WITH changed AS (SELECT held.id, held.outcome FROM main.experiments AS held
            JOIN flips.experiments AS flip USING(time, location, bit) WHERE held.outcome != flip.outcome)
        SELECT min(id) FROM changed GROUP BY outcome UNION SELECT max(id) FROM changed GROUP BY outcome"
}

# Each fault ends otherwise than its plain flip, so only a target that holds it can agree.
@test "a fault in memory or a register is held for its duration, on both cores" {
    local case words ids
    for case in 'mpc565 gpr --duration 12' 'mpc565 mem --duration U(1us,3us)' 'mpc565 pc --duration 3' \
        'de0-nano mem --duration 100' 'de0-nano mem --model stuck1'; do
        read -ra words <<<"$case"
        local program=$WORKLOADS/${words[0]}/crc32.elf
        local common=("$program" --set length=3 --in crc32 --targets "${words[1]}" --timeout 2000 --replace)
        "$FLIPSIM" campaign "${common[@]}" --db flips.db --name flips >/dev/null
        "$FLIPSIM" campaign "${common[@]}" --db held.db --name held "${words[@]:2}" >/dev/null
        mapfile -t ids < <(held_faults held.db)
        ((${#ids[@]} > 1))
        on_own_server held.db "$program" '--limit 2000' "${ids[@]}"
        assert_equal "$case: $status $(rows .agrees)" "$case: 0 true"
    done
}

# `sum` goes through 0, 1, 3, 6 and 10. Clearing its bit 1 at first does harm only if it is held.
@test "QEMU, which has no watchpoints, is stepped until the hold ends" {
    build_for_linux --model clear --duration 40 --targets sum --trigger read
    local ids
    mapfile -t ids < <(sqlite3 linux.db 'SELECT id FROM experiments WHERE bit = 1')
    on_qemu "${ids[@]}"
    assert_equal "$status $(rows .agrees) $(jq -r '.[0].replayed' <<<"$output")" '0 true VF'
}

@test "an outcome that differs is reported" {
    sqlite3 sum.db "UPDATE kind SET outcome = 'TO' WHERE outcome = 'VF'"
    on_own_server sum.db sum.elf '' "$(flip_of values 4 4)"
    assert_equal "$status $(rows '[.outcome, .replayed, .agrees] | join(",")')" '1 TO,VF,false'
    assert_contains "${stderr:?}" '1 of 1 outcomes differ'
}

@test "--crash names the handler of a target that takes its exceptions" {
    on_own_server sum.db sum.elf --deliver-exceptions "$(flip_of first 0 24)" --crash 0x200
    assert_equal "$status $(rows '.replayed + " " + .replayed_detail')" '0 DHW handler'
}

# assert_target_fails TEXT PARTS...
assert_target_fails() {
    require python3
    export text=$1
    assert_refused 1 ./target "${@:2}" -- replay sum.db 1 --remote ./target "${PATIENT[@]}" --reset \
        'rm -f target; python3 "$SOURCE_DIR/tests/cli/broken_target.py" target "$text" >&- 2>&- 3>&- &'
}

@test "a target that hangs up, babbles or has no program ends with one line" {
    assert_target_fails '' 'dropped the connection'
    assert_target_fails '+$#00+$S05#b8+$0000' 'dropped the connection'
    assert_target_fails 'Welcome to the serial console' 'malformed packets'
    assert_target_fails '+$#00+$W00#b7' 'no halted program' --reset
    assert_target_fails '+$#00+$S05#b8+$00#60+$00#60+$#00' 'refuses to read pc'
}

@test "a reset that fails or starts nothing, and what no debugger can repeat" {
    assert_refused 1 '--reset has failed' -- replay sum.db 1 --remote ./target --reset 'exit 3'
    assert_refused 1 'cannot connect' --wait -- replay sum.db 1 --remote ./target --reset : --wait 0.01
    assert_refused 2 --reset -- replay sum.db 1 --remote ./target
    assert_refused 2 HOST:PORT -- replay sum.db 1 --remote 1234 --reset :
    "$FLIPSIM" campaign sum.elf --db bursts.db --period 10 --samples 1 >/dev/null
    assert_refused 2 --period 'cannot repeat' -- replay bursts.db 1 --remote ./target --reset :
}
