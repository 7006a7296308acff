#!/usr/bin/env bats
# Locations with a type or a size, in each option that takes one.

load helpers

setup_file() {
    compile_c "$BATS_FILE_TMPDIR/bytes.elf" -Wl,--no-gc-sections <<'END'
unsigned char bytes[8] = {1, 2, 3, 0xFC, 0, 6, 7, 8};
double ratio = 0.5;
float gain = 2, gains[3] = {1};
short curve[5] = {1};
char text[12] = "a";
long long wide = 1;
struct { short low, high; float slope; } limits = {1};
struct { char mode; int level; } padded = {1};
int seven(void) { return 7; }
static volatile unsigned char uint8 = 9;
int main(void) { return uint8 - 9; }
END
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR/bytes.elf" .
}

# address_of SYMBOL OFFSET
address_of() {
    printf '0x%x' $((0x$(powerpc-linux-gnu-nm bytes.elf | awk -v name="$1" '$3 == name { print $1 }') + $2))
}

logged() {
    "$FLIPSIM" run bytes.elf --log "$@" --format json | jq -r '[.observations[].value] | join(" ")'
}

# outcome FLIP OPTIONS...
outcome() {
    "$FLIPSIM" inject bytes.elf --at main --flip "$@" --format json | jq -r .outcome
}

@test "an address or an offset with a type is one number" {
    assert_equal "$(logged "$(address_of bytes 3):uint8")" 252
    assert_equal "$(logged "$(address_of bytes 3):int8")" -4
    assert_equal "$(logged "$(address_of bytes 0):uint16")" $((0x0102))
    assert_equal "$(logged "$(address_of ratio 0):double")" 0.5
    assert_equal "$(logged bytes+1:uint8)" 2
    assert_equal "$(logged bytes+0:uint16)" $((0x0102))
    assert_equal "$(logged bytes+5:1)" 6
}

@test "a whole symbol, a size or a range with a type is all its numbers" {
    assert_equal "$(logged bytes:int8)" '1 2 3 -4 0 6 7 8'
    assert_equal "$(logged bytes+2:2:int8)" '3 -4'
    assert_equal "$(logged bytes+1..bytes+4:int8)" '2 3 -4'
    assert_refused 2 'do not suit' -- run bytes.elf --log bytes:3:uint16
    assert_refused 2 'do not suit' -- run bytes.elf --log r3:uint8
}

@test "a symbol may be named like a type" {
    assert_equal "$(logged '<stdin>:uint8')" 9
}

@test "an output and a target leave the neighbouring bytes out" {
    for place in bytes+1:uint8 bytes+1:1 "$(address_of bytes 1):uint8" "$(address_of bytes 1):1"; do
        assert_equal "$(outcome bytes+1:0 --output "$place") $(outcome bytes+2:0 --output "$place")" 'VF NI'
        assert_equal "$(campaign_rows bytes.elf --output bytes --targets "$place" | wc -l)" 8
    done
}

@test "so does a sign of detection, with or without a value" {
    for place in bytes+4:uint8 "$(address_of bytes 4):uint8" "$(address_of bytes 4):1"; do
        for sign in "$place" "$place=1" "$place!=0"; do
            assert_equal "$(outcome bytes+4:0 --output @status --detected "$sign")" DSW
            assert_equal "$(outcome bytes+5:0 --output @status --detected "$sign")" NI
        done
    done
    # The sign is the top bit of the first byte.
    assert_equal "$(outcome ratio+0:7 --output @status --detected ratio:double=-0.5)" DSW
}

@test "--set and --flip take the number's width and form from its type" {
    assert_equal "$(logged bytes --set bytes+1:uint8=20)" '1 20 3 252 0 6 7 8'
    assert_equal "$(logged bytes --set 'bytes:uint16={1,2,3,4}')" '0 1 0 2 0 3 0 4'
    assert_equal "$(logged ratio --set ratio:double=2)" 2
    assert_refused 2 'fits in 1 bytes' -- run bytes.elf --set bytes+1:uint8=256
    assert_equal "$(outcome bytes+2:uint16:0 --output bytes+3:1)" VF
}

@test "without a type, --set takes the declared one" {
    assert_equal "$(logged curve --set 'curve={3,-1,2}')" '3 -1 2 0 0'
    assert_equal "$(logged bytes --set 'bytes={9,8}')" '9 8 0 0 0 0 0 0'
    assert_equal "$(logged limits --set 'limits={1,2,3}')" '1 2 3'
    assert_equal "$(logged gains --set 'gains={1,0.5,0x40000000}')" '1 0.5 2'
    assert_equal "$(logged gain --set gain=1500) $(logged ratio --set ratio=1e3)" '1500 1000'
    assert_equal "$(logged wide:int32 --set wide=-2)" '-1 -2'
    assert_equal "$(logged bytes --set bytes=0x0102)" '0 0 0 0 0 0 1 2'
    assert_equal "$(logged text:3 --set text=12) / $(logged bytes:3 --set bytes=ab)" '49 50 0 / 97 98 0'
}

@test "a number for code is one word, and the code after it stays" {
    local second
    second=$(logged seven+4:uint32)
    ((second != 0))
    assert_equal "$(logged seven:8:uint32 --set seven=0x1234)" "$((0x1234)) $second"
    assert_equal "$(logged seven:8:uint32 --set 'seven:uint32={5}')" "5 $second"
}

@test "--set refuses a value that does not suit its location" {
    local set
    for set in curve=5 curve=1,2 curve+4=0x5 text=0x1234 bytes=5 limits=1.5; do
        assert_refused 2 'is not one number' -- run bytes.elf --set $set
    done
    assert_refused 2 'holds no text' -- run bytes.elf --set curve=abc
    assert_refused 2 'not a number' -- run bytes.elf --set seven=nop
    assert_refused 2 'not an integer' -- run bytes.elf --set 'curve={1.5}'
    assert_refused 2 'padding' 'padded:uint32' -- run bytes.elf --set 'padded={1,2}'
    powerpc-linux-gnu-strip --strip-debug bytes.elf
    assert_refused 2 'is not one number' -- run bytes.elf --set text=12
}
