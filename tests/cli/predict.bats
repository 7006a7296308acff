#!/usr/bin/env bats
# `flipsim predict`, against campaigns that are really run.

load helpers

setup_file() {
    export DB=$BATS_FILE_TMPDIR/bases.db ELF=$WORKLOADS/mpc565/crc32.elf
    local length
    for length in 2 4 8 12; do
        base "$DB" $length
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# base DATABASE LENGTH [OPTIONS...]
base() {
    "$FLIPSIM" campaign "$ELF" --db "$1" --name "crc-$2" --set length="$2" --label length="$2" \
        --until report --output digest "${@:3}" >/dev/null
}

# failures DATABASE NAME: VF in percent per read.
failures() {
    sqlite3 "$1" "SELECT 100 * avg(outcome = 'VF') FROM experiments WHERE campaign = '$2'
                  AND time < (SELECT instructions FROM campaigns WHERE name = '$2')"
}

# predicted JQ_FILTER OPTIONS...
predicted() {
    "$FLIPSIM" predict --db "$DB" --format json "${@:2}" | jq -r "$1"
}

# assert_near ACTUAL EXPECTED TOLERANCE
assert_near() {
    jq -ne "($1) - ($2) | fabs < $3" >/dev/null || assert_equal "$1" "$2 within $3"
}

@test "a new input is predicted closely, with the bases' own options" {
    base truth.db 6
    local method
    for method in profile pair; do
        assert_near "$(predicted .VF "$ELF" --set length=6 --method $method)" \
            "$(failures truth.db crc-6)" 0.5
    done
    run --separate-stderr "$FLIPSIM" predict "$ELF" --db "$DB" --set length=6
    assert_contains "$output" profile crc-4 crc-8 Distance Coverage
    assert_equal "${stderr-}" ''
    assert_near "$(predicted '.NI + .VF + .CSW + .DSW + .DHW + .TO' --set length=6)" 100 1e-4
}

@test "a base's own input gives its own result" {
    local method
    for method in profile pair nearest; do
        assert_near "$(predicted .VF --set length=4 --method $method)" "$(failures "$DB" crc-4)" 1e-5
        assert_equal "$(predicted '"\(.bases) \(.distance + 0)"' --set length=4 --method $method)" \
            'crc-4 0'
    done
}

# weighted DATABASE NAME: VF in bit-cycles, of an exhaustive campaign.
weighted() {
    sqlite3 "$1" "SELECT sum(weight) FROM experiments WHERE campaign = '$2' AND outcome = 'VF'"
}

@test "the weighted count of a new input is within 1%, and that of a base exact" {
    base truth.db 6
    assert_near "$(predicted .weighted_VF --set length=6) / $(weighted truth.db crc-6)" 1 0.01
    local method
    for method in profile pair nearest; do
        assert_equal "$(predicted .weighted_VF --set length=4 --method $method)" "$(weighted "$DB" crc-4)"
    done
    assert_equal "$(predicted '.[1] | "\(.observed) \(.profile)"' --validate --table weighted-predictions)" \
        "$(weighted "$DB" crc-4) $(predicted .weighted_VF --set length=4 --campaign 'crc-[28]' --campaign crc-12)"
    assert_near "$(predicted '.[0].predicted' --linear length=6.5 --table weighted)" \
        "$(sqlite3 "$DB" "SELECT sum(weight) / 4.0 FROM experiments WHERE outcome = 'VF'")" 1e-3
    predicted '.[0].relative < .[3].relative and .[0].sampling == 0' --validate --table weighted-errors | grep true
}

@test "samples by read, by weight and by time estimate the same weighted count" {
    local how length words
    for how in '--sampling read' '--sampling weight' '--trigger time'; do
        read -ra words <<<"$how --targets gpr"
        for length in 20 40; do
            base "${words[1]}.db" $length --samples 8000 "${words[@]}"
        done
    done
    base truth.db 30 --targets gpr
    for how in read weight time; do
        assert_near "$(DB=$how.db predicted .weighted_VF --set length=30) / $(weighted truth.db crc-30)" 1 0.15
    done
}

@test "a weighted count from small samples has a caveat" {
    base small.db 20 --samples 40
    base small.db 40 --samples 40
    assert_contains "$(DB=small.db predicted '.caveats[]' --set length=30)" 'count is rough' '--sampling weight'
}

@test "bases without weights give no weighted count" {
    local length
    for length in 2 4 6; do
        base double.db $length --faults 2 --samples 20
    done
    assert_equal "$(DB=double.db predicted '"\(.view) \(.weighted_VF)"' --set length=3)" 'per-experiment null'
    assert_refused 2 'no weights' -- predict double.db --validate --table weighted-errors
    assert_refused 2 'no weights' -- predict double.db --linear length --table weighted
}

@test "--base applies equation 3.6 to the campaign that it names" {
    local executed='[.NLI, .NSI, .NAI, .NBI, .NLGI, .NPI]' length counts=()
    for length in 12 3; do
        counts+=("$("$FLIPSIM" metrics "$ELF" --set length=$length --until report --format json | jq -c "$executed")")
    done
    local shares='.[3] | [.load, .store, .arithmetic, .branch, .logical, .processor]' outcome all=()
    for outcome in VF NI DHW TO; do
        all+=("$(predicted "$shares" --table categories --outcome $outcome)")
    done
    assert_near "$(predicted .VF --set length=3 --base crc-12)" "$(jq -s "map([., ${counts[0]}, ${counts[1]}] |
        transpose | map(.[0] / .[1] * .[2]) | add) | 100 * .[0] / add" <<<"${all[*]}")" 1e-3
    assert_equal "$(predicted '"\(.method) \(.bases) \(.distance)"' --set length=3 --base crc-12)" \
        'nearest crc-12 null'
    # One base cannot be validated, so only the answer from several points to that.
    assert_contains "$("$FLIPSIM" predict "$DB" --set length=3)" '--validate gives the error'
    run -0 "$FLIPSIM" predict "$DB" --set length=3 --base crc-12
    [[ $output == *'Weighted value failures'* && $output != *--validate* ]]
    assert_refused 2 --base crc-13 -- predict "$DB" --set length=3 --base crc-13
    assert_refused 2 'needs two bases' -- predict "$DB" --set length=3 --base crc-2 --method pair
    assert_refused 2 --base --validate -- predict "$DB" --validate --base crc-2
    assert_refused 2 --base --campaign -- predict "$DB" --set length=3 --base crc-2 --campaign crc-4
}

# NE is linear in these lengths, so its normalised values are theirs: (length - 8) / 4.
@test "--metrics chooses what the runs are compared by" {
    local asked=(--campaign 'crc-[48]' --campaign crc-12 --metrics ne)
    assert_equal "$(predicted 'map(.PC1 + 0) | @csv' "${asked[@]}" --table coordinates)" -1,0,1
    assert_equal "$(predicted 'map([.metric, .PC1 + 0, .PC2]) | tojson' "${asked[@]}" --table loadings)" '[["NE",1,null]]'
    assert_near "$(predicted .distance --campaign 'crc-[48]' --metrics NE --set length=12)" 1 1e-5
    assert_equal "$(predicted 'last | "\(.name) \(.base)"' --table coordinates --set length=6)" 'the input false'
    assert_refused 2 "no metric 'PLL'" 'did you mean' -- predict "$DB" --validate --metrics NE,PLL
    assert_refused 2 'at least one metric' -- predict "$DB" --validate --metrics ,
    assert_refused 2 --metrics 'same in all' -- predict "$DB" --validate --metrics NGPR
    assert_refused 2 --metrics -- predict "$DB" --linear length --metrics NE
    assert_refused 2 'too few bases' -- predict "$DB" --campaign crc-2 --table loadings
}

# The thesis has another CRC and another compiler, so its figures are only near ours.
@test "the loadings of CRC have the signs and about the sizes of Table 3.3" {
    predicted '[(.[:4] | map(.PC1, .PC2)), [0.355, 0.348, 0.342, -0.420, -0.342, 0.420, 0.363, -0.279]] |
        transpose | all(.[0] - .[1] | fabs < 0.15)' --table loadings --metrics NAI,PLI,PBI,SD,NRCR,NRXER,WSD,RDSP |
        grep true
}

@test "the categories of Figure 5.2 are those of a report" {
    local category
    for category in load store logical; do
        assert_near "$(predicted ".[1].$category" --table categories --plot categories.svg)" \
            "$("$FLIPSIM" report "$DB" --campaign crc-4 --by category --format json |
                jq "map(select(.view == \"per-read\")) | 100 * (.[] | select(.group == \"$category\" and .outcome == \"VF\").count) / (map(.count) | add)")" 1e-4
    done
    assert_contains "$(<categories.svg)" '>arithmetic<' '>crc-12<'
    assert_refused 2 'predicts nothing' -- predict "$DB" --table categories --validate
}

