# Control loops, logs, cut lines and environments.

load summing

MOTOR=(--set external_plant=1 --loop control_step --environment motor)

# library NAME <SOURCE
# Builds NAME.so as docs/guides/writing-an-environment.md says.
library() {
    { echo '#include <flipsim/environment.h>'; cat; } |
        cc -shared -fPIC -O2 -I "$SOURCE_DIR/include" -x c - -o "$1.so"
}

# It makes `step` 1, 2 and 3 in turn, so `result` is 6, and rules by that: see `judge`.
build_ramp() {
    library ramp <<'C'
struct ramp { flipsim_variable step, result; flipsim_observation given; int32_t next; };
static const char *start(void *state, struct flipsim_setup *setup) {
    struct ramp *ramp = state;
    ramp->step = setup->variable(setup, "step");
    ramp->result = setup->variable(setup, *setup->argument ? setup->argument : "result");
    ramp->given = setup->observation(setup, "given", FLIPSIM_EACH_LOOP);
    return NULL;
}
static void exchange(void *state, struct flipsim_target *target) {
    struct ramp *ramp = state;
    flipsim_write_int32(target, ramp->step, 0, ++ramp->next);
    target->observe(target, ramp->given, ramp->next);
}
static enum flipsim_ruling judge(const void *state, struct flipsim_target *target) {
    int32_t result = flipsim_read_int32(target, ((const struct ramp *)state)->result, 0);
    return result < 0 ? FLIPSIM_DETECTED : result > 100 ? FLIPSIM_FAILED
         : result == 7 ? FLIPSIM_ACCEPTED : FLIPSIM_NO_RULING;
}
FLIPSIM_ENVIRONMENT(.state_size = sizeof(struct ramp), .start = start, .exchange = exchange, .judge = judge);
C
}

# logged ELF OPTIONS...
logged() {
    "$FLIPSIM" run "$@" --format json 2>/dev/null |
        jq --raw-output '[.observations[] | "\(.loop // "end"):\(.name)=\(.value)"] | join(" ")'
}

VERDICT='[.outcome, .detail // empty] | join(" ")'

@test "logs are taken at each loop, or else at the end" {
    on_both '1:total=0 1:r5=3 2:total=5 2:r5=2 3:total=10 3:r5=1 end:@loops=3' logged --loop loop --log total --log r5
    on_both '1:total=0 2:total=5 end:@loops=2' logged --loop loop --loops 2 --log total
    on_both '1:total=5 2:total=10 end:@loops=2' logged --loop loop --start 4 --log total
    on_both 'end:step:8[0]=5 end:step:8[1]=100' logged --log step:8
    on_both 'end:other:int=-2 end:step:float=1.5' logged --log other:int --log step:float \
        --set other=-2 --set step=0x3fc00000
}

@test "run prints the loops as a table, and the rest in its summary" {
    run -0 --separate-stderr "$FLIPSIM" run ppc.elf --loop loop --loops 3 --log total:int --set step=-4 --format csv
    assert_equal "$output" $'loop,total:int\n1,0\n2,-4\n3,-8'
    run -0 "$FLIPSIM" run ppc.elf --loop loop --loops 2 --log total
    assert_contains "$output" $'loop  total\n   1      0\n   2      5\n' 'Finished --loops after 8 instructions'
    run -0 "$FLIPSIM" run ppc.elf --log result
    assert_contains "$output" '; result = 15'
    run -0 --separate-stderr "$FLIPSIM" run ppc.elf --log result --format csv
    [[ ${lines[0]} == *,result && ${lines[1]} == *,15 ]]
}

@test "a log that leaves its tolerance is a value failure, even if the result is right" {
    local wrong=(--loop loop --log total --at 6 --flip total:1) # 7 for 5, in loop 2.
    on_both 'VF total' injected "$VERDICT" "${wrong[@]}"
    on_both 'VF total' injected "$VERDICT" "${wrong[@]}" --tolerance 1.9
    on_both 'NI masked' injected "$VERDICT" "${wrong[@]}" --tolerance total=2
    on_both 'VF total' injected "$VERDICT" "${wrong[@]}" --tolerance 39%
    on_both 'NI masked' injected "$VERDICT" "${wrong[@]}" --tolerance 41%
    on_both 'VF total' injected "$VERDICT" "${wrong[@]}" --log r5 --tolerance r5=9
    run -0 "$FLIPSIM" inject ppc.elf --output @log --loop loop --log total --at 4 --flip r7:1 --at 9 --flip r7:3
    assert_contains "$output" 'total differs in 2 of 3 loops' 'in loop 2: 7, not 5' 'in loop 3: 20, not 10'
}

