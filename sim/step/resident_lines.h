// How the interpreter and the JIT run a machine whose caches are modelled. For each set they keep
// a note of its most recently used line, so that a hit there takes one comparison and changes no
// flag. The notes are no part of the state, and are dropped when what they were made from changes.
#ifndef SIM_STEP_RESIDENT_LINES_H
#define SIM_STEP_RESIDENT_LINES_H

#include "sim/bus/fastmem.h"
#include "sim/step/decode_cache.h"
#include "sim/step/fast_op.h"

// The addresses are those of the line as the program gives it, or NEVER.
struct resident_line {
    uint64_t load_address, store_address; // The second only if the line is dirty already.
    uint64_t offset; // Added to an address, modulo 2^32, it gives that byte in the machine's words.
    uint64_t padding; // To a power of two.
};

struct resident_lines {
    struct machine *machine;
    struct decode_cache *decoded;
    struct mmio_hints *hints;
    const struct cache *icache, *dcache;
    struct resident_line *data; // By set.
    // By set: the address of a line that gives the instructions of the decode cache, or an odd one.
    uint32_t *code;
};

// NULL without modelled caches. The owner must be the machine's code observer.
struct resident_lines *resident_lines_new(struct decode_cache *decoded, struct mmio_hints *hints);
void resident_lines_free(struct resident_lines *resident);
// The word in that slot of memory or of a cache is about to change.
void resident_lines_forget(struct resident_lines *resident, uint32_t slot);

bool resident_lines_check_fetch(struct resident_lines *resident, uint32_t pc, const struct op *op);

// Whether fetching at that PC gives the operation, at once and without changing the cache. If not,
// it may have been dropped.
static inline bool resident_lines_can_fetch(struct resident_lines *resident, uint32_t pc,
                                            const struct op *op) {
    const struct cache *icache = resident->icache;
    uint32_t note = resident->code[cache_set_of(icache, pc)];
    return !icache->lines ||
           (pc - note <= icache->config.line_bytes - op->length && note % 2 == 0) ||
           resident_lines_check_fetch(resident, pc, op);
}

static inline bool resident_lines_take(const struct resident_lines *resident, const struct op *op) {
    return resident && resident->dcache->lines && !(op->flags & OP_UNCACHED);
}

// The bits of an address that must equal those of a note, which also tests its alignment.
static inline uint32_t resident_lines_mask(const struct resident_lines *resident, unsigned bytes) {
    return -resident->dcache->config.line_bytes | (bytes - 1);
}

// As fastmem_find, for an access that hits a noted line.
static inline struct ram_access resident_lines_find(const struct resident_lines *resident,
                                                    uint32_t address, unsigned bytes,
                                                    bool is_store) {
    const struct resident_line *line = &resident->data[cache_set_of(resident->dcache, address)];
    uint32_t slot = (address + (uint32_t)line->offset) / 4;
    if ((address & resident_lines_mask(resident, bytes)) !=
            (is_store ? line->store_address : line->load_address) ||
        (is_store && needs_step(resident->machine, slot)))
        return (struct ram_access){0};
    return (struct ram_access){.slot = slot,
                               .shift = map_shift(&resident->machine->system->map, address, bytes)};
}

// Notes the line that holds the address, if there is one that qualifies.
void resident_lines_note(struct resident_lines *resident, uint32_t address);

// As fast_op_execute, for a load or a store that it takes. It serves misses too.
int resident_lines_execute(struct resident_lines *resident, const struct op *op);

#endif
