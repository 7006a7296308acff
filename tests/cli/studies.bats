#!/usr/bin/env bats
# Many pairs in `compare`, reports by label, and the plots of both, against the sqlite3 shell.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >crc.yaml <<END
until: report
output: digest
jobs: 1
matrix:
  hardening:
    plain: {program: $WORKLOADS/mpc565/crc32.elf}
    ttr: {program: $WORKLOADS/mpc565/crc32-ttr.elf}
  set:
    length: [1, 2, 5]
END
    "$FLIPSIM" campaign crc.yaml --db all.db --name crc >/dev/null
    "$FLIPSIM" campaign crc.yaml --db sample.db --name crc --samples 400 --sampling weight >/dev/null
    sqlite3 all.db "SELECT campaign, sum(weight) FROM experiments WHERE outcome = 'VF' GROUP BY 1" >failures
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.db . || return
}

# failures PATTERN: the weighted VF of those campaigns of all.db.
failures() {
    awk -F '|' -v pattern="$1" '$1 ~ pattern { sum += $2 } END { print sum }' "$BATS_FILE_TMPDIR/failures"
}

# records FILTER COMMAND ARGUMENTS...
records() {
    "$FLIPSIM" "${@:2}" --format json | jq -r "$1"
}

# add NAME OPTIONS...: one more campaign in all.db.
add() {
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --db all.db --until report --output digest \
        --set length=1 --name "$@" >/dev/null
}

# bars FILE.svg: prints the height of each bar, then those of its limits, over that of the first bar.
bars() {
    python3 - "$1" <<'END'
import re, sys
from xml.etree import ElementTree
rows = []
for shape in ElementTree.parse(sys.argv[1]).getroot():
    if shape.tag.endswith("rect") and shape.get("fill")[0] == "#":
        zero = float(shape.get("y")) + float(shape.get("height"))
        if zero > 100:  # The legend is at the top.
            rows.append([float(shape.get("height"))])
    elif shape.get("class") == "limits":
        rows[-1] += [zero - float(y) for y in re.match(r"M\S+ (\S+?)V(\S+?)M", shape.get("d")).groups()]
print(*(height / rows[0][0] for row in rows for height in row))
END
}

# assert_drawn FILE.svg VALUES...: the bars and limits are in proportion to the values.
assert_drawn() {
    python3 - "$(bars "$1")" "${*:2}" <<'END'
import sys
drawn, values = ([float(word) for word in text.split()] for text in sys.argv[1:])
assert len(drawn) == len(values) > 1, sys.argv
assert all(abs(d - v / values[0]) < 0.01 * max(drawn) for d, v in zip(drawn, values)), sys.argv
END
}

@test "--across pairs the campaigns that differ in that label, and adds them up" {
    local length expected=()
    for length in 1 2 5; do
        expected+=("$length $(failures "plain-length$length") $(failures "ttr-length$length")")
    done
    assert_equal "$(records '.[] | "\(.after_labels.length) \(.before) \(.after)"' \
        compare all.db --across hardening --baseline plain --table pairs | xargs)" "${expected[*]}"
    assert_equal "$(records '.[] | "\(.variant) \(.pairs) \(.before) \(.after) \(.after_cycles)"' \
        compare all.db --across hardening --table totals)" \
        "ttr 3 $(failures plain) $(failures ttr) $(sqlite3 all.db "SELECT sum(cycles) FROM campaigns WHERE name GLOB '*ttr*'")"
    assert_equal "$(records '.[].after' compare all.db --across hardening --baseline ttr --table totals)" \
        "$(failures plain)"
}

@test "each pair has the verdict and limits that it has alone, and the worst has the highest ratio" {
    local fields='"\(.trend) \(.ratio) \(.ratio_low) \(.ratio_high) \(.after_high)"'
    assert_equal "$(records ".[1] | $fields" compare sample.db --across hardening --table pairs --confidence 80)" \
        "$(records ".[0] | $fields" compare sample.db crc-{plain,ttr}-length2 --confidence 80)"
    assert_equal "$(records '.[].after_campaign' compare all.db --across length --table worst --campaign '*plain*' | xargs)" \
        'crc-plain-length2 crc-plain-length5'
    local length worst
    worst=$(for length in 1 2 5; do
        echo "$((1000000 * $(failures "ttr-length$length") / $(failures "plain-length$length"))) $length"
    done | sort -n | tail -n 1)
    assert_equal "$(records '.[].after_labels.length' compare all.db --across hardening --table worst)" "${worst#* }"
}

