// The PowerPC core of the MPC565.
#ifndef ISA_PPC_PPC_H
#define ISA_PPC_PPC_H

#include "isa/arch.h"

extern const struct arch ppc_arch;
extern const struct core ppc_mpc565_core;

#endif
