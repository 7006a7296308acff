# The cache model. Expected values follow from the Nios II Processor Reference Guide: section 5.2.3.2
# for the caches, and chapter 8 for flushd, flushda, initd, initda, flushi and the io accesses.

load boards

QUICKSORT=$SOURCE_DIR/workloads/de0-nano/quicksort.elf

# nano SOURCE
# r16 points to a word of memory that holds 0, and r17 to the next with the same line of the 2 KB.
nano() {
    on_nano <<<"movia r16, 0x02010000; movia r17, 0x02010800; movi r5, 7; $1"
}

# assert_gives STATUS SOURCE [OPTIONS...]
assert_gives() {
    nano "$2"
    assert_equal "$(result_of .status program.elf --caches "${@:3}")" "$1"
}

# with_caches SECTION
with_caches() {
    echo "{from: de0-nano, caches: {$1}}" >own.yaml
}

# status_with FLIP WHEN [OPTIONS...]
status_with() {
    "$FLIPSIM" inject program.elf --flip "$1" --at "$2" "${@:3}" |
        sed -n 's/^End *exit with status \([0-9]*\).*/\1/p'
}

@test "a store stays in the cache until its line is replaced" {
    assert_gives 7 'stw r5, 0(r16); ldw r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); ldwio r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); ldw r6, 32(r17); ldwio r4, 0(r16)'
    assert_gives 7 'stw r5, 0(r16); ldw r6, 28(r17); ldwio r4, 0(r16)'
    nano 'stw r5, 0(r16); ldwio r4, 0(r16)'
    assert_equal "$(result_of .status program.elf)" 7
}

@test "the io forms and bit 31 go past the cache" {
    assert_gives 0 'ldw r4, 0(r16); stwio r5, 0(r16); ldw r4, 0(r16)'
    assert_gives 7 'stwio r5, 0(r16); ldw r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); orhi r16, r16, 0x8000; ldw r4, 0(r16)'
    assert_gives 7 'orhi r17, r16, 0x8000; stw r5, 0(r17); ldwio r4, 0(r16)'
}

@test "flushd and initd ignore the tag, and flushda and initda compare it" {
    assert_gives 7 'stw r5, 0(r16); flushd 0(r17); ldwio r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); flushd 32(r16); ldwio r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); flushda 0(r17); ldwio r4, 0(r16)'
    assert_gives 7 'stw r5, 0(r16); flushda 28(r16); ldwio r4, 0(r16)'
    assert_gives 7 'ldw r4, 0(r16); stwio r5, 0(r16); flushd 0(r16); ldw r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); initd 0(r17); ldw r4, 0(r16)'
    assert_gives 7 'stw r5, 0(r16); initda 0(r17); ldw r4, 0(r16)'
    assert_gives 0 'stw r5, 0(r16); initda 0(r16); ldw r4, 0(r16)'
}

@test "changed code runs only after both flushd and flushi" {
    local change='br go; old: movi r4, 1; ret; new: movi r4, 2; go: call old
        movia r6, new; ldw r7, 0(r6); movia r6, old; stw r7, 0(r6)'
    assert_gives 1 "$change; flushd 0(r6); call old"
    assert_gives 1 "$change; flushi r6; call old"
    assert_gives 2 "$change; flushd 0(r6); flushi r6; call old"
    assert_gives 2 "$change; flushd 0(r6); addi r6, r6, 4096; initi r6; call old"
}

@test "a board file sets the write policy and the ways, of which the oldest is replaced" {
    with_caches 'dcache: {write: through}'
    assert_gives 7 'stw r5, 0(r16); ldwio r4, 0(r16)' --board own.yaml
    assert_gives 7 'ldw r4, 0(r16); stw r5, 0(r16); stwio r0, 0(r16); ldw r4, 0(r16)' --board own.yaml
    with_caches 'dcache: {ways: 2}'
    local both='stw r5, 0(r16); ldw r6, 0(r17)' third='ldw r6, 2048(r17); ldwio r4, 0(r16)'
    assert_gives 0 "$both; ldwio r4, 0(r16)" --board own.yaml
    assert_gives 7 "$both; $third" --board own.yaml
    assert_gives 0 "$both; ldw r6, 0(r16); $third" --board own.yaml
}

# A read of the 16-bit SDRAM waits 13 cycles, a fetch 11 and a write 4; each further word takes 2.
@test "misses cost the wait states of a line" {
    cycles_of() {
        nano "$1"
        echo $(($(result_of .cycles program.elf --caches) - $(result_of .cycles program.elf)))
    }
    assert_equal "$(cycles_of 'nop')" $((11 + 7 * 2))
    assert_equal "$(cycles_of 'ldw r6, 0(r16); ldw r6, 28(r16)')" $((25 + 13 + 7 * 2))
    assert_equal "$(cycles_of 'stw r5, 0(r16); ldw r6, 0(r17)')" $((25 + 2 * 27 + 4 + 7 * 2))
    assert_equal "$(cycles_of 'ldwio r6, 0(r16)')" $((25 + 13))
}