@test "Nios II is predicted from samples" {
    local nios=$WORKLOADS/de0-nano/crc32.elf
    ELF=$nios base truth.db 6
    ELF=$nios base sampled.db 4 --samples 4000
    ELF=$nios base sampled.db 8 --samples 4000
    assert_near "$(DB=sampled.db predicted .VF --set length=6)" "$(failures truth.db crc-6)" 2
}

@test "what all bases set applies to the new input, unless the command sets it too" {
    local text
    for text in ab cd ef; do
        base same.db 2 --name $text --set input=$text
    done
    base truth.db 2 --set input=helloworld
    local asked=(--db same.db --set input=helloworld)
    assert_near "$(predicted .VF "${asked[@]}")" "$(failures truth.db crc-2)" 0.5
    assert_equal "$(predicted '.input | join(" ")' "${asked[@]}")" '--set length=2 --set input=helloworld'
    assert_equal "$(predicted '.input | join(" ")' "${asked[@]}" --set length=3)" \
        '--set input=helloworld --set length=3'
    assert_contains "$(predicted '.caveats[]' --db same.db --set length=2)" 'differ in --set input'
}

@test "coverage is per read, so bases that were drawn otherwise give none" {
    local length
    for length in 2 4 6; do
        base timed.db $length --trigger time --samples 50
        base weighted.db $length --sampling weight --samples 50
    done
    local figures='"\(.view) \(.coverage)"'
    assert_equal "$(predicted "$figures" --db timed.db --set length=3)" 'all-bit-cycles null'
    assert_equal "$(predicted "$figures" --db weighted.db --set length=3)" 'live-bit-cycles null'
    assert_equal "$(predicted '.[].outcome' --db weighted.db --linear length | xargs)" 'NI VF CSW DSW DHW TO'
    run -0 "$FLIPSIM" predict --db weighted.db --set length=3
    [[ $output == *'bit-cycles that are read'* && $output != *Coverage:* ]]
    assert_equal "$(predicted .view --set length=4)" per-read
    assert_near "$(predicted .coverage --set length=4)" "100 - $(failures "$DB" crc-4)" 1e-5
    # So many samples make it exhaustive, and so per read.
    base weighted.db 1 --sampling weight --samples 1000000
    assert_refused 2 'sampled alike' -- predict --db weighted.db --set length=3
}

