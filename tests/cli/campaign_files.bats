# Campaign files as people type them, their matrices, and the bundled studies.

load summing

CLEAN='program: ppc.elf
output: [result, "@status"]
set: {step: 26}
model: set
duration: U(0ns,250ns)
targets: [gpr, pc, total]
trigger: time
lockstep: true
deadline: 1us
samples: 300
seed: 171
'

# stored_by FILE|PROGRAM OPTIONS...
stored_by() {
    rm -f new.db
    "$FLIPSIM" campaign "$@" --name summing --db new.db >/dev/null && rows_of new.db
}

# names_in <FILE
names_in() {
    cat >study.yaml
    "$FLIPSIM" faults study.yaml --format json | jq --join-output 'map(.campaign) | join(" ")'
}

# refused TEXT PARTS...
# TEXT starts on line 3.
refused() {
    printf 'program: ppc.elf\noutput: result\n%b\n' "$1" >bad.yaml
    assert_refused 2 "${@:2}" -- campaign bad.yaml --db results.db
}

@test "a file gives the rows of the same options on the command line" {
    echo "$CLEAN" >clean.yaml
    stored_by ppc.elf --output result --output @status --set step=26 --model set --trigger time \
        --duration 'U(0ns,250ns)' --targets gpr,pc,total --lockstep --deadline 1us \
        --samples 300 --seed 171 >expected
    assert_contains "$(<expected)" 'DHW|lockstep' 'NI|masked' 'flip|300|' 'timely result'
    cmp expected <(stored_by clean.yaml)
}

@test "however a file is saved or typed, it is the same campaign" {
    echo "$CLEAN" >clean.yaml
    stored_by clean.yaml >expected
    mv new.db clean.db
    sed 's/$/\r/' clean.yaml >crlf.yaml
    tr '\n' '\r' <clean.yaml >cr.yaml
    printf '\xef\xbb\xbf%s' "$(<crlf.yaml)" >bom.YML
    iconv -t UTF-16 crlf.yaml >utf16.yaml
    sed -E "/[[{]/! s/^(.*): (.*)/\"\1\": '\2'/; s/26/\"26\"/" clean.yaml >quotes.yaml
    sed -E '/^(model|duration|trigger|lockstep|deadline)/ s/.*/\U&/; s/gpr, pc/GPR, Pc/; s/@s/@S/' \
        clean.yaml >capitals.yaml
    sed 's/26/0x1A/; s/300/0x12c/; s/171/0XAB/' clean.yaml >hex.yaml
    cat >loose.yaml <<'YAML'
---
# In another order, and with room to breathe.
seed:     171   # Any will do.
samples:  3_00
program:  ./ppc.elf

output:
  - result
  - '@status'
set:
  - step=26
targets: gpr, pc, total
model: Set
duration: u(0 ns, 250 ns)
trigger: time
lockstep: yes
deadline: 1 us
...
YAML
    local file
    for file in {crlf,cr,utf16,quotes,capitals,hex,loose}.yaml bom.YML; do
        echo "$file"
        run -1 cmp -s clean.yaml "$file"
        cmp expected <(stored_by "$file")
        # Other options under this name would be refused.
        "$FLIPSIM" campaign "$file" --name summing --db clean.db >/dev/null
    done
}

@test "paths start from the file's folder, and the command line's from the current one" {
    mkdir 'my study'
    mv nios2.elf 'my study/sum.elf'
    printf '\7\0\0\0' >'my study/step.bin'
    printf '%s\n' time,location,bit 4,r6,6 >'my study/list.csv'
    printf '%s\n' 'program: sum.elf' 'db: own.db' 'from: list.csv' 'set: {step: "@step.bin"}' \
        'log: result' >'my study/one.yaml'
    "$FLIPSIM" campaign 'my study/one.yaml' >/dev/null
    assert_equal "$(sqlite3 'my study/own.db' 'SELECT campaign, value, golden FROM observations')" 'one|85|21'
    "$FLIPSIM" campaign 'my study/one.yaml' --db here.db --set step=1 >/dev/null
    assert_equal "$(sqlite3 here.db 'SELECT value, golden FROM observations')" '67|3'
}

