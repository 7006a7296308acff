#!/usr/bin/env bats
# What a CI job uses: the gates on a rate and on a baseline, JUnit and SARIF.

load helpers
load safety

setup_file() {
    prepare_ten_cycles
    # One more bit of the value reaches the status: 54 bit-cycles in place of 48.
    sed 's/li 5, 15/li 5, 31/' ten.s >worse.s
    link_ten worse.s worse.elf
    TEN=worse.elf ten_campaign worse.db ten --targets value,guard,r5
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# junit_cases <XML: the totals, and a line for each case.
junit_cases() {
    python3 -c '
import sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.stdin).find("testsuite")
print(suite.get("tests"), suite.get("failures"))
for case in suite:
    print(case.get("classname"), case.get("name"), case[0].tag, case[0].text, sep="|")'
}

@test "a rate passes only with all that is not assessed, and with a rate for all in use" {
    local some=(--rate 'registers=0,ram=1000,flash=100,devices=0')
    # 0.0024 FIT are residual, and the code's 0.032 are not assessed.
    run -0 "$FLIPSIM" report ten.db "${some[@]}" --fail-above 0.0345FIT
    assert_refused 1 'may be above 0.0343 FIT; widen --targets' -- report ten.db "${some[@]}" --fail-above 0.0343fit
    assert_refused 1 'is above 0.002 FIT' -- report ten.db "${some[@]}" --fail-above '2e-3 FIT'
    assert_refused 1 'no --rate: registers, flash' -- report ten.db --rate ram=1000 --fail-above 100FIT
    assert_refused 2 'needs the raw rates' -- report ten.db --fail-above 1FIT
    assert_refused 2 'a rate like 10FIT' -- report ten.db "${some[@]}" --fail-above -1FIT
}

@test "JUnit has a case for each check, and names stay text" {
    ten_campaign odd.db $'<a b="&">\e' --targets value,guard,r5
    run -1 --separate-stderr "$FLIPSIM" report odd.db "${RATES[@]}" --fail-above 47 --fail-above 9FIT --format junit
    run -0 junit_cases <<<"$output"
    assert_equal "${lines[0]}" '2 1'
    assert_contains "${lines[1]}" '<a b="&">\x1b|residual failure rate|system-out|' 'within 9 FIT'
    assert_contains "${lines[2]}" 'count of value failures|failure|' '48 bit-cycles, which is above 47'
    assert_refused 2 'give its threshold' -- report ten.db --format junit
}

@test "SARIF points at the weak lines, relative to the current folder" {
    "$FLIPSIM" report ten.db --format sarif >ten.sarif
    run -0 jq -r '.version, (.runs[0].results[] | [(.locations[0].physicalLocation |
        .artifactLocation.uri, .region.startLine), .level, .properties.sharePercent] | join(" "))' ten.sarif
    assert_equal "$(sort <<<"$output" | xargs)" '2.1.0 ten.s 7 warning 50 ten.s 9 warning 50'
    assert_contains "$("$FLIPSIM" report ten.db --format sarif "${RATES[@]}" | jq -r '.runs[0].results[0].message.text')" \
        '66.7% of the silent data corruption: 0.0024 FIT'
    assert_equal "$(cd .. && "$FLIPSIM" report "$BATS_FILE_TMPDIR/ten.db" --format sarif --top 1 |
        jq -r '.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri')" "${PWD##*/}/ten.s"
    # Another checkout of the same sources, and a folder without them.
    local uri='.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri'
    cd "$BATS_TEST_TMPDIR"
    assert_equal "$("$FLIPSIM" report "$BATS_FILE_TMPDIR/ten.db" --format sarif | jq -r "$uri")" "file://$BATS_FILE_TMPDIR/ten.s"
    cp "$BATS_FILE_TMPDIR/ten.s" .
    assert_equal "$("$FLIPSIM" report "$BATS_FILE_TMPDIR/ten.db" --format sarif | jq -r "$uri")" ten.s
    cp "$BATS_TEST_DIRNAME/formats/1.db" .
    assert_refused 2 'build it with -g' -- report 1.db --format sarif
}

@test "--fail-if-worse fails on a rise beyond what is allowed" {
    run -0 "$FLIPSIM" compare ten.db ten.db --fail-if-worse
    run -0 "$FLIPSIM" compare worse.db ten.db --fail-if-worse
    assert_refused 1 'value failures went from 48 to 54' -- compare ten.db worse.db --fail-if-worse
    run -1 "$FLIPSIM" compare ten.db worse.db --fail-if-worse --allow 12%
    run -0 "$FLIPSIM" compare ten.db worse.db --fail-if-worse --allow 13% --format junit
    assert_equal "$(junit_cases <<<"$output" | head -n 1)" '2 0'
    assert_refused 2 'like 5%' -- compare ten.db worse.db --fail-if-worse --allow 5
    assert_refused 2 'add --fail-if-worse' -- compare ten.db worse.db --format junit
}

@test "--fail-if-worse fails if detections become hangs, or if there is no verdict" {
    sed 's/bne alarm/bne ./' ten.s >hangs.s
    link_ten hangs.s hangs.elf
    TEN=hangs.elf ten_campaign hangs.db ten --targets value,guard,r5
    assert_refused 1 'value failures and hangs went from 48 to 272' -- compare ten.db hangs.db --fail-if-worse
    ten_campaign fewer.db ten --targets value
    assert_refused 1 'has no verdict' -- compare ten.db fewer.db --fail-if-worse
}

@test "--fail-if-worse passes samples that only differ by chance, and misses no baseline" {
    local seed
    for seed in 1 2; do
        ten_campaign "seed$seed.db" a --targets value,guard,r5 --samples 60 --sampling weight --seed $seed
        ten_campaign "seed$seed.db" b --targets value,r5 --samples 40 --sampling weight --seed $seed
    done
    run -0 "$FLIPSIM" compare seed1.db seed2.db --fail-if-worse
    run -0 "$FLIPSIM" compare seed2.db seed1.db --fail-if-worse
    ten_campaign seed1.db c --targets value
    run -1 "$FLIPSIM" compare seed1.db seed2.db --fail-if-worse
    assert_contains "$output" "'c' has no verdict"
}
