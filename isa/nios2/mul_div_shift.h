// The multiplier's high words, the dividers and the shifters.
#ifndef ISA_NIOS2_MUL_DIV_SHIFT_H
#define ISA_NIOS2_MUL_DIV_SHIFT_H

#include "isa/nios2/nios2.h"

struct computed nios2_div(uint32_t a, uint32_t b);
struct computed nios2_divu(uint32_t a, uint32_t b);

// The cycles that a shifter takes for the distance, beyond its minimum.
uint32_t nios2_shift_steps(enum nios2_shifter shifter, uint32_t distance);

// These adapt a decoded operation to the core's hardware. Where its time depends on its operands,
// it becomes an OP_COMPUTE that reports the extra cycles.
void nios2_fit_division(const struct nios2_core *core, struct op *op);
void nios2_fit_shift(const struct nios2_core *core, struct op *op);

#endif