@test "faults in a tag, a flag and code do what the hardware would" {
    nano 'stw r5, 0(r16); struck: ldw r4, 0(r16)'
    assert_equal "$(status_with 'dcache.data[0][0]:3' struck)" 15
    assert_equal "$(status_with 'dcache.tag[0]:12' struck)" 0
    assert_equal "$(status_with 'dcache.valid[0]:0' struck)" 0
    assert_equal "$(status_with 'dcache.dirty[0]:0' struck)" 7
    nano 'stw r5, 0(r16); struck: ldw r6, 0(r17); ldw r4, 0(r16)'
    assert_equal "$(status_with 'dcache.dirty[0]:0' struck)" 0
    nano 'stw r5, 0(r16); struck: flushd 0(r16); ldwio r4, 4096(r16)'
    assert_equal "$(status_with 'dcache.tag[0]:12' struck)" 7
    nano 'struck: movi r4, 1'
    assert_equal "$(status_with 'icache.data[0][5]:7' struck)" 3
}

# From the store to the load are 3 cycles and an instruction miss of 25. Two of the 16 bits of the tag
# lead to an alias of the same memory.
@test "pruning keeps the bits that a hit reads, and weighs them since the fill" {
    nano 'stw r5, 0(r16); nop; nop; ldb r4, 0(r16)'
    "$FLIPSIM" campaign program.elf --targets dcache --output @status --db a.db >/dev/null
    run -0 sqlite3 a.db 'SELECT location, count(*), max(weight), sum(outcome = "VF")
        FROM experiments WHERE time = 8 GROUP BY 1'
    assert_equal "$output" $'dcache.data[0][0]|8|28|8\ndcache.tag[0]|16|28|14\ndcache.valid[0]|1|28|1'
}

@test "outputs, logs and lockstep see a line that is still dirty" {
    nano 'struck: stw r5, 0(r16); nop'
    run -0 "$FLIPSIM" inject program.elf --caches --output 0x02010000:4 --at struck --flip r5:3
    [[ $output == *'is     0f000000'*'not    07000000'*'VF'* ]]
    run -0 "$FLIPSIM" inject program.elf --caches --lockstep --at struck --flip r5:3
    [[ $output == *'DHW: detected by hardware (lockstep)'* ]]
}

@test "reports and replays name the variable or the code that a line held" {
    "$FLIPSIM" campaign "$QUICKSORT" --set length=4 --targets dcache.data,icache.data --samples 600 \
        --db a.db >/dev/null
    run -0 sqlite3 a.db 'SELECT DISTINCT substr(location, 1, 6), variable FROM experiments'
    [[ $output == *'dcache|values'* && $output == *'dcache|low in partition'* ]]
    [[ $output == *'icache|partition'* ]]
    local id
    id=$(sqlite3 a.db 'SELECT min(id) FROM experiments WHERE variable = "values"')
    run -0 "$FLIPSIM" replay a.db "$id"
    [[ $output == *'where that holds values'* ]]
    run -0 "$FLIPSIM" report a.db --by location
    [[ $output == *dcache.data*icache.data* || $output == *icache.data*dcache.data* ]]
}

@test "hangs that are proved, and code that is stale, give the rows of reference steps" {
    assert_engines_agree "$QUICKSORT" --set length=12 --timeout 80000 --targets dcache,icache.tag \
        --samples 700 --jobs 1 -- '--engine fast' '--engine reference --without interpreters'
}

@test "the vendor's file gives the geometry" {
    on_nano <<<nop
    run -0 "$FLIPSIM" board program.elf
    [[ $output == *'icache: {size: 4K, line: 32, ways: 1}'*'dcache: {size: 2K, line: 32, ways: 1, write: back}'* ]]
    sed -i '/DCACHE_SIZE/{p;s/DCACHE_SIZE/DCACHE_LINE_SIZE/;s/2048/16/}' plant.sopcinfo
    assemble plant.elf 0 <<<nop
    run -0 "$FLIPSIM" board plant.elf --board plant.sopcinfo
    [[ $output == *'icache: {size: 2K, line: 32,'*'dcache: {size: 2K, line: 16,'* ]]
}

@test "bad geometry and bad names are refused with their cause" {
    refused() {
        with_caches "$1"
        assert_refused 2 "$2" -- faults program.elf --board own.yaml --targets "${3:-dcache}"
    }
    on_nano <<<nop
    refused 'dcache: {size: 3000}' 'own.yaml:1: the size of the dcache is 3000 bytes'
    refused 'dcache: {size: 2M}' 'up to 1024 KB'
    refused 'icache: {line: 24}' 'a line of the icache has 24 bytes'
    refused 'dcache: {ways: 3}' 'the dcache has 3 ways'
    refused 'dcache: {size: 64, ways: 4}' 'one set needs 128'
    refused 'icache: {write: back}' 'nothing is stored to an icache'
    refused 'dcache: none' 'the board has no dcache'
    refused 'dcache: none, icache: none' 'has no cache to model'
    refused 'dcache: {write: through}' 'only a write-back data cache has dirty bits' dcache.dirty
    refused '' 'a direct-mapped cache has no LRU bits' dcache.lru
    refused '' 'the parts of a cache are' dcache.tags
    refused '' 'numbered from [0] to [63]' 'dcache.tag[64]'
    assert_refused 2 'it has bits 11 to 26' -- inject program.elf --at 0 --flip 'dcache.tag[0]:3'
}

@test "a kernel with interrupts gives the rows of reference steps" {
    assert_engines_agree "$SOURCE_DIR/workloads/de0-nano/rtos-insertion.elf" --timeout 2x \
        --targets dcache,icache --during 20000..30000 --samples 16 --jobs 1 -- \
        '--engine fast' '--engine reference --without interpreters'
}
