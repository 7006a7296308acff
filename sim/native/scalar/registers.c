// The copies of one machine's registers.
#include "sim/native/scalar/scalar.h"
#include "sim/scalar.h"

static const uint8_t copy_registers[COPY_COUNT] = {RSI, RDI, R8, R9, R10, R11};

static struct x86_operand in_machine(unsigned slot) {
    return x86_at(HOST_WORDS, 4 * slot);
}

unsigned draft_spare(struct draft *draft) {
    unsigned copy = draft_stalest_copy(draft);
    draft->copies.slots[copy] = REG_DISCARD;
    return copy_registers[copy];
}

unsigned draft_read(struct draft *draft, unsigned slot) {
    unsigned copy = draft_copy_for(draft, slot);
    if (draft->copies.slots[copy] != slot)
        x86_emit(draft->code, X86_MOV, copy_registers[copy], in_machine(slot));
    draft_assign(draft, slot, copy);
    return copy_registers[copy];
}

void draft_write(struct draft *draft, unsigned slot, unsigned reg) {
    unsigned copy = 0;
    while (copy < COPY_COUNT && copy_registers[copy] != reg)
        copy++;
    draft_assign(draft, slot, copy);
    if (slot != REG_DISCARD)
        x86_emit(draft->code, X86_STORE, reg, in_machine(slot));
}

void draft_call(struct draft *draft, const struct detour *detour) {
    struct x86 *code = draft->code;
    x86_set(code, RDI, (uintptr_t)draft->native->machine);
    x86_set(code, RSI, (uintptr_t)detour->op);
    x86_set(code, RAX, (uintptr_t)scalar_execute);
    x86_unary(code, X86_CALL, x86_in(RAX));
    x86_emit(code, X86_AND, RAX, x86_in(RAX));
    uint8_t *if_refused = x86_jump(code, IF_NEGATIVE, NULL);
    x86_emit(code, X86_SUB | X86_64, HOST_CYCLES_LEFT, x86_in(RAX));
    for (unsigned copy = 0; copy < COPY_COUNT; copy++)
        if (detour->copies.slots[copy] != REG_DISCARD)
            x86_emit(code, X86_MOV, copy_registers[copy], in_machine(detour->copies.slots[copy]));
    draft_resume(draft, detour);
    x86_land(code, if_refused);
    draft_refuse(draft, detour->before);
}