@test "observations hold the loops that a run reached, whatever its outcome" {
    # The counter becomes 1, so the run has one loop; the sum's flip leaves it all three.
    printf '%s\n' time,location,bit 3,r5,1 4,r6,4 >list.csv
    on_both '1||@loops|1|3 1|1|total|0|0 2||@loops|3|3 2|1|total|0|0 2|2|total|21|5 2|3|total|26|10' queried \
        'SELECT id, loop, name, value, golden FROM observations ORDER BY id, loop' \
        --from list.csv --loop loop --log total
    on_both '[[1,0,0],[null,1,3]]' injected '[.observations[] | [.loop, .value, .golden]] | tojson' \
        --loop loop --log total --at 3 --flip r5:1
    assert_agreement --loop loop --log total --tolerance 8
    assert_agreement --loop loop --loops 3 --log total --log r7 --model stuck1 --targets r5,r6,r7,r8,step
}

@test "faults strike in the open loops, and are listed as a hardware injector takes them" {
    breakpoints() {
        "$FLIPSIM" faults "$@" --output result --targets r6 --list --format json |
            jq --raw-output '[.[] | select(.bit == 0) | "\(.time):\(.loop):\(.invocation)"] | join(" ")'
    }
    on_both '4:1:1 5:1:1 9:1:2 10:1:2 14:1:3 15:1:3 19:1:1' breakpoints
    on_both '4:2:1 5:2:1 9:3:1 10:3:1 14:4:1 15:4:1 19:4:1' breakpoints --loop loop
    on_both '9:3:1 10:3:1 11:3:1 12:3:1 13:3:1' breakpoints --loop loop --inject-loops 3..3 --trigger time
    on_both '10:1:1 15:2:1' breakpoints --loop loop --start 9 --trigger access:total
    printf '%s\n' id,time,location,bit a,4,r6,0 a,14,r6,0 b,9,r6,0 >list.csv
    assert_equal "$("$FLIPSIM" faults ppc.elf --from list.csv --list --format json |
        jq -c 'map([.id, .breakpoint, .invocation])')" '[[1,272,1],[1,272,3],[2,272,2]]'
}

@test "an environment writes at each loop, keeps its state and rules" {
    build_ramp
    local ramp=(--loop loop --environment ./ramp.so)
    on_both '1:given=1 2:given=2 3:given=3 end:@loops=3' logged "${ramp[@]}"
    on_both 'NI masked' injected "$VERDICT" "${ramp[@]}" --at 8 --flip step:4
    on_both 'NI latent' injected "$VERDICT" "${ramp[@]}" --at 19 --flip r6:0
    on_both 'VF result' injected "$VERDICT" "${ramp[@]}" --at 19 --flip r6:3
    on_both 'VF @environment' injected "$VERDICT" "${ramp[@]}" --at 19 --flip r6:7
    on_both DSW injected "$VERDICT" "${ramp[@]}" --at 19 --flip r6:31
    on_both TO injected "$VERDICT" "${ramp[@]}" --at 6 --flip r5:20
    FAILURE=DSW assert_agreement "${ramp[@]}"
    assert_agreement "${ramp[@]}" --faults 2 --duration 4 --targets r5,r6,r7,step,result --samples 1000
}

@test "what logs and environments read and write counts in the weights" {
    build_ramp
    local elf sql="SELECT outcome, sum(weight) FROM experiments WHERE outcome != 'NI' GROUP BY 1"
    local options=(--loop loop --environment ./ramp.so:total --log other --targets 'step,other,total')
    for elf in ppc.elf nios2.elf; do
        assert_equal "$(queried "$elf" "$sql" "${options[@]}")" \
            "$(queried "$elf" "$sql" "${options[@]}" --trigger time)"
        assert_contains "$(sqlite3 results.db "$sql")" VF DSW
    done
}

