#include "sim/loops/hang_proofs/written_back_memory.h"

#include "sim/machine/cache_contents.h"

static bool differs(const struct machine *machine, const struct cache *cache, uint32_t line,
                    uint32_t slot) {
    return memcmp(&machine->words[cache_data_slot(cache, line, 0)], &machine->words[slot],
                  cache->config.line_bytes) != 0;
}

// False if what the program sees would depend on when the line is replaced.
static bool survey_line(struct written_back *memory, const struct machine *machine,
                        const struct cache *cache, uint32_t line) {
    const struct map *map = &machine->system->map;
    if (!cache_read_part(machine, cache, CACHE_VALID, line))
        return true;
    uint32_t address =
        cache_line_address(cache, line, cache_read_part(machine, cache, CACHE_TAG, line));
    const struct area *area = map_cached_area(map, cache, address);
    bool is_dirty = cache_read_part(machine, cache, CACHE_DIRTY, line);
    if (!area)
        return !is_dirty;
    uint32_t resolved = map_resolve(map, address), slot = area_slot(area, resolved);
    bool is_different = differs(machine, cache, line, slot);
    if (is_different)
        slot_ranges_add(&memory->ambiguous,
                        (struct slot_range){slot, slot + cache->line_words - 1});
    if (cache->kind == ICACHE)
        return true;
    if (cache_find(machine, cache, address) != line ||
        (is_dirty ? resolved != address || !area->region.is_writable : is_different))
        return false;
    for (uint32_t i = 0; is_different && i < cache->line_words; i++)
        changes_add(&memory->undo, slot + i, machine->words[cache_data_slot(cache, line, 4 * i)]);
    return true;
}

static void exchange(struct changes *changes, struct machine *machine) {
    for (struct change *change = changes->list; change < changes->list + changes->count; change++) {
        uint32_t old = machine->words[change->slot];
        if (old != change->value)
            machine_put(machine, change->slot, change->value);
        change->value = old;
    }
}

bool written_back_begin(struct written_back *memory, struct machine *machine) {
    const struct cache *caches = machine->system->map.caches;
    bool is_coherent = true;
    *memory = (struct written_back){0};
    for (const struct cache *cache = caches + CACHE_COUNT; cache-- > caches;)
        for (uint32_t line = 0; is_coherent && line < cache->lines; line++)
            is_coherent = survey_line(memory, machine, cache, line);
    exchange(&memory->undo, machine);
    return is_coherent;
}

void written_back_end(struct written_back *memory, struct machine *machine) {
    exchange(&memory->undo, machine);
    g_free(memory->undo.list);
}
