// The instructions that need supervisor state: the MSR, the time base and the other SPRs. That
// state is not simulated, and an exception of their own tells them from illegal words.
#include "isa/ppc/instruction.h"

// Every supervisor-level SPR has this bit in its number.
enum { SPR_SUPERVISOR = 0x10 };
enum { SPR_TBL = 268, SPR_TBU = 269 };

static void unsupported(struct cpu *cpu) {
    cpu->exception = PPC_UNSUPPORTED_SUPERVISOR;
}

// clang-format off
#define ANY_SUPERVISOR_SPR(xo) ENCODING(31, SPR_FIELD(SPR_SUPERVISOR) | WORD_BITS(21, 30), \
                                        SPR_FIELD(SPR_SUPERVISOR) | (xo) << 1, false)

static const struct ppc_instruction rows[] = {
    {"rfi",   X_FORM(19, 50),               PPC_CONTEXT_SWITCH, NULL, HELPER(unsupported)},
    {"mfmsr", X_FORM(31, 83),               PPC_CONTROL,        NULL, HELPER(unsupported)},
    {"mtmsr", X_FORM(31, 146),              PPC_SERIALISING,    NULL, HELPER(unsupported)},
    {"mfspr", ANY_SUPERVISOR_SPR(XO_MFSPR), PPC_CONTROL,        NULL, HELPER(unsupported)},
    {"mtspr", ANY_SUPERVISOR_SPR(XO_MTSPR), PPC_SERIALISING,    NULL, HELPER(unsupported)},
    {"mftb",  X_FORM(31, 371),              PPC_CONTROL,        NULL, HELPER(unsupported)},
    {"mftbl", MFSPR(SPR_TBL),               PPC_CONTROL,        NULL, HELPER(unsupported)},
    {"mftbu", MFSPR(SPR_TBU),               PPC_CONTROL,        NULL, HELPER(unsupported)},
};
// clang-format on

const struct ppc_chapter ppc_supervisor = CHAPTER(rows);