@test "sampled bases give limits, which hold what exhaustive ones predict" {
    local length method exact
    for length in 2 4 8 12; do
        base sampled.db $length --samples 400
    done
    for method in profile pair nearest mean; do
        exact=$(predicted .VF --set length=6 --method $method)
        # A share near 20% of 400 to 1,600 samples is known to between 3 and 8 points at 99.9%.
        predicted ".VF_low < $exact and $exact < .VF_high and (.VF_high - .VF_low | . > 5 and . < 18)" \
            --db sampled.db --set length=6 --method $method --confidence 99.9% | grep true
    done
    assert_equal "$(predicted .VF_low --set length=6)" null
    local noise='map(select(.outcome == "VF")) | first.sampling_mse'
    assert_near "$(predicted "$noise" --db sampled.db --validate)" "$(sqlite3 sampled.db "
        SELECT avg(p * (100 - p) / n * (1 - 1.0 * faults / population)) FROM campaigns JOIN (SELECT
        campaign AS name, 100 * avg(outcome = 'VF') AS p, count(*) AS n FROM experiments
        WHERE per_read GROUP BY 1) USING(name)")" 1e-4
}

@test "every caveat is a part of each answer, in text and in JSON" {
    cp "$DB" odd.db
    base odd.db 3 --output length --timeout 5x
    sqlite3 odd.db 'UPDATE campaign SET model_version = 1 WHERE job = 1'
    local question words caveats=("'crc-3' has --output digest,length" '--timeout 5x' "'crc-2' is from version 1")
    for question in '--set length=5' '--set length=5 --table bases' '--linear length' --validate \
        '--validate --table predictions'; do
        read -ra words <<<"$question"
        assert_contains "$("$FLIPSIM" predict --db odd.db "${words[@]}" 2>/dev/null)" "${caveats[@]}"
        assert_contains "$(predicted '[.] | flatten | last.caveats[]' --db odd.db "${words[@]}")" "${caveats[@]}"
    done
    assert_equal "$(predicted '.caveats | length' --set length=6)" 0
    assert_contains "$(predicted '.caveats[]' "$WORKLOADS/mpc565/crc32-O2.elf" --set length=6)" 'no base is of'
}

@test "it warns when it extrapolates" {
    run "$FLIPSIM" predict --db "$DB" --set length=90
    assert_contains "$output" extrapolating 'longer than every base'
    run "$FLIPSIM" predict --db "$DB" --linear length=90
    assert_contains "$output" extrapolating 'from 2 to 12'
}

@test "the linear model is the least-squares line over a label" {
    local length slope=0 mean=0 share
    for length in 2 4 8 12; do
        share=$(failures "$DB" crc-$length)
        slope+=" + ($length - 6.5) * $share / 59"
        mean+=" + $share / 4"
    done
    local line='.[] | select(.outcome == "VF")'
    assert_near "$(predicted "$line | .slope" --linear length)" "$slope" 1e-6
    assert_near "$(predicted "$line | .predicted" --linear length=6.5)" "$mean" 1e-5
    predicted "$line | .low < .predicted and .predicted < .high and .p_value < 0.2" \
        --linear length --set length=6 | grep true
}

