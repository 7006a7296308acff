#include "sim/machine/fetch.h"

#include "sim/machine/cache_contents.h"

static uint32_t parcel_of(const struct map *map, uint32_t index, uint32_t word) {
    uint32_t bits = map_parcel_bits(map, index);
    return (word & bits) >> __builtin_ctz(bits);
}

static uint32_t parcel_in_memory(const struct machine *machine, uint32_t index) {
    const struct map *map = &machine->system->map;
    return parcel_of(map, index, machine_peek_through(machine, ICACHE, map_code_slot(map, index)));
}

static uint32_t parcel_in_image(const struct system *system, uint32_t index) {
    uint32_t slot = map_code_slot(&system->map, index);
    return slot < system->map.slot_count ? parcel_of(&system->map, index, system->image[slot]) : 0;
}

bool machine_fetch(const struct machine *machine, uint32_t index, uint32_t words[TIMING_WINDOW]) {
    const struct system *system = machine->system;
    const struct arch *arch = system->core->arch;
    unsigned step = arch->parcel_bytes;
    words[0] = parcel_in_memory(machine, index);
    for (unsigned bytes = step; bytes < instruction_length(arch, words[0]); bytes += step) {
        index = map_next_parcel(&system->map, index);
        if (index == NO_SLOT)
            return false;
        words[0] |= parcel_in_memory(machine, index) << 8 * bytes;
    }
    for (uint32_t *word = &words[1]; word < &words[TIMING_WINDOW]; word++) {
        *word = parcel_in_image(system, ++index);
        for (unsigned bytes = step; bytes < instruction_length(arch, *word); bytes += step)
            *word |= parcel_in_image(system, ++index) << 8 * bytes;
    }
    return true;
}

static void fault_on_second_parcel(struct cpu *cpu) {
    cpu_fault(cpu, FAULT_FETCH, cpu->next_pc);
}

void machine_decode(const struct machine *machine, uint32_t index, struct op *op) {
    const struct system *system = machine->system;
    uint32_t words[TIMING_WINDOW];
    if (machine_fetch(machine, index, words))
        core_decode(system->core, words, op);
    else
        *op = (struct op){.kind = OP_HELPER,
                          .helper = fault_on_second_parcel,
                          .word = words[0],
                          .length = system->core->arch->parcel_bytes,
                          .parcels = 1,
                          .cycles = 1};
    const struct area *area = map_area_of_slot(&system->map, map_code_slot(&system->map, index));
    const struct cache *icache = &system->map.caches[ICACHE];
    if (icache->lines &&
        map_cached_area(&system->map, icache, map_code_address(&system->map, index)))
        return;
    op->cycles += area->region.fetch_wait;
    op->taken_cycles += area->region.fetch_wait;
}

void machine_decode_as(const struct machine *machine, uint32_t index, uint32_t word,
                       struct op *op) {
    uint32_t words[TIMING_WINDOW] = {0};
    machine_fetch(machine, index, words);
    words[0] = word;
    core_decode(machine->system->core, words, op);
}

uint32_t machine_address_after(const struct machine *machine, uint32_t pc) {
    const struct arch *arch = machine->system->core->arch;
    uint32_t index = arch->length ? map_code_index(&machine->system->map, pc) : NO_SLOT;
    return pc +
           (index == NO_SLOT ? arch->parcel_bytes : arch->length(parcel_in_memory(machine, index)));
}
