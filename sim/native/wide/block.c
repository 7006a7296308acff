// The vector code for a block. It ends at its first branch, and goes on only if all lanes agree
// there.
#include "sim/native/wide/wide.h"
#include "sim/scalar.h"

static void stop_at_target(struct draft *draft, const struct detour *detour) {
    const struct op *op = detour->op;
    draft_leave(draft,
                progress_after(detour->before, op->kind == OP_JUMP ? op->cycles : op->taken_cycles),
                draft_target(draft, op, detour->before) + NATIVE_STOPPED);
}

// Past waiting lanes, it is time to choose again.
static void go_near(struct draft *draft, uint32_t cycles) {
    uint32_t target = draft_target(draft, draft->op, draft->before);
    x86_with_constant(draft->code, X86_CMP, IN_LANES(outing.join_place), target);
    draft_detour(draft, IF_NOT_ABOVE, stop_at_target);
    draft_go_to(draft, progress_after(draft->before, cycles), target);
}

static void find_taken(struct draft *draft) {
    static const struct {
        unsigned opcode;
        enum vector_relation relation;
    } tests[OP_KIND_COUNT] = {
        [OP_BRANCH_EQUAL] = {VECTOR_COMPARE_SIGNED, ARE_EQUAL},
        [OP_BRANCH_UNEQUAL] = {VECTOR_COMPARE_SIGNED, ARE_UNEQUAL},
        [OP_BRANCH_LESS] = {VECTOR_COMPARE_SIGNED, IS_LESS},
        [OP_BRANCH_NOT_LESS] = {VECTOR_COMPARE_SIGNED, IS_NOT_LESS},
        [OP_BRANCH_BELOW] = {VECTOR_COMPARE_UNSIGNED, IS_LESS},
        [OP_BRANCH_NOT_BELOW] = {VECTOR_COMPARE_UNSIGNED, IS_NOT_LESS},
        [OP_BRANCH_SET] = {VECTOR_TEST, ARE_UNEQUAL},
        [OP_BRANCH_CLEAR] = {VECTOR_TEST, ARE_UNEQUAL},
    };
    const struct op *op = draft->op;
    struct wide a = wide_read(draft, op->a);
    struct wide b = tests[op->kind].opcode == VECTOR_TEST ? wide_constant(draft, 0, op->mask)
                                                          : wide_read(draft, op->b);
    wide_save_all(draft, &draft->copies);
    wide_lanes_where(draft, tests[op->kind].opcode, tests[op->kind].relation, a, b);
    if (op->kind == OP_BRANCH_CLEAR)
        x86_emit(draft->code, X86_XOR | X86_64, RAX, IN_LANES(outing.set));
}

static void branch(struct draft *draft) {
    find_taken(draft);
    uint8_t *if_none = x86_jump(draft->code, IF_EQUAL, NULL);
    x86_emit(draft->code, X86_CMP | X86_64, RAX, IN_LANES(outing.set));
    draft_refuse_if(draft, IF_UNEQUAL);
    go_near(draft, draft->op->taken_cycles);
    x86_land(draft->code, if_none);
}

static void translate(struct draft *draft, const struct op *end) {
    x86_emit(draft->code, X86_MOV, RAX, IN_LANES(outing.join_place));
    x86_with_constant(draft->code, X86_SUB, x86_in(RAX), draft->place);
    x86_with_constant(draft->code, X86_CMP, x86_in(RAX), draft->length);
    draft_refuse_if(draft, IF_BELOW);
    for (; draft->op < end; draft->op++) {
        if (draft->op->kind == OP_JUMP) {
            wide_save_all(draft, &draft->copies);
            go_near(draft, draft->op->cycles);
            return;
        }
        if (op_is_branch(draft->op))
            branch(draft);
        else if (op_is_access(draft->op))
            wide_translate_access(draft);
        else
            wide_translate_value(draft);
        draft->before = progress_after(draft->before, draft_cycles(draft->op));
    }
    if (!op_is_branch(&end[-1]))
        wide_save_all(draft, &draft->copies);
    draft_go_to(draft, draft->before, draft->place + draft->length);
}

static void leave(struct native *native) {
    x86_clear_upper_halves(&native->code);
}

static bool ends_with(const struct op *op) {
    return op_is_branch(op) || op->kind == OP_JUMP;
}

static bool takes(const struct op *op) {
    if (ends_with(op))
        return op->kind != OP_COUNT_DOWN && scalar_stays_near(op);
    return op_is_access(op) || wide_takes_value(op);
}

struct native *native_for_lanes(struct machine *machine, struct lanes *lanes) {
    static const struct translator translator = {wide_enter, leave, takes, ends_with, translate};
    return native_new(machine, &translator, lanes);
}
