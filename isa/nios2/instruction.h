// The instruction tables, indexed by a word's code: its OP or, for the R-type, its OPX.
//
//     [I_TYPE(0x04)] = {"addi", NIOS2_ARITHMETIC, FORMAT_B_A_SIGNED, {.kind = OP_ADD}}
//
// A row's format serves both the decoder and the disassembler.
#ifndef ISA_NIOS2_INSTRUCTION_H
#define ISA_NIOS2_INSTRUCTION_H

#include "isa/nios2/fields.h"
#include "isa/nios2/state.h"

// Instructions of a class have the same category and timing, and need the same hardware.
enum nios2_class {
    NIOS2_RESERVED, // Zero, as in the rows that a table leaves out.
    NIOS2_ARITHMETIC,
    NIOS2_MULTIPLY,
    NIOS2_MULTIPLY_EXTENDED,
    NIOS2_DIVIDE,
    NIOS2_LOGICAL,
    NIOS2_SHIFT,
    NIOS2_LOAD_WORD,
    NIOS2_LOAD_HALF,
    NIOS2_LOAD_BYTE,
    NIOS2_STORE,
    NIOS2_BRANCH,
    NIOS2_DIRECT_JUMP,
    NIOS2_INDIRECT_JUMP,
    NIOS2_RAISE,
    NIOS2_READ_CONTROL,
    NIOS2_CHANGE_CONTROL,
    NIOS2_SHADOW_REGISTER,
    NIOS2_DATA_CACHE,
    NIOS2_PIPELINE_FLUSH,
    NIOS2_CUSTOM,
    NIOS2_OTHER,
    NIOS2_CLASS_COUNT
};

// Named after the operands, in the order of the assembly syntax.
enum nios2_format {
    FORMAT_NONE,
    FORMAT_C_A_B,
    FORMAT_C_A_IMM5,
    FORMAT_C_A,
    FORMAT_C,
    FORMAT_A,
    FORMAT_B_A_SIGNED,
    FORMAT_B_A_UNSIGNED,
    FORMAT_B_A_HIGH,
    FORMAT_LOAD,
    FORMAT_STORE,
    FORMAT_ADDRESS,
    FORMAT_A_B_LABEL,
    FORMAT_LABEL,
    FORMAT_CALL,
    FORMAT_JMPI,
    FORMAT_CALLR,
    FORMAT_RET,
    FORMAT_ERET,
    FORMAT_BRET,
    FORMAT_TRAP,
    FORMAT_BREAK,
    FORMAT_RDCTL,
    FORMAT_WRCTL,
    FORMAT_CUSTOM,
    FORMAT_COUNT
};

struct nios2_instruction {
    const char *mnemonic;
    enum nios2_class class;
    enum nios2_format format;
    // The format adds the operands. A helper reads the word itself, and its operands serve only to
    // time the instructions before it.
    struct op op;
};

enum { CODES_PER_TYPE = 64, NIOS2_CODE_COUNT = 2 * CODES_PER_TYPE };

// clang-format off
#define I_TYPE(op) (op)
#define R_TYPE(opx) (CODES_PER_TYPE + (opx))

#define ROTATE_LEFT_BY_B {.kind = OP_ROTATE_BY, .mask = UINT32_MAX}
#define JUMP_RELATIVE {.kind = OP_JUMP, .mask = UINT32_MAX}
#define JUMP_TO_NEXT {.kind = OP_JUMP, .imm = 4, .mask = UINT32_MAX}
// clang-format on

static inline unsigned nios2_code(uint32_t word) {
    return field_op(word) == R_TYPE_OP ? R_TYPE(field_opx(word)) : I_TYPE(field_op(word));
}

extern const struct nios2_instruction nios2_instructions[NIOS2_CODE_COUNT];

// What a core that checks no opcodes makes of a word that is no instruction of its own.
const struct nios2_instruction *nios2_unchecked_row(uint32_t word);
// The row that this core executes for the word, which may be one that raises an exception.
const struct nios2_instruction *nios2_row_for(const struct nios2_core *core, uint32_t word);

// The row's operation with the word's operands, not yet fitted to a core or timed.
void nios2_lower(const struct nios2_instruction *row, uint32_t word, struct op *op);
// Whether the word has its unused and implied fields as an assembler writes them.
bool nios2_is_canonical(enum nios2_format format, uint32_t word);
// The operands as letters: A, B and C are registers, and a, b and c those of `custom`; k is a
// control register; s, u, 5 and n are immediates; l and j are the targets of a branch and a call.
const char *nios2_syntax(enum nios2_format format);

// The helpers of control.c, named after their instructions.
void nios2_rdctl(struct cpu *cpu);
void nios2_wrctl(struct cpu *cpu);
void nios2_trap(struct cpu *cpu);
void nios2_break(struct cpu *cpu);
void nios2_eret(struct cpu *cpu);
void nios2_bret(struct cpu *cpu);
void nios2_raise_illegal(struct cpu *cpu);

// What entering the handler adds to the instruction before it.
uint32_t nios2_entry_cycles(const struct nios2_core *core, unsigned exception);

// The members of nios2_arch.
void nios2_decode(const struct core *core, uint32_t word, struct op *op);
struct timing nios2_timing(const struct core *core, const struct op *op,
                           const uint32_t words[TIMING_WINDOW]);
bool nios2_as_value(const struct core *core, uint32_t word, struct op *op);
bool nios2_enter_handler(struct cpu *cpu);
unsigned nios2_pending_interrupt(struct cpu *cpu);
void nios2_disassemble(uint32_t word, uint32_t pc, char text[DISASSEMBLY_SIZE]);
enum category nios2_category(uint32_t word);

// The helpers of cache_control.c. `initi` does what `flushi` does.
void nios2_flushd(struct cpu *cpu);
void nios2_flushda(struct cpu *cpu);
void nios2_initd(struct cpu *cpu);
void nios2_initda(struct cpu *cpu);
void nios2_flushi(struct cpu *cpu);

#endif
