# The Debian package, unpacked somewhere else, is all that a user needs.

load helpers
load serving
load tutorial

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make_packages
    dpkg-deb --extract flipsim_*.deb 'moved here'
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    prefix="$BATS_FILE_TMPDIR/moved here/usr"
    data=$prefix/share/flipsim
    PATH=$prefix/bin:$PATH
}

teardown() {
    [[ ! ${SERVER:-} ]] || stop_server
}

# apart ARGUMENTS...
# Runs the installed flipsim, which must look at nothing in the checkout or the build folder.
apart() {
    strace --follow-forks --seccomp-bpf --trace=%file --output=files.txt flipsim "$@"
    assert_contains "$(head -n 1 files.txt)" "$prefix/bin/flipsim"
    run -1 grep --fixed-strings -e "\"$SOURCE_DIR/" -e "\"${FLIPSIM%/*}/" files.txt
}

commands() {
    flipsim --help | awk '/^  [a-z]/ { print $1 }'
}

@test "campaigns run on both cores, and with a bundled environment, away from the checkout" {
    local board
    for board in mpc565 de0-nano; do
        apart campaign "$data/workloads/$board/crc32.elf" --samples 200 --db "$board.db"
        assert_equal "$(rows_of "$board.db")" "$(campaign_rows "$WORKLOADS/$board/crc32.elf" --samples 200)"
    done
    apart campaign "$data/studies/controller.yaml" --campaign mpc565-exact --samples 5 --db loop.db
    assert_equal "$(sqlite3 loop.db 'SELECT faults, complete FROM campaigns')" '5|1'
    apart report mpc565.db --html page.html
    [[ -s page.html ]]
}

@test "a program and an environment of one's own build from the installed files" {
    use_c_library mpc565
    printf '%s\n' '#include <flipsim/assert.h>' '#include <stdio.h>' 'int main(void) { puts("!"); }' >own.c
    apart cc --board mpc565 own.c -o own.elf
    assert_equal "$(flipsim run own.elf)" '!'
    cc -shared -fPIC -I "$prefix/include" "$data/environments/motor.c" -o own.so
    diff -r "$WORKLOADS/de0-nano" "$data/workloads/de0-nano"
}

@test "the workbench serves its page, and runs an installed example" {
    local example
    FLIPSIM=$prefix/bin/flipsim start_server
    assert_contains "$(request "/?token=$TOKEN")" workbench.js
    example=$(get files | jq -r '.examples[] | select(.name == "crc32" and .board == "mpc565").path')
    assert_equal "$example" "$data/workloads/mpc565/crc32.elf"
    run_to_end crc32 "$example" samples 200
    assert_equal "$(get campaign campaign=crc32 |
        jq '.code.files[] | select(.path | endswith("crc32.c")).isFound')" true
}

@test "the tutorial's commands work, and print what it shows" {
    use_c_library mpc565
    tutorial_script >script
    run -0 bash -e script
    assert_equal "${#lines[@]}" "$(grep -c '^```text' "$TUTORIAL")"
    [[ -s brake.html ]]
}

@test "the guide to a study works, and shows the table and the figure that it gives" {
    use_c_library mpc565
    tutorial_script "$SOURCE_DIR/docs/guides/running-a-study.md" energy.c >script
    run -0 bash -e script
    assert_equal "$output" matched
    cmp study.svg "$SOURCE_DIR/docs/images/study.svg"
    assert_contains "$(cat totals.tex failures.md failures.svg campaigns.csv)" '\begin{tabular}' \
        '| O2    | checksum ' '>checksum</text>' label_hardening
}

@test "the guide to a safety case works, and its gates fail without the software check" {
    use_c_library mpc565
    tutorial_script "$SOURCE_DIR/docs/guides/making-a-safety-case.md" >script
    run -0 bash -e script
    assert_equal "${lines[*]}" 'matched matched matched matched matched'
    assert_contains "$(cat fmeda.csv safety.html weak-lines.sarif rate.xml baseline.xml)" \
        ',detected,safe_state,' '"unit":"FIT"' '"uri": "brake.c"' 'tests="1" failures="0"' 'tests="2" failures="0"'
    assert_refused 1 'is worse' -- compare brake.db checked secded --fail-if-worse --allow 2%
    assert_contains "$(flipsim compare brake.db plain secded)" 'Gain: '
}

