# A file of many campaigns, whose small ones run side by side and are committed together.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# study SEEDS [LINE...]
study() {
    printf '%s\n' "program: $WORKLOADS/mpc565/crc32.elf" 'set: {length: 1}' 'samples: 50' "${@:2}" \
        'matrix:' "  seed: [$(seq -s , "$1")]" >study.yaml
}

stored_in() {
    sqlite3 -cmd '.timeout 100000' "$1" 'SELECT count(*) FROM campaigns WHERE faults = planned'
}

@test "the database and the figures are those of the campaigns run one at a time" {
    cat >study.yaml <<END
program: $WORKLOADS/mpc565/crc32.elf
set: {length: 1}
matrix:
  seed: [1, 2, 3]
  kind:
    read: {samples: 50}
    weight: {samples: 50, sampling: weight}
    logged: {samples: 50, log: digest}
    staged: {margin: 20%}
    held: {samples: 50, model: stuck0}
END
    "$FLIPSIM" campaign study.yaml --db together.db --jobs 3 --format csv >together.csv
    local seed
    for seed in 1 2 3; do
        "$FLIPSIM" campaign study.yaml --campaign "*seed$seed-*" --db alone.db --jobs 1 >/dev/null
    done
    # Threads store the patterns and names of a staged campaign in any order, so views are compared.
    local all='SELECT * FROM campaigns; SELECT * FROM experiments; SELECT * FROM observations;
        SELECT * FROM fact; SELECT * FROM strike; SELECT * FROM labels'
    assert_equal "$(stored_in together.db)" 15
    diff <(sqlite3 together.db "$all") <(sqlite3 alone.db "$all")
    "$FLIPSIM" report alone.db --format csv | diff - together.csv
}

@test "eleven campaigns get a line each, and ten their whole reports" {
    study 11
    "$FLIPSIM" campaign study.yaml --db results.db >first.txt
    assert_contains "$(<first.txt)" '11 campaigns, with 550 faults in all' 'Board: mpc565' 'weighted VF' \
        'flipsim report results.db --campaign NAME'
    assert_equal "$(grep -c study-seed first.txt)" 11
    "$FLIPSIM" campaign study.yaml --db results.db 2>again.err | diff - first.txt
    assert_equal "$(<again.err)" 'All campaigns are already complete, with 550 faults.'
    study 10
    assert_equal "$("$FLIPSIM" campaign study.yaml --db results.db 2>/dev/null | grep -c '^Campaign study')" 10
}

@test "report and merge give eleven campaigns a line each, unless a table or fewer are chosen" {
    study 11
    "$FLIPSIM" campaign study.yaml --db results.db >campaign.txt
    "$FLIPSIM" report results.db | diff - campaign.txt
    "$FLIPSIM" merge results.db --db merged.db | sed s/merged.db/results.db/ | diff - campaign.txt
    assert_equal "$("$FLIPSIM" report results.db --table outcomes | grep -c '^Campaign study')" 11
    assert_equal "$("$FLIPSIM" report results.db --campaign '*seed1*' | grep -c '^Campaign study')" 3
    run "$FLIPSIM" report results.db --fail-above 0%
    ((status != 0))
    assert_contains "$output" '11 campaigns, with 550 faults in all'
}

@test "the overview has limits only for samples, and says how to finish partial campaigns" {
    printf '%s\n' "program: $WORKLOADS/mpc565/crc32.elf" 'targets: r3' 'matrix:' \
        "  set: {length: [$(seq -s , 11)]}" >study.yaml
    "$FLIPSIM" campaign study.yaml --db whole.db >whole.txt
    grep -q '^campaign .* weighted VF$' whole.txt
    local failures
    failures=$(sqlite3 whole.db "SELECT sum(weight) FROM experiments
        WHERE campaign = 'study-length1' AND outcome = 'VF'")
    assert_equal "$(awk '$1 == "study-length1" {print $NF}' whole.txt | tr -d ,)" "$failures"

    study 11
    "$FLIPSIM" campaign study.yaml --db sample.db | grep -E '^campaign .* weighted VF +low +high$'
    "$FLIPSIM" campaign study.yaml --db shard.db --shard 1/2 >/dev/null
    assert_contains "$("$FLIPSIM" report shard.db)" 'join all shards with flipsim merge'
}

@test "complete campaigns take new labels" {
    study 11
    "$FLIPSIM" campaign study.yaml --db results.db >/dev/null
    "$FLIPSIM" campaign study.yaml --db results.db --label board=old >/dev/null
    assert_equal "$(sqlite3 results.db "SELECT count(*) FROM labels WHERE key = 'board'")" 11
}

@test "a hundred campaigns wait for the disk less than once each" {
    study 100
    strace --output=syncs --trace=fdatasync "$FLIPSIM" campaign study.yaml --db results.db >/dev/null
    assert_equal "$(stored_in results.db)" 100
    (($(grep -c fdatasync syncs) < 100))
}

# signal_in_first_batch SIGNAL OPTIONS...
# A commit waits for the disk three times, and the database exists already.
signal_in_first_batch() {
    run strace --output=/dev/null --trace=fdatasync "--inject=fdatasync:signal=$1:when=2" \
        "$FLIPSIM" campaign study.yaml --db results.db "${@:2}"
}

@test "Ctrl-C keeps whole campaigns, and the same command goes on, also while it replaces" {
    study 40
    "$FLIPSIM" campaign study.yaml --db whole.db --format csv >whole.csv
    "$FLIPSIM" campaign study.yaml --db results.db --campaign '*seed1' >/dev/null
    signal_in_first_batch INT
    assert_contains "$output" "stopped with $(stored_in results.db) of 40 campaigns stored"
    "$FLIPSIM" campaign study.yaml --db results.db --format csv | diff - whole.csv

    signal_in_first_batch INT --replace
    assert_contains "$output" 'of 40 campaigns stored'
    local first="SELECT id FROM job WHERE name = 'study-seed1'" replaced
    replaced=$(sqlite3 results.db "$first")
    ((replaced > 40))
    "$FLIPSIM" campaign study.yaml --db results.db --replace --format csv | diff - whole.csv
    assert_equal "$(sqlite3 results.db "$first")" "$replaced"
    assert_equal "$(sqlite3 results.db 'SELECT count(*) FROM job WHERE id > 40')" 40
}

@test "a kill in a commit loses only that batch" {
    study 40
    "$FLIPSIM" campaign study.yaml --db whole.db --format csv >whole.csv
    "$FLIPSIM" campaign study.yaml --db results.db --campaign '*seed1' >/dev/null
    signal_in_first_batch KILL
    assert_equal "$(stored_in results.db)" 1
    "$FLIPSIM" campaign study.yaml --db results.db --format csv | diff - whole.csv
}
