// A block while it is being translated.
//
// Each result is stored in the machine at once, so the code may stop before any instruction. Copies
// of the latest registers stay in the host's. RAX, RCX and RDX are for passing work.
#ifndef SIM_NATIVE_DRAFT_H
#define SIM_NATIVE_DRAFT_H

#include "sim/native/internal.h"

enum { COPY_COUNT = 6 };

struct copies {
    uint8_t slots[COPY_COUNT]; // REG_DISCARD for none.
    uint16_t last_uses[COPY_COUNT];
    uint16_t uses;
};

// How far the block has come.
struct progress {
    uint32_t instructions, cycles;
};

struct draft;

// Rare work for an instruction, whose code follows the block's.
struct detour {
    void (*translate)(struct draft *draft, const struct detour *detour);
    const struct op *op;
    struct progress before;
    uint8_t *jumps[2];    // That lead to it. The second may be NULL.
    const uint8_t *after; // The next instruction's code,
    struct copies copies; // and what that expects.
    // For an access: the host's registers, and the code after the access itself.
    uint8_t a, b, d;
    const uint8_t *accessed;
};

struct draft {
    struct native *native;
    const struct map *map;
    struct x86 *code;
    uint32_t place, number;
    uint32_t most_cycles; // Of the block, apart from what its calls take.
    const struct op *op;  // The current one, which lives as long as the code.
    struct progress before;
    struct copies copies;
    struct detour detours[LONGEST_BLOCK + 3]; // The limits take two, and so may the last jump.
    unsigned detour_count;
};

// These give the host's register. The last four that they gave are safe from reuse.
unsigned draft_read(struct draft *draft, unsigned slot);
unsigned draft_spare(struct draft *draft);
void draft_write(struct draft *draft, unsigned slot, unsigned reg);

// Leaves for the detour on that condition.
struct detour *draft_detour(struct draft *draft, enum x86_condition condition,
                            void (*translate)(struct draft *draft, const struct detour *detour));
// Has it come back here.
void draft_rejoin(struct draft *draft, struct detour *detour);
// Translates them all.
void draft_detours(struct draft *draft);

// Goes on at that place, by its block.
void draft_go_to(struct draft *draft, struct progress progress, uint32_t place);
// The same for the place in RDX.
void draft_go_to_any(struct draft *draft, struct progress progress);
// Hands the next instruction to the interpreter.
void draft_refuse(struct draft *draft, struct progress progress);
void draft_refuse_if(struct draft *draft, enum x86_condition condition);
// A detour that has the interpreter do the operation. It stops the block if that has failed, or
// taken too long, or changed the block.
void draft_call(struct draft *draft, const struct detour *detour);

// What the block counts for an operation that it goes on after.
static inline uint32_t draft_cycles(const struct op *op) {
    return op_is_access(op) ? op->taken_cycles : op->cycles;
}

// Each translates the current operation, of a kind that it is named for.
bool translate_value(struct draft *draft); // False for one that needs a call.
void translate_access(struct draft *draft);

#endif
