// Faults reach every word and every address, so random memory must execute cleanly on each board.
// `./dev sanitize` runs this under AddressSanitizer and UBSan.
#include <inttypes.h>
#include <stdio.h>

#include "sim/changes.h"
#include "tests/unit/inject/fixture.h"
#include "tests/unit/runner.h"

enum { SEED = 1, TRIALS = 100000, LONGEST_RUN = 64, TRIALS_BETWEEN_RESETS = 50 };
enum { RANDOM_BYTES = 0x4000 }; // At the start of each region, where vectors are too.
enum { CALL_NUMBERS = 450 };
enum { PROGRAMS = 400, PROGRAM_WORDS = 12, RUNS_OF_PROGRAM = 80, WORDS_OF_KIND = 256 };

// Random words seldom are one of these, so they are mixed in. Their lowest field stays random.
struct rare_words {
    uint32_t words[12];
    uint32_t random_bits;
};

// sc, rfi, mtmsr, mtdec, mfdec, mttbl, mftb, mtspr EIE, mtsrr0, mtsrr1, mtspr BBCMCR, dcbz
static const struct rare_words rare_on_ppc = {{0x44000002, 0x4C000064, 0x7C000124, 0x7C1603A6,
                                               0x7C1602A6, 0x7C1C43A6, 0x7C0C42E6, 0x7C1013A6,
                                               0x7C1A03A6, 0x7C1B03A6, 0x7C108BA6, 0x7C001FEC},
                                              0x03E00000};
// trap 0, break 1, eret, wrctl status, wrctl ienable, rdctl ipending; twice
static const struct rare_words rare_on_nios2 = {{0x003B683A, 0x003DA07A, 0x0780083A, 0x0001703A,
                                                 0x000170FA, 0x0005313A, 0x003B683A, 0x003DA07A,
                                                 0x0780083A, 0x0001703A, 0x000170FA, 0x0005313A},
                                                0xF8000000};

static const struct subject {
    const char *options;
    const struct rare_words *rare;
} subjects[] = {
    {"mpc565/crc32.elf", &rare_on_ppc},
    {"mpc565/crc32.elf deliver-exceptions input=" SOURCE_DIR "/README.md", &rare_on_ppc},
    {"mpc565/crc32.elf board=linux input=" SOURCE_DIR "/README.md", &rare_on_ppc},
    {"de0-nano/crc32.elf", &rare_on_nios2},
    {"de0-nano/crc32.elf deliver-exceptions input=" SOURCE_DIR "/README.md", &rare_on_nios2},
    {"de0-nano/crc32.elf board=linux input=" SOURCE_DIR "/README.md", &rare_on_nios2},
};

// Two machines that are given the same things. One is interpreted and the other is stepped.
struct pair {
    struct system *system;
    struct machine *quick, *careful;
    GRand *random;
    struct changes changes;
};

static uint32_t below(const struct pair *pair, uint32_t limit) {
    return g_rand_int(pair->random) % limit;
}

static void put(const struct pair *pair, uint32_t place, uint32_t value) {
    machine_put(pair->quick, place, value);
    machine_put(pair->careful, place, value);
}

static uint32_t random_word(const struct pair *pair, const struct rare_words *rare) {
    uint32_t word = g_rand_int(pair->random);
    switch (below(pair, 8)) {
    case 0:
        return rare->words[below(pair, G_N_ELEMENTS(rare->words))] | (word & rare->random_bits);
    case 1:
    case 2:
        return word & (pair->system->core->arch->big_endian ? ~0xFFF8U : ~0x3FFE00U); // No offset.
    default:
        return word;
    }
}

static void fill_memory(const struct pair *pair, const struct rare_words *rare) {
    const struct map *map = &pair->system->map;
    for (const struct area *area = map->areas; area < map->areas + map->area_count; area++)
        for (uint32_t i = 0; i < MIN(area->region.size, RANDOM_BYTES) / 4; i++)
            put(pair, area->first_place + i, random_word(pair, rare));
}

static uint32_t random_address(const struct pair *pair) {
    const struct map *map = &pair->system->map;
    const struct region *region = &map->areas[below(pair, map->area_count)].region;
    return region->base + below(pair, MIN(region->size, RANDOM_BYTES));
}

// The first few devices are those that are more than stubs.
static uint32_t random_device_address(const struct pair *pair) {
    const GArray *devices = pair->system->board->devices;
    if (devices->len == 0)
        return 0;
    const struct device *device =
        &g_array_index(devices, struct device, below(pair, 1 + below(pair, devices->len)));
    uint32_t block = below(pair, 1 + device->size / 0x40) * 0x40;
    return device->base + block + 4 * below(pair, 6);
}