@test "the limits of a sampled total hold the exhaustive one, and are narrower than the sums of limits" {
    assert_equal "$(records ".[0] | .before_low < $(failures plain) and $(failures plain) < .before_high and
        .ratio_low < $(failures ttr) / $(failures plain) and $(failures ttr) / $(failures plain) < .ratio_high" \
        compare sample.db --across hardening)" true
    local sums='map(select(.view == "weighted" and .outcome == "VF")) | [map(.count_low), map(.count_high)] | map(add)'
    assert_equal "$(jq -n "$(records "map(select(.group)) | $sums" report sample.db --by hardening) as \$pool |
        $(records "$sums" report sample.db) | .[0] < \$pool[0] and \$pool[1] < .[1]")" true
}

@test "a pool of one sample has its limits, and a sample that missed a row still raises that row's" {
    local own='map(select(.outcome == "VF")) | (.[0] | .percent_low, .percent_high), (.[1] | .count_low, .count_high)'
    add few --samples 100
    assert_equal "$("$FLIPSIM" report all.db --campaign few --pool | tr -d , |
        awk '$1 == "few" { print $(NF - 1), $NF }' | xargs)" \
        "$(records "$own" report all.db --campaign few | xargs printf '%.2f %.2f %d %d')"
    local row='.[] | select(.view == "weighted" and .outcome == "VF" and .group == "_start")'
    add elsewhere --samples 100 --in main
    assert_equal "$(records "$row"' | .count_high > .count and .count_low == .count' \
        report all.db --pool --by function --campaign elsewhere --campaign crc-plain-length1)" true
}

@test "two globs pair by what their wildcards match, and two files by name" {
    local pairs='.[] | "\(.before_campaign):\(.after_campaign)"'
    local both='crc-plain-length1:crc-ttr-length1 crc-plain-length2:crc-ttr-length2'
    assert_equal "$(records "$pairs" compare all.db 'crc-plain-*[12]' 'crc-ttr-*[^5]' --table pairs | xargs)" "$both"
    add a-1 && add a-2 && add a-b-2 && add a-b-1
    assert_equal "$(records "$pairs" compare all.db 'a-*' 'a-b-*' --table pairs | sort | xargs)" 'a-1:a-b-1 a-2:a-b-2'
    assert_equal "$(records 'map(select(.table == "pairs" and .before_campaign == .after_campaign)) | length' \
        compare all.db sample.db)" 6
    assert_refused 2 'has a partner' -- compare all.db 'a-?' 'crc-*'
}

@test "a campaign without a partner is named in every format and table" {
    add lone --label hardening=ttr --label length=7
    add widow --label hardening=plain --label length=8
    add bare
    run -0 "$FLIPSIM" compare all.db --across hardening
    assert_contains "$(tr -s ' ' <<<"$output")" '3 pairs' 'lone no partner with hardening=plain' \
        'widow no partner with hardening=ttr' 'bare no label hardening'
    assert_equal "$(records '.[] | select(.table == "unpaired") | .before_campaign // .after_campaign' \
        compare all.db --across hardening | sort | xargs)" 'bare lone widow'
    run -0 --separate-stderr "$FLIPSIM" compare all.db --across hardening --table totals --format latex
    # shellcheck disable=SC2154
    assert_contains "$stderr" "'lone' is not compared" "'widow'" "'bare'"
}

@test "a caveat of one pair that could explain the total leaves it without a verdict" {
    assert_equal "$(records '.[0].verdict' compare all.db --across hardening --baseline ttr)" Gain
    add wide --label hardening=ttr --label length=7
    add narrow --label hardening=plain --label length=7 --targets pc
    run -0 "$FLIPSIM" compare all.db --across hardening --baseline ttr --table totals --plot a.svg
    assert_contains "$output" 'No verdict' 'Caveat for wide and narrow: the targets differ'
    assert_contains "$(<a.svg)" 'no verdict'
}

