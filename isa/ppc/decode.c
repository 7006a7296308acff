// Finds a word's row, and gives its operation a cost.
#include "isa/ppc/instruction.h"

struct class_info {
    enum category category;
    uint8_t latency;  // Cycles until the result can be used.
    uint8_t blockage; // Cycles until an unrelated instruction can start.
    bool serialises;  // It waits for every earlier result.
};

// Divisions and multiple transfers add to these as they execute.
static const struct class_info classes[PPC_CLASS_COUNT] = {
    [PPC_ARITHMETIC] = {CATEGORY_ARITHMETIC, .latency = 1, .blockage = 1},
    [PPC_MULTIPLY] = {CATEGORY_ARITHMETIC, .latency = 2, .blockage = 1},
    [PPC_DIVIDE] = {CATEGORY_ARITHMETIC, .latency = 2, .blockage = 2},
    [PPC_LOGICAL] = {CATEGORY_LOGICAL, .latency = 1, .blockage = 1},
    [PPC_LOAD_IMMEDIATE] = {CATEGORY_LOAD, .latency = 1, .blockage = 1},
    [PPC_LOAD] = {CATEGORY_LOAD, .latency = 2, .blockage = 1},
    [PPC_LOAD_MULTIPLE] = {CATEGORY_LOAD, .latency = 1, .blockage = 1, .serialises = true},
    [PPC_STORE] = {CATEGORY_STORE, .latency = 1, .blockage = 1},
    [PPC_STORE_MULTIPLE] = {CATEGORY_STORE, .latency = 1, .blockage = 1, .serialises = true},
    [PPC_BRANCH] = {CATEGORY_BRANCH, .latency = 1, .blockage = 1},
    [PPC_CONTROL] = {CATEGORY_PROCESSOR, .latency = 1, .blockage = 1},
    [PPC_SERIALISING] = {CATEGORY_PROCESSOR, .latency = 1, .blockage = 1, .serialises = true},
    [PPC_CONTEXT_SWITCH] = {CATEGORY_PROCESSOR, .latency = 2, .blockage = 2, .serialises = true},
};

const struct ppc_chapter *const ppc_chapters[] = {
    &ppc_load_store, &ppc_arithmetic, &ppc_logical,    &ppc_branches, &ppc_control,
    &ppc_multiple,   &ppc_float,      &ppc_supervisor, NULL,
};

static void raise_illegal(struct cpu *cpu) {
    cpu->exception = PPC_ILLEGAL_INSTRUCTION;
}

const struct ppc_instruction ppc_illegal = {
    .mnemonic = ".long", .class = PPC_CONTROL, .op = HELPER(raise_illegal)};

const struct ppc_instruction *ppc_find(uint32_t word) {
    for (const struct ppc_chapter *const *chapter = ppc_chapters; *chapter; chapter++) {
        const struct ppc_instruction *rows = (*chapter)->rows;
        for (size_t i = 0; i < (*chapter)->count; i++)
            if ((word & rows[i].encoding.mask) == rows[i].encoding.match)
                return &rows[i];
    }
    return &ppc_illegal;
}

struct op ppc_lower(const struct ppc_instruction *row, uint32_t word) {
    struct op op = row->op;
    op.d = REG_DISCARD;
    op.a = REG_ZERO;
    op.b = REG_ZERO;
    if (row->operands)
        row->operands(&op, word);
    return op;
}

static bool waits_for(uint32_t word, unsigned slot) {
    const struct ppc_instruction *row = ppc_find(word);
    struct op op = ppc_lower(row, word);
    bool helper_stores_it = op.kind == OP_HELPER && row->class == PPC_STORE && op.d == slot;
    return classes[row->class].serialises || op_has_source(&op, slot) || helper_stores_it;
}

struct op ppc_decode(const struct core *core, const uint32_t words[DECODE_WINDOW]) {
    (void)core;
    const struct ppc_instruction *row = ppc_find(words[0]);
    const struct class_info *class = &classes[row->class];
    struct op op = ppc_lower(row, words[0]);
    bool stalls = class->latency > class->blockage && waits_for(words[1], op.d);
    op.cycles = stalls ? class->latency : class->blockage;
    op.taken_cycles = PPC_TAKEN_BRANCH_CYCLES;
    if (op.kind == OP_JUMP)
        op.cycles = op.taken_cycles;
    return op;
}

enum category ppc_category(uint32_t word) {
    return classes[ppc_find(word)->class].category;
}
