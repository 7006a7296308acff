// The floating-point instructions that the core has. They are not simulated, and raise an exception
// of their own so that results tell them from the words that the real core refuses.
#include "isa/ppc/instruction.h"

static void unsupported(struct cpu *cpu) {
    cpu->exception = PPC_UNSUPPORTED_FLOAT;
}

// clang-format off
static const struct ppc_instruction rows[] = {
    {"lfs",     D_FORM(48),      PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfsx",    X_FORM(31, 535), PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfsu",    D_FORM(49),      PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfsux",   X_FORM(31, 567), PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfd",     D_FORM(50),      PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfdx",    X_FORM(31, 599), PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfdu",    D_FORM(51),      PPC_LOAD,        NULL, HELPER(unsupported)},
    {"lfdux",   X_FORM(31, 631), PPC_LOAD,        NULL, HELPER(unsupported)},
    {"stfs",    D_FORM(52),      PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfsx",   X_FORM(31, 663), PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfsu",   D_FORM(53),      PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfsux",  X_FORM(31, 695), PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfd",    D_FORM(54),      PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfdx",   X_FORM(31, 727), PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfdu",   D_FORM(55),      PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfdux",  X_FORM(31, 759), PPC_STORE,       NULL, HELPER(unsupported)},
    {"stfiwx",  X_FORM(31, 983), PPC_STORE,       NULL, HELPER(unsupported)},

    {"fadd",    A_FORM(63, 21),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fadds",   A_FORM(59, 21),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fsub",    A_FORM(63, 20),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fsubs",   A_FORM(59, 20),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmul",    A_FORM(63, 25),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmuls",   A_FORM(59, 25),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fdiv",    A_FORM(63, 18),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fdivs",   A_FORM(59, 18),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmadd",   A_FORM(63, 29),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmadds",  A_FORM(59, 29),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmsub",   A_FORM(63, 28),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmsubs",  A_FORM(59, 28),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fnmadd",  A_FORM(63, 31),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fnmadds", A_FORM(59, 31),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fnmsub",  A_FORM(63, 30),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fnmsubs", A_FORM(59, 30),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},

    {"frsp",    X_FORM(63, 12),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fctiw",   X_FORM(63, 14),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fctiwz",  X_FORM(63, 15),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fmr",     X_FORM(63, 72),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fneg",    X_FORM(63, 40),  PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fabs",    X_FORM(63, 264), PPC_ARITHMETIC,  NULL, HELPER(unsupported)},
    {"fnabs",   X_FORM(63, 136), PPC_ARITHMETIC,  NULL, HELPER(unsupported)},

    {"fcmpu",   X_FORM(63, 0),   PPC_LOGICAL,     NULL, HELPER(unsupported)},
    {"fcmpo",   X_FORM(63, 32),  PPC_LOGICAL,     NULL, HELPER(unsupported)},

    {"mffs",    X_FORM(63, 583), PPC_CONTROL,     NULL, HELPER(unsupported)},
    {"mcrfs",   X_FORM(63, 64),  PPC_CONTROL,     NULL, HELPER(unsupported)},
    {"mtfsfi",  X_FORM(63, 134), PPC_CONTROL,     NULL, HELPER(unsupported)},
    {"mtfsf",   X_FORM(63, 711), PPC_CONTROL,     NULL, HELPER(unsupported)},
    {"mtfsb0",  X_FORM(63, 70),  PPC_CONTROL,     NULL, HELPER(unsupported)},
    {"mtfsb1",  X_FORM(63, 38),  PPC_CONTROL,     NULL, HELPER(unsupported)},
};
// clang-format on

const struct ppc_chapter ppc_float = CHAPTER(rows);
