// What a machine's caches hold, and memory as the program sees it through the data cache.
//
// The host stands for a debugger, a log or an operating system. It sees what a load would give, and
// its writes reach every copy. Neither changes which lines are cached, and without modelled caches
// both are plain accesses to the slot.
#ifndef SIM_MACHINE_CACHE_CONTENTS_H
#define SIM_MACHINE_CACHE_CONTENTS_H

#include "isa/ir/semantics.h"
#include "sim/machine/codewords.h"

// Every read that a cache makes of itself goes through here.
static inline uint32_t cache_read_cell(const struct machine *machine, const struct cache *cache,
                                       uint32_t slot, uint32_t bits) {
    if (machine->watcher && machine->watches_caches)
        machine->watcher->access(machine->watcher,
                                 cache->kind == ICACHE ? ACCESS_FETCH : ACCESS_READ, slot, bits);
    if (G_UNLIKELY(machine_has_codewords(machine)))
        codeword_decode((struct machine *)machine, slot);
    return machine_get(machine, slot) & bits;
}

// Likewise for writes. One that changes nothing is left out, as the executor observes these slots.
ALWAYS_INLINE void cache_write_cell(struct machine *machine, uint32_t slot, uint32_t bits,
                                    uint32_t value) {
    if (machine->watcher && machine->watches_caches)
        machine->watcher->access(machine->watcher, ACCESS_WRITE, slot, bits);
    if (G_UNLIKELY(machine_has_codewords(machine))) {
        codeword_write(machine, slot, bits, value);
        return;
    }
    uint32_t old = machine_get(machine, slot);
    if ((old ^ value) & bits)
        machine_put(machine, slot, merge_bits(old, bits, value));
}

// A line's tag or one of its flags. A part that the cache lacks reads as 0.
static inline uint32_t cache_read_part(const struct machine *machine, const struct cache *cache,
                                       enum cache_part part, uint32_t line) {
    uint32_t bits = cache->parts[part].bits;
    return bits ? cache_read_cell(machine, cache, cache_slot(cache, part, line), bits) : 0;
}

// The first valid line of the address's set that has its tag, or NO_LINE.
static inline uint32_t cache_find(const struct machine *machine, const struct cache *cache,
                                  uint32_t address) {
    uint32_t first = cache_set_of(cache, address) * cache->config.ways;
    uint32_t tag = address & cache->parts[CACHE_TAG].bits;
    for (uint32_t line = first; line < first + cache->config.ways; line++)
        if (cache_read_part(machine, cache, CACHE_VALID, line) &&
            cache_read_part(machine, cache, CACHE_TAG, line) == tag)
            return line;
    return NO_LINE;
}

// The slot of memory whose word a cell holds, or the first of those that its line holds. NO_SLOT if
// the line is not valid, or its tag leads to no memory. The watcher sees nothing.
uint32_t cache_held_slot(const struct machine *machine, struct cache_cell cell);

// The slot of the cache's copy of a word of memory, or else NO_SLOT. The watcher sees nothing.
uint32_t cache_copy_of(const struct machine *machine, enum cache_kind kind, uint32_t slot);

// As machine_get, but it gives the cache's copy if there is one.
static inline uint32_t machine_peek_through(const struct machine *machine, enum cache_kind kind,
                                            uint32_t slot) {
    uint32_t copy = machine->system->map.has_caches ? cache_copy_of(machine, kind, slot) : NO_SLOT;
    return machine_get(machine, copy == NO_SLOT ? slot : copy);
}

// As machine_get, machine_read_bits and machine_write_bits, for the host.
static inline uint32_t machine_peek(const struct machine *machine, uint32_t slot) {
    return machine_peek_through(machine, DCACHE, slot);
}
uint32_t machine_host_read(struct machine *machine, uint32_t slot, uint32_t bits);
void machine_host_write(struct machine *machine, uint32_t slot, uint32_t bits, uint32_t value);

// Whether writing back the dirty lines of both would make the same stores. The first machine's
// watcher sees what that would read.
bool cache_write_backs_match(const struct machine *machine, const struct machine *other);

#endif