@test "a database holds only a library's hash, and another library is another campaign" {
    build_ramp
    local campaign=(campaign ppc.elf --loop loop --samples 5 --db results.db)
    "$FLIPSIM" "${campaign[@]}" --environment ./ramp.so:total >/dev/null
    assert_equal "$(sqlite3 results.db "SELECT value, sha256 FROM options WHERE name = 'environment'")" \
        "sha256-$(sha256sum <ramp.so | cut -d ' ' -f 1):total|"
    mv ramp.so moved.so
    "$FLIPSIM" "${campaign[@]}" --environment ./moved.so:total >/dev/null
    echo >>moved.so
    assert_refused 2 --replace -- "${campaign[@]}" --environment ./moved.so:total
}

@test "the motor drives the controller as its built-in plant does, on both boards" {
    local board
    for board in mpc565 de0-nano; do
        "$FLIPSIM" run "$WORKLOADS/$board/controller.elf" --set load_loop=10 >built_in 2>/dev/null
        "$FLIPSIM" run "$WORKLOADS/$board/controller.elf" "${MOTOR[@]/%motor/motor:load_loop=10}" --loops 60 \
            --format csv 2>/dev/null | tail -n +2 | tr , ' ' >external
        # In fixed point, the built-in plant's 0.1 is 0.100006.
        assert_equal "$(paste built_in external | awk '($1 - $4) ^ 2 < 0.1 ^ 2' | wc -l)" 60
    done
}

@test "the motor fails a run whose speed strays, in both engines" {
    local board
    for board in mpc565 de0-nano; do
        local options=("$WORKLOADS/$board/controller.elf" "${MOTOR[@]}" --loops 30 --set period_us=10)
        local fault=(--at 'control_step#21' --format json --flip)
        assert_equal "$("$FLIPSIM" inject "${options[@]}" "${fault[@]}" command_max:31 | jq -r "$VERDICT")" \
            'VF @environment'
        assert_equal "$("$FLIPSIM" inject "${options[@]}" "${fault[@]}" integral:10 | jq -r "$VERDICT")" \
            'NI latent'
        assert_engines_agree "${options[@]}" --log command --under control_step --inject-loops 20..22 \
            --samples 600 -- '--engine fast' '--without lanes --jobs 3'
        assert_contains "$(reference_rows)" 'VF|@environment' 'VF|command' NI
    done
}

@test "inversions counts the pairs that are out of order" {
    local board numbers='3,-1,4,1,5,9,2,6,5,3,5'
    for board in mpc565 de0-nano; do
        local sort=("$WORKLOADS/$board/quicksort.elf" --set "values={$numbers}" --set length=11
            --environment inversions:values:44)
        assert_equal "$(logged "${sort[@]}" --until quicksort)" "end:inversions=$(python3 -c "
from itertools import combinations
print(sum(a > b for a, b in combinations([$numbers], 2)))")"
        assert_equal "$(logged "${sort[@]}")" end:inversions=0
        assert_engines_agree "${sort[@]}" --samples 1500
        grep -q '^observation.*inversions|[1-9]' <(reference_rows)
    done
}

@test "the text between cut lines is correct, incorrect or missing" {
    compile_c ppc.elf -O2 <<'C'
#include "console.h"
char text[] = "noise\n<-- begin\n42\n<-- end\nmore\n";
int main(void) {
    console_open();
    for (const volatile char *next = text; *next; next++)
        console_put(*next);
    return 0;
}
C
    python3 "$SOURCE_DIR/tests/cli/nios2_elf.py" nios2.elf 0x02000000 <<'ASM'
        .section .flipsim.board, de0-nano
_start: movia r8, text
        movia r9, 0x04001000
next:   ldbu r7, 0(r8)
        beq r7, r0, _exit
        stwio r7, 0(r9)
        addi r8, r8, 1
        br next
_exit:  br _exit
text:   .ascii noise\n<-- begin\n42\n<-- end\nmore\n\0
        .size text, 33
ASM
    classed() {
        "$FLIPSIM" inject "$@" --at 0 --format json | jq -r '"\(.outcome) \(.observations[0].value)"'
    }
    on_both 'NI correct' classed --cut '<--' --flip text+0:0
    on_both 'NI correct' classed --cut '<--' --flip text+10:0
    on_both 'NI correct' classed --cut '<--' --flip text+27:0
    on_both 'VF incorrect' classed --cut '<--' --flip text+16:0
    on_both 'VF missing' classed --cut '<--' --flip text+21:0
    on_both 'VF missing' classed --cut begin --cut end --flip text+10:0
    local elf
    for elf in ppc.elf nios2.elf; do
        assert_engines_agree "$elf" --cut '<--' --samples 3000
        assert_contains "$(reference_rows)" "'correct'" "'incorrect'" "'missing'"
    done
}

