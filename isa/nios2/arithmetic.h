// The multiplier's high words, the dividers and the shifters.
#ifndef ISA_NIOS2_ARITHMETIC_H
#define ISA_NIOS2_ARITHMETIC_H

#include "isa/nios2/nios2.h"

struct computed nios2_mulxss(uint32_t a, uint32_t b);
struct computed nios2_mulxsu(uint32_t a, uint32_t b);
struct computed nios2_mulxuu(uint32_t a, uint32_t b);
struct computed nios2_div(uint32_t a, uint32_t b);
struct computed nios2_divu(uint32_t a, uint32_t b);

// These fit a lowered and timed operation to the core's hardware, adding the cycles that depend on
// its operands.
void nios2_fit_division(const struct nios2_core *core, struct op *op);
void nios2_fit_shift(const struct nios2_core *core, struct op *op);

#endif
