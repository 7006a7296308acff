# No result is lost, whatever befalls a campaign or its file. MOMENTS=1000 makes a longer search.

load helpers
load databases

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # A margin commits stage by stage, and a log fills tables besides the sites'.
    campaign=(campaign "$WORKLOADS/mpc565/crc32.elf" --set length=1 --margin 10% --log digest --jobs 2)
}

# disturb DISTURBANCE COUNT EXPECTED...
# Some of the disturbances must have left the file in each of the expected states.
disturb() {
    run -0 python3 "$BATS_TEST_DIRNAME/disturb.py" "$1" "$2" "$FLIPSIM" "${campaign[@]}"
    local state
    for state in "${@:3}"; do
        grep "^$state [1-9]" <<<"$output"
    done
}

@test "SIGKILL at random moments" {
    disturb kill "${MOMENTS:-30}" partial mid-commit
}

@test "Ctrl-C at random moments" {
    disturb interrupt "${MOMENTS:-15}" partial
}

@test "a disk that fills up at random moments" {
    disturb full-disk "${MOMENTS:-10}" partial
}

# start_slowly ARGUMENTS...
# In the background, and lingering in each commit so that others meet it there.
start_slowly() {
    strace --output=/dev/null --trace=fdatasync --inject=fdatasync:delay_enter=10ms \
        "$FLIPSIM" "$@" >/dev/null 3>&- &
    writers+=($!)
}

wait_for_writers() {
    local pid
    for pid in "${writers[@]}"; do
        wait "$pid"
    done
}

@test "campaigns that start together on one new file, two of them the same" {
    "$FLIPSIM" "${campaign[@]}" --db whole.db
    "$FLIPSIM" "${campaign[@]}" --db whole.db --name other --seed 2
    start_slowly "${campaign[@]}" --db shared.db
    start_slowly "${campaign[@]}" --db shared.db --engine reference
    start_slowly "${campaign[@]}" --db shared.db --name other --seed 2
    wait_for_writers
    assert_same_results shared.db whole.db
}

@test "readers see whole commits while a campaign writes" {
    local database is_running=true
    for database in whole.db read.db; do
        "$FLIPSIM" "${campaign[@]}" --db "$database" --name first --seed 2 >first.txt
    done
    "$FLIPSIM" "${campaign[@]}" --db whole.db
    start_slowly "${campaign[@]}" --db read.db
    while $is_running; do
        kill -0 "${writers[0]}" 2>/dev/null || is_running=false
        assert_equal "$(sqlite3 -cmd '.timeout 100000' read.db 'PRAGMA integrity_check;
            SELECT sum(faults) - (SELECT count(*) FROM experiments) FROM campaigns')" $'ok\n0'
        "$FLIPSIM" report read.db --campaign first | cmp - first.txt
        "$FLIPSIM" report read.db --format json | jq empty
    done
    wait_for_writers
    assert_same_results read.db whole.db
}

# assert_refused_untouched PART
# By each command that writes. The file is theirs/x.db, and nothing in that folder may change.
assert_refused_untouched() {
    "$FLIPSIM" "${campaign[@]}" --db source.db --name other >/dev/null
    cp -a theirs before
    assert_refused 2 theirs/x.db "$1" -- "${campaign[@]}" --db theirs/x.db --replace
    assert_refused 2 theirs/x.db "$1" -- trace "${campaign[1]}" --db theirs/x.db
    assert_refused 2 theirs/x.db "$1" -- merge source.db --db theirs/x.db
    diff -r before theirs
}

@test "a newer format is refused untouched" {
    mkdir theirs
    "$FLIPSIM" "${campaign[@]}" --db theirs/x.db
    sqlite3 theirs/x.db 'PRAGMA user_version = 99'
    assert_refused 2 'format 99' upgrade -- report theirs/x.db
    assert_refused_untouched 'format 99'
}

@test "so is another program's database, even with a write-ahead log to play back" {
    mkdir theirs
    sqlite3 theirs/x.db '.dbconfig no_ckpt_on_close on' 'PRAGMA journal_mode = WAL' \
        'CREATE TABLE recipes(name)'
    [[ -s theirs/x.db-wal ]]
    assert_refused_untouched 'not a flipsim results database'
}

# They do not bind root, so flipsim then gives up that privilege.
obey_permissions() {
    ((EUID == 0)) || return 0
    printf '#!/bin/bash\nexec setpriv --bounding-set=-dac_override %q "$@"\n' "$FLIPSIM" >bound
    chmod +x bound
    FLIPSIM=$PWD/bound
}

@test "so is a read-only file, or one in a read-only folder, which can still be read" {
    mkdir theirs
    "$FLIPSIM" "${campaign[@]}" --db theirs/x.db >expected.txt
    obey_permissions
    local path
    for path in theirs/x.db theirs; do
        chmod a-w "$path"
        assert_refused_untouched read-only
        "$FLIPSIM" report theirs/x.db | cmp - expected.txt
        chmod -R u+w theirs before
        rm -r before
    done
}

@test "a file that a campaign left before its first commit is empty, not foreign" {
    : >early.db
    assert_refused 2 'early.db is empty' -- report early.db
    "$FLIPSIM" "${campaign[@]}" --db early.db
}
