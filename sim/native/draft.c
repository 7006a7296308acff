#include "sim/native/draft.h"

#include "sim/scalar.h"

static const uint8_t copy_registers[COPY_COUNT] = {RSI, RDI, R8, R9, R10, R11};

static struct x86_operand in_machine(unsigned slot) {
    return x86_at(HOST_WORDS, 4 * slot);
}

static unsigned use(struct copies *copies, unsigned copy) {
    copies->last_uses[copy] = ++copies->uses;
    return copy_registers[copy];
}

static unsigned stalest(const struct copies *copies) {
    unsigned copy = 0;
    for (unsigned other = 1; other < COPY_COUNT; other++)
        copy = copies->last_uses[other] < copies->last_uses[copy] ? other : copy;
    return copy;
}

unsigned draft_spare(struct draft *draft) {
    unsigned copy = stalest(&draft->copies);
    draft->copies.slots[copy] = REG_DISCARD;
    return use(&draft->copies, copy);
}

unsigned draft_read(struct draft *draft, unsigned slot) {
    struct copies *copies = &draft->copies;
    for (unsigned copy = 0; copy < COPY_COUNT; copy++)
        if (copies->slots[copy] == slot)
            return use(copies, copy);
    unsigned copy = stalest(copies);
    copies->slots[copy] = (uint8_t)slot;
    x86_emit(draft->code, X86_MOV, copy_registers[copy], in_machine(slot));
    return use(copies, copy);
}

void draft_write(struct draft *draft, unsigned slot, unsigned reg) {
    struct copies *copies = &draft->copies;
    for (unsigned copy = 0; copy < COPY_COUNT; copy++) {
        if (copy_registers[copy] == reg)
            copies->slots[copy] = (uint8_t)slot;
        else if (copies->slots[copy] == slot)
            copies->slots[copy] = REG_DISCARD;
    }
    if (slot != REG_DISCARD)
        x86_emit(draft->code, X86_STORE, reg, in_machine(slot));
}

static void reload(struct draft *draft, const struct copies *copies) {
    for (unsigned copy = 0; copy < COPY_COUNT; copy++)
        if (copies->slots[copy] != REG_DISCARD)
            x86_emit(draft->code, X86_MOV, copy_registers[copy], in_machine(copies->slots[copy]));
}

struct detour *draft_detour(struct draft *draft, enum x86_condition condition,
                            void (*translate)(struct draft *draft, const struct detour *detour)) {
    struct detour *detour = &draft->detours[draft->detour_count++];
    *detour = (struct detour){.translate = translate,
                              .op = draft->op,
                              .before = draft->before,
                              .jumps = {x86_jump(draft->code, condition, NULL)}};
    return detour;
}

void draft_rejoin(struct draft *draft, struct detour *detour) {
    detour->after = draft->code->next;
    detour->copies = draft->copies;
}

void draft_detours(struct draft *draft) {
    for (const struct detour *detour = draft->detours;
         detour < draft->detours + draft->detour_count; detour++) {
        x86_land(draft->code, detour->jumps[0]);
        if (detour->jumps[1])
            x86_land(draft->code, detour->jumps[1]);
        detour->translate(draft, detour);
    }
}

static void charge(struct draft *draft, struct progress progress) {
    x86_with_constant(draft->code, X86_SUB | X86_64, x86_in(HOST_TIME_LEFT), progress.instructions);
    x86_with_constant(draft->code, X86_SUB | X86_64, x86_in(HOST_CYCLES_LEFT), progress.cycles);
}

static struct x86_operand entry_of(uint32_t number) {
    return x86_at(HOST_NATIVE,
                  (uint32_t)(offsetof(struct native, entries) + number * sizeof(void *)));
}

void draft_go_to(struct draft *draft, struct progress progress, uint32_t place) {
    charge(draft, progress);
    x86_set(draft->code, RDX, place);
    x86_unary(draft->code, X86_JMP, entry_of(native_block_number(draft->native, place)));
}

void draft_go_to_any(struct draft *draft, struct progress progress) {
    struct x86 *code = draft->code;
    charge(draft, progress);
    x86_set(code, RAX, (uintptr_t)draft->native->block_numbers);
    x86_emit(code, X86_MOV, RAX, x86_indexed(RAX, RDX, 2, 0));
    x86_unary(code, X86_JMP, x86_indexed(HOST_NATIVE, RAX, 3, offsetof(struct native, entries)));
}

void draft_refuse(struct draft *draft, struct progress progress) {
    charge(draft, progress);
    x86_set(draft->code, RDX, draft->place + progress.instructions + NATIVE_REFUSED);
    x86_jump(draft->code, ALWAYS, draft->native->leave);
}

static void refuse_before(struct draft *draft, const struct detour *detour) {
    draft_refuse(draft, detour->before);
}

void draft_refuse_if(struct draft *draft, enum x86_condition condition) {
    draft_detour(draft, condition, refuse_before);
}

void draft_call(struct draft *draft, const struct detour *detour) {
    struct x86 *code = draft->code;
    uint32_t cycles = draft_cycles(detour->op);
    x86_set(code, RDI, (uintptr_t)draft->native->machine);
    x86_set(code, RSI, (uintptr_t)detour->op);
    x86_set(code, RAX, (uintptr_t)scalar_execute);
    x86_unary(code, X86_CALL, x86_in(RAX));
    x86_emit(code, X86_AND, RAX, x86_in(RAX));
    uint8_t *if_refused = x86_jump(code, IF_NEGATIVE, NULL);
    x86_emit(code, X86_SUB | X86_64, HOST_CYCLES_LEFT, x86_in(RAX));
    if (cycles != detour->op->cycles)
        x86_with_constant(code, X86_ADD | X86_64, x86_in(HOST_CYCLES_LEFT),
                          cycles - detour->op->cycles);
    reload(draft, &detour->copies);
    x86_set(code, RAX, (uintptr_t)draft->native->leave);
    x86_emit(code, X86_CMP | X86_64, RAX, entry_of(draft->number));
    uint8_t *if_changed = x86_jump(code, IF_EQUAL, NULL);
    x86_with_constant(code, X86_CMP | X86_64, x86_in(HOST_CYCLES_LEFT), draft->most_cycles);
    x86_jump(code, IF_NOT_LESS, detour->after);
    x86_land(code, if_changed);
    draft_refuse(
        draft, (struct progress){detour->before.instructions + 1, detour->before.cycles + cycles});
    x86_land(code, if_refused);
    draft_refuse(draft, detour->before);
}
