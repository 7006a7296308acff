// Loops of random operations become hot, and so test the shortcuts against careful steps.
#include "sim/lanes/lanes.h"
#include "tests/conformance/pair.h"
#include "tests/unit/runner.h"

enum { PROGRAMS = 400, PROGRAM_WORDS = 12, RUNS_OF_PROGRAM = 80, WORDS_OF_KIND = 256 };
enum { PROGRAMS_IN_LANES = 250, BATCHES_OF_PROGRAM = 3, CHANGES_OF_LANE = 3, LANE_RUN = 300 };
enum { SHORT_PROGRAMS = 1000, SHORT_PROGRAM_WORDS = 5, LONG_RUN = 3000 };

// Words by the kind of their operation, so that rare kinds come as often as the others.
struct vocabulary {
    uint32_t words[OP_KIND_COUNT][WORDS_OF_KIND];
    unsigned counts[OP_KIND_COUNT];
};

static void fill_vocabulary(const struct pair *pair, const struct rare_words *rare,
                            struct vocabulary *vocabulary) {
    const struct core *core = pair->system->core;
    for (unsigned i = 0; i < 200000; i++) {
        uint32_t words[DECODE_WINDOW] = {random_word(pair, rare)};
        struct op op = core->arch->decode(core, words);
        unsigned kind = op.kind;
        // Most far jumps and offsets would end the loop at once.
        bool is_near =
            op.imm + 64 <= 128 || !(op_is_access(&op) || op_is_branch(&op) || kind == OP_JUMP);
        if ((kind != OP_HELPER || (op.flags & OP_IN_CORE)) && (is_near || i % 256 == 0) &&
            vocabulary->counts[kind] < WORDS_OF_KIND)
            vocabulary->words[kind][vocabulary->counts[kind]++] = words[0];
    }
}

// A loop of random operations, whose last word jumps back to the first. Gives that word's address.
static uint32_t put_program(const struct pair *pair, const struct vocabulary *vocabulary,
                            uint32_t length) {
    const struct core *core = pair->system->core;
    const struct map *map = &pair->system->map;
    uint32_t address;
    do
        address = random_address(pair) & ~3U;
    while (address & ~core->pc_mask || !map_holds(map, address, sizeof(uint32_t) * (length + 1)));
    for (uint32_t i = 0; i < length;) {
        unsigned kind = below(pair, OP_KIND_COUNT);
        if (op_is_branch(&(struct op){.kind = (uint8_t)kind}) || kind == OP_JUMP)
            kind = below(pair, 3) ? OP_UNDECODED : kind;
        if (vocabulary->counts[kind])
            put(pair, map_place(map, address) + i++,
                vocabulary->words[kind][below(pair, vocabulary->counts[kind])]);
    }
    uint32_t back = -4U * length;
    put(pair, map_place(map, address) + length,
        core->arch->big_endian ? 0x48000000 | (back & 0x3FFFFFC) : ((back - 4) & 0xFFFF) << 6 | 6);
    return address - back;
}

TEST_EACH(hot_random_loops_run_alike_translated_and_carefully, subjects) {
    __attribute__((cleanup(pair_clear))) struct pair pair = pair_new(&subjects[_i]);
    g_autofree struct vocabulary *vocabulary = g_new0(struct vocabulary, 1);
    const struct state *state = pair.careful->state;
    uint64_t instructions = 0;
    fill_vocabulary(&pair, subjects[_i].rare, vocabulary);
    for (unsigned program = 0; program < PROGRAMS; program++) {
        reset(&pair);
        uint32_t entry = put_program(&pair, vocabulary, PROGRAM_WORDS);
        for (unsigned run = 0; run < RUNS_OF_PROGRAM; run++) {
            randomise_core(&pair);
            put(&pair, PLACE_PC, entry);
            instructions += run_both(&pair, (struct limit){state->time + 50 + below(&pair, 100),
                                                           state->cycles + 50 + below(&pair, 400)});
        }
    }
    ck_assert_uint_gt(instructions, (uint64_t)PROGRAMS * RUNS_OF_PROGRAM * PROGRAM_WORDS / 3);
#ifdef __x86_64__
    ck_assert_ptr_nonnull(pair.quick->native);
#endif
}

// Most accesses then reach memory, many of them at one address in all lanes.
static void point_registers_at_memory(const struct pair *pair) {
    const struct core *core = pair->system->core;
    const struct main_memory *main = &pair->system->map.main;
    for (size_t i = 0; i < core->arch->register_count; i++) {
        const struct register_info *info = &core->arch->registers[i];
        uint32_t address =
            below(pair, 4) ? main->base + 0x100 + below(pair, 0x3000) : random_address(pair);
        if (info->group == REGISTERS_GENERAL && below(pair, 8))
            put(pair, info->slot, (below(pair, 4) ? address & ~3U : below(pair, 64)) & info->mask);
    }
}

