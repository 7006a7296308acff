#!/usr/bin/env bats
# How Nios II programs find a board, reach the console and end.

load boards

# semihosted CALL ARGUMENTS [MORE_SOURCE]
# Makes a program that has only that call. `block` then holds its results.
semihosted() {
    assemble program.elf 0x10000000 <<END
movi r4, $1; movia r5, block; break 1; ${3:-}
movi r4, 0; movi r5, 0; break 1
block: .word $2, 0, 0, 0
.size block, 8
buffer: .ascii text
.space 64
.size buffer, 12
END
}

# assert_reply HEX ARGUMENTS...
assert_reply() {
    assert_equal "$(result_of .outputs.block program.elf --output block "${@:2}")" "$1"
}

@test "a bundled program needs no option" {
    assert_equal "$("$FLIPSIM" run "$WORKLOADS/de0-nano/crc32.elf" 2>/dev/null)" \
        "$("$FLIPSIM" run "$WORKLOADS/mpc565/crc32.elf" 2>/dev/null)"
    assert_equal "$(result_of .status "$WORKLOADS/de0-nano/crc32.elf")" 0
}

@test "a program that suits no board is refused" {
    echo '_exit: br _exit' | assemble program.elf 0x10000000
    assert_refused 2 program.elf 'no built-in board' --board -- run program.elf
    on_nano <<<'alt_main: nop'
    assert_refused 2 program.elf 'no built-in board' --board -- run program.elf
}

@test "a Monitor Program build prints at either address of the JTAG UART" {
    assemble program.elf 0 <<'END'
.equ nasys_program_mem, 0
movia r2, 0xff201000; movi r3, 110; stwio r3, 0(r2)
movia r2, 0x10001000; movi r3, 111; stwio r3, 0(r2)
_exit: br _exit
END
    run -0 --separate-stderr "$FLIPSIM" run program.elf
    assert_equal "$output" no
    assert_contains "${stderr:?}" 'warning: a Monitor Program build'
}

@test "break 2 exits with the status in r2" {
    on_nano <<<'movi r2, 5; movi r4, 6; break 2'
    assert_equal "$(result_of '"\(.end) \(.status)"' program.elf)" 'exit 5'
}

@test "a small HAL ends where it spins, unless the run is told when to end" {
    on_nano <<<'movi r2, 5; movi r4, 6; alt_after_alt_main: br alt_after_alt_main'
    summary='"\(.end) \(.status) \(.instructions)"'
    assert_equal "$(result_of "$summary" program.elf)" 'exit 0 2'
    assert_equal "$(result_of "$summary" program.elf --until 50)" 'until null 50'
}

@test "the HAL's break for an unhandled exception names that exception" {
    on_nano <<<'.space 32; alt_exception: break 0; _start: .word 0xffffffff'
    assert_refused 1 'break at PC 0x02000020' 'illegal instruction at PC 0x02000024' -- \
        run program.elf
}

@test "semihosting exits with the status in r5" {
    echo 'movi r4, 0; movi r5, 3; break 1' | assemble program.elf 0x10000000
    assert_equal "$(result_of '"\(.end) \(.status)"' program.elf)" 'exit 3'
}

@test "semihosting writes to the console" {
    for file in 1 2; do
        semihosted 5 "$file, buffer, 3"
        assert_equal "$(result_of .console program.elf)" tex
        assert_reply 0300000000000000
    done
}

@test "semihosting reads --input up to its end" {
    printf ABCDEF >input
    semihosted 4 '0, buffer, 4' 'movia r5, block; stw r0, 0(r5); movia r2, buffer; stw r2, 4(r5); break 1'
    assert_reply 0200000000000000 --input input
    assert_contains "$(result_of .outputs.buffer program.elf --output buffer --input input)" 45464344
    assert_reply 0000000000000000
}

@test "semihosting refuses a buffer that runs from RAM into read-only memory" {
    printf ABCDEFGH >input
    printf '%s\n' 'from: hosted' 'memories: {rom: {address: 0x18000000, size: 4K, writable: false}}' >board.yaml
    semihosted 4 '0, 0x17fffff8, 8'
    assert_reply 0800000000000000 --input input --board board.yaml
    semihosted 4 '0, 0x17fffffc, 8'
    assert_reply ffffffff0e000000 --input input --board board.yaml
}

