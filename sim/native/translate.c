// The host's code for a block: its limits, its instructions in turn, and the ways out of it.
#include "sim/native/draft.h"
#include "sim/scalar.h"

#define CASE(name, ...) case OP_##name:
#define IN_NATIVE(field) x86_at(HOST_NATIVE, offsetof(struct native, field))

// Seven, which leaves the stack aligned for calls.
static const uint8_t saved_registers[] = {RBX, RBP, R12, R13, R14, R15, RCX};

void translate_doors(struct native *native) {
    struct x86 *code = &native->code;
    native->enter = (typeof(native->enter))code->next;
    for (unsigned i = 0; i < sizeof saved_registers; i++)
        x86_push(code, saved_registers[i]);
    x86_emit(code, X86_MOV | X86_64, HOST_NATIVE, x86_in(RDI));
    x86_set(code, HOST_WORDS, (uintptr_t)native->machine->words);
    x86_set(code, HOST_LINES, (uintptr_t)native->machine->lines);
    x86_set(code, HOST_PAGES, (uintptr_t)native->machine->system->map.pages);
    x86_emit(code, X86_MOV | X86_64, HOST_TIME_LEFT, IN_NATIVE(time_left));
    x86_emit(code, X86_MOV | X86_64, HOST_CYCLES_LEFT, IN_NATIVE(cycles_left));
    x86_unary(code, X86_JMP, x86_in(RSI));

    native->leave = code->next;
    x86_emit(code, X86_STORE | X86_64, HOST_TIME_LEFT, IN_NATIVE(time_left));
    x86_emit(code, X86_STORE | X86_64, HOST_CYCLES_LEFT, IN_NATIVE(cycles_left));
    x86_emit(code, X86_MOV, RAX, x86_in(RDX));
    for (unsigned i = sizeof saved_registers; i-- > 0;)
        x86_pop(code, saved_registers[i]);
    x86_return(code);
}

static struct progress after(struct progress before, uint32_t cycles) {
    return (struct progress){before.instructions + 1, before.cycles + cycles};
}

static void go_near(struct draft *draft, const struct op *op, struct progress before,
                    uint32_t cycles) {
    draft_go_to(draft, after(before, cycles),
                draft->place + before.instructions + (uint32_t)((int32_t)op->imm / 4));
}

static void take_branch(struct draft *draft, const struct detour *detour) {
    go_near(draft, detour->op, detour->before, detour->op->taken_cycles);
}

// A region may appear at several addresses, so its places do not tell the PC.
static void find_pc(struct draft *draft, unsigned result, uint32_t offset) {
    uint32_t place = draft->place + draft->before.instructions;
    x86_set(draft->code, result,
            4 * (place - map_area_of_place(draft->map, place)->first_place) + offset);
    x86_emit(draft->code, X86_ADD, result, IN_NATIVE(window.base));
}

static void jump(struct draft *draft) {
    struct x86 *code = draft->code;
    const struct op *op = draft->op;
    find_pc(draft, RDX, 0);
    x86_with_constant(code, X86_AND, x86_in(RDX), op->mask);
    x86_emit(code, X86_LEA, RDX, x86_indexed(RDX, draft_read(draft, op->a), 0, op->imm));
    x86_test(code, RDX, ~draft->map->board->core->pc_mask);
    draft_refuse_if(draft, IF_UNEQUAL);
    x86_emit(code, X86_SUB, RDX, IN_NATIVE(window.base));
    x86_emit(code, X86_CMP, RDX, IN_NATIVE(window.size));
    draft_refuse_if(draft, IF_NOT_BELOW);
    x86_shift(code, X86_SHR, RDX, 2);
    x86_emit(code, X86_ADD, RDX, IN_NATIVE(window.first_place));
    find_pc(draft, RAX, 4);
    draft_write(draft, op->d, RAX);
    draft_go_to_any(draft, after(draft->before, op->cycles));
}

// The interpreter takes those that may leave the region.
static void branch(struct draft *draft) {
    static const uint8_t conditions[OP_KIND_COUNT] = {
        [OP_BRANCH_EQUAL] = IF_EQUAL, [OP_BRANCH_UNEQUAL] = IF_UNEQUAL,
        [OP_BRANCH_LESS] = IF_LESS,   [OP_BRANCH_NOT_LESS] = IF_NOT_LESS,
        [OP_BRANCH_BELOW] = IF_BELOW, [OP_BRANCH_NOT_BELOW] = IF_NOT_BELOW,
        [OP_BRANCH_SET] = IF_UNEQUAL, [OP_BRANCH_CLEAR] = IF_EQUAL,
    };
    const struct op *op = draft->op;
    unsigned a = draft_read(draft, op->a);
    if (op->kind == OP_BRANCH_SET || op->kind == OP_BRANCH_CLEAR)
        x86_test(draft->code, a, op->mask);
    else
        x86_emit(draft->code, X86_CMP, a, x86_in(draft_read(draft, op->b)));
    if (scalar_stays_near(op))
        draft_detour(draft, conditions[op->kind], take_branch);
    else
        draft_refuse_if(draft, conditions[op->kind]);
}

