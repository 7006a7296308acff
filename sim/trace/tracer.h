// Runs a machine one instruction at a time, and tells what each read and wrote.
//
//     OWNED(tracer) tracer = tracer_new(machine);
//     while (tracer_step(tracer))
//         print(tracer->pc, tracer->uses, tracer->use_count);
#ifndef SIM_TRACE_TRACER_H
#define SIM_TRACE_TRACER_H

#include "sim/trace/step_log.h"

// What one step did with one slot.
struct use {
    uint32_t slot;
    uint32_t read; // The bits that it read before it wrote them.
    uint32_t written;
    uint32_t before;                        // The whole word, before the step.
    uint32_t read_by_hook, written_by_hook; // Those of the bits used before the fetch.
    uint32_t fetched;                       // The bits that are part of the instruction.
    bool is_merged;                         // The first write was of a part of the word.
};

struct bus_transfer {
    uint32_t address, value;
    unsigned bytes;
    bool is_store;
};

struct tracer {
    struct watcher watcher; // First, so that its calls can find the rest.
    struct machine *machine;

    // Of the last step.
    uint64_t time, cycle, next_cycle; // The first two are before it.
    uint32_t pc, next_pc;
    bool has_fetched; // False if the instruction was a stub or outside memory.
    struct op op;     // The instruction, if it was fetched.
    struct use *uses; // By slot.
    unsigned use_count, use_capacity;
    GArray *transfers; // Of struct bus_transfer, in order.
};

// It is the machine's watcher until it is freed.
struct tracer *tracer_new(struct machine *machine);
void tracer_free(struct tracer *tracer);
DEFINE_OWNED(tracer)

// False when the run ended before another instruction. The uses are then those of the ending,
// and what the host reads afterwards is added to them.
bool tracer_step(struct tracer *tracer);

// Takes the log's next step in place of one of the machine's. It gives no values of words.
void tracer_step_in_log(struct tracer *tracer, struct step_log *log);

// NULL if the last step has not used the slot.
static inline const struct use *tracer_use_of(const struct tracer *tracer, uint32_t slot) {
    for (unsigned i = 0; i < tracer->use_count; i++)
        if (tracer->uses[i].slot == slot)
            return &tracer->uses[i];
    return NULL;
}

// The use as the memory's cells see it. Parity and an ECC cover a whole word, so any read is of all
// its bits, and so is the write of a part.
static inline struct use use_of_cells(const struct map *map, struct use use) {
    if (map_ecc_code(map, use.slot) == ECC_NONE)
        return use;
    uint32_t all = map_protected_word(map, use.slot).bits;
    use.is_merged &= all == UINT32_MAX; // A tag is always written whole.
    use.read_by_hook = use.read_by_hook || (use.is_merged && use.written_by_hook) ? all : 0;
    use.read = use.read || use.is_merged ? all : 0;
    use.fetched = use.fetched ? all : 0;
    return use;
}

// The bits that the simulator read, and not the instruction: for a hook, the end of the run or a
// system call. A system call is recognised by its reading memory without any bus transfer.
static inline uint32_t tracer_host_reads(const struct tracer *tracer, const struct use *use) {
    return use->slot >= MAP_FIRST_SLOT && !tracer->transfers->len ? use->read : use->read_by_hook;
}

#endif
