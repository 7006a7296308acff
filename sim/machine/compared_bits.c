#include "sim/machine/compared_bits.h"

static void add_byte(GArray *probes, const struct map *map, uint32_t address, uint8_t byte) {
    uint32_t slot = map_slot(map, address);
    unsigned shift = map_shift(map, address, 1);
    if (probes->len == 0 || g_array_index(probes, struct probe, probes->len - 1).slot != slot)
        g_array_append_vals(probes, &(struct probe){.slot = slot}, 1);
    struct probe *last = &g_array_index(probes, struct probe, probes->len - 1);
    last->bits |= 0xFFU << shift;
    last->value |= (uint32_t)byte << shift;
}

void probes_add_span(GArray *probes, const struct map *map, struct span span) {
    for (uint32_t i = 0; i < span.size; i++)
        add_byte(probes, map, span.address + i, 0);
}

void probes_add_number(GArray *probes, const struct map *map, struct span span, uint64_t number) {
    uint8_t bytes[sizeof number];
    map_number_to_bytes(map, number, span.size, bytes);
    for (uint32_t i = 0; i < span.size; i++)
        add_byte(probes, map, span.address + i, bytes[i]);
}

void probes_add_register(GArray *probes, const struct register_info *info) {
    for (uint32_t word = 0; word < info->words; word++)
        g_array_append_vals(probes, &(struct probe){info->slot + word, info->mask, 0}, 1);
}

void probes_take_values(GArray *probes, const struct machine *machine) {
    struct probe *list = (struct probe *)probes->data;
    for (unsigned i = 0; i < probes->len; i++)
        list[i].value = machine_peek(machine, list[i].slot) & list[i].bits;
}

void probes_read(const GArray *probes, struct machine *machine) {
    const struct probe *list = (const struct probe *)probes->data;
    for (unsigned i = 0; i < probes->len; i++)
        machine_host_read(machine, list[i].slot, list[i].bits);
}
