#!/usr/bin/env bats
# `flipsim report --pool`, against what the sqlite3 shell makes of the same rows.

load helpers

setup_file() {
    export DB=$BATS_FILE_TMPDIR/results.db ELF=$WORKLOADS/mpc565/crc32.elf
    local length
    for length in 1 9; do
        "$FLIPSIM" campaign "$ELF" --db "$DB" --name "crc-$length" --set length=$length >/dev/null
    done
    sqlite3 "$BATS_FILE_TMPDIR/copy.db" "ATTACH '$DB' AS results;
        CREATE TABLE faults AS SELECT campaign, pc, outcome, weight, CASE
            WHEN location = 'pc' THEN 'PC' WHEN location GLOB 'r*' THEN 'GPR'
            WHEN location GLOB '0x*' THEN 'MEM' ELSE 'MISC' END AS place,
            time < (SELECT instructions FROM campaigns WHERE name = campaign) AS is_read
        FROM experiments"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

ask() {
    sqlite3 "$BATS_FILE_TMPDIR/copy.db" "$1"
}

# pooled FILTER FIELD OPTIONS...: that field of the value failures in the matching records.
pooled() {
    "$FLIPSIM" report "$DB" --pool --format json "${@:3}" |
        jq -r ".[] | select(.outcome == \"VF\" and ($1)) | $2"
}

# inside FUNCTION: a condition on pc.
inside() {
    local address size
    read -r address size _ < <(powerpc-linux-gnu-nm --print-size "$ELF" | grep " $1\$")
    echo "pc >= 0x$address AND pc < 0x$address + 0x$size"
}

@test "a pool has a row for each campaign, and their sum" {
    assert_equal "$(pooled '.view == "per-read"' '"\(.count)|\(.total)"')" "$(ask "
        SELECT sum(outcome = 'VF'), count(*) FROM faults WHERE is_read GROUP BY campaign;
        SELECT sum(outcome = 'VF'), count(*) FROM faults WHERE is_read")"
    run "$FLIPSIM" report "$DB" --pool
    assert_contains "$output" 'Per read, over 2 campaigns' Weighted crc-1 crc-9 total "$(ask "
        SELECT printf('%.2f', 100 * avg(outcome <> 'VF')) FROM faults WHERE is_read")"
}

@test "groups add up over campaigns, in both views" {
    assert_equal "$(pooled '.view == "per-read" and .group' '"\(.group)|\(.count)"' --by location |
        sort)" "$(ask "SELECT place, sum(outcome = 'VF') FROM faults WHERE is_read GROUP BY 1")"
    assert_equal "$(pooled '.view == "weighted" and .group' '"\(.group)|\(.count)"' --by location |
        sort)" "$(ask "SELECT place, sum(weight * (outcome = 'VF')) FROM faults GROUP BY 1")"
}

@test "--equally gives the mean of the campaigns' shares" {
    assert_equal "$(pooled '.campaign == null' '.percent * 1000 | round' --equally)" "$(ask "
        SELECT printf('%.0f', 100000 * avg(share)) FROM
            (SELECT avg(outcome = 'VF') AS share FROM faults WHERE is_read GROUP BY campaign)")"
}

@test "--where keeps some rows of another breakdown, and --join merges rows" {
    assert_equal "$(pooled '.view == "per-read" and .group == "work"' '"\(.count)|\(.total)"' \
        --by function --join 'work=crc*, main' --where Location=pc,MEM)" "$(ask "
        SELECT sum(outcome = 'VF'), count(*) FROM faults WHERE is_read AND place IN ('PC', 'MEM')
            AND ($(inside crc32) OR $(inside main))")"
    assert_equal "$(pooled '.view == "per-read" and .campaign' .total --where location=PC)" \
        "$(ask "SELECT count(*) FROM faults WHERE place = 'PC' GROUP BY campaign")"
}

@test "--cross gives one outcome by campaign and group" {
    local share="SELECT printf('%.2f', 100 * avg(outcome = 'VF' AND place = 'MEM')) FROM faults
                 WHERE is_read AND campaign = 'crc-9'"
    run "$FLIPSIM" report "$DB" --pool --by location --cross vf
    assert_equal "$(awk '$1 == "crc-9" { print $5; exit }' <<<"$output")" "$(ask "$share")"
    assert_equal "$(printf %.2f "$(pooled '.view == "per-read" and .campaign == "crc-9" and
        .group == "MEM"' .percent_of_all --by location --cross VF)")" "$(ask "$share")"
}

@test "a sample is scaled up to its population" {
    "$FLIPSIM" campaign "$ELF" --db sample.db --set length=9 --samples 300 --targets pc >/dev/null
    assert_equal "$(DB=sample.db pooled '.view == "per-read" and .campaign' .total)" \
        "$(ask "SELECT count(*) FROM faults WHERE place = 'PC' AND campaign = 'crc-9'")"
    assert_contains "$("$FLIPSIM" report sample.db --pool)" 'estimated from samples'
}

@test "what cannot be pooled is refused" {
    cp "$DB" mixed.db
    "$FLIPSIM" campaign "$ELF" --db mixed.db --name timed --trigger time --samples 20 >/dev/null
    assert_refused 2 "'timed'" 'cannot be added' -- report mixed.db --pool
    "$FLIPSIM" campaign "$ELF" --db part.db --set length=1 --shard 1/2 >/dev/null 2>&1
    assert_refused 2 unfinished -- report part.db --pool
    assert_refused 2 'add --pool' -- report "$DB" --equally
    assert_refused 2 'no use for --table' -- report "$DB" --pool --table latency
    assert_refused 2 'needs groups' -- report "$DB" --pool --cross VF
    assert_refused 2 'location=PC' -- report "$DB" --pool --where PC
    assert_refused 2 "no breakdown 'place'" -- report "$DB" --pool --where place=PC
    assert_refused 2 'matches no fault' -- report "$DB" --pool --where function=sha1
    assert_refused 2 'core matches no row' -- report "$DB" --pool --by function --join core=sha1
}
