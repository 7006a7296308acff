#include "sim/machine/initial_state.h"

#include "sim/machine/dry_run_bus.h"

static void note_page(struct system *system, uint32_t slot) {
    GArray *pages = system->loaded_pages;
    uint32_t first = slot / PAGE_WORDS * PAGE_WORDS;
    if (pages->len == 0 || g_array_index(pages, uint32_t, pages->len - 1) != first)
        g_array_append_val(pages, first);
}

void image_write(struct system *system, struct span span, const uint8_t *bytes) {
    for (uint32_t i = 0; i < span.size; i++) {
        uint32_t slot = map_slot(&system->map, span.address + i);
        unsigned shift = map_shift(&system->map, span.address + i, 1);
        uint32_t *word = &system->image[slot];
        *word = (*word & ~(0xFFU << shift)) | (uint32_t)bytes[i] << shift;
        note_page(system, slot);
    }
}

// Only filler can lie partly outside memory.
static void load_segment(struct system *system, const struct segment *segment) {
    for (unsigned i = 0; i < system->board->regions->len; i++) {
        const struct region *region = board_region(system->board, i);
        uint64_t from = MAX(region->base, segment->load_address);
        uint64_t to = MIN((uint64_t)region->base + region->size,
                          (uint64_t)segment->load_address + segment->file_size);
        if (from < to)
            image_write(system, (struct span){(uint32_t)from, (uint32_t)(to - from)},
                        segment->bytes + (from - segment->load_address));
    }
}

static void reset_core(const struct system *system, struct state *state) {
    struct machine loaded = {.system = system, .state = state, .words = system->image};
    struct dry_cpu start = {{.core = system->core,
                             .bus = &dry_bus,
                             .registers = state->registers,
                             .next_pc = system->program->entry},
                            &loaded};
    if (system->core->arch->reset)
        system->core->arch->reset(&start.cpu);
    state->pc = start.cpu.next_pc;
}

// All lines are invalid, and the ways of each set start with different ages.
static void reset_cache(struct system *system, const struct cache *cache) {
    for (uint32_t line = 0; line < cache->parts[CACHE_LRU].words; line++) {
        system->image[cache_slot(cache, CACHE_LRU, line)] = line % cache->config.ways;
        note_page(system, cache_slot(cache, CACHE_LRU, line));
    }
}

void image_load(struct system *system) {
    const GArray *segments = system->program->segments;
    system->image = g_new0(uint32_t, system->map.slot_count);
    for (unsigned i = 0; i < segments->len; i++)
        load_segment(system, &g_array_index(segments, struct segment, i));
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++)
        reset_cache(system, &system->map.caches[kind]);
    struct state *state = (struct state *)system->image;
    reset_core(system, state);
    const GArray *initial = system->board->initial_registers;
    for (unsigned i = 0; i < initial->len; i++)
        system->image[g_array_index(initial, struct initial_register, i).slot] =
            g_array_index(initial, struct initial_register, i).value;
    state->pc &= system->core->pc_mask;
    state->next_event = NEVER;
}

static bool is_cleared_at_start(const struct program *program, struct span span) {
    for (unsigned i = 0; i < program->sections->len; i++) {
        const struct section *section = &g_array_index(program->sections, struct section, i);
        struct span covered = {section->address, section->size};
        if (section->is_allocated && !section->bytes && section->size > 0 &&
            (span_holds(covered, span.address) || span_holds(span, covered.address)))
            return true;
    }
    return false;
}

bool image_patch(struct system *system, struct span span, const uint8_t *bytes, GError **error) {
    if (is_cleared_at_start(system->program, span))
        return refuse(error, "it is in .bss, which start-up code clears; say when to set it, as "
                             "with `set-at` main");
    const struct segment *segment = program_segment_at(system->program, span.address, span.size);
    if (segment)
        span.address += segment->load_address - segment->run_address;
    if (!system_check_span(system, span, error))
        return false;
    image_write(system, span, bytes);
    return true;
}
