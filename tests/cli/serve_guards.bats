#!/usr/bin/env bats
# What the workbench's server refuses.

load helpers
load serving

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir folder folder-beside
    cp "$WORKLOADS/mpc565/crc32.elf" folder
    cp "$WORKLOADS/mpc565/crc32.elf" folder-beside
    echo 'int secret;' >folder-beside/secret.c
    cd folder || return
    ln -s ../folder-beside/crc32.elf link.elf
    ln -s ../folder-beside linked
    ln -s crc32.elf inside.elf
    cp "${FLIPSIM%/*}/environments/motor.so" named.so
    cp named.so unnamed.so
    cp "$WORKLOADS/mpc565/controller.elf" .
    "$FLIPSIM" campaign crc32.elf --samples 50 --db results.db >/dev/null
    "$FLIPSIM" campaign controller.elf "${LOOP[@]}" --environment ./unnamed.so --samples 5 \
        --name foreign --db results.db >/dev/null
    sqlite3 results.db 'DROP VIEW labels; CREATE VIEW labels AS SELECT 42 AS planted;
                        CREATE VIEW own AS SELECT 42'
    start_server --environment ./named.so
}

LOOP=(--loop control_step --loops 5)

setup() {
    cd "$BATS_FILE_TMPDIR/folder" || return
}

teardown_file() {
    stop_server
}

@test "a request needs the token" {
    assert_equal "$(status_of /api/state)" 403
    assert_equal "$(status_of /)" 403
    assert_equal "$(status_of "/api/state?token=${TOKEN}0")" 403
    assert_equal "$(status_of "/api/state?token=${TOKEN:1}")" 403
    assert_equal "$(status_of /api/run --data "$(form crc32.elf)" --oauth2-bearer wrong)" 403
    assert_equal "$(status_of "/api/state?token=$TOKEN")" 200
    assert_equal "$(status_of /api/state --oauth2-bearer "$TOKEN")" 200
    assert_equal "$(status_of "/?token=$TOKEN") $(status_of /workbench.js)" '200 200'
    assert_equal "${#TOKEN}" 32
}