TEST_EACH(short_random_loops_run_alike_passed_and_carefully, subjects) {
    __attribute__((cleanup(pair_clear))) struct pair pair = pair_new(&subjects[_i]);
    g_autofree struct vocabulary *vocabulary = g_new0(struct vocabulary, 1);
    unsigned passed = 0;
    fill_vocabulary(&pair, subjects[_i].rare, vocabulary);
    for (unsigned program = 0; program < SHORT_PROGRAMS; program++) {
        reset(&pair);
        uint32_t entry = put_program(&pair, vocabulary, 1 + below(&pair, SHORT_PROGRAM_WORDS));
        randomise_core(&pair);
        point_registers_at_memory(&pair);
        put(&pair, PLACE_PC, entry);
        passed += pass_laps_in_one(&pair, limit_at_time(LONG_RUN + below(&pair, 100)));
    }
    ck_assert_uint_gt(passed, SHORT_PROGRAMS / 5);
}

struct batch {
    struct pair *pair;
    struct change changes[LANE_COUNT][CHANGES_OF_LANE];
    uint64_t instructions;
};

// Fails the test unless careful steps lead from the lane's start to that state and memory.
static void check_lane(struct batch *batch, unsigned lane, const struct machine *machine) {
    struct machine *careful = batch->pair->careful;
    const struct state *state = machine->state;
    batch->instructions += state->time - careful->state->time;
    machine_apply(careful, batch->changes[lane], CHANGES_OF_LANE);
    while (careful->state->end == RUNNING &&
           (careful->state->time < state->time || state->end != RUNNING))
        machine_step(careful);
    if (memcmp(careful->state, state, sizeof *state) != 0 || !machine_has_data_of(machine, careful))
        ck_abort_msg("lane %u differs, with the PC at 0x%08x", lane, state->pc);
    machine_restore(careful, CHECKPOINT_INNER);
}

static void lane_ended(void *context, unsigned lane, struct machine *machine) {
    check_lane(context, lane, machine);
}

static void run_batch(struct batch *batch, struct lanes *lanes) {
    struct pair *pair = batch->pair;
    struct machine *quick = pair->quick;
    uint32_t slots[CHANGES_OF_LANE];
    for (unsigned i = 0; i < CHANGES_OF_LANE; i++)
        slots[i] = 1 + i + CHANGES_OF_LANE * below(pair, (REG_GENERAL_COUNT - 1) / CHANGES_OF_LANE);
    lanes_begin(lanes);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        for (unsigned i = 0; i < CHANGES_OF_LANE; i++)
            batch->changes[lane][i] =
                (struct change){slots[i], quick->words[slots[i]] ^
                                              (i ? 4 * below(pair, 64) : random_register(pair))};
        lanes_add(lanes, batch->changes[lane], CHANGES_OF_LANE, 0);
    }
    struct lane_errand errand = {.limit = {quick->state->time + LANE_RUN,
                                           quick->state->cycles + LANE_RUN + below(pair, 2000)},
                                 .other = quick,
                                 .ended = lane_ended,
                                 .context = batch};
    struct lane_exits exits = lanes_run(lanes, &errand);
    FOR_EACH_LANE (lane, exits.stopped | exits.evicted) {
        const struct changes *changes = lanes_changes(lanes, (unsigned)lane);
        machine_apply(quick, changes->list, changes->count);
        check_lane(batch, (unsigned)lane, quick);
        machine_restore(quick, CHECKPOINT_INNER);
    }
}

TEST_EACH(hot_random_loops_run_alike_in_lanes_and_carefully, subjects) {
    __attribute__((cleanup(pair_clear))) struct pair pair = pair_new(&subjects[_i]);
    g_autofree struct vocabulary *vocabulary = g_new0(struct vocabulary, 1);
    struct lanes *lanes = lanes_new(pair.quick, vector_width_best());
    struct batch batch = {.pair = &pair};
    fill_vocabulary(&pair, subjects[_i].rare, vocabulary);
    for (unsigned program = 0; program < PROGRAMS_IN_LANES; program++) {
        uint32_t entry = put_program(&pair, vocabulary, PROGRAM_WORDS);
        for (unsigned i = 0; i < BATCHES_OF_PROGRAM; i++) {
            randomise_core(&pair);
            point_registers_at_memory(&pair);
            put(&pair, PLACE_PC, entry);
            machine_save(pair.quick, CHECKPOINT_INNER);
            machine_save(pair.careful, CHECKPOINT_INNER);
            run_batch(&batch, lanes);
        }
    }
    lanes_free(lanes);
    ck_assert_uint_gt(batch.instructions, (uint64_t)PROGRAMS_IN_LANES * LANE_COUNT * LANE_RUN / 20);
}
