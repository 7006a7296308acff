#include "sim/scalar.h"

#include "isa/semantics.h"
#include "sim/bus.h"
#include "sim/pins.h"

// What the loop keeps in the host's registers. Every function that takes it is inlined.
struct loop {
    struct machine *machine;
    uint32_t *r;
    const struct op *op;
    int64_t time_left, cycles_left;
    // The region that is being executed.
    const struct op *first_op;
    uint32_t base, size;
};

ALWAYS_INLINE uint32_t current_pc(const struct loop *loop) {
    return loop->base + 4 * (uint32_t)(loop->op - loop->first_op);
}

// False when the target is in no region.
ALWAYS_INLINE bool go_to(struct loop *loop, uint32_t target) {
    if (G_UNLIKELY(target - loop->base >= loop->size)) {
        struct window window;
        if (!map_window_at(&loop->machine->system->map, target, &window))
            return false;
        loop->first_op = &loop->machine->ops[window.first_place];
        loop->base = window.base;
        loop->size = window.size;
    }
    loop->op = loop->first_op + (target - loop->base) / 4;
    return true;
}

// False, with nothing changed, when the target is anything but an instruction in memory.
ALWAYS_INLINE bool jump(struct loop *loop, uint32_t target) {
    return G_LIKELY((target & ~loop->machine->system->core->pc_mask) == 0) && go_to(loop, target);
}

ALWAYS_INLINE void set_result(const struct loop *loop, uint32_t result) {
    uint32_t *r = loop->r;
    r[loop->op->d] = result;
    if (G_UNLIKELY(loop->op->flags & OP_RECORD))
        r[REG_CONDITION] = op_record(result, r[REG_FLAGS], r[REG_CONDITION]);
}

ALWAYS_INLINE uint32_t effective_address(const struct loop *loop) {
    return loop->r[loop->op->a] + loop->r[loop->op->b] + loop->op->imm;
}

ALWAYS_INLINE bool finish_access(struct loop *loop, uint32_t address, int waits) {
    if (G_UNLIKELY(waits == BUS_REFUSED))
        return false;
    loop->cycles_left -= waits;
    if (G_UNLIKELY(loop->op->flags & OP_UPDATE))
        loop->r[loop->op->a] = address;
    return true;
}

ALWAYS_INLINE bool load(struct loop *loop, const struct map *map, unsigned bytes, bool is_signed) {
    uint32_t address = effective_address(loop);
    uint32_t page = map->pages[address / PAGE_BYTES];
    int waits = (int)page_load_wait(page);
    uint32_t value;
    if (G_LIKELY(page && address % bytes == 0)) {
        value =
            loop->r[page_place(page, address)] >> (bytes == 4 ? 0 : map_shift(map, address, bytes));
    } else {
        uint32_t slow_value;
        waits = bus_load_plain(loop->machine, address, bytes, &slow_value);
        if (waits == BUS_REFUSED)
            return false;
        value = slow_value;
    }
    loop->r[loop->op->d] = op_extend(value, bytes, is_signed);
    return finish_access(loop, address, waits);
}

ALWAYS_INLINE bool store(struct loop *loop, const struct map *map, unsigned bytes) {
    uint32_t address = effective_address(loop);
    uint32_t page = map->pages[address / PAGE_BYTES];
    uint32_t place = page_place(page, address);
    uint32_t value = loop->r[loop->op->d];
    if (G_UNLIKELY(!page || address % bytes != 0))
        return finish_access(loop, address, bus_store_plain(loop->machine, address, bytes, value));
    uint8_t flags = loop->machine->lines[place / LINE_WORDS];
    if (G_UNLIKELY(flags)) {
        if (flags & LINE_NEEDS_STEP)
            return false;
        machine_prepare_store(loop->machine, place);
    }
    unsigned shift = bytes == 4 ? 0 : map_shift(map, address, bytes);
    uint32_t bits = low_bytes(bytes) << shift;
    loop->r[place] = (loop->r[place] & ~bits) | (value << shift & bits);
    return finish_access(loop, address, (int)page_store_wait(page));
}

// clang-format off
#define DISPATCH() do { op = loop.op; goto *table[op->kind]; } while (0)
#define SPEND(cycles) do {                                                    \
        loop.cycles_left -= (cycles);                                         \
        if (G_UNLIKELY(--loop.time_left == 0)) goto stop;                     \
        if (G_UNLIKELY(loop.cycles_left <= 0)) goto stop;                     \
        DISPATCH();                                                           \
    } while (0)
