// The instructions that flush and initialise lines of the caches.
#include "isa/nios2/instruction.h"

static void control_data(struct cpu *cpu, enum cache_action action) {
    uint32_t base = cpu_read(cpu, source_slot(field_a(cpu->word)));
    cpu_control_cache(cpu, action, base + field_signed_imm16(cpu->word));
}

void nios2_flushd(struct cpu *cpu) {
    control_data(cpu, CACHE_WRITES_BACK);
}

void nios2_flushda(struct cpu *cpu) {
    control_data(cpu, CACHE_WRITES_BACK | CACHE_MATCHES_TAG);
}

void nios2_initd(struct cpu *cpu) {
    control_data(cpu, CACHE_INVALIDATES);
}

void nios2_initda(struct cpu *cpu) {
    control_data(cpu, CACHE_MATCHES_TAG);
}

void nios2_flushi(struct cpu *cpu) {
    cpu_control_cache(cpu, CACHE_OF_CODE, cpu_read(cpu, source_slot(field_a(cpu->word))));
}
