// Disassembly by capstone, mended where it lacks or misreads an instruction of this core.
#include <capstone/capstone.h>
#include <glib.h>
#include <string.h>

#include "isa/ppc/instruction.h"

#define PRINT(text, ...) g_snprintf(text, DISASSEMBLY_SIZE, __VA_ARGS__)

// A handle cannot be shared between threads, and is cheap enough to open for each word.
static bool ask_capstone(uint32_t word, uint32_t pc, char text[DISASSEMBLY_SIZE]) {
    csh handle;
    if (cs_open(CS_ARCH_PPC, CS_MODE_32 | CS_MODE_BIG_ENDIAN, &handle) != CS_ERR_OK)
        return false;
    uint32_t code = GUINT32_TO_BE(word);
    cs_insn *found;
    size_t count = cs_disasm(handle, (const uint8_t *)&code, sizeof code, pc, 1, &found);
    if (count) {
        PRINT(text, "%s %s", found->mnemonic, found->op_str);
        g_strchomp(text);
        cs_free(found, count);
    }
    cs_close(&handle);
    return count;
}

static bool is(const struct ppc_instruction *row, const char *mnemonic) {
    return strcmp(row->mnemonic, mnemonic) == 0;
}

static void print_overflow_form(const struct ppc_instruction *row, uint32_t word, char *text) {
    PRINT(text, "%so%s r%u, r%u", row->mnemonic, field_rc(word) ? "." : "", field_rd(word),
          field_ra(word));
    struct op op = ppc_lower(row, word);
    size_t length = strlen(text);
    if (op.a != REG_ZERO && op.b != REG_ZERO)
        g_snprintf(text + length, DISASSEMBLY_SIZE - length, ", r%u", field_rb(word));
}

static void print_numeric_bc(uint32_t word, uint32_t pc, char *text) {
    PRINT(text, "bc%s%s %u, %u, 0x%x", field_lk(word) ? "l" : "", field_aa(word) ? "a" : "",
          field_bo(word), field_bi(word), (field_aa(word) ? 0 : pc) + field_bd(word));
}

static bool print_mended(const struct ppc_instruction *row, uint32_t word, uint32_t pc,
                         char *text) {
    if (row->encoding.has_oe && field_oe(word))
        print_overflow_form(row, word, text);
    else if (is(row, "bc") && (field_bo(word) & BO_ALWAYS) == BO_ALWAYS)
        print_numeric_bc(word, pc, text);
    else if (is(row, "lswx") || is(row, "stswx"))
        PRINT(text, "%s r%u, %s%u, r%u", row->mnemonic, field_rd(word), field_ra(word) ? "r" : "",
              field_ra(word), field_rb(word));
    else if (is(row, "fcmpo"))
        PRINT(text, "fcmpo cr%u, f%u, f%u", field_crfd(word), field_ra(word), field_rb(word));
    else if (is(row, "mcrxr"))
        PRINT(text, "mcrxr cr%u", field_crfd(word));
    else
        return false;
    return true;
}

void ppc_disassemble(uint32_t word, uint32_t pc, char text[DISASSEMBLY_SIZE]) {
    const struct ppc_instruction *row = ppc_find(word);
    if (row == &ppc_illegal)
        PRINT(text, ".long 0x%08x", word);
    else if (!print_mended(row, word, pc, text) && !ask_capstone(word, pc, text))
        PRINT(text, ".long 0x%08x # %s", word, row->mnemonic);
}
