// A machine's state is plain data: one array of words, which can be copied, compared and hashed.
//
// A "slot" is an index into that array. The registers come first, then the rest of `struct state`,
// then what devices, triggers and streams have reserved. Memory starts at MAP_FIRST_SLOT. A word of
// memory holds the number that the guest would load from it. Modelled caches come last.
#ifndef SIM_MEMORY_STATE_LAYOUT_H
#define SIM_MEMORY_STATE_LAYOUT_H

#include <stddef.h>

#include "isa/ir/operation.h"

#define NEVER UINT64_MAX

enum run_end {
    RUNNING,
    END_EXIT,      // `_exit` or an exit call, with a status.
    END_UNTIL,     // What --until names.
    END_DETECTED,  // Code that --detected names.
    END_TIMEOUT,   // Code that --timeout names.
    END_MISMATCH,  // A store differs from the expected one.
    END_SIGNAL,    // A Linux process sent itself one, as abort() does.
    END_EXCEPTION, // One that no handler of the program takes.
    END_BAD_WORD,  // Parity or an ECC has found an error that it cannot correct.
};

enum state_flag {
    STATE_CORRECTED = 1 << 0, // Code that --corrected names was reached.
    // The end time has come, but a stream still lacks some of its expected bytes.
    STATE_OVERTIME = 1 << 1,
    STATE_HAS_SEEN_CLOCK = 1 << 2, // The run has depended on the instruction or cycle count.
    STATE_ECC_CORRECTED = 1 << 3,  // An ECC has corrected a word, or has believed so.
    STATE_HAS_CODEWORDS = 1 << 4,  // See sim/machine/codewords.h.
    STATE_HAS_BAD_CELL = 1 << 5,   // A word has an error for good, which every read corrects.
    STATE_HOLDS_DEVICE = 1 << 6,   // A fault may be holding bits of a device's register.
};

struct state {
    uint32_t registers[REG_FILE_SIZE];
    uint32_t pc;
    uint32_t flags;
    uint64_t time; // Instructions.
    uint64_t cycles;
    uint64_t next_event; // The cycle of the next device event.
    uint32_t end;
    // The status, the signal, the exception, the address that detected, or an enum ecc_code.
    uint32_t end_detail;
};

enum {
    SLOT_PC = offsetof(struct state, pc) / sizeof(uint32_t),
    SLOT_TIME = offsetof(struct state, time) / sizeof(uint32_t),
    SLOT_CYCLES = offsetof(struct state, cycles) / sizeof(uint32_t),
    STATE_FIXED_WORDS = sizeof(struct state) / sizeof(uint32_t),
};

#define NO_SLOT UINT32_MAX

// Memory is saved and watched in lines of this many words.
enum { LINE_WORDS = 16 };

static inline void *state_part(struct state *state, uint32_t slot) {
    return (uint32_t *)state + slot;
}

static inline uint32_t merge_bits(uint32_t old, uint32_t bits, uint32_t value) {
    return (old & ~bits) | (value & bits);
}

// One word in which a machine differs from another.
struct change {
    uint32_t slot, value;
};

// A run stops as soon as either counter has reached its limit.
struct limit {
    uint64_t time, cycles;
};

static inline bool limit_reached(struct limit limit, const struct state *state) {
    return state->time >= limit.time || state->cycles >= limit.cycles;
}

static inline struct limit limit_earlier(struct limit a, struct limit b) {
    return (struct limit){a.time < b.time ? a.time : b.time,
                          a.cycles < b.cycles ? a.cycles : b.cycles};
}

static inline struct limit limit_at_time(uint64_t time) {
    return (struct limit){time, NEVER};
}

#endif
