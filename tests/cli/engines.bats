# The fast engine gives the reference engine's rows, whatever its settings.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mapfile -t widths < <(vector_widths | sed 's/^/--vectors /')
    ttr=(--detected status=195 --corrected status=85)
}

@test "CRC-32 at each vector width and thread count" {
    local settings=() width jobs
    for width in "${widths[@]}"; do
        for jobs in 1 2 5; do
            settings+=("$width --jobs $jobs")
        done
    done
    assert_engines_agree "$WORKLOADS/mpc565/crc32.elf" --set length=20 -- "${settings[@]}"
    assert_equal "$(reference_outcomes)" 'DHW NI TO VF'
}

@test "SHA-1" {
    assert_engines_agree "$WORKLOADS/mpc565/sha1.elf" --set length=3 --during 3000..4500 -- "${widths[@]}"
}

@test "quicksort, whose lanes part" {
    assert_engines_agree "$WORKLOADS/mpc565/quicksort.elf" --set length=8 -- "${widths[@]}"
}

@test "triple execution, with all six outcomes" {
    assert_engines_agree "$WORKLOADS/mpc565/crc32-ttr.elf" --set length=6 "${ttr[@]}" -- "${widths[@]}"
    assert_equal "$(reference_outcomes)" 'CSW DHW DSW NI TO VF'
}

@test "a sample" {
    assert_engines_agree "$WORKLOADS/mpc565/sha1-ttr.elf" "${ttr[@]}" --samples 5000 -- "${widths[@]}" '--jobs 3'
}

@test "faults in code" {
    assert_engines_agree "$WORKLOADS/mpc565/quicksort.elf" --set length=6 --targets code -- "${widths[@]}"
}

@test "other outputs, ends and time-outs" {
    local elf=$WORKLOADS/mpc565/crc32.elf
    assert_engines_agree "$elf" --set length=9 --output digest --output r9 --output @writes:digest
    assert_engines_agree "$elf" --set length=9 --until 18us --output @console --output r31
    assert_engines_agree "$elf" --set length=9 --until 300 --output r9 --timeout 1x
    assert_engines_agree "$elf" --set length=9 --timeout 40us
    assert_engines_agree "$elf" --set length=9 --set-at crc32 --corrected 0x2000#2 --detected main#2
}

@test "strings, division, carries, misaligned data and code that writes itself" {
    compile_asm odd.elf <<'ASM'
        mflr r31
        lis r30, buffer@ha
        addi r30, r30, buffer@l
        li r3, 5
        mtctr r3
1:      lswi r5, r30, 11
        addc r5, r5, r3
        adde. r6, r6, r5
        divwo r7, r6, r3
        srawi r8, r7, 3
        addze r3, r8
        stswi r5, r30, 9
        lwz r9, 1(r30)
        sth r9, 3(r30)
        stwu r9, 4(r30)
        stmw r29, 16(r30)
        mfcr r10
        add r3, r3, r10
        bdnz 1b
        lis r4, in_ram@ha
        addi r4, r4, in_ram@l
        sth r3, 2(r4)
        mtctr r4
        bctrl
        mtlr r31
        blr
        .data
in_ram: li r3, 0
        blr
buffer: .fill 16, 4, 0x12345679
ASM
    assert_engines_agree odd.elf --targets gpr,pc,lr,ctr,cr,xer,mem,code --output buffer --output @status -- "${widths[@]}"
}
