// Every instruction of R1.
#include "isa/nios2/instruction.h"
#include "isa/nios2/mul_div_shift.h"

// clang-format off
#define UNCACHED(operation) {.kind = (operation), .flags = OP_UNCACHED}
#define JUMP_IN_SEGMENT {.kind = OP_JUMP, .mask = JUMP_SEGMENT}

const struct nios2_instruction nios2_instructions[NIOS2_CODE_COUNT] = {
    [I_TYPE(0x17)] = {"ldw",     NIOS2_LOAD_WORD,  FORMAT_LOAD,         {.kind = OP_LOAD_32}},
    [I_TYPE(0x0F)] = {"ldh",     NIOS2_LOAD_HALF,  FORMAT_LOAD,         {.kind = OP_LOAD_16_SIGNED}},
    [I_TYPE(0x0B)] = {"ldhu",    NIOS2_LOAD_HALF,  FORMAT_LOAD,         {.kind = OP_LOAD_16}},
    [I_TYPE(0x07)] = {"ldb",     NIOS2_LOAD_BYTE,  FORMAT_LOAD,         {.kind = OP_LOAD_8_SIGNED}},
    [I_TYPE(0x03)] = {"ldbu",    NIOS2_LOAD_BYTE,  FORMAT_LOAD,         {.kind = OP_LOAD_8}},
    [I_TYPE(0x15)] = {"stw",     NIOS2_STORE,      FORMAT_STORE,        {.kind = OP_STORE_32}},
    [I_TYPE(0x0D)] = {"sth",     NIOS2_STORE,      FORMAT_STORE,        {.kind = OP_STORE_16}},
    [I_TYPE(0x05)] = {"stb",     NIOS2_STORE,      FORMAT_STORE,        {.kind = OP_STORE_8}},

    [I_TYPE(0x37)] = {"ldwio",   NIOS2_LOAD_WORD,  FORMAT_LOAD,         UNCACHED(OP_LOAD_32)},
    [I_TYPE(0x2F)] = {"ldhio",   NIOS2_LOAD_HALF,  FORMAT_LOAD,         UNCACHED(OP_LOAD_16_SIGNED)},
    [I_TYPE(0x2B)] = {"ldhuio",  NIOS2_LOAD_HALF,  FORMAT_LOAD,         UNCACHED(OP_LOAD_16)},
    [I_TYPE(0x27)] = {"ldbio",   NIOS2_LOAD_BYTE,  FORMAT_LOAD,         UNCACHED(OP_LOAD_8_SIGNED)},
    [I_TYPE(0x23)] = {"ldbuio",  NIOS2_LOAD_BYTE,  FORMAT_LOAD,         UNCACHED(OP_LOAD_8)},
    [I_TYPE(0x35)] = {"stwio",   NIOS2_STORE,      FORMAT_STORE,        UNCACHED(OP_STORE_32)},
    [I_TYPE(0x2D)] = {"sthio",   NIOS2_STORE,      FORMAT_STORE,        UNCACHED(OP_STORE_16)},
    [I_TYPE(0x25)] = {"stbio",   NIOS2_STORE,      FORMAT_STORE,        UNCACHED(OP_STORE_8)},

    [R_TYPE(0x31)] = {"add",     NIOS2_ARITHMETIC, FORMAT_C_A_B,        {.kind = OP_ADD}},
    [I_TYPE(0x04)] = {"addi",    NIOS2_ARITHMETIC, FORMAT_B_A_SIGNED,   {.kind = OP_ADD}},
    [R_TYPE(0x39)] = {"sub",     NIOS2_ARITHMETIC, FORMAT_C_A_B,        {.kind = OP_SUBTRACT}},
    [R_TYPE(0x27)] = {"mul",     NIOS2_MULTIPLY,   FORMAT_C_A_B,        {.kind = OP_MULTIPLY}},
    [I_TYPE(0x24)] = {"muli",    NIOS2_MULTIPLY,   FORMAT_B_A_SIGNED,   {.kind = OP_MULTIPLY}},

    [R_TYPE(0x0E)] = {"and",     NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_AND}},
    [I_TYPE(0x0C)] = {"andi",    NIOS2_LOGICAL,    FORMAT_B_A_UNSIGNED, {.kind = OP_AND}},
    [I_TYPE(0x2C)] = {"andhi",   NIOS2_LOGICAL,    FORMAT_B_A_HIGH,     {.kind = OP_AND}},
    [R_TYPE(0x16)] = {"or",      NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_OR}},
    [I_TYPE(0x14)] = {"ori",     NIOS2_LOGICAL,    FORMAT_B_A_UNSIGNED, {.kind = OP_OR}},
    [I_TYPE(0x34)] = {"orhi",    NIOS2_LOGICAL,    FORMAT_B_A_HIGH,     {.kind = OP_OR}},
    [R_TYPE(0x1E)] = {"xor",     NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_XOR}},
    [I_TYPE(0x1C)] = {"xori",    NIOS2_LOGICAL,    FORMAT_B_A_UNSIGNED, {.kind = OP_XOR}},
    [I_TYPE(0x3C)] = {"xorhi",   NIOS2_LOGICAL,    FORMAT_B_A_HIGH,     {.kind = OP_XOR}},
    [R_TYPE(0x06)] = {"nor",     NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_NOR}},

    [R_TYPE(0x08)] = {"cmpge",   NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_NOT_LESS}},
    [I_TYPE(0x08)] = {"cmpgei",  NIOS2_LOGICAL,    FORMAT_B_A_SIGNED,   {.kind = OP_SET_NOT_LESS}},
    [R_TYPE(0x10)] = {"cmplt",   NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_LESS}},
    [I_TYPE(0x10)] = {"cmplti",  NIOS2_LOGICAL,    FORMAT_B_A_SIGNED,   {.kind = OP_SET_LESS}},
    [R_TYPE(0x18)] = {"cmpne",   NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_UNEQUAL}},
    [I_TYPE(0x18)] = {"cmpnei",  NIOS2_LOGICAL,    FORMAT_B_A_SIGNED,   {.kind = OP_SET_UNEQUAL}},
    [R_TYPE(0x20)] = {"cmpeq",   NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_EQUAL}},
    [I_TYPE(0x20)] = {"cmpeqi",  NIOS2_LOGICAL,    FORMAT_B_A_SIGNED,   {.kind = OP_SET_EQUAL}},
    [R_TYPE(0x28)] = {"cmpgeu",  NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_NOT_BELOW}},
    [I_TYPE(0x28)] = {"cmpgeui", NIOS2_LOGICAL,    FORMAT_B_A_UNSIGNED, {.kind = OP_SET_NOT_BELOW}},
    [R_TYPE(0x30)] = {"cmpltu",  NIOS2_LOGICAL,    FORMAT_C_A_B,        {.kind = OP_SET_BELOW}},
    [I_TYPE(0x30)] = {"cmpltui", NIOS2_LOGICAL,    FORMAT_B_A_UNSIGNED, {.kind = OP_SET_BELOW}},

    [R_TYPE(0x1F)] = {"mulxss", NIOS2_MULTIPLY_EXTENDED, FORMAT_C_A_B, {.kind = OP_MULTIPLY_HIGH_SIGNED}},
    [R_TYPE(0x17)] = {"mulxsu", NIOS2_MULTIPLY_EXTENDED, FORMAT_C_A_B, {.kind = OP_MULTIPLY_HIGH_MIXED}},
    [R_TYPE(0x07)] = {"mulxuu", NIOS2_MULTIPLY_EXTENDED, FORMAT_C_A_B, {.kind = OP_MULTIPLY_HIGH}},
    [R_TYPE(0x25)] = {"div",    NIOS2_DIVIDE,            FORMAT_C_A_B, COMPUTE(nios2_div)},
    [R_TYPE(0x24)] = {"divu",   NIOS2_DIVIDE,            FORMAT_C_A_B, COMPUTE(nios2_divu)},

    [R_TYPE(0x03)] = {"rol",  NIOS2_SHIFT, FORMAT_C_A_B,    ROTATE_LEFT_BY_B},
    [R_TYPE(0x02)] = {"roli", NIOS2_SHIFT, FORMAT_C_A_IMM5, ROTATE_LEFT_BY_B},
    [R_TYPE(0x0B)] = {"ror",  NIOS2_SHIFT, FORMAT_C_A_B,    {.kind = OP_ROTATE_RIGHT_BY}},
    [R_TYPE(0x13)] = {"sll",  NIOS2_SHIFT, FORMAT_C_A_B,    {.kind = OP_SHIFT_LEFT}},
    [R_TYPE(0x12)] = {"slli", NIOS2_SHIFT, FORMAT_C_A_IMM5, {.kind = OP_SHIFT_LEFT}},
    [R_TYPE(0x1B)] = {"srl",  NIOS2_SHIFT, FORMAT_C_A_B,    {.kind = OP_SHIFT_RIGHT}},
    [R_TYPE(0x1A)] = {"srli", NIOS2_SHIFT, FORMAT_C_A_IMM5, {.kind = OP_SHIFT_RIGHT}},
    [R_TYPE(0x3B)] = {"sra",  NIOS2_SHIFT, FORMAT_C_A_B,    {.kind = OP_SHIFT_SIGNED}},
    [R_TYPE(0x3A)] = {"srai", NIOS2_SHIFT, FORMAT_C_A_IMM5, {.kind = OP_SHIFT_SIGNED}},

    [I_TYPE(0x0E)] = {"bge",  NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_NOT_LESS}},
    [I_TYPE(0x16)] = {"blt",  NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_LESS}},
    [I_TYPE(0x1E)] = {"bne",  NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_UNEQUAL}},
    [I_TYPE(0x26)] = {"beq",  NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_EQUAL}},
    [I_TYPE(0x2E)] = {"bgeu", NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_NOT_BELOW}},
    [I_TYPE(0x36)] = {"bltu", NIOS2_BRANCH, FORMAT_A_B_LABEL, {.kind = OP_BRANCH_BELOW}},

    [I_TYPE(0x06)] = {"br",     NIOS2_BRANCH,        FORMAT_LABEL, JUMP_RELATIVE},
    [I_TYPE(0x00)] = {"call",   NIOS2_DIRECT_JUMP,   FORMAT_CALL,  JUMP_IN_SEGMENT},
    [I_TYPE(0x01)] = {"jmpi",   NIOS2_DIRECT_JUMP,   FORMAT_JMPI,  JUMP_IN_SEGMENT},
    [R_TYPE(0x1D)] = {"callr",  NIOS2_INDIRECT_JUMP, FORMAT_CALLR, {.kind = OP_JUMP}},
    [R_TYPE(0x0D)] = {"jmp",    NIOS2_INDIRECT_JUMP, FORMAT_A,     {.kind = OP_JUMP}},
    [R_TYPE(0x05)] = {"ret",    NIOS2_INDIRECT_JUMP, FORMAT_RET,   {.kind = OP_JUMP}},
    [R_TYPE(0x1C)] = {"nextpc", NIOS2_OTHER,         FORMAT_C,     JUMP_TO_NEXT},

    [R_TYPE(0x2D)] = {"trap",  NIOS2_RAISE,          FORMAT_TRAP,  HELPER(nios2_trap)},
    [R_TYPE(0x34)] = {"break", NIOS2_RAISE,          FORMAT_BREAK, HELPER(nios2_break)},
    [R_TYPE(0x01)] = {"eret",  NIOS2_CHANGE_CONTROL, FORMAT_ERET,  IN_CORE(nios2_eret)},
    [R_TYPE(0x09)] = {"bret",  NIOS2_CHANGE_CONTROL, FORMAT_BRET,  IN_CORE(nios2_bret)},
    [R_TYPE(0x26)] = {"rdctl", NIOS2_READ_CONTROL,   FORMAT_RDCTL, IN_CORE(nios2_rdctl)},
    [R_TYPE(0x2E)] = {"wrctl", NIOS2_CHANGE_CONTROL, FORMAT_WRCTL, IN_CORE(nios2_wrctl)},

    [I_TYPE(0x3B)] = {"flushd",  NIOS2_DATA_CACHE,      FORMAT_ADDRESS,    HELPER(nios2_flushd)},
    [I_TYPE(0x1B)] = {"flushda", NIOS2_DATA_CACHE,      FORMAT_ADDRESS,    HELPER(nios2_flushda)},
    [I_TYPE(0x33)] = {"initd",   NIOS2_DATA_CACHE,      FORMAT_ADDRESS,    HELPER(nios2_initd)},
    [I_TYPE(0x13)] = {"initda",  NIOS2_DATA_CACHE,      FORMAT_ADDRESS,    HELPER(nios2_initda)},
    [R_TYPE(0x0C)] = {"flushi",  NIOS2_PIPELINE_FLUSH,  FORMAT_A,          HELPER(nios2_flushi)},
    [R_TYPE(0x29)] = {"initi",   NIOS2_PIPELINE_FLUSH,  FORMAT_A,          HELPER(nios2_flushi)},
    [R_TYPE(0x04)] = {"flushp",  NIOS2_PIPELINE_FLUSH,  FORMAT_NONE,       NO_EFFECT},
    [R_TYPE(0x36)] = {"sync",    NIOS2_OTHER,           FORMAT_NONE,       NO_EFFECT},

    // No core here has the hardware for these, so nios2_row_for always gives another row.
    [I_TYPE(0x38)] = {"rdprs",   NIOS2_SHADOW_REGISTER, FORMAT_B_A_SIGNED, NO_EFFECT},
    [R_TYPE(0x14)] = {"wrprs",   NIOS2_SHADOW_REGISTER, FORMAT_C_A,        NO_EFFECT},
    [I_TYPE(0x32)] = {"custom",  NIOS2_CUSTOM,          FORMAT_CUSTOM,     NO_EFFECT},
};
// clang-format on