@test "bad loops, logs and cuts are refused" {
    local campaign=(campaign ppc.elf --output result --db results.db)
    assert_refused 2 'with --loop' -- "${campaign[@]}" --loops 3
    assert_refused 2 'with --loop' -- "${campaign[@]}" --inject-loops 1..2
    assert_refused 2 'each loop passes once' -- "${campaign[@]}" --loop 5
    assert_refused 2 'after 3 loops, before loop 4' -- "${campaign[@]}" --loop loop --loops 4
    assert_refused 2 'after 3 loops, before loop 4' -- run ppc.elf --loop loop --loops 4
    assert_refused 2 'only 2 loops' -- "${campaign[@]}" --loop loop --loops 2 --inject-loops 2..3
    assert_refused 2 'as in 3..5' -- "${campaign[@]}" --loop loop --inject-loops 3..2
    assert_refused 2 'suit that type' -- "${campaign[@]}" --log total:double
    assert_refused 2 '1024 numbers' -- "${campaign[@]}" --log 0x3f7000:8192
    assert_refused 2 'applies to no log' -- "${campaign[@]}" --log total --tolerance step=1
    assert_refused 2 'like 0.5' -- "${campaign[@]}" --log total --tolerance -1
    assert_refused 2 'add --log' -- campaign ppc.elf --db results.db --output @log
    assert_refused 2 'no pair of cut lines' -- "${campaign[@]}" --cut '<--'
    [[ ! -e results.db ]]
}

@test "bad environments are refused" {
    local campaign=(campaign ppc.elf --output result --db results.db --environment)
    local controller=(campaign "$WORKLOADS/mpc565/controller.elf" --db results.db --set external_plant=1 --until 6ms)
    build_ramp
    library empty </dev/null
    library future <<<'const struct flipsim_environment flipsim_environment = {.version = 99};'
    library huge <<<'FLIPSIM_ENVIRONMENT(.state_size = FLIPSIM_STATE_LIMIT + 1);'
    assert_refused 2 'motor or inversions' -- "${campaign[@]}" moter
    assert_refused 2 -shared -- "${campaign[@]}" ./ppc.elf
    assert_refused 2 -shared -- "${campaign[@]}" ./empty.so
    assert_refused 2 'version 99' -- "${campaign[@]}" ./future.so
    assert_refused 2 'larger than' -- "${campaign[@]}" ./huge.so
    assert_refused 2 'with --loop' -- "${campaign[@]}" ./ramp.so
    assert_refused 2 nowhere -- "${campaign[@]}" ./ramp.so:nowhere --loop loop
    assert_refused 2 'is a register' -- "${campaign[@]}" ./ramp.so:r6 --loop loop
    assert_refused 2 'finds fault' -- "${campaign[@]}" ./ramp.so:other --loop loop --set other=101
    assert_refused 2 inversions:values -- "${campaign[@]}" inversions
    assert_refused 2 'motor:load=800' -- "${controller[@]}" --loop control_step --environment motor:weight=3
    assert_refused 2 'finds fault' -- "${controller[@]}" --loop control_step --environment motor:band=10
    run -1 "$FLIPSIM" run ppc.elf --loop loop --environment ./ramp.so:other --set other=101
    assert_contains "$output" 'the environment failed the run'
    [[ ! -e results.db ]]
}
