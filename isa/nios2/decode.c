// Finds the row that a core executes for a word, and makes its operation.
#include "isa/nios2/instruction.h"
#include "isa/nios2/mul_div_shift.h"

static void raise_unimplemented(struct cpu *cpu) {
    cpu->exception = NIOS2_UNIMPLEMENTED_INSTRUCTION;
}

static void raise_supervisor_only(struct cpu *cpu) {
    cpu->exception = NIOS2_SUPERVISOR_INSTRUCTION;
}

static void raise_unsupported_custom(struct cpu *cpu) {
    cpu->exception = UNMODELLED_CUSTOM_INSTRUCTION;
}

// clang-format off
#define RAISES(function) {.class = NIOS2_RAISE, .format = FORMAT_NONE, .op = HELPER(function)}
// clang-format on

static const struct nios2_instruction illegal = RAISES(nios2_raise_illegal);
static const struct nios2_instruction unimplemented = RAISES(raise_unimplemented);
static const struct nios2_instruction supervisor_only = RAISES(raise_supervisor_only);
static const struct nios2_instruction unsupported_custom = RAISES(raise_unsupported_custom);

// Even a core that checks opcodes lets an absent custom instruction pass.
static const struct nios2_instruction *custom_row(const struct nios2_core *core, uint32_t word) {
    if (core->has_custom_instructions)
        return &unsupported_custom;
    return core->is_linux_process ? &illegal : nios2_unchecked_row(word);
}

const struct nios2_instruction *nios2_row_for(const struct nios2_core *core, uint32_t word) {
    const struct nios2_instruction *row = &nios2_instructions[nios2_code(word)];
    switch (row->class) {
    case NIOS2_RESERVED:
    case NIOS2_SHADOW_REGISTER:
        return core->checks_opcodes ? &illegal : nios2_unchecked_row(word);
    case NIOS2_CUSTOM:
        return custom_row(core, word);
    case NIOS2_MULTIPLY:
        return core->multiplier == NIOS2_MULTIPLIER_NONE ? &unimplemented : row;
    case NIOS2_MULTIPLY_EXTENDED:
        return core->has_mulx ? row : &unimplemented;
    case NIOS2_DIVIDE:
        return core->divider == NIOS2_DIVIDER_NONE ? &unimplemented : row;
    case NIOS2_READ_CONTROL:
    case NIOS2_CHANGE_CONTROL:
        return core->is_linux_process ? &supervisor_only : row;
    default:
        return row;
    }
}

// The address of a cache instruction then has no effect, so its register is no fault site.
static void ignore_caches(const struct nios2_instruction *row, struct op *op) {
    op->flags &= (uint8_t)~OP_UNCACHED;
    if (row->class == NIOS2_DATA_CACHE || row->class == NIOS2_PIPELINE_FLUSH)
        *op = (struct op){.kind = OP_ADD, .d = REG_DISCARD, .a = REG_ZERO, .b = REG_ZERO};
}

void nios2_decode(const struct core *core, uint32_t word, struct op *op) {
    const struct nios2_core *options = nios2_core_of(core);
    const struct nios2_instruction *row = nios2_row_for(options, word);
    nios2_lower(row, word, op);
    if (row->class == NIOS2_SHIFT)
        nios2_fit_shift(options, op);
    else if (row->class == NIOS2_DIVIDE)
        nios2_fit_division(options, op);
    else if (!core->models_caches)
        ignore_caches(row, op);
}