@test "a foreign Host or Origin is refused, even with the token" {
    local header
    for header in 'Host: example.invalid' "Host: localhost.example.invalid:${BASE##*:}" \
        'Origin: http://example.invalid' 'Origin: null' 'Origin: http://127.0.0.1:1' \
        "Origin: $BASE.example.invalid"; do
        assert_equal "$header $(status_of "/api/state?token=$TOKEN" -H "$header")" "$header 403"
    done
    assert_equal "$(status_of "/api/state?token=$TOKEN" -H "Origin: $BASE")" 200
    assert_equal "$(status_of "/api/state?token=$TOKEN" -H "Host: localhost:${BASE##*:}")" 200
}

@test "it listens on loopback alone, and says when its port is taken" {
    local port=${BASE##*:}
    assert_equal "$(awk -v port="$(printf ':%04X$' "$port")" '$2 ~ port && $4 == "0A" {
        print substr($2, 1, length($2) - 5) }' /proc/net/tcp*)" 0100007F
    assert_refused 1 "cannot listen on port $port" --port -- serve --port "$port"
}

@test "a request that is too large or malformed is refused" {
    head -c 300000 /dev/zero >"$BATS_TEST_TMPDIR/large"
    assert_equal "$(status_of "/api/sql?token=$TOKEN" -H 'Expect: 100-continue' \
        --data-binary "@$BATS_TEST_TMPDIR/large")" 413
    assert_equal "$(status_of "/api/sql?token=$TOKEN" -H 'Transfer-Encoding: chunked' -d '{}')" 411
    assert_equal "$(status_of "/api/run?token=$TOKEN")" 405
    assert_equal "$(status_of "/crc32.elf?token=$TOKEN")" 404
    assert_error "$(post sql '[')" 'JSON object'
    assert_error "$(post plan '{"program": "crc32.elf", "options": [["seed", 1]]}')" 'as text'
    assert_error "$(get experiments campaign=crc32 limit=1001)" 'up to 1000'
    assert_error "$(get map campaign=crc32 from=9 to=9)" 'ends before it begins'
    assert_error "$(get fault campaign=crc32 id=51)" 'no fault 51'
}

@test "a file outside the folder is not opened, by any path or option" {
    local path option
    for path in ../folder-beside/crc32.elf "$BATS_FILE_TMPDIR/folder-beside/crc32.elf" link.elf \
        linked/crc32.elf linked/absent.elf; do
        assert_error "$(post program "$(form "$path")")" 'outside the folder' '[program]'
    done
    for option in input board from; do
        assert_error "$(post plan "$(form crc32.elf "$option" linked/secret.c)")" \
            'outside the folder' "[$option]"
    done
    assert_error "$(post plan "$(form crc32.elf set input=@linked/secret.c)")" 'outside the folder'
    assert_error "$(post suggest '{"file": "linked/secret.c"}')" 'outside the folder'
    assert_error "$(post suggest '{"file": "a.c", "cflags": "-I linked"}')" 'outside the folder'
    assert_equal "$(get files | jq -c .programs)" '["controller.elf","crc32.elf","inside.elf"]'
    assert_equal "$(post program "$(form inside.elf)" | jq -r .name)" inside
}

@test "a request cannot choose another database, a campaign file or a pipe" {
    local option
    for option in db shard slurm sbatch replace; do
        assert_error "$(post run "$(form crc32.elf "$option" 1)")" 'only for the command'
    done
    echo 'program: crc32.elf' >study.yaml
    cp results.db ../folder-beside/other.db
    mkfifo pipe
    assert_error "$(post run "$(form study.yaml)")" 'campaign file'
    assert_error "$(post program "$(form linked/other.db:crc32)")" 'outside the folder'
    assert_error "$(post program "$(form results.db)")" 'open database'
    assert_error "$(post program "$(form pipe)")" 'not a plain file'
}

@test "only a bundled library, or one from the command line, is loaded" {
    local loop=(controller.elf loop "${LOOP[1]}" loops 5 samples 5) endpoint
    for endpoint in program plan run metrics predict; do
        assert_error "$(post "$endpoint" "$(form "${loop[@]}" environment ./unnamed.so)")" \
            'only what its command line names' '[environment]'
    done
    assert_error "$(post plan "$(form "${loop[@]}" environment ./named.so:other)")" 'command line'
    assert_error "$(get fault campaign=foreign id=1)" 'command line'
    assert_error "$(post resume '{"campaign": "foreign"}')" 'command line'
    assert_error "$(post suggest '{"file": "a.c", "cflags": "-fplugin=./unnamed.so"}')" 'only -D'
    assert_equal "$(post plan "$(form "${loop[@]}" environment motor)" | jq .faults)" 5
    run_to_end named "${loop[@]}" environment ./named.so
    assert_equal "$(get fault campaign=named id=1 | jq .id)" 1
    grep -q /named.so "/proc/$SERVER/maps"
    run ! grep -q unnamed.so "/proc/$SERVER/maps"
}

@test "a query cannot write, attach or load" {
    local before query
    before=$(sha256sum results.db)
    for query in 'DELETE FROM site' "UPDATE job SET name = 'x'" 'DROP TABLE site' \
        'WITH a AS (SELECT 1) INSERT INTO bit VALUES(99)' 'CREATE TEMP TABLE a(b)' \
        "ATTACH 'new.db' AS new" "VACUUM INTO 'new.db'" VACUUM 'PRAGMA query_only = 0' \
        'BEGIN EXCLUSIVE' "SELECT load_extension('./unnamed.so')"; do
        assert_error "$(ask "$query")" 'can only read'
    done
    assert_error "$(ask 'SELECT 1; DELETE FROM site')" 'one query at a time'
    assert_equal "$(sha256sum results.db)" "$before"
    [[ ! -e new.db ]]
}

@test "a query never runs the file's own views" {
    assert_equal "$(ask 'SELECT * FROM labels' | jq -c .columns)" '["campaign","key","value"]'
    assert_error "$(ask 'SELECT * FROM own')" prohibited
}

@test "a query has limits of rows and size" {
    local endless='WITH RECURSIVE up(n) AS (VALUES(1) UNION ALL SELECT n + 1 FROM up)'
    assert_equal "$(ask "$endless SELECT n FROM up" | jq -c '[.isCut, .rows[-1]]')" '[true,[10000]]'
    assert_equal "$(ask "$endless SELECT n FROM up LIMIT 10000" | jq .isCut)" false
    assert_equal "$(ask "$endless SELECT hex(zeroblob(500000)) FROM up" |
        jq -c '[.isCut, (.rows | length)]')" '[true,8]'
    assert_error "$(ask "$endless SELECT n FROM up" csv)" 'at most 1,000,000 rows'
    assert_error "$(ask 'SELECT zeroblob(2000000)')" 'over 1 MB'
}

@test "bad arguments are refused before it listens" {
    assert_refused 2 'cannot open absent.elf' -- serve absent.elf
    assert_refused 2 'not a flipsim results database' -- serve --db crc32.elf
    assert_refused 2 'no folder absent' -- serve --db absent/results.db
    assert_refused 2 --environment 'no such file' -- serve --environment ./absent.so
    cd "$BATS_TEST_TMPDIR"
    ln -s ../elsewhere.db results.db
    assert_refused 2 'symbolic link' --db -- serve
}
