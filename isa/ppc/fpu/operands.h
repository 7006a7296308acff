// The `operands` of floating-point rows. They serve only for timing, as the rows are helpers.
#ifndef ISA_PPC_FPU_OPERANDS_H
#define ISA_PPC_FPU_OPERANDS_H

#include "isa/ppc/fpu/registers.h"
#include "isa/ppc/instruction.h"

static inline void frd_only(struct op *op, uint32_t word) {
    op->d = fpr_slot(field_frd(word));
}

static inline void frd_frb(struct op *op, uint32_t word) {
    frd_only(op, word);
    op->b = fpr_slot(field_frb(word));
}

static inline void fra_frb(struct op *op, uint32_t word) {
    op->a = fpr_slot(field_fra(word));
    op->b = fpr_slot(field_frb(word));
}

// An operation has no room for a third source. The row's class says that frC is one.
static inline void frd_fra_frb(struct op *op, uint32_t word) {
    frd_only(op, word);
    fra_frb(op, word);
}

static inline void frd_fra_frc(struct op *op, uint32_t word) {
    frd_only(op, word);
    op->a = fpr_slot(field_fra(word));
    op->b = fpr_slot(field_frc(word));
}

#endif
