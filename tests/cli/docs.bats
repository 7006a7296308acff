#!/usr/bin/env bats
# The manual's links lead somewhere, and so do the paths that it names.

load helpers

# broken_links FOLDER: prints PAGE: TARGET for each. Anchors are spelt as GitHub spells them.
broken_links() {
    python3 - "$1" <<'END'
import re
import sys
from pathlib import Path

def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)

def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))

top = Path(sys.argv[1])
for page in [*sorted(top.glob("*.md")), *sorted(top.glob("docs/**/*.md"))]:
    links = re.findall(r'(?:\]\(|src=")(?!\w+://)([^)"]+)', prose(page))
    paths = re.findall(r"`((?:base|isa|sim|inject|metrics|library|python|cli|include|runtime|studies|tests|tools|workloads)/[\w./-]+)`", prose(page))
    broken = [link for link in links if not leads_somewhere(page, link)]
    for target in broken + [path for path in paths if not (top / path).exists()]:
        print(f"{page.name}: {target}")
END
}

@test "each link and path of the manual leads somewhere" {
    run -0 broken_links "$SOURCE_DIR"
    assert_equal "$output" ""
}

@test "a missing page, anchor or source file is noticed" {
    cd "$BATS_TEST_TMPDIR"
    mkdir docs
    printf '%s\n' '# Top' '[a](docs/a.md#the-corecycles) [b](docs/b.md) [c](#top)' >README.md
    # shellcheck disable=SC2016
    printf '%s\n' '## The `core/cycles`' '[d](../README.md#end) `sim/gone.c`' >docs/a.md
    run -0 broken_links .
    assert_equal "$output" $'README.md: docs/b.md\na.md: ../README.md#end\na.md: sim/gone.c'
}

@test "the index links to each page" {
    cd "$SOURCE_DIR/docs"
    local page
    for page in glossary.md */*.md; do
        assert_contains "$(<README.md)" "]($page)"
    done
}

@test "each page that the source refers to exists" {
    cd "$SOURCE_DIR"
    local pages
    mapfile -t pages < <(grep -rIhoE --exclude=docs.bats 'docs/[a-z0-9/-]+\.md' \
        dev base cli include inject isa library metrics python sim studies tests tools workloads | sort -u)
    ((${#pages[@]} > 0))
    ls "${pages[@]}"
}

@test "no page keeps the markers of a merge conflict" {
    cd "$SOURCE_DIR"
    run -1 grep -rE '^(<{7}|>{7}) ' README.md CHANGELOG.md docs
}
