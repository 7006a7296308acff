#!/usr/bin/env bats
# `report --html`, as headless Chromium shows it. Any error of a script, dialog or request for
# another file fails the browser. It is slow to start, so each test asks it many things.

load helpers
load safety
load weak

setup_file() {
    prepare_weak
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# Functions for the page. `text` gives what the elements show, and `press` clicks one by its text.
TOOLS='
    all = selector => [...document.querySelectorAll(selector)];
    text = selector => all(selector).map(node => node.innerText).join("|").replace(/\s+/g, " ");
    press = (selector, label) => all(selector).find(node => node.innerText.includes(label)).click();
    ""'

# browse PAGE|EXPRESSION...: leaves a line for each expression in `lines`.
browse() {
    local word words=()
    for word in "$@"; do
        words+=("$word")
        [[ $word != *.html ]] || words+=("$TOOLS")
    done
    run -0 python3 "$BATS_TEST_DIRNAME/browser.py" "${words[@]}"
}

# data_of PAGE FILTER
data_of() {
    sed -n 's|^<script type="application/json" class="campaign">\(.*\)</script>$|\1|p' "$1" |
        jq -r "$2"
}

# obey COMMAND: runs one that the page shows.
obey() {
    xargs "$FLIPSIM" <<<"${1#flipsim}"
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
        'press("#rankings .link", "weak.c:19"), text("#code [aria-pressed=true]")' \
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
        questions+=("press('#campaigns .link', '$name');
                     all('#rankings .tabs button').forEach(tab => tab.click()), text('main')")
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
    browse crc.html 'text("#findings")' 'press("#campaigns .link", "weights"), text(".finding:last-child")' \
        'press("#campaigns .link", "part"), text("#findings")'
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
