// Allocates host registers, which cache the guest's most recently used words, and emits lowered
// operations in them.
#ifndef SIM_JIT_SCALAR_REGISTER_CACHE_H
#define SIM_JIT_SCALAR_REGISTER_CACHE_H

#include "sim/jit/block_emitter.h"

// These two return a host register: one that holds the slot, and one that holds nothing. The least
// recently used register is reused first, so the last few that they returned stay valid.
unsigned cache_read(struct emitter *emitter, unsigned slot);
unsigned cache_allocate(struct emitter *emitter);
// The register, from cache_allocate, holds the slot's new value.
void cache_write(struct emitter *emitter, unsigned slot, unsigned reg);
// Stores the registers that are dirty in that cache, which stays as it is.
void cache_store(struct emitter *emitter, const struct register_cache *cache);
// Stores and forgets the slots from that one on.
void cache_flush(struct emitter *emitter, unsigned first_slot);
// Forgets all slots, and stores none.
void cache_forget(struct emitter *emitter);

// The list must have no IR_CALL.
void emit_ir(struct emitter *emitter, const struct ir *ir);
// Lowers the operation and emits that. For a branch's condition it returns the comparison.
enum ir_kind emit_lowered(struct emitter *emitter, const struct op *op);

#endif