#define NEXT() do { loop.op++; SPEND(op->cycles); } while (0)
#define OR_STOP(succeeds) do { if (G_UNLIKELY(!(succeeds))) goto stop; } while (0)

#define HANDLER(name, ...) [OP_##name] = &&name,
#define VALUE(name, expression)                                               \
    name: set_result(&loop, op_value(OP_##name, r[op->a], r[op->b], op->imm, op->mask)); NEXT();
#define BRANCH(name, expression)                                              \
    name: if (!op_value(OP_##name, r[op->a], r[op->b], op->imm, op->mask)) NEXT(); \
    OR_STOP(jump(&loop, op->flags & OP_INDIRECT ? r[op->b] : current_pc(&loop) + op->imm)); \
    SPEND(op->taken_cycles);
#define LOAD(name, bytes, is_signed) name: OR_STOP(load(&loop, &map, bytes, is_signed)); NEXT();
#define STORE(name, bytes) name: OR_STOP(store(&loop, &map, bytes)); NEXT();
#define COMPARE(name)                                                         \
    name: r[REG_CONDITION] = op_compare(OP_##name, r[op->a], r[op->b] + op->imm, r[REG_FLAGS], \
                                        r[REG_CONDITION], op->shift); NEXT();
#define CARRYING(name)                                                        \
    name: set_result(&loop, op_carrying(OP_##name, op, r[op->a], r[op->b], &r[REG_FLAGS])); NEXT();

// One function, as each handler jumps straight to the next: the host predicts those jumps apart.
// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity)
void scalar_run(struct machine *machine, struct limit limit) {
    static const void *const handlers[OP_KIND_COUNT] = {
        VALUE_OPERATIONS(HANDLER) BRANCH_OPERATIONS(HANDLER)
        LOAD_OPERATIONS(HANDLER) STORE_OPERATIONS(HANDLER)
        HANDLER(COMPARE_SIGNED) HANDLER(COMPARE_UNSIGNED)
        HANDLER(ADD_CARRYING) HANDLER(SHIFT_CARRYING)
        HANDLER(COUNT_DOWN) HANDLER(JUMP) HANDLER(COMPUTE) HANDLER(UNDECODED)
        [OP_HELPER] = &&stop,
    };
    static const void *const holding[OP_KIND_COUNT] = {[0 ... OP_KIND_COUNT - 1] = &&hold};
    const void *const *table = machine->system->pins.count && pins_guard(machine) ? holding : handlers;
    struct state *state = machine->state;
    const struct map map = machine->system->map;
    uint32_t *const r = machine->words;
    const int64_t time = (int64_t)MIN(limit.time - state->time, INT64_MAX);
    const int64_t cycles = (int64_t)MIN(limit.cycles - state->cycles, INT64_MAX);
    struct loop loop = {.machine = machine, .r = r, .time_left = time, .cycles_left = cycles};
    const struct op *op;
    if (limit_reached(limit, state) || !go_to(&loop, state->pc))
        return;
    DISPATCH();

    VALUE_OPERATIONS(VALUE)
    BRANCH_OPERATIONS(BRANCH)
    LOAD_OPERATIONS(LOAD)
    STORE_OPERATIONS(STORE)
    COMPARE(COMPARE_SIGNED)
    COMPARE(COMPARE_UNSIGNED)
    CARRYING(ADD_CARRYING)
    CARRYING(SHIFT_CARRYING)
COUNT_DOWN:
    if (!op_count_taken(r[op->a] - 1, op->mask)) {
        r[op->a]--;
        NEXT();
    }
    OR_STOP(jump(&loop, current_pc(&loop) + op->imm));
    r[op->a]--;
    SPEND(op->taken_cycles);
JUMP: {
    uint32_t pc = current_pc(&loop);
    OR_STOP(jump(&loop, (pc & op->mask) + r[op->a] + op->imm));
    r[op->d] = pc + 4;
    SPEND(op->cycles);
}
COMPUTE: {
    struct computed computed = op->compute(r[op->a], r[op->b]);
    set_result(&loop, computed.value);
    loop.cycles_left -= computed.extra_cycles;
    NEXT();
}
UNDECODED:
    OR_STOP(machine_decode(machine, (uint32_t)(op - machine->ops)));
    DISPATCH();
hold:
    pins_hold(machine);
    goto *handlers[op->kind];
stop:
    if (table == holding)
        pins_hold(machine);
    r[REG_DISCARD] = 0;
    state->pc = current_pc(&loop) & machine->system->core->pc_mask;
    state->time += (uint64_t)(time - loop.time_left);
    state->cycles += (uint64_t)cycles - (uint64_t)loop.cycles_left;
}
// clang-format on
