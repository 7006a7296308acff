// The Nios II cores (R1), which are configured for each system. A board starts from a variant's
// defaults, changes what its description says, and has the rest derived:
//
//     struct nios2_core cpu = nios2_default_core(NIOS2_FAST);
//     cpu.exception_address = 0x800020;
//     nios2_derive_core(&cpu);
//
// `&cpu.core` then stands for all of it, so copy the whole struct and never that member alone.
//
// In the comments, CAPITALS are macros of system.h without their ALT_CPU_ prefix, which .sopcinfo
// repeats as embeddedsw.CMacro assignments. Other names are .sopcinfo parameters. Those keep their
// values when they do not apply (an /e may name a multiplier), so the macros say what is present.
#ifndef ISA_NIOS2_NIOS2_H
#define ISA_NIOS2_NIOS2_H

#include "isa/cpu/arch.h"

// CPU_IMPLEMENTATION "tiny", "small", "fast"; impl Tiny, Small, Fast.
enum nios2_variant { NIOS2_ECONOMY, NIOS2_STANDARD, NIOS2_FAST, NIOS2_VARIANT_COUNT };

// Classic: muldiv_multiplierType. Gen2: multiplierType.
enum nios2_multiplier {
    NIOS2_MULTIPLIER_NONE,     // HARDWARE_MULTIPLY_PRESENT 0
    NIOS2_MULTIPLIER_LOGIC,    // LogicElementsFast; mul_slow32
    NIOS2_MULTIPLIER_EMBEDDED, // EmbeddedMulFast
    NIOS2_MULTIPLIER_16_BIT,   // mul_fast32, and mul_fast64 from 16-bit multipliers
    NIOS2_MULTIPLIER_32_BIT,   // DSPBlock; stratix_dspblock_shift_mul
};

enum nios2_divider {
    NIOS2_DIVIDER_NONE,     // HARDWARE_DIVIDE_PRESENT 0
    NIOS2_DIVIDER_VARIABLE, // Classic: muldiv_divider
    NIOS2_DIVIDER_RADIX_2,  // Gen2: dividerType srt2
};

// A Classic core shifts with its multiplier. Gen2: shifterType.
enum nios2_shifter {
    NIOS2_SHIFTER_SERIAL,    // No multiplier; every /e
    NIOS2_SHIFTER_BY_FOURS,  // medium_le_shift
    NIOS2_SHIFTER_LOGIC,     // With NIOS2_MULTIPLIER_LOGIC on a Classic core
    NIOS2_SHIFTER_PIPELINED, // With another multiplier on a Classic core; fast_le_shift
};

// An MMU, an MPU, shadow registers, ECC and external interrupt controllers are not modelled.
struct nios2_core {
    struct core core; // Derived.

    enum nios2_variant variant;
    enum nios2_multiplier multiplier;
    bool has_mulx; // HARDWARE_MULX_PRESENT
    enum nios2_divider divider;
    enum nios2_shifter shifter;
    // customInstSlavesSystemInfo lists some; system.h has ALT_CI_ macros. Their logic is unknown,
    // so they raise UNMODELLED_CUSTOM_INSTRUCTION.
    bool has_custom_instructions;

    // HAS_ILLEGAL_INSTRUCTION_EXCEPTION; setting_illegalInstructionsTrap
    bool checks_opcodes;
    // HAS_DIVISION_ERROR_EXCEPTION; setting_preciseDivisionErrorException
    bool checks_division;
    // HAS_ILLEGAL_MEMORY_ACCESS_EXCEPTION; setting_preciseIllegalMemAccessException
    bool checks_alignment;
    // HAS_EXTRA_EXCEPTION_INFO; setting_extraExceptionInfo. The registers exception and badaddr.
    bool has_exception_info;
    // HAS_DEBUG_CORE. It takes `break` and holds the core, so `break_address` is not used.
    bool has_debug_module;
    // For the linux board: supervisor instructions trap, and misaligned data is put right.
    bool is_linux_process;

    uint32_t reset_address;     // RESET_ADDR; resetAbsoluteAddr
    uint32_t exception_address; // EXCEPTION_ADDR; exceptionAbsoluteAddr
    uint32_t break_address;     // BREAK_ADDR; breakAbsoluteAddr
    uint32_t cpuid;             // CPU_ID_VALUE; cpuID
    // internalIrqMaskSystemInfo, or bit n for each device's IRQ n. The bits that ienable has.
    uint32_t wired_interrupts;

    unsigned instruction_address_bits; // INST_ADDR_WIDTH; instAddrWidth. From 3 to 32.
    unsigned data_address_bits;        // DATA_ADDR_WIDTH; dataAddrWidth. From 1 to 32.
    bool has_bit_31_bypass;            // DCACHE_BYPASS_MASK; setting_bit31BypassDCache
};

// In the order of the manual's cause codes, which docs/reference/nios2-core.md lists.
enum nios2_exception {
    NIOS2_INTERRUPT = EXCEPTION_FIRST_OF_CORE,
    NIOS2_TRAP,
    NIOS2_UNIMPLEMENTED_INSTRUCTION,
    NIOS2_ILLEGAL_INSTRUCTION,
    NIOS2_MISALIGNED_DATA,
    NIOS2_MISALIGNED_DESTINATION,
    NIOS2_DIVISION_ERROR,
    NIOS2_SUPERVISOR_INSTRUCTION,
    NIOS2_BREAK,
    // The model's own, which have no handler.
    NIOS2_BUS_ERROR,
    NIOS2_WATCHDOG_RESET,
    NIOS2_EXCEPTION_COUNT
};

// What software means by the operand of `trap` or `break`.
enum {
    NIOS2_TRAP_SYSTEM_CALL = 0,
    NIOS2_BREAK_UNHANDLED_EXCEPTION = 0, // The HAL's last resort.
    NIOS2_BREAK_SEMIHOSTING = 1,
    NIOS2_BREAK_EXIT = 2, // The HAL's, with the status in r2.
};

extern const struct arch nios2_arch;
extern const struct gdb_view nios2_gdb_view;

// A usual core of the variant, derived: no divider, full-width addresses, every interrupt wired.
struct nios2_core nios2_default_core(enum nios2_variant variant);
// Sets `core->core` from the options, and drops those that the variant cannot have.
void nios2_derive_core(struct nios2_core *core);
// The bits of a data address that reach the bus. Applying them is the board's job.
uint32_t nios2_data_address_mask(const struct nios2_core *core);

// `core->arch` must be &nios2_arch.
static inline const struct nios2_core *nios2_core_of(const struct core *core) {
    return (const struct nios2_core *)core;
}

// The operand of the `trap` or `break` that raised NIOS2_TRAP or NIOS2_BREAK.
static inline unsigned nios2_trap_operand(uint32_t word) {
    return (word >> 6) & 31;
}

// R2 has other encodings under the same ELF machine number.
static inline bool nios2_elf_is_r2(uint32_t e_flags) {
    return e_flags & 1;
}

#endif
