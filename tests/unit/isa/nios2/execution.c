// What QEMU cannot tell: absent hardware, absent checks, and which operations a word becomes.
// Expected values are worked from docs/reference/nios2-core.md, and the words come from the GNU
// assembler.
#include "tests/unit/isa/nios2/bench.h"
#include "tests/unit/isa/nios2/random.h"
#include "tests/unit/runner.h"

enum { UNMAPPED = 0x4000 };

static struct nios2_core checking_core(void) {
    struct nios2_core core = nios2_default_core(NIOS2_FAST);
    core.divider = NIOS2_DIVIDER_RADIX_2;
    core.checks_division = true;
    core.checks_alignment = true;
    core.has_custom_instructions = true;
    return core;
}

// What the default /e raises, and an /f with every check and custom logic. r5 is 0.
static const struct {
    uint32_t word, r4;
    const char *economy, *checking;
} raisers[] = {
    {0x003B683A, 0, "trap", "trap"},                                           // trap 0
    {0x003DA03A, 0, "break", "break"},                                         // break 0
    {0x20C000E4, 0, "unimplemented instruction", "none"},                      // muli r3, r4, 3
    {0x2146383A, 0, "unimplemented instruction", "unimplemented instruction"}, // mulxuu r3, r4, r5
    {0x2147203A, 0, "unimplemented instruction", "division error"},            // divu r3, r4, r5
    {0xFFFFFFFF, 0, "illegal instruction", "illegal instruction"},
    {0x20C00038, 0, "illegal instruction", "illegal instruction"}, // rdprs r3, r4, 0
    {0x2147C032, 0, "none", "unmodelled: custom instruction"},     // custom 0, r3, r4, r5
    {0x20C00017, 2, "none", "misaligned data address"},            // ldw r3, 0(r4)
    {0x20C0000D, 1, "none", "misaligned data address"},            // sth r3, 0(r4)
    {0x20C00007, 1, "none", "none"},                               // ldb r3, 0(r4)
    {0x203EE83A, 2, "none", "misaligned destination address"},     // callr r4
    {0x00000086, 0, "none", "misaligned destination address"},     // br .+6
    {0x2000009E, 0, "none", "none"},                               // bne r4, r0, .+6
    {0x20C00015, UNMAPPED, "bus error", "bus error"},              // stw r3, 0(r4)
    {0x2000007B, UNMAPPED, "none", "none"},                        // flushd 1(r4)
};

static const char *raised_by(struct nios2_core core, uint32_t word, uint32_t r4) {
    struct step step = nios2_step(core, word, r4, 0);
    static const struct bits nothing;
    if (step.cpu.exception != EXCEPTION_NONE)
        ck_assert_mem_eq(&step.written, &nothing, sizeof nothing);
    return nios2_arch.exception_names[step.cpu.exception];
}

TEST_EACH(the_options_decide_what_is_raised_and_then_nothing_is_written, raisers) {
    uint32_t word = raisers[_i].word;
    uint32_t r4 = raisers[_i].r4;
    ck_assert_str_eq(raised_by(nios2_default_core(NIOS2_ECONOMY), word, r4), raisers[_i].economy);
    ck_assert_str_eq(raised_by(checking_core(), word, r4), raisers[_i].checking);
}

TEST(unchecked_misaligned_data_loses_its_low_address_bits) {
    struct nios2_core core = nios2_default_core(NIOS2_ECONOMY);
    struct step step = nios2_step(core, 0x21400015, 7, 0x44332211); // stw r5, 0(r4)
    ck_assert_mem_eq(step.state.memory, "\0\0\0\0\x11\x22\x33\x44\0\0\0", 12);
}

TEST(a_jump_keeps_only_the_bits_that_the_pc_has) {
    struct nios2_core core = nios2_default_core(NIOS2_ECONOMY);
    core.instruction_address_bits = 16;
    ck_assert_uint_eq(nios2_step(core, 0x2000683A, 0x12345677, 0).cpu.next_pc, 0x5674); // jmp r4
}

TEST(unchecked_division_errors_have_a_result) {
    struct nios2_core core = checking_core();
    core.checks_division = false;
    uint32_t div = 0x2147283A;  // div r3, r4, r5
    uint32_t divu = 0x2147203A; // divu r3, r4, r5
    ck_assert_uint_eq(nios2_step(core, div, 5, 0).state.registers[3], 0xFFFFFFFF);
    ck_assert_uint_eq(nios2_step(core, divu, 5, 0).state.registers[3], 0xFFFFFFFF);
    ck_assert_uint_eq(nios2_step(core, div, 0x80000000, ~0U).state.registers[3], 0x80000000);
}