@test "the annotated workloads build where they are installed, and place works on a copy" {
    make -C "$data/workloads/annotated" sort.elf crc.elf matrix.elf
    flipsim run "$data/workloads/annotated/sort.elf"
    cp -r "$data/workloads" .
    cd workloads/annotated
    flipsim place sort.elf --build 'make sort.elf' --output values:160 --budget 10% --samples 50 \
        --selection flipsim_selection.h
    make sort.elf
}

@test "every command has a man page with all its options" {
    local name option page
    [[ $(man --version) == 'man '* ]] || skip 'man is only a placeholder on this minimised system'
    export MANPATH=$prefix/share/man MANWIDTH=1000 LC_ALL=C
    for name in $(commands); do
        page=$(man --warnings "flipsim-$name" 2>warnings.txt)
        assert_equal "$(cat warnings.txt)" ''
        mapfile -t option < <(flipsim "$name" --help | grep -oP '^ +\K--[a-z-]+')
        assert_contains "$page" "flipsim-$name - " "flipsim $name [OPTION" --help "${option[@]}"
    done
    assert_contains "$(man flipsim)" 'flipsim-campaign(1)' 'EXIT STATUS'
}

# completions WORDS...
# What bash offers for the last one.
completions() {
    bash -c 'source "$0"
             COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
             _flipsim "$1" "${@: -1}" "${@: -2:1}"
             echo "${COMPREPLY[*]}"' "$prefix/share/bash-completion/completions/flipsim" flipsim "$@"
}

@test "bash completes commands, options and their values" {
    assert_equal "$(completions '')" "$(commands | xargs)"
    assert_equal "$(completions help me)" 'merge metrics'
    assert_equal "$(completions campaign a.elf --sam)" '--samples --sampling'
    assert_equal "$(completions merge --sam)" ''
    assert_equal "$(completions campaign --engine '')" 'fast reference'
    assert_equal "$(completions campaign --model stu)" 'stuck0 stuck1'
    assert_equal "$(completions run --format =)" 'text csv json markdown latex'
    assert_equal "$(completions run --format = j)" json
    assert_equal "$(completions campaign --db '')" ''
}

# zsh_completes LINE
# The line as it stands after a Tab, in a real terminal.
# shellcheck disable=SC2016 # The variables are zsh's.
zsh_completes() {
    FUNCTIONS=$prefix/share/zsh/vendor-completions HOME=$PWD timeout 100 zsh -f -c '
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell "fpath+=(\$FUNCTIONS); autoload compinit; compinit -u"
        zpty -w shell "bindkey -e; keep() { print -r -- \$BUFFER >line.txt; exit }; zle -N keep"
        zpty -w shell "bindkey ^X keep; bindkey -r -p ^X; PS1=REA\"\"DY"
        zpty -r shell text "*READY*"
        zpty -w -n shell "$1$2"
        zpty -r shell' zsh "$1" $'\t\030' >/dev/null || true
    cat line.txt
}

@test "so does zsh" {
    require zsh
    zsh -f -c 'zmodload zsh/zpty; zpty shell true' || skip 'this host gives no pseudo-terminal'
    assert_equal "$(zsh_completes $'flipsim camp\t--engi\tref')" 'flipsim campaign --engine=reference '
}

@test "a host without AVX2 gives the same rows" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is no x86-64 host'
    local old_host=(qemu-x86_64 -cpu Nehalem "$prefix/bin/flipsim")
    local campaign=("$data/workloads/mpc565/crc32.elf" --set length=1)
    "${old_host[@]}" campaign "${campaign[@]}" --db old.db
    assert_equal "$(rows_of old.db | cksum)" "$(campaign_rows "${campaign[@]}" | cksum)"
    run -2 "${old_host[@]}" campaign "${campaign[@]}" --db wide.db --vectors avx2
    assert_contains "$output" avx2
}