@test "a matrix runs each program on each input, with labels" {
    cat >study.yaml <<'YAML'
db: results.db
log: result
samples: 9
matrix:
  program: [ppc.elf, nios2.elf]
  set: {step: [2, 0x10]}
YAML
    local sql="SELECT DISTINCT campaign, labels.value, golden, faults FROM observations JOIN labels USING (campaign)
        JOIN campaigns ON campaigns.name = campaign WHERE key = 'step' ORDER BY 1"
    "$FLIPSIM" campaign study.yaml >/dev/null
    assert_equal "$(sqlite3 results.db "$sql" | xargs)" \
        'nios2-step16|16|48|9 nios2-step2|2|6|9 ppc-step16|16|48|9 ppc-step2|2|6|9'
    "$FLIPSIM" campaign study.yaml --db other.db --set step=7 --samples 4 --campaign 'ppc*' >/dev/null
    assert_equal "$(sqlite3 other.db "$sql")" 'ppc-step7|7|21|4'
}

@test "variants, words and lists of campaigns are named as documented" {
    assert_equal "$(names_in <<<'{program: ppc.elf, output: result, matrix: {model: [stuck0, stuck1]}}')" \
        'study-stuck0 study-stuck1'
    assert_equal "$(names_in <<<'{program: "{core}.elf", output: result, name: "on-{core}",
        matrix: {core: [ppc, nios2]}}')" 'on-ppc on-nios2'
    assert_equal "$(names_in <<'YAML'
program: ppc.elf
output: result
campaigns:
  few: &few {samples: 3}
  stuck: {<<: *few, matrix: {model: [stuck0, stuck1]}}
YAML
    )" 'few stuck-stuck0 stuck-stuck1'
    assert_equal "$("$FLIPSIM" faults study.yaml --format json | jq -c 'map(.faults)')" '[3,3,3]'
}

@test "a value on an axis gives one name however it is spelt" {
    local axis names
    while IFS='|' read -r axis names; do
        assert_equal "$(names_in <<<"{program: ppc.elf, output: result, samples: 3, name: s,
            matrix: {$axis}}")" "$names"
    done <<'AXES'
targets: [GPR, "Gpr, MEM", PC, R3]|s-gpr s-gpr,mem s-pc s-R3
targets: ["0X3F9800:0X10", "4167680:4"]|s-targets0x3f9800:16 s-targets0x3f9800:4
trigger: [READ, "AT:20", "Time:0ns .. 500NS", "Visit:loop#0x2"]|s-read s-at:20 s-time:0ns..500ns s-visit:loop#2
duration: [0x10, "2 US"]|s-duration16 s-duration2us
detected: ["step = 0xFF"]|s-step=255
sampling: [per-read, READ, Weighted]|s-per-read s-read s-weighted
AXES
}

@test "merge keys work in any map, and a map's own keys and the first of a list win" {
    assert_equal "$(names_in <<'YAML'
<<: {program: ppc.elf, output: result}
campaigns:
  a: &few {name: few, samples: 3, set: &inputs {step: 1, other: 2}}
  more: &more {samples: 5, matrix: {model: [set, clear]}}
  both: {<<: [*few, *more]}
  own: {samples: 7, <<: *few, set: {<<: *inputs, step: 4}}
  rival: {margin: 25%, <<: *few}
YAML
    )" 'few more-set more-clear both-set both-clear own rival'
    assert_equal "$("$FLIPSIM" faults study.yaml --format json | jq -c '.[:6] | map(.faults)')" \
        '[3,5,5,3,3,7]'
    "$FLIPSIM" campaign study.yaml --campaign own --db merged.db
    stored_by ppc.elf --output result --set other=2 --set step=4 --samples 7 >expected
    cmp expected <(rows_of merged.db)
}

@test "an unknown key or a slip in YAML is refused with its line and a suggestion" {
    refused 'sampels: 3' bad.yaml:3: "did you mean 'samples'"
    refused '\r\n--model: set\r' bad.yaml:4: "did you mean 'model'"
    refused 'matrix:\n  modle: [set, clear]' bad.yaml:4: "did you mean 'model'"
    refused 'campaigns:\n  a: {}\n  b: {sead: 2}' bad.yaml:5: "did you mean 'seed'"
    refused 'model: stuk0' bad.yaml:3: stuck0
    refused 'in: lopo' bad.yaml:3: "did you mean 'loop'"
    refused 'samples: 2,5' bad.yaml:3: 'whole number'
    refused 'seed: 1\nseed: 2' bad.yaml:4: 'keep one'
    refused 'model: [set, clear]' bad.yaml:3: matrix
    refused 'trigger:' bad.yaml:3: 'needs a value'
    refused 'log: @console' bad.yaml:3: quotes
    refused 'set:\n\tstep: 1' bad.yaml:4: 'indent with spaces'
    : >empty.yaml
    assert_refused 2 empty.yaml:1: 'program: FILE.elf' -- campaign empty.yaml --db results.db
    [[ ! -e results.db ]]
}

