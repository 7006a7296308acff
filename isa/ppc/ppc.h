// The PowerPC core of the MPC565. A board copies `ppc_mpc565` and changes what it needs:
//
//     struct ppc_core cpu = ppc_mpc565;
//     cpu.vectors = 0x3F7000;
//
// `&cpu.core` then stands for all of it, so copy the whole struct and never that member alone.
#ifndef ISA_PPC_PPC_H
#define ISA_PPC_PPC_H

#include "isa/arch.h"

struct ppc_core {
    struct core core;
    // For the linux board: user mode, with the instructions that the kernel would emulate, and
    // the architecture's floating point without the MPC565's software assistance.
    bool is_linux_process;
    // Where vector 0 is while MSR.IP is clear; the others follow at steps of 0x100. On the chip it
    // is 0. Another address stands for a monitor that passes exceptions on to a table in RAM.
    uint32_t vectors;
};

extern const struct arch ppc_arch;
extern const struct ppc_core ppc_mpc565;

// `core->arch` must be &ppc_arch.
static inline const struct ppc_core *ppc_core_of(const struct core *core) {
    return (const struct ppc_core *)core;
}

#endif
