#include "sim/machine/cache_contents.h"

uint32_t cache_held_slot(const struct machine *machine, struct cache_cell cell) {
    const struct map *map = &machine->system->map;
    if (!machine_get(machine, cache_slot(cell.cache, CACHE_VALID, cell.line)))
        return NO_SLOT;
    uint32_t tag = machine_get(machine, cache_slot(cell.cache, CACHE_TAG, cell.line));
    uint32_t address = cache_line_address(cell.cache, cell.line, tag) + 4 * cell.word;
    return map_slot(map, map_resolve(map, address));
}

static uint32_t find_copy(const struct machine *machine, enum cache_kind kind, uint32_t slot) {
    const struct map *map = &machine->system->map;
    const struct cache *cache = &map->caches[kind];
    if (!cache->lines || !map_is_memory_slot(map, slot))
        return NO_SLOT;
    uint32_t address = map_address(map, slot);
    uint32_t line =
        map_cached_area(map, cache, address) ? cache_find(machine, cache, address) : NO_LINE;
    return line == NO_LINE ? NO_SLOT : cache_data_slot(cache, line, address);
}

uint32_t cache_copy_of(const struct machine *machine, enum cache_kind kind, uint32_t slot) {
    if ((!machine->watcher || !machine->watches_caches) && !machine_has_codewords(machine))
        return find_copy(machine, kind, slot);
    struct machine unwatched = *machine;
    unwatched.watcher = NULL;
    unwatched.only_peeks = true;
    return find_copy(&unwatched, kind, slot);
}

uint32_t machine_host_read(struct machine *machine, uint32_t slot, uint32_t bits) {
    uint32_t copy = find_copy(machine, DCACHE, slot);
    if (copy == NO_SLOT)
        return machine_read_bits(machine, slot, bits);
    if (machine->watcher && !machine->watches_caches)
        machine->watcher->access(machine->watcher, ACCESS_READ, slot, bits);
    return cache_read_cell(machine, &machine->system->map.caches[DCACHE], copy, bits);
}

void machine_host_write(struct machine *machine, uint32_t slot, uint32_t bits, uint32_t value) {
    machine_write_bits(machine, slot, bits, value);
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        uint32_t copy = find_copy(machine, kind, slot);
        if (copy != NO_SLOT)
            cache_write_cell(machine, copy, bits, value);
    }
}

static bool is_dirty(const struct machine *machine, const struct cache *cache, uint32_t line) {
    return cache_read_part(machine, cache, CACHE_VALID, line) &&
           cache_read_part(machine, cache, CACHE_DIRTY, line);
}

static bool lines_match(const struct machine *machine, const struct machine *other,
                        const struct cache *cache, uint32_t line) {
    bool is_alike = cache_read_part(machine, cache, CACHE_TAG, line) ==
                    machine_get(other, cache_slot(cache, CACHE_TAG, line));
    uint32_t first = cache_data_slot(cache, line, 0);
    for (uint32_t slot = first; slot < first + cache->line_words; slot++)
        is_alike &= cache_read_cell(machine, cache, slot, UINT32_MAX) == machine_get(other, slot);
    return is_alike;
}

bool cache_write_backs_match(const struct machine *machine, const struct machine *other) {
    const struct cache *cache = &machine->system->map.caches[DCACHE];
    for (uint32_t line = 0; line < cache->parts[CACHE_DIRTY].words; line++) {
        bool is_written = is_dirty(machine, cache, line);
        if (is_written != is_dirty(other, cache, line) ||
            (is_written && !lines_match(machine, other, cache, line)))
            return false;
    }
    return true;
}
