// Helpers that stay in the core are called from translations, without a careful step.
#include "sim/exceptions.h"
#include "sim/native/scalar/scalar.h"
#include "sim/pins.h"

// Gives the next instruction's place, or a mark alone.
static uint32_t run_helper(struct native *native, const struct op *op, uint32_t place) {
    struct machine *machine = native->machine;
    const struct system *system = machine->system;
    const struct window *window = &native->trip.window;
    uint32_t pc = window->base + 4 * (place - window->first_place);
    struct cpu cpu = {.core = system->core,
                      .registers = machine->words,
                      .pc = pc,
                      .word = machine->words[place],
                      .next_pc = (pc + 4) & system->core->pc_mask};
    op->helper(&cpu);
    if (cpu.exception != EXCEPTION_NONE)
        return NATIVE_REFUSED;
    if (machine->holds_in_core)
        pins_hold(machine);
    if (cpu.next_pc - window->base < window->size && !interrupt_waiting(machine))
        return window->first_place + (cpu.next_pc - window->base) / 4;
    machine->state->pc = cpu.next_pc;
    return NATIVE_STOPPED;
}

static void stop_after(struct draft *draft, const struct detour *detour) {
    draft_leave(draft, progress_after(detour->before, detour->op->cycles), NATIVE_STOPPED);
}

void translate_helper(struct draft *draft) {
    struct x86 *code = draft->code;
    x86_emit(code, X86_MOV | X86_64, RDI, x86_in(HOST_NATIVE));
    x86_set(code, RSI, (uintptr_t)draft->op);
    x86_set(code, RDX, draft->place + draft->before.instructions);
    x86_set(code, RAX, (uintptr_t)run_helper);
    x86_unary(code, X86_CALL, x86_in(RAX));
    x86_with_constant(code, X86_CMP, x86_in(RAX), NATIVE_STOPPED);
    draft_detour(draft, IF_EQUAL, stop_after);
    draft_refuse_if(draft, IF_NOT_BELOW);
    x86_emit(code, X86_MOV, RDX, x86_in(RAX));
    draft_go_to_any(draft, progress_after(draft->before, draft->op->cycles));
}