TEST(implied_registers_are_those_that_the_word_names) {
    struct nios2_core core = nios2_default_core(NIOS2_ECONOMY);
    uint32_t bare_ret = 0x0000283A;
    uint32_t bare_callr = 0x0000E83A;
    ck_assert_uint_eq(nios2_step(core, bare_ret | with_a(4), 0x40, 0).cpu.next_pc, 0x40);
    ck_assert_uint_eq(nios2_step(core, bare_callr | with_c(3), 0, 0).state.registers[3], PC + 4);
}

// With A = 4, B = 5 and C = 3; IMM5 is 4. r4 is 0x80000018 and r5 is 8.
static const struct {
    uint32_t codes;
    unsigned changed;
    uint32_t value, next_pc;
} reserved[] = {
    {0x02, 31, PC + 4, PC + 4},
    {0x09, 0, 0, PC + 4},
    {0x0A, 3, 0x80000010, PC + 4},
    {0x12, 3, 0x80000020, PC + 4},
    {0x32, 3, 0x80000020, PC + 4}, // An absent custom instruction.
    {0x38, 5, 0x8000181C, PC + 4}, // rdprs
    {0x3E, 0, 0, PC + 4 + 0x1804},
    {0x00 << 11 | 0x3A, 3, 0, PC + 4},
    {0x0A << 11 | 0x3A, 3, 0x88000001, PC + 4},
    {0x11 << 11 | 0x3A, 3, 0x80000018, 0x80000018},
    {0x22 << 11 | 0x3A, 3, 0x00000188, PC + 4},
    {0x23 << 11 | 0x3A, 3, 0x00001880, PC + 4},
    {0x2B << 11 | 0x3A, 3, 0x18800000, PC + 4},
    {0x38 << 11 | 0x3A, 3, 1, PC + 4},
};

TEST_EACH(an_unchecked_reserved_code_acts_as_on_the_classic_economy_core, reserved) {
    struct nios2_core core = nios2_default_core(NIOS2_ECONOMY);
    core.checks_opcodes = false;
    uint32_t word = reserved[_i].codes | with_a(4) | with_b(5) | with_c(3) | with_imm5(4);
    struct step step = nios2_step(core, word, 0x80000018, 8);
    ck_assert_uint_eq(step.cpu.exception, EXCEPTION_NONE);
    ck_assert_uint_eq(step.cpu.next_pc, reserved[_i].next_pc);
    ck_assert_uint_eq(step.state.registers[reserved[_i].changed], reserved[_i].value);
    for (unsigned i = 1; i < REG_GENERAL_COUNT; i++)
        ck_assert_int_eq(step.written.registers[i] != 0, i == reserved[_i].changed);
}

static const uint32_t readers_of_nothing[] = {
    0x0001883A, // nop
    0x00C00044, // movi r3, 1
    0x00000015, // stw r0, 0(r0)
    0x2000003B, // flushd 0(r4)
    0x2001483A, // initi r4
    0x2001717A, // wrctl cpuid, r4
    0x000731BA, // rdctl r3, ctl6
};

TEST_EACH(neither_r0_nor_an_operand_without_effect_is_a_fault_site, readers_of_nothing) {
    static const struct bits nothing;
    struct step step = nios2_step(checking_core(), readers_of_nothing[_i], 0, 0);
    ck_assert_mem_eq(&step.read, &nothing, sizeof nothing);
}

// The lane interpreter runs the others one lane at a time.
TEST(only_rare_instructions_lack_a_vector_form) {
    struct nios2_core core = nios2_default_core(NIOS2_FAST);
    core.has_mulx = true;
    core.divider = NIOS2_DIVIDER_RADIX_2;
    nios2_derive_core(&core);
    g_autoptr(GString) names = g_string_new("");
    for (unsigned code = 0; code < NIOS2_CODE_COUNT; code++) {
        uint32_t words[TIMING_WINDOW] = {nios2_bare_word(code) | with_a(4) | with_b(5)};
        struct op op;
        core_decode(&core.core, words, &op);
        uint8_t kind = op.kind;
        if (nios2_instructions[code].mnemonic && (kind == OP_HELPER || kind == OP_COMPUTE))
            g_string_append_printf(names, "%s ", nios2_instructions[code].mnemonic);
    }
    ck_assert_str_eq(names->str, "rdprs eret bret wrprs divu div rdctl trap wrctl break ");
}