@test "a bad label, baseline or plot is refused with its cause" {
    assert_refused 2 "did you mean 'hardening'" -- compare all.db --across hardenning
    assert_refused 2 'their labels are hardening, length' -- compare all.db --across colour
    assert_refused 2 'no campaign has hardening=tmr' 'plain, ttr' -- compare all.db --across hardening --baseline tmr
    assert_refused 2 "is 'ttr' wherever" -- compare all.db --across hardening --campaign '*ttr*'
    assert_refused 2 'differ in hardening alone' length=1 length=2 -- \
        compare all.db --across hardening --campaign '*plain*1' --campaign '*ttr*2'
    assert_refused 2 '--across LABEL' -- compare all.db --baseline plain
    assert_refused 2 'one file' -- compare all.db sample.db --across hardening
    assert_refused 2 .svg -- compare all.db --across hardening --plot all.db
    assert_refused 2 .svg -- report all.db --plot all.db
    assert_refused 2 "did you mean 'length'" function -- report all.db --by hardening,lenght
    assert_refused 2 twice -- report all.db --by length,length
    assert_refused 2 'groups faults' -- report all.db --by length,function
    add again --label hardening=plain --label length=1
    assert_refused 2 "'crc-plain-length1' and 'again' have the same labels" -- compare all.db --across hardening
}

@test "a report adds campaigns up by any labels, and keeps those that lack one" {
    local rows='.[] | select(.view == "weighted" and .outcome == "VF" and .group)'
    assert_equal "$(records "$rows"' | "\(.labels.length) \(.campaigns) \(.count)"' report all.db --by length | xargs)" \
        "1 2 $(failures length1) 2 2 $(failures length2) 5 2 $(failures length5)"
    assert_equal "$(records "$rows"' | select(.labels == {length: "2", hardening: "ttr"}) | .count' \
        report all.db --by 'length, hardening')" "$(failures ttr-length2)"
    add other --label task=a
    assert_equal "$(records "$rows"' | "\(.group) \(.campaigns)"' report all.db --by label:task | xargs)" '(none) 6 a 1'
}

@test "CSV has the cycles and a column for each label, whose values stay text" {
    add odd --label 'note==1+1' --label offset=-3
    "$FLIPSIM" report all.db --table comparison --format csv >all.csv
    assert_equal "$(sqlite3 :memory: '.import --csv all.csv t' 'SELECT campaign, cycles, label_length FROM t')" \
        "$(sqlite3 all.db "SELECT name, cycles, value FROM campaigns
                           LEFT JOIN labels ON campaign = name AND key = 'length' ORDER BY name = 'odd', name")"
    assert_contains "$(tail -n 1 all.csv)" ",\"'=1+1\",-3"
}

@test "the bars and limits of each plot are those of its table" {
    local counts='.[] | select(.view == "weighted" and .outcome == "VF") | .count, .count_low, .count_high'
    assert_drawn report.svg "$(records "$counts" report sample.db --plot report.svg)"
    assert_drawn pool.svg "$(records "map(select(.group)) | $counts" report sample.db --by length --plot pool.svg)"
    assert_drawn lines.svg "$(records '.[] | .weighted, .weighted_low, .weighted_high' \
        report sample.db --campaign '*plain*5' --by line --top 2 --plot lines.svg)"
    assert_drawn two.svg "$(records 'map(select(.measure == "VF")) | (.[] | .before, .before_low, .before_high),
        (.[] | .after, .after_low, .after_high)' compare sample.db crc-{plain,ttr}-length5 --top 2 --plot two.svg)"
    assert_drawn many.svg "$(records '.[2:][], .[0] | .ratio, .ratio_low, .ratio_high' \
        compare sample.db --across hardening --plot many.svg)"
    "$FLIPSIM" report all.db --by function --top 3 --campaign '*5' --plot both.svg >/dev/null
    assert_equal "$(bars both.svg | wc -w)" $((2 * $(records 'map(select(.weighted > 0).group) | unique | length' \
        report all.db --by function --top 3 --campaign '*5')))
    assert_contains "$(<many.svg)" '95% limits' '>plain</text>' '>length</text>'
}

@test "running a finished campaign again corrects a label, and otherwise writes nothing" {
    add again --label size=1
    cp all.db before.db
    add again --label size=1
    cmp all.db before.db
    add again --label size=2
    assert_equal "$(sqlite3 all.db "SELECT value FROM labels WHERE key = 'size'")" 2
}
