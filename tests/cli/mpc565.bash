# For the tests of the MPC565's exceptions and modules; a bats file takes it after `load helpers`.

# compile_system OUTPUT.elf <SOURCE
# A whole program from address 0. `vector 0x500` starts a handler, and `program`, which comes
# last, starts the code at 0x2000. Running off its end exits with the status in r3.
# `usiu` points r31 at the system interface unit, in one instruction.
compile_system() {
    {
        cat <<'END'
        .macro vector offset
        .org \offset
        .endm
        .macro program
        .org 0x2000
        .globl _start
_start:
        .endm
        .macro usiu
        lis r31, 0x30
        .endm
        .macro set register, value
        lis \register, (\value)@h
        ori \register, \register, (\value)@l
        .endm
        .set SYPCR, -0x3FFC; .set SWSR, -0x3FF2; .set SIPEND, -0x3FF0; .set SIMASK, -0x3FEC
        .set SIVEC, -0x3FE4; .set TBSCR, -0x3E00; .set PISCR, -0x3DC0; .set PITC, -0x3DBC
        .set PITR, -0x3DB8; .set SCCR, -0x3D80; .set PLPRCR, -0x3D7C
        .set QDSCI_IL, 0x5004; .set SCI_BAUD, 0x5008; .set SCI_CONTROL, 0x500A
        .set SCI_STATUS, 0x500C; .set SCI_DATA, 0x500E; .set UIPEND, 0x7FA0
        .set EIE, 80; .set EID, 81
        .text
END
        cat
        printf '%s\n' '.globl _exit' '_exit: b .'
    } | mpc565_gcc -x assembler - -x none -Wa,-mregnames,--noexecstack \
        -Wl,-Ttext=0,--build-id=none,-N,--no-warn-rwx-segments -o "$1"
}

# registers_after ELF REGISTER... [-- OPTIONS...]
# Their values at the end of a run, in hexadecimal without leading zeros.
registers_after() {
    local elf=$1 outputs=()
    shift
    while (($#)) && [[ $1 != -- ]]; do
        outputs+=(--output "$1")
        shift
    done
    "$FLIPSIM" run "$elf" --format json --limit 100000 "${outputs[@]}" "${@:2}" |
        jq -r '[.outputs[] | sub("^0+(?=.)"; "")] | join(" ")'
}

# counts_of ELF [OPTIONS...]
counts_of() {
    "$FLIPSIM" run "$@" --format json --limit 100000 |
        jq -r '"status \(.status), \(.instructions) in \(.cycles)"'
}

# outcome_of ELF OPTIONS...
outcome_of() {
    "$FLIPSIM" inject "$@" --format json | jq -r '[.outcome, .detail, .latency | values] | join(" ")'
}