@test "validation repeats the predictions that the other campaigns give" {
    local method
    for method in profile pair nearest mean; do
        assert_near "$(predicted ".[] | select(.campaign == \"crc-4\" and .method == \"$method\" and
            .outcome == \"VF\") | .predicted" --validate --table predictions)" \
            "$(predicted .VF --set length=4 --method $method --campaign 'crc-[28]' --campaign crc-12)" \
            1e-5
    done
    assert_equal "$(predicted '.[] | select(.outcome == "VF" and .mse > 0) | .method' --validate |
        xargs)" 'profile pair nearest mean linear'
}

@test "--leave-out keeps paired run from predicting each other" {
    local twin='.[] | select(.campaign == "twin" and .method == "nearest" and .outcome == "VF")'
    cp "$DB" twins.db
    base twins.db 12 --name twin --set input=abcdefghijkl
    local asked=("$twin | .bases" --validate --table predictions)
    assert_equal "$(DB=twins.db predicted "${asked[@]}")" crc-12
    assert_equal "$(DB=twins.db predicted "${asked[@]}" --leave-out length)" crc-8
}

@test "constant metrics get a warning, and no NaN" {
    local text format
    for text in ab cd ef; do
        base same.db 2 --name $text --set input=$text
    done
    for format in text csv json; do
        run -0 "$FLIPSIM" predict --db same.db --set length=2 --method pair --format $format
        assert_contains "$output" 'every metric is constant'
        [[ ${output,,} != *nan* ]]
        run -0 "$FLIPSIM" predict --db same.db --validate --format $format --map map.svg
        assert_contains "$output" 'every metric is constant'
        [[ ${output,,}$(<map.svg) != *nan* ]]
    done
    assert_contains "$("$FLIPSIM" predict --db same.db --validate)" 'as every base has length=2'
    assert_refused 2 'every base has length=2' -- predict --db same.db --linear length
}

@test "too few bases are refused" {
    assert_refused 2 'too few bases' 'at least 2' -- predict --db "$DB" --campaign crc-2 --set length=3
    assert_refused 2 'too few bases' 'at least 3' -- predict --db "$DB" --campaign 'crc-[24]' --validate
    assert_refused 2 'too few bases' -- predict --db "$DB" --campaign 'crc-[24]' --linear length
}

@test "an unfinished base, another core and another fault model are refused" {
    cp "$DB" mixed.db
    base mixed.db 1 --name part --shard 1/2 2>/dev/null
    base mixed.db 1 --name stuck --model stuck0 --samples 50
    ELF=$WORKLOADS/de0-nano/crc32.elf base mixed.db 1 --name nios
    local asked=(predict --db mixed.db --set length=3 --campaign 'crc-*' --campaign)
    assert_refused 2 "'part' is unfinished" -- "${asked[@]}" part
    assert_refused 2 "'stuck'" 'has --model stuck0' 'another fault model' -- "${asked[@]}" stuck
    assert_refused 2 "'nios'" 'another core' -- "${asked[@]}" nios
    assert_refused 2 'another core' -- predict "$WORKLOADS/de0-nano/crc32.elf" --db "$DB"
    assert_refused 2 'another fault model' -- predict "$ELF" --db "$DB" --bits 2
}

@test "a question that makes no sense is refused" {
    assert_refused 2 --db -- predict "$ELF"
    assert_refused 2 'say what to predict' -- predict --db "$DB"
    assert_refused 2 "no label 'size'" -- predict --db "$DB" --linear size
    assert_refused 2 'needs a number' -- predict --db "$DB" --linear length=nan
    assert_refused 2 .svg -- predict --db "$DB" --validate --plot "$DB"
}

@test "plots are well-formed, and names in them stay text" {
    local name='<script>&"x"' plot
    cp "$DB" odd.db
    base odd.db 5 --name "$name"
    "$FLIPSIM" predict --db odd.db --validate --plot validation.svg --map map.svg
    "$FLIPSIM" predict --db odd.db --linear length=7 --plot line.svg
    "$FLIPSIM" predict --db odd.db --set length=5 --plot prediction.svg
    for plot in validation map line prediction; do
        python3 -c 'import sys, xml.etree.ElementTree as tree
assert sys.argv[2] in tree.parse(sys.argv[1]).getroot().itertext()' $plot.svg "$name"
    done
    assert_equal "$(grep -c '<circle' map.svg)" 5
}
