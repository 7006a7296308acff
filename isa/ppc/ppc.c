#include "isa/ppc/ppc.h"

#include <elf.h>

#include "isa/ppc/instruction.h"

// clang-format off
#define GPR_NAMED(n, abi_name) {"r" #n, abi_name, n, 1, REGISTERS_GENERAL, UINT32_MAX}
#define GPR(n) GPR_NAMED(n, NULL)

static const struct register_info registers[] = {
    GPR(0), GPR_NAMED(1, "sp"), GPR(2), GPR(3), GPR(4), GPR(5), GPR(6), GPR(7),
    GPR(8), GPR(9), GPR(10), GPR(11), GPR(12), GPR(13), GPR(14), GPR(15),
    GPR(16), GPR(17), GPR(18), GPR(19), GPR(20), GPR(21), GPR(22), GPR(23),
    GPR(24), GPR(25), GPR(26), GPR(27), GPR(28), GPR(29), GPR(30), GPR(31),
    {"lr", NULL, REG_LINK, 1, REGISTERS_USER, UINT32_MAX},
    {"ctr", NULL, REG_COUNTER, 1, REGISTERS_USER, UINT32_MAX},
    {"cr", NULL, REG_CONDITION, 1, REGISTERS_USER, UINT32_MAX},
    {"xer", NULL, REG_FLAGS, 1, REGISTERS_USER, XER_IMPLEMENTED},
};
// clang-format on

static const char *const exception_names[PPC_EXCEPTION_COUNT] = {
    [EXCEPTION_NONE] = "none",
    [PPC_MACHINE_CHECK] = "machine check",
    [PPC_ILLEGAL_INSTRUCTION] = "illegal instruction",
    [PPC_ALIGNMENT] = "alignment",
    [PPC_TRAP] = "trap",
    [PPC_SYSTEM_CALL] = "system call",
    [PPC_PRIVILEGED_INSTRUCTION] = "privileged instruction",
    [PPC_UNSUPPORTED_FLOAT] = "unsupported floating-point instruction",
    [PPC_UNSUPPORTED_SUPERVISOR] = "unsupported supervisor instruction",
};

static void reset(const struct core *core, uint32_t *file) {
    (void)core;
    file[PPC_RESERVATION] = 0;
}

const struct arch ppc_arch = {
    .name = "PowerPC",
    .elf_machine = EM_PPC,
    .big_endian = true,
    .registers = registers,
    .register_count = sizeof registers / sizeof registers[0],
    .slots_used = PPC_SLOTS_USED,
    .stack_pointer = 1,
    .return_address = REG_LINK,
    .first_argument = 3,
    .result = 3,
    .exception_names = exception_names,
    .exception_count = PPC_EXCEPTION_COUNT,
    .exception_for =
        {
            [FAULT_FETCH] = PPC_MACHINE_CHECK,
            [FAULT_LOAD] = PPC_MACHINE_CHECK,
            [FAULT_STORE] = PPC_MACHINE_CHECK,
            [FAULT_MISALIGNED_DATA] = PPC_ALIGNMENT,
            [FAULT_MISALIGNED_JUMP] = PPC_ALIGNMENT,
        },
    .reset = reset,
    .decode = ppc_decode,
    .disassemble = ppc_disassemble,
    .category = ppc_category,
};

const struct ppc_core ppc_mpc565 = {
    .core = {.arch = &ppc_arch, .pc_mask = ~3U, .misaligned_data = MISALIGNED_WORKS},
};
