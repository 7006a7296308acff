#include "sim/jit/scalar/register_cache.h"

#include "sim/jit/scalar/scalar.h"

enum { CACHE_REGISTERS = 1 << RSI | 1 << RDI | 1 << R8 | 1 << R9 | 1 << R10 | 1 << R11 };

static unsigned touch(struct register_cache *cache, unsigned reg) {
    cache->last_use[reg] = ++cache->clock;
    return reg;
}

// An empty register is the first to be reused.
static void drop(struct register_cache *cache, unsigned reg) {
    cache->slots[reg] = NOT_CACHED;
    cache->dirty &= (uint16_t) ~(1U << reg);
    cache->last_use[reg] = 0;
}

static void evict(struct emitter *emitter, unsigned reg) {
    if (emitter->cache.dirty >> reg & 1)
        scalar_store(emitter, reg, emitter->cache.slots[reg]);
    drop(&emitter->cache, reg);
}

// Returns HOST_REGISTER_COUNT if no register holds the slot.
static unsigned find(const struct register_cache *cache, unsigned slot) {
    const uint8_t *found = memchr(cache->slots, (int)slot, HOST_REGISTER_COUNT);
    return found && slot != NOT_CACHED ? (unsigned)(found - cache->slots) : HOST_REGISTER_COUNT;
}

unsigned cache_allocate(struct emitter *emitter) {
    struct register_cache *cache = &emitter->cache;
    unsigned oldest = HOST_REGISTER_COUNT;
    for (unsigned reg = 0; reg < HOST_REGISTER_COUNT; reg++)
        if ((CACHE_REGISTERS >> reg & 1) && !cache->pending[reg] &&
            (oldest == HOST_REGISTER_COUNT || cache->last_use[reg] < cache->last_use[oldest]))
            oldest = reg;
    g_assert(oldest < HOST_REGISTER_COUNT); // No operation has that many live values.
    evict(emitter, oldest);
    return touch(cache, oldest);
}

unsigned cache_read(struct emitter *emitter, unsigned slot) {
    unsigned reg = find(&emitter->cache, slot);
    if (reg == HOST_REGISTER_COUNT) {
        reg = cache_allocate(emitter);
        scalar_load(emitter, reg, slot);
        emitter->cache.slots[reg] = (uint8_t)slot;
    }
    return touch(&emitter->cache, reg);
}

void cache_write(struct emitter *emitter, unsigned slot, unsigned reg) {
    struct register_cache *cache = &emitter->cache;
    unsigned stale = find(cache, slot);
    if (slot == REG_DISCARD)
        return;
    if (stale < HOST_REGISTER_COUNT)
        drop(cache, stale);
    cache->slots[touch(cache, reg)] = (uint8_t)slot;
    cache->dirty |= (uint16_t)(1U << reg);
}

void cache_store(struct emitter *emitter, const struct register_cache *cache) {
    for (unsigned rest = cache->dirty; rest; rest &= rest - 1)
        scalar_store(emitter, (unsigned)__builtin_ctz(rest), cache->slots[__builtin_ctz(rest)]);
}

void cache_flush(struct emitter *emitter, unsigned first_slot) {
    for (unsigned reg = 0; reg < HOST_REGISTER_COUNT; reg++)
        if (emitter->cache.slots[reg] >= first_slot)
            evict(emitter, reg);
}

void cache_forget(struct emitter *emitter) {
    for (unsigned reg = 0; reg < HOST_REGISTER_COUNT; reg++)
        drop(&emitter->cache, reg);
}

// Returns a register that holds the operand, and keeps it from reuse until `release`.
static unsigned acquire(struct emitter *emitter, struct ir_operand operand, const uint8_t *regs) {
    if (operand.node)
        return regs[operand.node];
    unsigned reg = cache_allocate(emitter);
    scalar_set(emitter, reg, operand.constant);
    emitter->cache.pending[reg] = 1;
    return reg;
}

static void release(struct register_cache *cache, unsigned reg) {
    if (reg != IMMEDIATE && --cache->pending[reg] == 0 && cache->slots[reg] == NOT_CACHED)
        drop(cache, reg);
}

// A register caches only one slot, so a move needs another.
static void emit_write(struct emitter *emitter, const struct ir_node *node, const uint8_t *regs) {
    unsigned source = acquire(emitter, node->x, regs);
    unsigned reg = source;
    if (emitter->cache.slots[source] != NOT_CACHED && emitter->cache.slots[source] != node->value) {
        reg = cache_allocate(emitter);
        scalar_move(emitter, reg, source);
    }
    cache_write(emitter, node->value, reg);
    release(&emitter->cache, source);
}

static bool is_written_later(const struct ir *ir, const struct ir_node *node, unsigned slot) {
    for (; node <= &ir->nodes[ir->count]; node++)
        if (node->kind == IR_WRITE && node->value == slot)
            return true;
    return false;
}

// The result replaces x if nothing needs that any more.
static unsigned emit_primitive(struct emitter *emitter, const struct ir *ir,
                               const struct ir_node *node, const uint8_t *regs) {
    struct register_cache *cache = &emitter->cache;
    unsigned x = acquire(emitter, node->x, regs);
    if (cache->pending[x] == 1 && is_written_later(ir, node, cache->slots[x]))
        drop(cache, x);
    unsigned y = node->y.node ? regs[node->y.node] : IMMEDIATE;
    bool is_x_free = cache->slots[x] == NOT_CACHED && cache->pending[x] == 1;
    unsigned result = is_x_free || node->kind == IR_TEST ? x : cache_allocate(emitter);
    scalar_primitive(emitter, node, result, x, y);
    release(cache, x);
    release(cache, y);
    return result;
}

void emit_ir(struct emitter *emitter, const struct ir *ir) {
    uint8_t regs[IR_NODE_LIMIT] = {0}; // By node.
    for (unsigned number = 1; number <= ir->count; number++) {
        const struct ir_node *node = &ir->nodes[number];
        if (!node->uses)
            continue;
        if (node->kind == IR_WRITE) {
            emit_write(emitter, node, regs);
        } else if (node->kind == IR_TEST) {
            emit_primitive(emitter, ir, node, regs);
        } else {
            regs[number] =
                (uint8_t)(node->kind == IR_READ ? cache_read(emitter, node->value)
                                                : emit_primitive(emitter, ir, node, regs));
            emitter->cache.pending[regs[number]] += node->uses;
        }
    }
}

enum ir_kind emit_lowered(struct emitter *emitter, const struct op *op) {
    struct ir ir;
    emitter_lower(emitter, op, &ir);
    emit_ir(emitter, &ir);
    return op_is_branch(op) ? ir.nodes[ir.count].value : IR_EQUAL;
}
