// Finds a word's row, and gives its operation a cost.
#include <string.h>

#include <glib.h>

#include "isa/ppc/instruction.h"
#include "isa/ppc/ppc.h"

struct class_info {
    enum category category;
    uint8_t latency;  // Cycles until the result can be used.
    uint8_t blockage; // Cycles until an unrelated instruction can start.
    bool serialises;  // It waits for every earlier result.
    bool reads_frc;   // Besides the two sources that its operation names.
    bool needs_linux;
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
    [PPC_DOUBLE_LOAD] = {CATEGORY_LOAD, .latency = 3, .blockage = 2},
    [PPC_DOUBLE_STORE] = {CATEGORY_STORE, .latency = 2, .blockage = 2},
    [PPC_FLOAT_ARITHMETIC] = {CATEGORY_ARITHMETIC, .latency = 4, .blockage = 2},
    [PPC_DOUBLE_MULTIPLY] = {CATEGORY_ARITHMETIC, .latency = 5, .blockage = 5},
    [PPC_SINGLE_MULTIPLY_ADD] = {CATEGORY_ARITHMETIC, .latency = 6, .blockage = 6,
                                 .reads_frc = true},
    [PPC_DOUBLE_MULTIPLY_ADD] = {CATEGORY_ARITHMETIC, .latency = 7, .blockage = 7,
                                 .reads_frc = true},
    [PPC_SINGLE_DIVIDE] = {CATEGORY_ARITHMETIC, .latency = 10, .blockage = 10},
    [PPC_DOUBLE_DIVIDE] = {CATEGORY_ARITHMETIC, .latency = 17, .blockage = 17},
    [PPC_OPTIONAL_SELECT] = {CATEGORY_ARITHMETIC, .latency = 1, .blockage = 1, .reads_frc = true,
                             .needs_linux = true},
    [PPC_OPTIONAL_SINGLE] = {CATEGORY_ARITHMETIC, .latency = 10, .blockage = 10,
                             .needs_linux = true},
    [PPC_OPTIONAL_DOUBLE] = {CATEGORY_ARITHMETIC, .latency = 17, .blockage = 17,
                             .needs_linux = true},
};

const struct ppc_chapter *const ppc_chapters[] = {
    &ppc_load_store,
    &ppc_arithmetic,
    &ppc_logical,
    &ppc_branches,
    &ppc_control,
    &ppc_multiple,
    &ppc_float_load_store,
    &ppc_float_arithmetic,
    &ppc_float_moves,
    &ppc_supervisor,
    &ppc_cache,
    NULL,
};

static void raise_illegal(struct cpu *cpu) {
    cpu->exception = PPC_ILLEGAL_INSTRUCTION;
}

const struct ppc_instruction ppc_illegal = {
    .mnemonic = ".long", .class = PPC_CONTROL, .op = HELPER(raise_illegal)};

enum { OPCODE_SHIFT = 26, OPCODE_COUNT = 64, OPCODE_EXTENDED = 31, XO_LISTS = 32 };
enum { LIST_COUNT = OPCODE_COUNT + XO_LISTS };

// Half of all rows share one primary opcode, so those are divided by the low five bits of XO, which
// each of their encodings includes.
static unsigned list_of(uint32_t word) {
    unsigned opcode = word >> OPCODE_SHIFT;
    return opcode == OPCODE_EXTENDED ? OPCODE_COUNT + field_xo(word) % XO_LISTS : opcode;
}

// The rows of each list, in the order of search. They are sorted once, and only read.
static GPtrArray *const *rows_by_opcode(void) {
    static GPtrArray *lists[LIST_COUNT];
    static gsize is_sorted;
    if (g_once_init_enter(&is_sorted)) {
        for (size_t i = 0; i < LIST_COUNT; i++)
            lists[i] = g_ptr_array_new();
        for (const struct ppc_chapter *const *chapter = ppc_chapters; *chapter; chapter++)
            for (size_t i = 0; i < (*chapter)->count; i++) {
                const struct ppc_instruction *row = &(*chapter)->rows[i];
                g_ptr_array_add(lists[list_of(row->encoding.match)], (void *)row);
            }
        g_once_init_leave(&is_sorted, true);
    }
    return lists;
}

