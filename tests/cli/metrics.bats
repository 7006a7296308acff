#!/usr/bin/env bats
# `flipsim metrics`, on programs that are short enough to count on paper.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# assert_metrics JQ_OBJECT ARGUMENTS...
assert_metrics() {
    local rounded='map_values(. * 1000 | round)'
    assert_equal "$("$FLIPSIM" metrics --format json "${@:2}" | jq -c "$rounded")" \
        "$(jq -nc "$1 | $rounded")"
}

@test "Figure 3.1 of the thesis has an arithmetic distance of 2.33" {
    compile_asm figure.elf <<'END'
        mr      r31, r1
from:   addi    r0, r9, 9776
        stw     r0, 12(r31)
        lis     r9, 63
        addi    r0, r9, 28672
        subf    r3, r10, r3
        lwz     r30, 8(r1)
        mtlr    r0
        addi    r1, r1, 16
to:     b       _exit
END
    assert_metrics '{NE: 8, AD: (7/3)}' figure.elf --during from..to --only ne,AD
    assert_contains "$("$FLIPSIM" metrics figure.elf --during from..to --only AD)" 2.33
}

@test "all 48 metrics of a PowerPC program" {
    # The comments number the instructions as they run.
    compile_asm counted.elf <<'END'
        stwu    r1, -16(r1)             /* 0 */
        lis     r9, word@ha             /* 1 */
        li      r10, 2                  /* 2 */
1:      lwz     r11, word@l(r9)         /* 3, 10 */
        add     r11, r11, r10           /* 4, 11 */
        stw     r11, word@l(r9)         /* 5, 12 */
        stw     r11, 8(r1)              /* 6, 13 */
        addi    r10, r10, -1            /* 7, 14 */
        cmpwi   r10, 0                  /* 8, 15: it copies XER's summary overflow */
        bne     1b                      /* 9, 16 */
        lwz     r3, 8(r1)               /* 17 */
        lwz     r4, 8(r1)               /* 18 */
        lis     r9, cleared@ha          /* 19 */
        stw     r3, cleared@l(r9)       /* 20 */
        lwz     r3, cleared@l(r9)       /* 21 */
        stw     r4, cleared@l(r9)       /* 22 */
        lwz     r4, cleared@l(r9)       /* 23 */
        lwz     r3, constant@l(0)       /* 24 */
        mflr    r0                      /* 25 */
        mtlr    r0                      /* 26 */
        addi    r1, r1, 16              /* 27 */
        blr                             /* 28 */
        .data
word:   .long   5
        .section .rodata
constant: .long 0
        .section .bss
cleared: .space 4
END
    assert_metrics '{NEI: 22, NE: 29, NLI: 10, NSI: 7, NAI: 5, NBI: 3, NLGI: 2, NPI: 2,
        PLI: (1000/29), PSI: (700/29), PAI: (500/29), PBI: (300/29), PLGI: (200/29), PPI: (200/29),
        LAD: (23/9), SD: (22/6), AD: (23/4), BD: (19/2), LGD: 7, PD: 1,
        NGPR: 6, NRCR: 2, NWCR: 2, NRSP: 6, NWSP: 2, NRGPR: 23, NWGPR: 15, NRXER: 2,
        RDCR: 7, WDCR: 7, RDSP: (27/5), WDSP: 27, RDGPR: (23/16), WDGPR: (24/14), RDXER: 7,
        NRTXT: 1, NRAS: 2, NWAS: 3, NRAB: 2, NWAB: 2, NRAD: 2, NWAD: 2,
        RSD: 1, WSD: (13/2), RBD: 2, WBD: 2, RDD: 7, WDD: 7}' counted.elf --in main
}

@test "all 48 metrics of a Nios II program" {
    python3 "$SOURCE_DIR/tests/cli/nios2_elf.py" counted.elf 0x02000000 < <(sed 's/#.*//' <<'END'
        movia sp, 0x02100000            # 0 is movhi, a load, and 1 is ori
        movi r2, 2                      # 2
loop:   stw r2, -4(sp)                  # 3, 8
        ldw r3, -4(sp)                  # 4, 9
        add r4, r4, r3                  # 5, 10
        addi r2, r2, -1                 # 6, 11
        bne r2, zero, loop              # 7, 12
        wrctl ienable, zero             # 13
        movi r4, 0                      # 14
_exit:  br _exit
END
    )
    assert_metrics '{NEI: 10, NE: 15, NLI: 5, NSI: 2, NAI: 4, NBI: 2, NLGI: 1, NPI: 1,
        PLI: (500/15), PSI: (200/15), PAI: (400/15), PBI: (200/15), PLGI: (100/15), PPI: (100/15),
        LAD: (14/4), SD: 5, AD: (6/3), BD: 5, LGD: 0, PD: 0,
        NGPR: 3, NRCR: 0, NWCR: 0, NRSP: 5, NWSP: 2, NRGPR: 10, NWGPR: 8, NRXER: 0,
        RDCR: 0, WDCR: 0, RDSP: (8/4), WDSP: 1, RDGPR: (9/7), WDGPR: (12/7), RDXER: 0,
        NRTXT: 0, NRAS: 2, NWAS: 2, NRAB: 0, NWAB: 0, NRAD: 0, NWAD: 0,
        RSD: 5, WSD: 5, RBD: 0, WBD: 0, RDD: 0, WDD: 0}' counted.elf
}

@test "on both cores, CRC-32 loads a constant and a byte of data for each character" {
    local board
    for board in mpc565 de0-nano; do
        assert_metrics '{NRTXT: 7, NRAD: 7, NWAD: 0, NWAB: 1}' "$WORKLOADS/$board/crc32.elf" \
            --set length=7 --in crc32 --only NRTXT,NRAD,NWAD,NWAB
    done
}

@test "a campaign file gives a row for each program and input" {
    cat >table.yaml <<END
in: crc32
matrix:
  program: [$WORKLOADS/mpc565/crc32.elf, $WORKLOADS/de0-nano/crc32.elf]
  set: {length: [1, 3]}
END
    assert_equal "$("$FLIPSIM" metrics table.yaml --only NRAD --format csv | tr -d '\r' | xargs)" \
        "name,NRAD $(echo {mpc565,de0-nano}-crc32-length{1\,1,3\,3})"
    assert_contains "$("$FLIPSIM" metrics table.yaml)" NEI WDD de0-nano-crc32-length3
}

@test "unknown metrics and empty scopes are refused" {
    local elf=$WORKLOADS/mpc565/crc32.elf
    assert_refused 2 "'NRGPRS'" 'mean NRGPR?' -- metrics "$elf" --only NRGPRS
    assert_refused 2 'no instruction in the scope' -- metrics "$elf" --set length=1 --in text_size
}
