#!/usr/bin/env bats
# AES, matrix multiplication, Dijkstra and the long run, against OpenSSL and Python.

load helpers
load workloads

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# assert_all_print NAME EXPECTED OPTIONS...
assert_all_print() {
    local build
    for build in $(builds_of "$1"); do
        assert_prints "$2" "$build" "${@:3}"
    done
}

# assert_encrypts KEY PLAINTEXT CIPHERTEXT, all in hex
assert_encrypts() {
    from_hex <<<"$1" >key
    from_hex <<<"$2" >plaintext
    assert_all_print aes "$3" --set key=@key --set plaintext=@plaintext --set "blocks=$((${#2} / 32))"
}

# openssl_blocks KEY <PLAINTEXT
openssl_blocks() {
    openssl enc -aes-128-ecb -nopad -K "$1" | od -An -v -tx1 | tr -d ' '
}

@test "AES gives the examples of FIPS 197, appendices B and C.1" {
    assert_encrypts 2b7e151628aed2a6abf7158809cf4f3c 3243f6a8885a308d313198a2e0370734 \
        3925841d02dc09fbdc118597196a0b32
    assert_encrypts 000102030405060708090a0b0c0d0e0f 00112233445566778899aabbccddeeff \
        69c4e0d86a7b0430d8cdb78070b4c55a
}

@test "AES equals OpenSSL's on two blocks by default, and on a full buffer" {
    bytes_of plaintext mpc565/aes | from_hex | openssl_blocks 000102030405060708090a0b0c0d0e0f >all
    assert_equal "$(wc -l <all)" 25
    assert_all_print aes "$(head -n 2 all)"
    assert_all_print aes "$(<all)" --set blocks=25
}

@test "the matrix product equals Python's" {
    assert_all_print matmul "$(printf '%08x%08x\n' 19 22 43 50)" \
        --set order=2 --set 'left={1,2,3,4}' --set 'right={5,6,7,8}'
    assert_all_print matmul ffffffeb --set order=1 --set 'left={-3}' --set 'right={7}'
    words_of left mpc565/matmul >left.txt
    words_of right mpc565/matmul >right.txt
    assert_all_print matmul "$(head -q -n 100 left.txt right.txt | model matmul 10)"
    assert_all_print matmul "$(cat left.txt right.txt | model matmul 25)" --set order=25
}

@test "Dijkstra prefers a cheap detour, follows edges one way, and marks what it cannot reach" {
    printf '\0\x09\x02\0''\0\0\0\0''\0\x03\0\0''\x01\0\0\0' >weights
    assert_all_print dijkstra "$(printf '%08x\n' 0 5 2 0xffffffff)" --set nodes=4 --set weights=@weights
}

@test "Dijkstra's distances equal Bellman and Ford's" {
    bytes_of weights mpc565/dijkstra | from_hex | od -An -v -tu1 >edges
    assert_all_print dijkstra "$(model distances 22 <edges)"
    for nodes in 1 5 80; do
        assert_all_print dijkstra "$(model distances "$nodes" <edges)" --set "nodes=$nodes"
    done
}

@test "a size beyond the buffers ends with status 2" {
    assert_equal "$(field_of .status de0-nano/aes --set blocks=26)" 2
    assert_equal "$(field_of .status mpc565/matmul --set order=26)" 2
    assert_equal "$(field_of .status mpc565/dijkstra-O2 --set nodes=81)" 2
}

@test "each runs 5,000 to 40,000 instructions, and ten times as many at its largest size" {
    local board sized usual largest
    for board in mpc565 de0-nano; do
        for sized in aes:blocks=25 matmul:order=25 dijkstra:nodes=80; do
            usual=$(field_of .instructions "$board/${sized%:*}")
            largest=$(field_of .instructions "$board/${sized%:*}" --set "${sized#*:}")
            echo "$board $sized: $usual, $largest"
            ((usual >= 5000 && usual <= 40000 && largest >= 10 * usual))
        done
    done
}

@test "the chain's digest equals that of OpenSSL, zlib and hashlib" {
    assert_all_print chain "$(model chain 1)"
    assert_all_print chain "$(model chain 12)" --set repeats=12
}

@test "the engines agree on a Nios II hash, exhaustively" {
    assert_engines_agree "$WORKLOADS/de0-nano/crc32.elf" --set length=9
    assert_contains "$(reference_outcomes)" NI TO VF
    assert_engines_agree "$WORKLOADS/de0-nano/sha1-O2.elf" --set length=3 --during 2000..2300
    assert_contains "$(reference_outcomes)" NI VF
}

@test "the engines agree on a sample of each algorithm" {
    for build in {mpc565,de0-nano}/{aes-O2,matmul,dijkstra-O2}; do
        assert_engines_agree "$WORKLOADS/$build.elf" --samples 500
        assert_contains "$(reference_outcomes)" NI VF
    done
}
