// The primitives of isa/ir/primitives.h in the host's general registers.
#include "sim/jit/scalar/scalar.h"

enum x86_condition scalar_condition(enum ir_kind comparison) {
    static const uint8_t conditions[] = {
        [IR_EQUAL] = IF_EQUAL,       [IR_UNEQUAL] = IF_UNEQUAL, [IR_LESS] = IF_LESS,
        [IR_NOT_LESS] = IF_NOT_LESS, [IR_BELOW] = IF_BELOW,     [IR_NOT_BELOW] = IF_NOT_BELOW,
    };
    return conditions[comparison];
}

void scalar_load(struct emitter *emitter, unsigned reg, unsigned slot) {
    x86_emit(emitter->code, X86_MOV, reg, in_machine(slot));
}

void scalar_store(struct emitter *emitter, unsigned reg, unsigned slot) {
    x86_emit(emitter->code, X86_STORE, reg, in_machine(slot));
}

void scalar_move(struct emitter *emitter, unsigned to, unsigned from) {
    if (to != from)
        x86_emit(emitter->code, X86_MOV, to, x86_in(from));
}

void scalar_set(struct emitter *emitter, unsigned reg, uint32_t constant) {
    x86_set(emitter->code, reg, constant);
}

// For the opcodes from X86_ADD to X86_CMP.
static void combine(struct x86 *code, unsigned opcode, unsigned reg, unsigned y,
                    uint32_t constant) {
    if (y == IMMEDIATE)
        x86_with_constant(code, opcode, x86_in(reg), constant);
    else
        x86_emit(code, opcode, reg, x86_in(y));
}

static void emit_arithmetic(struct emitter *emitter, enum ir_kind kind, unsigned reg, unsigned y,
                            uint32_t constant) {
    static const uint8_t opcodes[] = {
        [IR_SUBTRACT] = X86_SUB, [IR_AND] = X86_AND, [IR_OR] = X86_OR,   [IR_XOR] = X86_XOR,
        [IR_SHL] = X86_SHL,      [IR_SHR] = X86_SHR, [IR_SAR] = X86_SAR, [IR_ROTATE] = X86_ROL,
    };
    struct x86 *code = emitter->code;
    if (kind == IR_MULTIPLY || kind == IR_MULTIPLY_HIGH) {
        if (y == IMMEDIATE)
            x86_set(code, y = RAX, constant);
        x86_emit(code, X86_IMUL | (kind == IR_MULTIPLY ? 0 : X86_64), reg, x86_in(y));
        x86_shift_64(code, X86_SHR, reg, kind == IR_MULTIPLY ? 0 : 32);
    } else if (!ir_is_shift(kind)) {
        combine(code, opcodes[kind], reg, y, constant);
    } else if (y == IMMEDIATE) {
        x86_shift(code, opcodes[kind], reg, constant);
    } else {
        scalar_move(emitter, RCX, y);
        x86_shift_by_rcx(code, opcodes[kind], reg);
    }
}

// A test leaves its answer in the host's flags.
void scalar_primitive(struct emitter *emitter, const struct ir_node *node, unsigned result,
                      unsigned x, unsigned y) {
    struct x86 *code = emitter->code;
    uint32_t constant = node->y.constant;
    if (node->kind == IR_TEST) {
        combine(code, X86_CMP, x, y, constant);
    } else if (ir_is_comparison(node->kind)) {
        combine(code, X86_CMP, x, y, constant);
        x86_set(code, result, 0);
        x86_set(code, RAX, node->value);
        x86_emit(code, X86_CMOV + scalar_condition(node->kind), result, x86_in(RAX));
    } else if (node->kind == IR_ADD) {
        x86_emit(code, X86_LEA, result,
                 y == IMMEDIATE ? x86_at(x, constant) : x86_indexed(x, y, 0, 0));
    } else {
        scalar_move(emitter, result, x);
        emit_arithmetic(emitter, node->kind, result, y, constant);
    }
}