@test "the console is a terminal to isatty and fstat" {
    semihosted 12 1
    assert_reply 0100000000000000
    semihosted 10 '1, buffer'
    assert_equal "$(result_of .outputs.buffer program.elf --output buffer)" 000000000000000000002180
}

@test "semihosting reaches no file, and reports bad requests" {
    : >text
    semihosted 2 'buffer, 5'
    assert_reply ffffffff02000000
    semihosted 8 'buffer, 5'
    assert_reply ffffffff02000000
    [[ -e text ]]
    semihosted 5 '3, buffer, 1'
    assert_reply ffffffff09000000
    semihosted 5 '1, 0, 1'
    assert_reply ffffffff0e000000
    semihosted 99 0
    assert_refused 1 'break at PC' -- run program.elf
}

@test "the engines agree on semihosted calls" {
    printf ABCDEF >input
    semihosted 4 '0, buffer, 4' \
        'movi r2, 1; stw r2, 0(r5); movia r2, buffer; stw r2, 4(r5); movi r4, 5; break 1'
    assert_engines_agree program.elf --input input
    assert_contains "$(reference_outcomes)" DHW VF
}

# It echoes from its interrupt handler, for ever.
make_echo() {
    on_nano <<'END'
.space 32
ldwio r3, 0(r2); stwio r3, 0(r2); addi ea, ea, -4; eret
_start: movia r2, 0x04001000; movi r3, 1; stwio r3, 4(r2); movi r5, 2; wrctl ienable, r5
wrctl status, r3
idle: br idle
END
    printf 'one two three' >input
}

@test "input arrives by interrupt, and console text ends the run" {
    make_echo
    assert_equal "$(result_of .console program.elf --input input --until 1ms)" 'one two three'
    assert_equal "$(result_of .console program.elf --input input --until-text two)" 'one two'
}

@test "the engines agree on input that arrives by interrupt" {
    make_echo
    assert_engines_agree program.elf --input input --until 10us
    assert_contains "$(reference_outcomes)" NI TO VF
}

@test "a Nios II has no bus error, unless its board file gives it one" {
    local flip=(inject program.elf --at 2 --flip r2:30 --format json) outcome='"\(.outcome) \(.detail)"'
    echo 'movia r2, 0x10000000; ldw r3, 0(r2); movi r4, 0; movi r5, 0; break 1' |
        assemble program.elf 0x10000000
    assert_equal "$("$FLIPSIM" "${flip[@]}" --deliver-exceptions | jq -r "$outcome")" \
        'VF unmodelled: access outside memory'
    printf '%s\n' 'from: hosted' 'strays: fault' >monitor.yaml
    assert_equal "$("$FLIPSIM" "${flip[@]}" --board monitor.yaml | jq -r "$outcome")" 'DHW bus error'
    on_nano <<<'movia ra, 0x04001060; ret'
    assert_refused 1 'does not model' 'fetching from 0x04001060' -- run program.elf
}

@test "a stubbed function returns at once" {
    on_nano <<<'call probe; add r4, r2, r0; br _exit; probe: br probe'
    assert_equal "$(result_of .status program.elf --stub probe=9)" 9
}

@test "a watchdog that is not kicked is a detection by hardware" {
    on_nano <<'END'
movia r2, 0x04001020; movi r3, 4; stwio r3, 4(r2); movi r5, 20
kick: stwio r0, 8(r2); movi r6, 8
delay: addi r6, r6, -1; bne r6, r0, delay
addi r5, r5, -1; bne r5, r0, kick
END
    printf '%s\n' 'from: de0-nano' 'devices:' \
        '  timer: {watchdog: yes, always_run: yes, fixed_period: yes, period: 60}' >dog.yaml
    assert_engines_agree program.elf --board dog.yaml --samples 3000
    grep -q 'DHW|watchdog reset' <(reference_rows)
    sed -i s/60/20/ dog.yaml
    assert_refused 1 'watchdog reset at PC' -- run program.elf --board dog.yaml
}
