// The core's registers and exceptions, beyond those that the shared operations know.
#ifndef ISA_PPC_STATE_H
#define ISA_PPC_STATE_H

#include "isa/cpu.h"

enum {
    PPC_RESERVATION = REG_PRIVATE, // 1 from lwarx until stwcx., else 0.
    PPC_SLOTS_USED,
};

// XER is REG_FLAGS.
#define XER_IMPLEMENTED 0xE000FF7FU
#define XER_FLAGS (FLAG_SUMMARY_OVERFLOW | FLAG_OVERFLOW | FLAG_CARRY)
#define XER_BYTE_COUNT 0x7FU

// Bits of a CR field.
enum { CR_LT = 8, CR_GT = 4, CR_EQ = 2, CR_SO = 1, CR_FIELD = 15 };

enum ppc_exception {
    PPC_MACHINE_CHECK = EXCEPTION_NONE + 1,
    PPC_ILLEGAL_INSTRUCTION,
    PPC_ALIGNMENT,
    PPC_TRAP,
    PPC_SYSTEM_CALL,
    PPC_PRIVILEGED_INSTRUCTION,
    PPC_UNSUPPORTED_FLOAT,
    PPC_UNSUPPORTED_SUPERVISOR,
    PPC_EXCEPTION_COUNT
};

static inline uint32_t cr_bit_mask(uint32_t bit) {
    return 0x80000000U >> bit;
}

static inline uint8_t cr_field_shift(uint32_t field) {
    return (uint8_t)(28 - 4 * field);
}

static inline uint32_t cr_read_field(struct cpu *cpu, uint32_t field) {
    unsigned shift = cr_field_shift(field);
    return cpu_read_bits(cpu, REG_CONDITION, (uint32_t)CR_FIELD << shift) >> shift;
}

static inline void cr_write_field(struct cpu *cpu, uint32_t field, uint32_t value) {
    unsigned shift = cr_field_shift(field);
    cpu_write_bits(cpu, REG_CONDITION, (uint32_t)CR_FIELD << shift, value << shift);
}

static inline bool cr_read_bit(struct cpu *cpu, uint32_t bit) {
    uint32_t mask = cr_bit_mask(bit);
    return cpu_read_bits(cpu, REG_CONDITION, condition_field_of(mask)) & mask;
}

#endif
