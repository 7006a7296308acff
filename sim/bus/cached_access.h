// The core's accesses when caches are modelled: hits, line fills, write-backs and the instructions
// that control a cache. docs/reference/caches.md gives the rules.
//
// Like those of the bus, each returns the cycles that it waits, or BUS_REFUSED for a bus error. An
// address that is not cached goes straight to the bus.
#ifndef SIM_BUS_CACHED_ACCESS_H
#define SIM_BUS_CACHED_ACCESS_H

#include "sim/bus/bus.h"
#include "sim/machine/cache_contents.h"

int cached_load(struct machine *machine, uint32_t address, unsigned bytes, uint32_t *value);
int cached_store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value);
// Gives the word of the instruction at the PC, which must lie in memory that the icache caches.
int cached_fetch(struct machine *machine, uint32_t pc, uint32_t *word);
int cache_control(struct machine *machine, enum cache_action action, uint32_t address);

// The memory that a load or store there reaches through the data cache, or else NULL.
static inline const struct area *cached_data_area(const struct map *map, uint32_t address) {
    return address & map->board->bypass_bit
               ? NULL
               : map_cached_area(map, &map->caches[DCACHE], address & map->address_mask);
}

// The line that a miss at that address replaces: an invalid one, or else the least recently used.
uint32_t cache_victim(const struct machine *machine, const struct cache *cache, uint32_t address);

#endif
