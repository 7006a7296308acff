# Follows docs/getting-started/tutorial.md, or a page like it, as a reader would.

TUTORIAL=$SOURCE_DIR/docs/getting-started/tutorial.md

# tutorial_script [PAGE SOURCE.c]
# Turns the page into a script. A block of shell runs, the first block of C is the source (brake.c), a
# later one takes the place of its static function, a block of YAML is study.yaml, and each line of a block of
# text must be one that the last commands printed.
tutorial_script() {
    echo "source=${2:-brake.c}"
    cat <<'END'
write_source() {
    [[ -e $source ]] || { cat >"$source"; return; }
    cat >function.c
    start=$(grep -o '^static void [a-z_]*' function.c)
    sed -i -e "/^$start/r function.c" -e "/^$start/,/^}/d" "$source"
}
printed=$PWD/printed
expect() {
    ! grep . | grep -vxFf "$printed" || { echo 'is not among:'; cat "$printed"; exit 1; }
    echo matched
}
END
    awk '$0 == "```sh"   { print "{"; end = "} >\"$printed\" 2>&1"; next }
         $0 == "```c"    { print "write_source <<\"END\""; end = "END"; next }
         $0 == "```yaml" { print "cat >study.yaml <<\"END\""; end = "END"; next }
         $0 == "```text" { print "expect <<\"END\""; end = "END"; next }
         $0 == "```"     { print end; end = "" }
         end' "${1:-$TUTORIAL}"
}
