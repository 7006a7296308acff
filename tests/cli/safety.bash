# A program that is small enough to work its failure rates out by hand.

# prepare_ten_cycles: ten.s, ten.elf and ten.db, in the folder that a file's tests share.
# Each of its ten instructions takes one cycle, and a taken branch two.
prepare_ten_cycles() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >ten.s <<'END'
        .globl _start
_start: li 10, 0
        li 11, 0
        li 12, 0
        lis 9, value@ha
        li 5, 15
        lwz 6, value@l(9)   # In cycle 6. Its low 4 bits reach the status.
        lwz 7, guard@l(9)   # In cycle 7. Any flip reaches the alarm, 5 cycles after this begins.
        and 3, 6, 5         # In cycle 8. The low 8 bits of r5 matter, since cycle 6.
        cmpwi 7, 0
        bne alarm
_exit:  b _exit
alarm:  b alarm
        .data
value:  .long 0xFF
        .size value, 4
guard:  .long 0
        .size guard, 4
END
    link_ten ten.s ten.elf
    ten_campaign ten.db ten --targets value,guard,r5
}

# link_ten SOURCE.s OUTPUT.elf
link_ten() {
    mpc565_gcc "$1" -o "$2" -Wl,-Ttext=0x2000,-Tdata=0x3f7000,-n,--build-id=none,-z,noexecstack
}

# ten_campaign DATABASE NAME OPTIONS...
ten_campaign() {
    "$FLIPSIM" campaign "${TEN:-ten.elf}" --output @status --detected alarm --jobs 1 --db "$1" \
        --name "${@:2}" >/dev/null
}

RATES=(--rate 'registers=500,ram=1000,flash=100,devices=0')

# figures FILTER ARGUMENTS...: the numbers that jq picks from a report, to nine decimals.
figures() {
    "$FLIPSIM" report "${@:2}" --format json |
        jq -r "[$1] | map(if type == \"number\" then . * 1e9 | round / 1e9 else . end | tostring) | join(\" \")"
}

# rates_of KIND|total FIELDS ARGUMENTS...
rates_of() {
    figures ".[] | select(.level != \"part\" and (.kind // \"total\") == \"$1\") | $2" "${@:3}" "${RATES[@]}"
}