const struct ppc_instruction *ppc_find(uint32_t word) {
    const GPtrArray *rows = rows_by_opcode()[list_of(word)];
    for (unsigned i = 0; i < rows->len; i++) {
        const struct ppc_instruction *row = rows->pdata[i];
        if ((word & row->encoding.mask) == row->encoding.match)
            return row;
    }
    return &ppc_illegal;
}

static uint8_t operand_slot(enum ppc_operand operand, uint32_t word, uint8_t if_none) {
    // clang-format off
    switch (operand) {
    case OPERAND_RD:         return field_rd(word);
    case OPERAND_RA:         return field_ra(word);
    case OPERAND_RA_OR_ZERO: return field_ra_or_zero(word);
    case OPERAND_RB:         return field_rb(word);
    case OPERAND_FRD:        return fpr_slot(field_frd(word));
    case OPERAND_FRA:        return fpr_slot(field_fra(word));
    case OPERAND_FRB:        return fpr_slot(field_frb(word));
    case OPERAND_FRC:        return fpr_slot(field_frc(word));
    case OPERAND_LR:         return PPC_LR;
    case OPERAND_CTR:        return PPC_CTR;
    case OPERAND_CR:         return PPC_CR;
    default:                 return if_none;
    }
    // clang-format on
}

void ppc_lower(const struct ppc_instruction *row, uint32_t word, struct op *op) {
    static const struct ppc_operands none;
    const struct ppc_operands *operands = row->operands ? row->operands : &none;
    const uint32_t immediates[] = {
        [IMM_NONE] = row->op.imm,
        [IMM_SIMM] = field_simm(word),
        [IMM_SIMM_HIGH] = field_simm(word) << 16,
        [IMM_UIMM] = field_uimm(word),
        [IMM_UIMM_HIGH] = field_uimm(word) << 16,
        [IMM_SH] = field_sh(word),
    };
    *op = row->op;
    op->d = operand_slot(operands->d, word, REG_DISCARD);
    op->a = operand_slot(operands->a, word, REG_ZERO);
    op->b = operand_slot(operands->b, word, REG_ZERO);
    op->imm = immediates[operands->imm];
    op->flags |= operands->flags;
    if (operands->has_rc && field_rc(word))
        op->flags |= OP_RECORD;
    if (operands->finish)
        operands->finish(op, word);
}

static const struct ppc_instruction *find_on(const struct core *core, uint32_t word) {
    const struct ppc_instruction *row = ppc_find(word);
    bool is_absent = classes[row->class].needs_linux && !ppc_core_of(core)->is_linux_process;
    return is_absent ? &ppc_illegal : row;
}

static bool waits_for(const struct core *core, uint32_t word, unsigned slot) {
    const struct ppc_instruction *row = find_on(core, word);
    const struct class_info *class = &classes[row->class];
    struct op op;
    ppc_lower(row, word, &op);
    bool helper_stores_it =
        op.kind == OP_HELPER && class->category == CATEGORY_STORE && op.d == slot;
    bool is_frc = class->reads_frc && fpr_slot(field_frc(word)) == slot;
    return class->serialises || op_has_source(&op, slot) || helper_stores_it || is_frc;
}

void ppc_decode(const struct core *core, uint32_t word, struct op *op) {
    const struct ppc_instruction *row = find_on(core, word);
    ppc_lower(row, word, op);
    if (core->models_caches && row->op.kind == OP_ADD && strcmp(row->mnemonic, "icbi") == 0) {
        op->kind = OP_HELPER;
        op->helper = ppc_invalidate_instruction_block;
    }
}

struct timing ppc_timing(const struct core *core, const struct op *op,
                         const uint32_t words[TIMING_WINDOW]) {
    const struct class_info *class = &classes[find_on(core, words[0])->class];
    bool stalls = class->latency > class->blockage && waits_for(core, words[1], op->d);
    uint8_t cycles = stalls ? class->latency : class->blockage;
    return (struct timing){op->kind == OP_JUMP ? PPC_TAKEN_BRANCH_CYCLES : cycles,
                           PPC_TAKEN_BRANCH_CYCLES};
}

enum category ppc_category(uint32_t word) {
    return classes[ppc_find(word)->class].category;
}
