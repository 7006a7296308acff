// What instructions cost. Caches hit and prediction is static, so a core has no timing state.
#ifndef ISA_NIOS2_TIMING_H
#define ISA_NIOS2_TIMING_H

#include "isa/nios2/instruction.h"

// Sets the cycles of `op`, which is `row` lowered for words[0], but for those that depend on its
// operands or on the bus.
void nios2_time(const struct nios2_core *core, const struct nios2_instruction *row,
                const uint32_t words[DECODE_WINDOW], struct op *op);
// What entering the handler adds to the instruction before it.
uint32_t nios2_entry_cycles(const struct nios2_core *core, unsigned exception);

#endif
