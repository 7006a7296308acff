// The data cache instructions. The MPC565 has none, but Linux programs may count on them, and so
// may those for a board that is given caches.
#include "isa/ppc/effective_address.h"
#include "isa/ppc/instruction.h"

// False: an exception was raised.
static bool require_cache(struct cpu *cpu) {
    if (ppc_core_of(cpu->core)->is_linux_process || cpu->core->models_caches)
        return true;
    cpu->exception = PPC_ILLEGAL_INSTRUCTION;
    return false;
}

static void hint(struct cpu *cpu) {
    require_cache(cpu);
}

static void flush_block(struct cpu *cpu) {
    if (require_cache(cpu) && cpu->core->models_caches)
        cpu_control_cache(cpu, CACHE_WRITES_BACK | CACHE_MATCHES_TAG, indexed_address(cpu));
}

void ppc_invalidate_instruction_block(struct cpu *cpu) {
    cpu_control_cache(cpu, CACHE_OF_CODE | CACHE_MATCHES_TAG, indexed_address(cpu));
}

static void zero_block(struct cpu *cpu) {
    if (!require_cache(cpu))
        return;
    uint32_t block = indexed_address(cpu) / PPC_CACHE_BLOCK_BYTES * PPC_CACHE_BLOCK_BYTES;
    for (uint32_t offset = 0; offset < PPC_CACHE_BLOCK_BYTES; offset += 4) {
        cpu->cycles++;
        if (!cpu_store(cpu, block + offset, 4, 0))
            return;
    }
}

// clang-format off
static const struct ppc_instruction rows[] = {
    {"dcbt",   X_FORM(31, 278),  PPC_CONTROL, NULL, HELPER(hint)},
    {"dcbtst", X_FORM(31, 246),  PPC_CONTROL, NULL, HELPER(hint)},
    {"dcba",   X_FORM(31, 758),  PPC_CONTROL, NULL, HELPER(hint)},
    {"dcbst",  X_FORM(31, 54),   PPC_CONTROL, NULL, HELPER(flush_block)},
    {"dcbf",   X_FORM(31, 86),   PPC_CONTROL, NULL, HELPER(flush_block)},
    {"dcbz",   X_FORM(31, 1014), PPC_CONTROL, NULL, HELPER(zero_block)},
};
// clang-format on

const struct ppc_chapter ppc_cache = CHAPTER(rows);
