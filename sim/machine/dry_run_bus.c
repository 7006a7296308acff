#include "sim/machine/dry_run_bus.h"

#include "sim/machine/cache_contents.h"

static bool load(struct cpu *cpu, uint32_t address, unsigned bytes, uint32_t *value) {
    const struct machine *machine = ((struct dry_cpu *)cpu)->machine;
    const struct map *map = &machine->system->map;
    uint32_t slot = map_slot(map, map_resolve(map, address & map->address_mask));
    if (slot == NO_SLOT || address % bytes != 0)
        return false;
    *value = machine_peek(machine, slot) >> map_shift(map, address, bytes) & low_bytes(bytes);
    return true;
}

static bool store(struct cpu *cpu, uint32_t address, unsigned bytes, uint32_t value) {
    return load(cpu, address, bytes, &value);
}

const struct cpu_bus dry_bus = {.load = load, .store = store};
