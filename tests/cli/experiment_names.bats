# The function, file, line and variable of each experiment, and the views of deviations.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >names.c <<'C'
char first __attribute__((aligned(4))) = 3;
char second = 4;
int result;
__attribute__((noinline)) int peek(volatile int *word) { return *word; }
__attribute__((noinline)) int left(void) { volatile int own = 5; return peek(&own) + 1; }
__attribute__((noinline)) int right(void) { volatile int other = 6; return peek(&other) + 1; }
int main(void) {
    result = left() + right();
    result += *(volatile short *)&first;
    return 0;
}
C
    mpc565_gcc -O1 -fno-toplevel-reorder -Wl,--gc-sections -T "$WORKLOADS/mpc565/link.ld" \
        "$WORKLOADS/mpc565/start.S" names.c -o names.elf
    "$FLIPSIM" campaign names.elf --output result --db names.db >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/names.* .
}

# assert_ranks_alike DATABASE GROUPING EXPRESSION
assert_ranks_alike() {
    diff <("$FLIPSIM" report "$1" --by "$2" --format json | jq -r '.[] | "\(.group)|\(.total)"' | sort) \
        <(sqlite3 "$1" "SELECT $3, sum(per_read) FROM experiments GROUP BY 1" | sort)
}

@test "one load of one word of the stack counts for the local of each caller" {
    assert_equal "$(sqlite3 names.db "SELECT variable, file, line, count(*), count(DISTINCT location)
        FROM experiments WHERE function = 'peek' AND location GLOB '0x*' GROUP BY 1 ORDER BY min(id)")" \
        $'own in left|names.c|4|32|1\nother in right|names.c|4|32|1'
}

@test "the bytes of one read have their own variables, and registers theirs" {
    assert_equal "$(sqlite3 names.db "SELECT variable, count(*) FROM experiments
        WHERE line = 9 AND variable IN ('first', 'second') GROUP BY 1" | xargs)" 'first|8 second|8'
    assert_equal "$(sqlite3 names.db "SELECT DISTINCT variable FROM experiments
        WHERE function = 'peek' AND location NOT GLOB '0x*' ORDER BY 1")" \
        $'(pc)\n(registers) in peek\nword in peek'
}

@test "SQL has the names of the rankings, also where faults are never read" {
    assert_ranks_alike names.db variable variable
    assert_ranks_alike names.db line "file || ':' || line"
    "$FLIPSIM" campaign names.elf --output result --trigger time --targets gpr,0x3fffc0:64,first --margin 5% \
        --db time.db >/dev/null
    assert_ranks_alike time.db variable variable
    assert_ranks_alike time.db function "coalesce(function, '(never read)')"
}

@test "merged shards have the names of the whole, and CSV those of SQL" {
    local shard
    for shard in 1 2 3; do
        "$FLIPSIM" campaign names.elf --output result --shard $shard/3 --db $shard.db >/dev/null
    done
    "$FLIPSIM" merge [123].db --db all.db >/dev/null
    "$FLIPSIM" report all.db --table experiments --format csv | tr -d '\r' | cut -d , -f 2,8,15-18 >all.csv
    cmp all.csv <(sqlite3 -header -separator , names.db \
        'SELECT id, outcome, function, file, line, variable FROM experiments ORDER BY id')
}

@test "a database of format 1 gets its names when it is exported, merged or converted" {
    cp "$BATS_TEST_DIRNAME"/formats/*.db .
    sqlite3 1.db "INSERT INTO note SELECT id, column1, column2, 0, column3 FROM job,
        (VALUES (0, 1, 10), (0, 2, 10), (0, 3, 10), (2, 1, 12), (2, 2, 5), (2, 3, 15)) WHERE name = 'pairs'"
    local query="SELECT id, blame, function, variable FROM experiments WHERE campaign = 'tiny'"
    local largest='SELECT * FROM largest_deviations ORDER BY id, name'
    cmp <("$FLIPSIM" report 1.db --campaign tiny --table experiments) \
        <("$FLIPSIM" report 2.db --campaign tiny --table experiments)
    "$FLIPSIM" merge 1.db --db merged.db >/dev/null
    "$FLIPSIM" campaign names.elf --samples 1 --db 1.db >/dev/null
    assert_contains "$(sqlite3 1.db "$query")" '1|8200|_start|(registers) in _start'
    cmp <(sqlite3 1.db "$query") <(sqlite3 2.db "$query")
    cmp <(sqlite3 merged.db "$query; $largest") <(sqlite3 1.db "$query; $largest")
    assert_equal "$(sqlite3 1.db "$largest")" 'pairs|2|2|r3|5|10|5'
}

@test "the views of deviations are the rows of observations that differ" {
    compile_c sensor.elf -O1 <"$SOURCE_DIR/tests/cli/cases/sensor.c"
    printf '%s\n' gain 1.5 3e38 -2 7 >gain.csv
    "$FLIPSIM" campaign sensor.elf --loop step --feed gain.csv --log sum --log 0x306002:int16 --in step \
        --db logs.db >/dev/null
    local differing="SELECT *, iif(value = 'nan', 9e999, abs(value - golden)) AS error FROM observations
        WHERE value != golden" columns='id, loop, name, value, golden, error'
    cmp <(sqlite3 logs.db "SELECT $columns FROM deviations ORDER BY 1, 2, 3") \
        <(sqlite3 logs.db "SELECT $columns FROM ($differing) ORDER BY 1, 2, 3")
    cmp <(sqlite3 logs.db "SELECT $columns FROM largest_deviations ORDER BY 1, 3") \
        <(sqlite3 logs.db "SELECT $columns FROM (SELECT *, row_number() OVER (PARTITION BY id, name
            ORDER BY error DESC, loop) AS place FROM ($differing)) WHERE place = 1 ORDER BY 1, 3")
    assert_equal "$(sqlite3 logs.db "SELECT count(*) > 0 FROM largest_deviations WHERE value = 'nan'")" 1
}

@test "each query of the manual runs" {
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --samples 50 --db manual.db >/dev/null
    # shellcheck disable=SC2016
    sed -n '/^```sql/,/^```$/{/^```/!p}' "$SOURCE_DIR"/docs/*/*.md >queries.sql
    run -0 sqlite3 -bail manual.db <queries.sql
    assert_contains "$output" 'crc32.c|'
}