static uint32_t random_register(const struct pair *pair) {
    switch (below(pair, 8)) {
    case 0:
        return g_rand_int(pair->random);
    case 1:
        return below(pair, 3);
    case 2:
        return below(pair, CALL_NUMBERS);
    case 3:
    case 4:
        return random_device_address(pair);
    default:
        return random_address(pair);
    }
}

static void randomise_core(const struct pair *pair) {
    const struct core *core = pair->system->core;
    for (size_t i = 0; i < core->arch->register_count; i++) {
        const struct register_info *info = &core->arch->registers[i];
        for (unsigned word = 0; word < info->words; word++) {
            uint32_t value =
                info->group == REGISTERS_GENERAL ? random_register(pair) : g_rand_int(pair->random);
            put(pair, info->slot + word, value & info->mask);
        }
    }
    put(pair, PLACE_PC, random_address(pair) & core->pc_mask & ~3U);
    pair->quick->state->end = pair->careful->state->end = RUNNING;
}

static void reset(const struct pair *pair) {
    machine_restore(pair->quick, CHECKPOINT_INNER);
    machine_restore(pair->careful, CHECKPOINT_INNER);
}

// Gives the number of instructions.
static uint64_t run_both(struct pair *pair, struct limit limit) {
    const struct state *state = pair->careful->state;
    uint64_t start = state->time;
    machine_run(pair->quick, limit);
    while (state->end == RUNNING && !limit_reached(limit, state))
        machine_step(pair->careful);
    machine_changes(pair->quick, pair->careful, &pair->changes);
    if (pair->changes.count)
        ck_abort_msg("from time %" PRIu64 ", they differ at place %u", start,
                     pair->changes.list[0].place);
    return state->time - start;
}

static struct pair pair_new(const struct subject *subject) {
    g_autoptr(GError) error = NULL;
    OWNED(options) options = workload_options(subject->options);
    struct system *system = system_new(options, &error);
    ck_assert_msg(system, "%s", error->message);
    struct pair pair = {
        system, machine_new(system), machine_new(system), g_rand_new_with_seed(SEED), {0}};
    pair.quick->finds_handlers = pair.careful->finds_handlers = false;
    fill_memory(&pair, subject->rare);
    machine_save(pair.quick, CHECKPOINT_INNER);
    machine_save(pair.careful, CHECKPOINT_INNER);
    return pair;
}

static void pair_clear(struct pair *pair) {
    machine_free(pair->quick);
    machine_free(pair->careful);
    system_free(pair->system);
    g_rand_free(pair->random);
    g_free(pair->changes.list);
}

TEST_EACH(random_memory_runs_alike_quickly_and_carefully, subjects) {
    __attribute__((cleanup(pair_clear))) struct pair pair = pair_new(&subjects[_i]);
    uint64_t instructions = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        if (trial % TRIALS_BETWEEN_RESETS == 0)
            reset(&pair);
        randomise_core(&pair);
        instructions += run_both(&pair, limit_at_time(pair.careful->state->time + LONGEST_RUN));
    }
    printf("%s: %" PRIu64 " instructions\n", pair.system->board->name, instructions);
    (void)fflush(stdout);
    ck_assert_uint_gt(instructions, TRIALS + TRIALS / 2); // Many runs get past their first word.
}

// Words by the kind of their operation, so that rare kinds come as often as the others.
struct vocabulary {
    uint32_t words[OP_HELPER][WORDS_OF_KIND];
    unsigned counts[OP_HELPER];
};

static void fill_vocabulary(const struct pair *pair, const struct rare_words *rare,
                            struct vocabulary *vocabulary) {
    const struct core *core = pair->system->core;
    for (unsigned i = 0; i < 200000; i++) {
        uint32_t words[DECODE_WINDOW] = {random_word(pair, rare)};
        unsigned kind = core->arch->decode(core, words).kind;
        if (kind != OP_HELPER && vocabulary->counts[kind] < WORDS_OF_KIND)
            vocabulary->words[kind][vocabulary->counts[kind]++] = words[0];
    }
}

// A loop of random operations, whose last word jumps back to the first. Gives that word's address.
static uint32_t put_program(const struct pair *pair, const struct vocabulary *vocabulary) {
    const struct core *core = pair->system->core;
    const struct map *map = &pair->system->map;
    uint32_t address;
    do
        address = random_address(pair) & ~3U;
    while (address & ~core->pc_mask ||
           !map_holds(map, address, sizeof(uint32_t) * (PROGRAM_WORDS + 1)));
    for (uint32_t i = 0; i < PROGRAM_WORDS;) {
        unsigned kind = below(pair, OP_HELPER);
        if (vocabulary->counts[kind])
            put(pair, map_place(map, address) + i++,
                vocabulary->words[kind][below(pair, vocabulary->counts[kind])]);
    }
    uint32_t back = -4U * PROGRAM_WORDS;
    put(pair, map_place(map, address) + PROGRAM_WORDS,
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
        uint32_t entry = put_program(&pair, vocabulary);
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
