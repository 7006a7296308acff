#!/usr/bin/env bats
# The page shows a source file only if it is the one that was compiled.

load helpers
load weak

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir src
    build_weak src/weak.c weak.elf
}

# assert_page shown|hidden NOTE [OPTIONS...]: about weak.c, whose line 7 adds the samples up.
assert_page() {
    local file
    file=$("$FLIPSIM" report weak.db --html - "${@:3}" |
        sed -n 's|^<script type="application/json" class="campaign">\(.*\)</script>$|\1|p' |
        jq '.code.files[] | select(.path | endswith("weak.c"))')
    if [[ $1 == shown ]]; then
        assert_contains "$(jq -r '.lines["7"]' <<<"$file")" 'sum += samples[i];' || return
    else
        assert_equal "$(jq -c .lines <<<"$file")" '{}' || return
    fi
    assert_contains "$(jq -r '.note // "no note"' <<<"$file")" "$2"
}

add_three_lines() {
    sed -i '1i // One\n// Two\n// Three' src/weak.c
}

@test "a file that changed after the campaign is not shown, until --source finds the old one" {
    weak_campaign weak.elf weak.db
    assert_contains "$(sqlite3 weak.db "SELECT value FROM facts WHERE key = 'source'")" \
        "$(sha256sum <src/weak.c | cut -d ' ' -f 1) "
    assert_page shown 'no note'
    cp -r src kept
    add_three_lines
    assert_page hidden 'has changed since the campaign'
    assert_page hidden 'has changed since the campaign' --source src
    assert_page shown 'no note' --source src --source kept
    rm -r src
    assert_page hidden 'was not found'
}

@test "an edit does not make it another campaign" {
    weak_campaign weak.elf weak.db --shard 1/2
    add_three_lines
    weak_campaign weak.elf other.db --shard 2/2
    "$FLIPSIM" merge other.db --db weak.db
    weak_campaign weak.elf weak.db
    assert_page hidden 'has changed since the campaign'
}

@test "lines added between compiling and the campaign are noticed, whatever the file's date" {
    add_three_lines
    touch -d '1 hour ago' src/weak.c
    weak_campaign weak.elf weak.db
    assert_page hidden 'changed between compiling and the campaign'
    assert_page hidden 'changed since it was compiled' --source src
}

@test "a file that is newer than the program is shown only on request, with a warning" {
    touch -d '1 minute ago' weak.elf
    weak_campaign weak.elf weak.db
    assert_page hidden 'newer than the program'
    assert_page shown 'may have changed' --source src
}

@test "a bundled program shows its source whatever their dates" {
    mkdir -p tree/runtime tree/workloads bin
    cp "$FLIPSIM" bin/flipsim
    ln -s ../tree/runtime bin/runtime
    cp -p weak.elf tree/workloads
    touch -d '1 minute ago' tree/workloads/weak.elf
    FLIPSIM=bin/flipsim weak_campaign tree/workloads/weak.elf weak.db
    assert_page shown 'no note'
}

@test "the MD5 sum is found in a compressed line table" {
    clang --target=powerpc-none-eabi -gdwarf-5 -ffreestanding -I "$WORKLOADS/mpc565" -c src/weak.c
    mpc565_gcc -T "$WORKLOADS/mpc565/link.ld" "$WORKLOADS/mpc565/start.S" weak.o -gz=zlib -o weak.elf
    touch -d '1 minute ago' weak.elf
    weak_campaign weak.elf weak.db
    assert_page shown 'no note'
}

@test "the compiler's MD5 sum decides, where there is one" {
    clang --target=powerpc-none-eabi -gdwarf-5 -ffreestanding -I "$WORKLOADS/mpc565" -c src/weak.c
    mpc565_gcc -T "$WORKLOADS/mpc565/link.ld" "$WORKLOADS/mpc565/start.S" weak.o -o weak.elf
    touch -d '1 minute ago' weak.elf
    weak_campaign weak.elf weak.db
    assert_page shown 'no note'
    sed -i 's/3, 5, 7/3, 5, 8/' src/weak.c
    touch weak.elf
    weak_campaign weak.elf weak.db --replace
    assert_page hidden 'changed between compiling and the campaign'
}

@test "without hashes, only files inside the folders of --source are read" {
    weak_campaign weak.elf weak.db
    sqlite3 weak.db 'DELETE FROM fact'
    assert_page hidden 'has no hash'
    assert_page shown 'may have changed' --source src
    mkdir linked
    ln -s ../src/weak.c linked/weak.c
    assert_page hidden 'has no hash' --source linked
    mkdir inner
    (cd inner && build_weak ../src/weak.c ../weak.elf)
    weak_campaign weak.elf weak.db --replace
    sqlite3 weak.db 'DELETE FROM fact'
    assert_page hidden 'has no hash' --source inner
}

@test "a local file that a program merely names stays out of the database and the page" {
    local name
    for name in notes.txt private.c; do
        printf 'private words\n%.0s' {1..9} >"$name"
        compile_c nosy.elf <<<"#line 3 \"$PWD/$name\"
            int total; int main(void) { return total = 5, 0; }"
        weak_campaign nosy.elf nosy.db --replace
        run -0 "$FLIPSIM" report nosy.db --html -
        [[ $output == *"$name"* && $output != *'private words'* ]]
        run -1 grep -a "$(sha256sum <"$name" | cut -d ' ' -f 1)" nosy.db
    done
}
