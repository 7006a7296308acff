// Names, categories, disassembly and derived options. The words come from the GNU assembler.
#include <elf.h>

#include "isa/nios2/nios2.h"
#include "tests/unit/runner.h"

enum { PC = 0x10001000 };

static const struct {
    uint32_t word;
    const char *text, *category;
} examples[] = {
    {0x00BFFFC4, "movi r2,-1", "load"},
    {0x06BFFFF4, "movhi gp,65535", "load"},
    {0x00600014, "movui at,32768", "load"},
    {0xE0BFFF23, "ldbuio r2,-4(fp)", "load"},
    {0xDFC00315, "stw ra,12(sp)", "store"},
    {0xDEFFF804, "addi sp,sp,-32", "arithmetic"},
    {0x00C5883A, "add r2,zero,r3", "arithmetic"},
    {0x1904B83A, "mulxsu r2,r3,r4", "arithmetic"},
    {0xCF71203A, "divu et,bt,ea", "arithmetic"},
    {0x103FFD1E, "bne r2,zero,0x10000ff8", "branch"},
    {0x00020000, "call 0x10002000", "branch"},
    {0x403EE83A, "callr r8", "branch"},
    {0xF800283A, "ret", "branch"},
    {0xD839883A, "mov fp,sp", "logical"},
    {0x0001883A, "nop", "logical"},
    {0x002AF0B0, "cmpltui zero,zero,43970", "logical"},
    {0x18BFC02C, "andhi r2,r3,65280", "logical"},
    {0x1805D7FA, "srai r2,r3,31", "logical"},
    {0x003D313A, "rdctl sstatus,ipending", "processor"},
    {0x100171BA, "wrctl ctl6,r2", "processor"},
    {0xEF80083A, "eret", "processor"},
    {0x003B6FFA, "trap 31", "processor"},
    {0x003DA07A, "break 1", "processor"},
    {0x10000033, "initd 0(r2)", "processor"},
    {0x0004E03A, "nextpc r2", "processor"},
    {0x1904FF32, "custom 252,r2,c3,r4", "processor"},
    {0xFFFFFFFF, "0xffffffff", "processor"},
    {0x190B887A, "0x190b887a # add", "arithmetic"}, // With a bit set in IMM5.
};

TEST_EACH(nios2_words_disassemble_in_gnu_syntax, examples) {
    char text[DISASSEMBLY_SIZE];
    nios2_arch.disassemble(examples[_i].word, PC, text);
    ck_assert_str_eq(text, examples[_i].text);
}

TEST_EACH(nios2_categories_follow_the_pseudo_instruction, examples) {
    ck_assert_str_eq(category_name(nios2_arch.category(examples[_i].word)), examples[_i].category);
}

TEST(nios2_registers_are_found_by_either_name) {
    ck_assert_uint_eq(nios2_arch.elf_machine, EM_ALTERA_NIOS2);
    ck_assert_uint_eq(arch_register_named(&nios2_arch, "sp")->slot, 27);
    ck_assert_uint_eq(arch_register_named(&nios2_arch, "zero")->mask, 0);
    ck_assert_str_eq(arch_register_named(&nios2_arch, "RA")->name, "r31");
    ck_assert_str_eq(arch_register_named(&nios2_arch, "ctl3")->name, "ienable");
    ck_assert_uint_eq(arch_register_named(&nios2_arch, "status")->mask, 1);
    ck_assert_int_eq(arch_register_named(&nios2_arch, "estatus")->group, REGISTERS_SYSTEM);
    ck_assert_ptr_null(arch_register_named(&nios2_arch, "ipending"));
}

TEST(the_operand_of_trap_and_break_is_found) {
    ck_assert_uint_eq(nios2_trap_operand(0x003B683A), NIOS2_TRAP_SYSTEM_CALL);  // trap 0
    ck_assert_uint_eq(nios2_trap_operand(0x003B6FFA), 31);                      // trap 31
    ck_assert_uint_eq(nios2_trap_operand(0x003DA07A), NIOS2_BREAK_SEMIHOSTING); // break 1
}

TEST(r2_is_told_by_the_elf_flags) {
    ck_assert(!nios2_elf_is_r2(0));
    ck_assert(nios2_elf_is_r2(1));
}

// Its .sopcinfo names the hardware of an /f all the same.
TEST(an_economy_core_drops_what_it_cannot_have) {
    struct nios2_core core = nios2_default_core(NIOS2_FAST);
    core.has_mulx = true;
    core.divider = NIOS2_DIVIDER_VARIABLE;
    core.checks_alignment = true;
    core.variant = NIOS2_ECONOMY;
    nios2_derive_core(&core);
    ck_assert_int_eq(core.multiplier, NIOS2_MULTIPLIER_NONE);
    ck_assert_int_eq(core.divider, NIOS2_DIVIDER_NONE);
    ck_assert_int_eq(core.shifter, NIOS2_SHIFTER_SERIAL);
    ck_assert_int_eq(core.core.misaligned_data, MISALIGNED_TRUNCATES);
    ck_assert(!core.has_mulx && !core.has_exception_info);
}

static const struct {
    enum nios2_variant variant;
    unsigned bits;
    bool has_bypass;
    uint32_t pc_mask, data_mask;
} widths[] = {
    {NIOS2_ECONOMY, 25, false, 0x01FFFFFC, 0x01FFFFFF},
    {NIOS2_ECONOMY, 32, false, 0xFFFFFFFC, 0x7FFFFFFF},
    {NIOS2_FAST, 32, true, 0xFFFFFFFC, 0x7FFFFFFF},
    {NIOS2_FAST, 32, false, 0xFFFFFFFC, 0xFFFFFFFF},
};

TEST_EACH(addresses_are_cut_to_the_width_of_their_master, widths) {
    struct nios2_core core = nios2_default_core(widths[_i].variant);
    core.instruction_address_bits = widths[_i].bits;
    core.data_address_bits = widths[_i].bits;
    core.has_bit_31_bypass = widths[_i].has_bypass;
    nios2_derive_core(&core);
    ck_assert_uint_eq(core.core.pc_mask, widths[_i].pc_mask);
    ck_assert_uint_eq(nios2_data_address_mask(&core), widths[_i].data_mask);
}
