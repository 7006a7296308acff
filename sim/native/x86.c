#include "sim/native/x86.h"

#include <string.h>

static void put(struct x86 *code, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++)
        *code->next++ = (uint8_t)(value >> 8 * i);
}

static bool fits_byte(uint32_t value) {
    return value + 0x80 < 0x100;
}

static void put_opcode(struct x86 *code, unsigned opcode, unsigned reg,
                       struct x86_operand operand) {
    unsigned rex =
        (opcode & X86_64 ? 8U : 0) | reg / 8 << 2 | operand.index / 8U << 1 | operand.base / 8U;
    if (opcode & X86_16)
        put(code, 0x66, 1);
    if (rex || (opcode & X86_8))
        put(code, 0x40 | rex, 1);
    if (opcode & 0xFF00)
        put(code, opcode >> 8, 1);
    put(code, opcode, 1);
}

void x86_emit(struct x86 *code, unsigned opcode, unsigned reg, struct x86_operand operand) {
    bool has_index_byte = operand.is_memory && (operand.index != RSP || operand.base % 8 == RSP);
    unsigned mode = !operand.is_memory ? 3 : fits_byte(operand.offset) ? 1 : 2;
    put_opcode(code, opcode, reg, operand);
    put(code, mode << 6 | reg % 8 << 3 | (has_index_byte ? RSP : operand.base % 8U), 1);
    if (has_index_byte)
        put(code, (unsigned)operand.scale << 6 | operand.index % 8U << 3 | operand.base % 8U, 1);
    if (operand.is_memory)
        put(code, operand.offset, mode == 1 ? 1 : 4);
}

void x86_with_constant(struct x86 *code, unsigned opcode, struct x86_operand operand,
                       uint32_t constant) {
    unsigned form = opcode & X86_8 ? 0x80 : fits_byte(constant) ? 0x83 : 0x81;
    x86_emit(code, (opcode & X86_64) | form, opcode >> 3 & 7, operand);
    put(code, constant, form == 0x81 ? 4 : 1);
}

void x86_test(struct x86 *code, unsigned reg, uint32_t constant) {
    x86_emit(code, 0xF7, 0, x86_in(reg));
    put(code, constant, 4);
}

void x86_set(struct x86 *code, unsigned reg, uint64_t constant) {
    bool is_wide = constant > UINT32_MAX;
    put_opcode(code, (is_wide ? X86_64 : 0U) | (0xB8 + reg % 8), 0, x86_in(reg));
    put(code, constant, is_wide ? 8 : 4);
}

void x86_shift(struct x86 *code, enum x86_shift shift, unsigned reg, unsigned count) {
    if (count % 32 == 0)
        return;
    x86_emit(code, 0xC1, shift, x86_in(reg));
    put(code, count % 32, 1);
}

void x86_shift_by_rcx(struct x86 *code, enum x86_shift shift, unsigned reg) {
    x86_emit(code, 0xD3, shift, x86_in(reg));
}

void x86_unary(struct x86 *code, enum x86_unary unary, struct x86_operand operand) {
    x86_emit(code, unary / 16, unary % 16, operand);
}

void x86_push(struct x86 *code, unsigned reg) {
    put_opcode(code, 0x50 + reg % 8, 0, x86_in(reg));
}

void x86_pop(struct x86 *code, unsigned reg) {
    put_opcode(code, 0x58 + reg % 8, 0, x86_in(reg));
}

void x86_return(struct x86 *code) {
    put(code, 0xC3, 1);
}

uint8_t *x86_jump(struct x86 *code, enum x86_condition condition, const uint8_t *target) {
    put_opcode(code, condition == ALWAYS ? 0xE9 : 0x0F80 + condition, 0, x86_in(RAX));
    put(code, target ? (uint64_t)(target - (code->next + 4)) : 0, 4);
    return code->next;
}

void x86_land(struct x86 *code, uint8_t *jump) {
    int32_t distance = (int32_t)(code->next - jump);
    memcpy(jump - sizeof distance, &distance, sizeof distance);
}
