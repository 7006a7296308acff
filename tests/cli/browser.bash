# Drives headless Chromium, for the tests of the report and of the workbench.

# browse ARGUMENTS...: those of browser.py. It leaves a line for each result in `lines`, but none
# for an empty one.
browse() {
    run -0 python3 "$BATS_TEST_DIRNAME/browser.py" "$@"
}

# obey COMMAND: runs one that a page shows.
obey() {
    xargs "$FLIPSIM" <<<"${1#flipsim}"
}
