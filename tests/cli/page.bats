#!/usr/bin/env bats
# `report --html`, as headless Chromium shows it. Any error of a script, dialog or request for
# another file fails the browser. It is slow to start, so each test asks it many things.

load helpers
load browser
load safety
load weak

setup_file() {
    prepare_weak
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# data_of PAGE FILTER
data_of() {
    sed -n 's|^<script type="application/json" class="campaign">\(.*\)</script>$|\1|p' "$1" |
        jq -r "$2"
}

grouped_by_sql() {
    sqlite3 weak.db "SELECT printf('%,d', $1) FROM experiments WHERE outcome = 'VF' AND ${2:-1}"
}

@test "the page opens with what the result is about" {
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --db about.db --set length=1 --targets gpr,pc
    "$FLIPSIM" report about.db --html about.html
    browse about.html 'text(".title .subject span")'
    assert_contains "$output" 'Board: mpc565|Targets: gpr,pc|Outputs: @console, @status, @devices|' \
        'exited with status 0|Read but not struck: ' 'covered by no output: digest'
}

@test "the page shows the figures of SQL, sorts them, and offers faults that replay" {
    "$FLIPSIM" report weak.db --html weak.html
    local names='text("#rankings td.name")'
    browse weak.html 'text("#outcomes tbody tr:first-child")' 'text(".finding h3")' \
        "press('#rankings th button', 'Function'), $names" \
        "press('#rankings th button', 'Function'), $names" \
        'press("#rankings .tabs button", "Line"), text("#rankings tbody tr:first-child")' \
        'text(".row.marked")' \
        'visit("#rankings .link", "weak.c:19").then(() => text("#code [aria-pressed=true]"))' \
        'text("#detection")' 'text("#origin code")' 'text(".finding:first-child code")' \
        'press("#map .tabs button", "Silent");
         canvas = all("canvas")[0], box = canvas.getBoundingClientRect();
         y = all(".names span").find(node => node.innerText == "samples").offsetTop + 6;
         canvas.getContext("2d").getImageData(20, y, 1, 1).data.join()' \
        'canvas.dispatchEvent(new MouseEvent("click", {clientX: box.x + 20, clientY: box.y + y}));
         text(".drawer code")' \
        1280x720 'document.documentElement.scrollWidth'
    assert_contains "${lines[0]}" "Silent corruptionVF $(grouped_by_sql 'count(*)' per_read) " \
        "|Silent corruptionVF $(grouped_by_sql 'sum(weight)') "
    assert_equal "${lines[1]}" 'add_samples|weak.c:7|samples'
    assert_equal "${lines[2]}" '_start|add_samples|main'
    assert_equal "${lines[3]}" 'main|add_samples|_start'
    assert_contains "${lines[4]}" weak.c:7
    assert_contains "${lines[5]}" '7 sum += samples[i];' 'lwz '
    assert_equal "${lines[6]}" main
    assert_contains "${lines[7]}" 'machine check' "Hardware $(sqlite3 weak.db "SELECT
        printf('%,d', count(*)) FROM experiments WHERE outcome = 'DHW' AND per_read") "
    assert_equal "${lines[8]}" \
        "flipsim campaign $(pwd -P)/weak.elf --output total --name weak --db $(pwd -P)/weak.db"
    assert_contains "$(obey "${lines[9]}")" '(add_samples+' 'VF: '
    assert_equal "${lines[10]}" 213,94,0,255
    assert_contains "$(obey "${lines[11]}")" '(samples)' 'VF: '
    assert_equal "${lines[12]}" 1280
}

@test "names, sources and the console stay text, and every kind of campaign has a page" {
    build_odd
    "$FLIPSIM" report odd.db --html odd.html
    cp weak.elf bare.elf
    powerpc-linux-gnu-strip bare.elf
    build_weak gone.c gone.elf
    rm gone.c
    "$FLIPSIM" campaign bare.elf --db all.db --until 60 --output r9 >/dev/null
    weak_campaign gone.elf all.db
    weak_campaign weak.elf all.db --name sample --samples 50
    weak_campaign weak.elf all.db --name double --faults 2 --samples 50
    weak_campaign weak.elf all.db --name part --shard 1/2
    weak_campaign weak.elf all.db --name harmless --targets xer
    "$FLIPSIM" report all.db --html all.html
    local name questions=()
    for name in bare gone sample double part harmless; do
        questions+=("visit('#campaigns .link', '$name').then(() =>
            (all('#rankings .tabs button').forEach(tab => tab.click()), text('main')))")
    done
    browse odd.html 'text("main")' 'all("main script, img").length' all.html "${questions[@]}"
    assert_contains "${lines[0]}" '</script><img src=x>' '<script>alert(3)</script>' \
        '=cmd()<script>.c:7' '@cmd()\x1b[2J' '<script>alert(2)</script>\x1b[2J' \
        '/* </script><script>alert(1)</script> */'
    assert_equal "${lines[1]}" 0
    assert_contains "${lines[2]}" 'The program is stripped' 'Weakest instruction 0x0000'
    assert_contains "${lines[3]}" 'gone.c is not shown, as it was not found' 'gone.c:7' lwz
    assert_contains "${lines[4]}" 'A sample of 50' '95% confidence limits'
    assert_contains "${lines[5]}" 'There is no weighted view'
    assert_contains "${lines[6]}" 'Partial: only'
    assert_contains "${lines[7]}" 'No place stands out' 'Nothing was detected'
    [[ $output != *NaN* && $output != *undefined* && $output != *null* ]]
}

@test "Back and a reload show the campaign that was chosen, and name it in the menu" {
    cp weak.db two.db
    weak_campaign weak.elf two.db --name second --targets r9
    "$FLIPSIM" report two.db --html two.html
    echo '<title>Elsewhere</title>' >elsewhere.html
    local shown='document.querySelector("nav select").value + " " + document.querySelector("h1").innerText'
    local choose='chooser = all("nav select")[0], chooser.value = "second",
        chooser.dispatchEvent(new Event("change")), ""'
    browse two.html "$shown" "$choose" elsewhere.html back "$shown" \
        'document.querySelector("nav a").click(), new Promise(done => setTimeout(done, 50, ""))' \
        elsewhere.html back "$shown"
    assert_equal "${lines[*]}" 'weak weak second second second second'
}

@test "the address holds the campaign, the ranking and the line, for a reload, Back and a link" {
    cp weak.db place.db
    weak_campaign weak.elf place.db --name 'b&c #2' --targets r9
    "$FLIPSIM" report place.db --html place.html
    local shown='text("h1, #rankings [aria-pressed=true], .pane:first-child .marked i")'
    browse place.html 'visit("#campaigns .link", "b&c")' 'visit("#rankings .tabs button", "Line")' \
        'visit("#rankings .link", "weak.c:6")' "$shown" location.hash reload "$shown" \
        back "$shown" back "$shown" back "$shown"
    assert_equal "${lines[0]} ${lines[2]}" 'b&c #2|Line|6 b&c #2|Line|6'
    [[ ${lines[3]} == 'b&c #2|Line|'* && ${lines[4]} == 'b&c #2|Function|'* ]]
    assert_equal "${lines[5]}" 'weak|Function|7'
    browse "place.html${lines[1]}" "$shown" 'isInView(all(".marked")[0])'
    assert_equal "${lines[*]}" 'b&c #2|Line|6 true'
}

@test "the map has bands for the parts of a cache and the registers of a device" {
    "$FLIPSIM" campaign "$WORKLOADS/de0-nano/crc32-O2.elf" --set length=1 --db parts.db --trigger at:50 \
        --targets 'r2,timer.control,dcache.valid,dcache.tag[0],dcache.tag[63]' >/dev/null
    "$FLIPSIM" report parts.db --html parts.html
    assert_equal "$(data_of parts.html '.map.registers | map(.name) | join(" ")')" \
        'r2 dcache.tag dcache.valid timer.control'
}

@test "findings, variables, functions and cells of the map lead to their source lines" {
    "$FLIPSIM" report weak.db --html weak.html
    local line='.then(() => text(".pane:first-child .marked i"))'
    worst_line() {
        sqlite3 weak.db "SELECT line FROM experiments WHERE outcome = 'VF' AND $1
            GROUP BY line ORDER BY sum(weight) DESC LIMIT 1"
    }
    browse weak.html "visit('#rankings .link', 'main')$line" "visit('.finding a', 'add_samples')$line" \
        'visit("#rankings .tabs button", "Variable")' "visit('#rankings .link', 'pair')$line" \
        "visit('.finding:last-child a', 'samples')$line" 'clickMap("pc", 0.5), text(".drawer b")' \
        "visit('.drawer .link', 'weak.c')$line"
    assert_equal "${lines[0]}" "$(worst_line "function = 'main'")"
    assert_equal "${lines[1]}" "$(worst_line "function = 'add_samples'")"
    assert_equal "${lines[2]} ${lines[3]}" '19 7'
    assert_equal "${lines[5]}" "$(sqlite3 weak.db "SELECT line FROM experiments WHERE id = ${lines[4]#Fault }")"
}

@test "a page of two campaigns opens with the verdict of compare" {
    cp weak.db pair.db
    build_weak padded.c padded.elf -DPADDING=40
    weak_campaign padded.elf pair.db
    "$FLIPSIM" report pair.db --html pair.html
    browse pair.html 'text(".verdict h3")' 'isInView(all(".verdict")[0])' 'pair.html#top?campaign=padded' \
        'text("h1, .verdict h3")'
    assert_contains "${lines[0]}" 'No gain: '
    assert_contains "$("$FLIPSIM" compare pair.db | xargs)" "${lines[0]}"
    assert_equal "${lines[1]} ${lines[2]}" "true padded|${lines[0]}"
}

@test "the keyboard alone reaches the map and the code, and Escape closes a fault" {
    "$FLIPSIM" report weak.db --html weak.html
    local focus='document.activeElement.innerText.replace(/\s+/g, " ")'
    browse 'weak.html#rankings?ranking=instruction' 'tabStops().length < 100' \
        'tabStops().filter(node => node.matches("canvas, .row")).length' \
        'all("canvas")[0].focus(), ""' key:ArrowRight,ArrowRight 'text(".tip b")' key:Enter,Tab,Tab "$focus" \
        key:Escape 'all(".drawer").length + document.activeElement.tagName' \
        'all(".finding a")[0].focus(), ""' key:Enter "$focus" key:ArrowDown "$focus" \
        key:ArrowUp,Enter 'text(".drawer .link")' key:Escape "$focus"
    assert_equal "${lines[0]} ${lines[1]}" 'true 3'
    assert_equal "${lines[2]}" 'pc, cycle 2'
    assert_equal "${lines[3]} ${lines[4]}" 'Copy 0CANVAS'
    assert_contains "${lines[5]}" '7 sum += samples[i];'
    assert_contains "${lines[6]}" '8 return sum;'
    assert_equal "${lines[7]} ${lines[8]}" "weak.c:7 ${lines[5]}"
}

@test "nothing is cut off in a narrow window, and the map has the legend's colours in any scheme" {
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --samples 3000 --db narrow.db >/dev/null
    "$FLIPSIM" report narrow.db --rate ram=100,registers=100,flash=1 --html narrow.html
    local pixels='all("canvas")[0].toDataURL()'
    local legend='all("#map .swatch").map(node => getComputedStyle(node).backgroundColor).join()'
    browse narrow.html 380x800 'cutOff()' 'overlapping(".axis span, .names span, .bars small")' \
        "$pixels + $legend" dark reload "$pixels + $legend"
    assert_equal "${lines[0]} ${lines[1]}" '[] []'
    [[ ${lines[2]} == "${lines[3]}" ]]
}

@test "a bundled program shows its start-up code, and a skipped instruction is called one" {
    local board
    for board in mpc565 de0-nano; do
        "$FLIPSIM" campaign "$WORKLOADS/$board/crc32.elf" --model skip --db "$board.db" >/dev/null
        "$FLIPSIM" report "$board.db" --html "$board.html"
        assert_equal "$(data_of "$board.html" '.code.files | map(select(.isFound | not)) | length')" 0
        assert_contains "$(data_of "$board.html" '.code.files[].lines[]')" _start
    done
    use_c_library mpc565
    echo 'int main(void) { return 0; }' >own.c
    "$FLIPSIM" cc --board mpc565 own.c -o own.elf
    "$FLIPSIM" campaign own.elf --output @status --in _start --db own.db >/dev/null
    "$FLIPSIM" report own.db --html own.html
    assert_contains "$(data_of own.html '.code.files[].lines[]')" 'function _start'
    browse mpc565.html 'text("#findings")'
    assert_contains "$output" 'skips the instruction after '
    [[ $output != *'bit 0'* ]]
}

@test "a click on the map offers a fault of the outcome that it is filtered to" {
    "$FLIPSIM" report weak.db --html weak.html
    local filter questions=()
    for filter in All 'Detected by hardware' 'No impact'; do
        questions+=("press('#map .tabs button', '$filter');
            canvas = all('canvas')[0], box = canvas.getBoundingClientRect();
            y = all('.names span').find(node => node.innerText == 'pc').offsetTop + 6;
            Array.from({length: 40}, (_, i) => (canvas.dispatchEvent(new MouseEvent('click',
                {clientX: box.x + box.width * i / 40 + 2, clientY: box.y + y})),
                text('.drawer b').slice('Fault '.length))).filter(Boolean).join()")
    done
    browse weak.html "${questions[@]}"
    outcomes() {
        sqlite3 weak.db "SELECT DISTINCT outcome FROM experiments WHERE id IN ($1)" | xargs
    }
    assert_contains "$(outcomes "${lines[0]}")" VF
    assert_equal "$(outcomes "${lines[1]}")" DHW
    assert_equal "$(outcomes "${lines[2]}")" NI
}

# An exhaustive campaign gives `input` 80% of the corruption. A sample per read tends to miss it.
@test "findings carry their limits, and name a weakest place only if the sample can tell" {
    local campaign=("$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --samples 300 --db crc.db)
    "${campaign[@]}" --name reads >/dev/null
    "${campaign[@]}" --name weights --sampling weight >/dev/null
    "${campaign[@]}" --name part --shard 1/2 >/dev/null
    "$FLIPSIM" report crc.db --html crc.html
    browse crc.html 'text("#findings")' \
        'visit("#campaigns .link", "weights").then(() => text(".finding:last-child"))' \
        'visit("#campaigns .link", "part").then(() => text("#findings"))'
    assert_contains "${lines[0]}" 'cannot tell which variable' 'Range: ' '--sampling weight'
    [[ ${lines[0]}${lines[2]} != *eakest* ]]
    [[ ${lines[1]} =~ ^'Weakest variable input '.*'Range: '([0-9]+)\..*'% to '([0-9]+)\. ]]
    ((BASH_REMATCH[1] < 80 && BASH_REMATCH[2] >= 80))
    assert_contains "${lines[2]}" 'An unfinished campaign cannot tell'
    run -0 "$FLIPSIM" report crc.db --campaign reads --by variable
    assert_contains "$output" 'in no certain order' 'cannot tell which variable'
    run -0 "$FLIPSIM" report crc.db --campaign weights --by variable
    assert_contains "$output" 'by variable, most first'
}

@test "on A4 paper every row is whole" {
    "$FLIPSIM" campaign "$WORKLOADS/mpc565/crc32.elf" --samples 20000 --db paper.db >/dev/null
    "$FLIPSIM" report paper.db --html paper.html
    browse paper.html 'press("#rankings .tabs button", "Instruction"), ""' paper.pdf
    local printed address example count=0
    printed=$(pdftotext -layout paper.pdf -)
    while read -r address example; do
        grep -qE "$address .* $example\$" <<<"$printed"
        count=$((count + 1))
    done < <("$FLIPSIM" report paper.db --by instruction --top 30 --format json |
        jq -r '.[] | "\(.group) \(.example)"')
    assert_equal "$count" 30
    assert_contains "$(tr -d ' \n' <<<"$printed")" 'crc=remainders[(crc^message[i])&0xFF]^(crc>>8);'
}

@test "each instruction is listed under the function that nm gives it" {
    "$FLIPSIM" report weak.db --html weak.html
    local address size name
    while read -r address size _ name; do
        assert_equal "$(data_of weak.html ".code | .functions as \$names | .instructions |
            map(select(\$names[.[2]] == \"$name\")[0]) | \"\(min) \(length)\"")" \
            "$((0x$address)) $((0x$size / 4))"
    done < <(powerpc-linux-gnu-nm -S weak.elf | grep -E ' (main|add_samples)$')
}

@test "the page overwrites nothing but a page" {
    assert_refused 2 overwrite -- report weak.db --html weak.db
    assert_refused 2 overwrite -- report weak.db --html weak.c
    assert_refused 2 'check its folder' -- report weak.db --html missing/page.html
    assert_refused 2 'no such folder' -- report weak.db --html page.html --source missing
    assert_refused 2 'every table' -- report weak.db --html page.html --by line
    assert_equal "$(sqlite3 weak.db 'PRAGMA integrity_check')" ok
}

@test "the page has the failure rates, the mechanisms and the gaps" {
    prepare_ten_cycles
    "$FLIPSIM" report ten.db "${RATES[@]}" --ftti 7cycles --html ten.html
    browse ten.html 'text("#safety")'
    assert_contains "$output" '0.0164 FIT are residual' 'ram 294,912 1,000 295 0.0024 0 0.0128 0.0096 0 295 0' \
        'alarm detected by software 0.0096 36.9% 42.9% 100%' '320 bits of flash' 'no ASIL or SIL'
}