static void count_down(struct draft *draft) {
    unsigned count = draft_read(draft, draft->op->a);
    x86_with_constant(draft->code, X86_SUB, x86_in(count), 1);
    draft_write(draft, draft->op->a, count);
    draft_detour(draft, draft->op->mask ? IF_EQUAL : IF_UNEQUAL, take_branch);
}

static void call(struct draft *draft) {
    struct detour *detour = draft_detour(draft, ALWAYS, draft_call);
    memset(draft->copies.slots, REG_DISCARD, COPY_COUNT);
    draft_rejoin(draft, detour);
}

static void translate_operation(struct draft *draft) {
    const struct op *op = draft->op;
    // clang-format off
    switch (op->kind) {
    BRANCH_OPERATIONS(CASE) branch(draft); break;
    LOAD_OPERATIONS(CASE) STORE_OPERATIONS(CASE) translate_access(draft); break;
    case OP_COUNT_DOWN: count_down(draft); break;
    case OP_JUMP:
        if (scalar_stays_near(op))
            go_near(draft, op, draft->before, op->cycles);
        else
            jump(draft);
        break;
    default:
        if (!translate_value(draft))
            call(draft);
    }
    // clang-format on
    draft->before = after(draft->before, draft_cycles(op));
}

static uint16_t length_from(struct machine *machine, uint32_t place) {
    const struct op *ops = &machine->ops[place];
    uint16_t length = 0;
    while (length < LONGEST_BLOCK && scalar_can_run(machine, place + length) &&
           (ops[length].kind != OP_COUNT_DOWN || scalar_stays_near(&ops[length])) &&
           ops[length++].kind != OP_JUMP) {
    }
    return length;
}

static uint32_t most_cycles(const struct map *map, const struct op *ops, unsigned length) {
    uint32_t wait = 0;
    for (const struct area *area = map->areas; area < map->areas + map->area_count; area++)
        wait = MAX(wait, MAX(area->region.load_wait, area->region.store_wait));
    uint32_t cycles = 0;
    for (const struct op *op = ops; op < ops + length; op++)
        cycles += op_is_access(op) ? op->cycles + wait : MAX(op->cycles, op->taken_cycles);
    return cycles;
}

// Copies them to the translations' memory, and leaves what follows aligned.
static const void *keep(struct x86 *code, const void *bytes, size_t size) {
    uint8_t *kept = code->next + -(uintptr_t)code->next % 16;
    code->next = kept + size + -size % 16;
    return memcpy(kept, bytes, size);
}

void translate_block(struct native *native, struct block *block) {
    struct machine *machine = native->machine;
    struct x86 *code = &native->code;
    const uint8_t *start = code->next;
    uint16_t length = length_from(machine, block->place);
    if (length == 0)
        return;
    const struct op *ops = keep(code, &machine->ops[block->place], length * sizeof *ops);
    block->words = keep(code, &machine->words[block->place], length * sizeof *block->words);
    block->length = length;
    block->code = code->next;
    struct draft draft = {.native = native,
                          .map = &machine->system->map,
                          .code = code,
                          .place = block->place,
                          .number = native->block_numbers[block->place],
                          .most_cycles = most_cycles(&machine->system->map, ops, length)};
    memset(draft.copies.slots, REG_DISCARD, COPY_COUNT);
    x86_with_constant(code, X86_CMP | X86_64, x86_in(HOST_TIME_LEFT), length);
    draft_refuse_if(&draft, IF_LESS);
    x86_with_constant(code, X86_CMP | X86_64, x86_in(HOST_CYCLES_LEFT), draft.most_cycles);
    draft_refuse_if(&draft, IF_LESS);
    for (draft.op = ops; draft.op < ops + length; draft.op++)
        translate_operation(&draft);
    if (ops[length - 1].kind != OP_JUMP)
        draft_go_to(&draft, draft.before, block->place + length);
    draft_detours(&draft);
    g_assert(code->next - start <= MOST_BYTES_OF_BLOCK);
}