@test "an impossible combination or an empty fault space is refused before anything runs" {
    refused 'model: stuck0\nduration: 5us' bad.yaml:4: 'choose flip, set or clear'
    refused 'samples: 3\nmargin: 1%' bad.yaml:4: 'line 3' 'leave one'
    refused 'seed: 1\nloops: 3' bad.yaml:4: "\`loops:\` 3" "with \`loop:\`"
    echo 'program: ppc.elf' >good.yaml
    assert_refused 2 '--loops 3' 'with --loop' -- campaign good.yaml --db results.db --loops 3
    refused 'seed: 1\ntargets: fpr' bad.yaml:4: 'no fault' widen
    refused 'seed: 1\nduring: 1s..2s' bad.yaml:4: 'no fault' 'earlier start'
    # In these the first campaign is sound.
    refused 'bits: 2\nmatrix:\n  model: [flip, skip]' bad.yaml:3: 'leave this out' 'campaign bad-skip'
    refused 'matrix:\n  targets:\n    - step\n    - other' bad.yaml:6: 'no fault' 'campaign bad-other'
    refused 'matrix:\n  program: [ppc.elf, lost.elf]' bad.yaml:4: 'check the path'
    [[ ! -e results.db ]]
}

# study NAME OPTIONS...
# Prints the tables that set its campaigns side by side.
study() {
    "$FLIPSIM" campaign "$SOURCE_DIR/studies/$1.yaml" --db results.db --jobs 1 "${@:2}" |
        sed -n '/^Side by side/,$p'
}

@test "the RTOS study gives the paper's two tables and the weighted failures" {
    run -0 study rtos --samples 4 --set length=4 --set tick_us=20
    assert_contains "$output" 'Observed at the end: inversions' 'Observed at the end: @console' \
        correct incorrect missing 'Weighted, in bit-cycles' {plain,cfcss}-{bubble,insertion,merge,selection}
}

@test "the endless RTOS study strikes in the whole first second, and the prediction studies run" {
    run -0 study rtos-endless --samples 4 --campaign '*-merge'
    assert_contains "$output" 'Observed at the end: inversions' {plain,cfcss}-merge
    assert_equal "$(sqlite3 results.db 'SELECT DISTINCT round(1.0 * scope_cycles / clock_hz, 3) FROM campaigns')" 1.0
    run -0 study long-programs --samples 4 --campaign '*-frames10'
    assert_contains "$output" {read,weight}-frames-frames10
    run -0 study functions --samples 4 --campaign '*-crc32'
    assert_contains "$output" {mpc565,de0-nano}-crc32
}

@test "in the early RTOS study a failed check stops the run, unless it is ignored" {
    study rtos-early --samples 40 --campaign 'generator-*-merge' >/dev/null
    assert_equal "$(sqlite3 results.db "SELECT DISTINCT campaign FROM experiments WHERE outcome = 'DSW' ORDER BY 1" | xargs)" \
        'generator-cfcss-merge generator-signatures-merge'
}

@test "the DEEP study gives masking, detection and latency" {
    run -0 study deep --samples 20 --set length=20
    assert_contains "$output" 'masked %' 'detected %' 'latency %' {back,through,small}-{5-single,1-double,5-double}
    assert_contains "$(sqlite3 results.db 'SELECT DISTINCT detail FROM experiments')" lockstep
}

@test "in the controller study a tolerance forgives some failures" {
    study controller --samples 200 --set period_us=10
    assert_equal "$(sqlite3 results.db "SELECT count(*), sum(exact > tolerant AND tolerant > 0) FROM (
        SELECT sum(campaign LIKE '%exact') AS exact, sum(campaign LIKE '%tolerant') AS tolerant
        FROM experiments WHERE outcome = 'VF' GROUP BY substr(campaign, 1, 3))")" '2|2'
}
