#include "metrics/compare/data_moved_off_targets.h"

#include "base/text.h"
#include "inject/faults/targets.h"
#include "inject/model/experiment_system.h"

struct layout {
    const struct symboliser *symboliser;
    const struct system *system;
    const struct targets *targets;
};

static uint64_t excess(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

static uint64_t count_struck(const struct layout *layout, uint32_t address, uint32_t size) {
    const struct map *map = &layout->system->map;
    uint64_t bytes = 0;
    if (!map_holds(map, address, size))
        return 0;
    for (uint32_t i = 0; i < size; i++)
        bytes += targets_bits_of(layout->targets, map_slot(map, address + i)) >>
                     map_shift(map, address + i, 1) &
                 1;
    return bytes;
}

struct data_size {
    uint64_t struck, unstruck;
};

static struct data_size measure_sections(const struct layout *layout) {
    const GArray *sections = layout->symboliser->program->sections;
    struct data_size size = {0};
    for (unsigned i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        if (!section->is_allocated || section->is_code)
            continue;
        uint64_t struck = count_struck(layout, section->address, section->size);
        size.struck += struck;
        size.unstruck += section->size - struck;
    }
    return size;
}

static void add_named(struct moved_data *moved, const struct layout *from,
                      const struct layout *to) {
    g_autoptr(GHashTable) unstruck = g_hash_table_new(g_str_hash, g_str_equal);
    const GArray *symbols = to->symboliser->program->symbols;
    for (unsigned i = 0; i < symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(symbols, struct symbol, i);
        if (!symbol->is_code && symbol->size && !count_struck(to, symbol->address, symbol->size))
            g_hash_table_add(unstruck, (char *)name_of_symbol(to->symboliser->names, symbol));
    }
    GString *names = g_string_new(NULL);
    symbols = from->symboliser->program->symbols;
    for (unsigned i = 0; i < symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(symbols, struct symbol, i);
        uint64_t struck = symbol->is_code ? 0 : count_struck(from, symbol->address, symbol->size);
        if (!struck ||
            !g_hash_table_contains(unstruck, name_of_symbol(from->symboliser->names, symbol)))
            continue;
        moved->bytes += struck;
        text_append_item(names, ",", name_of_symbol(from->symboliser->names, symbol));
    }
    moved->names = g_string_free(names, names->len == 0);
}

// Data that has no matching symbol shows as fewer bytes inside the targets and more outside. Old
// campaigns did not record what they read, so for those the whole sections count.
static struct moved_data compare_layouts(const struct layout *from, const struct layout *to) {
    struct data_size before = measure_sections(from), after = measure_sections(to);
    uint64_t read_before, read_after;
    uint64_t growth = excess(after.unstruck, before.unstruck);
    if (key_values_number(from->symboliser->campaign->text_facts, "unstruck_data_bytes",
                          &read_before) &&
        key_values_number(to->symboliser->campaign->text_facts, "unstruck_data_bytes", &read_after))
        growth = excess(read_after, read_before);
    struct moved_data moved = {0};
    add_named(&moved, from, to);
    moved.bytes = MAX(moved.bytes, MIN(growth, excess(before.struck, after.struck)));
    moved.other_unstruck = excess(growth, moved.bytes);
    return moved;
}

static struct targets *targets_of(const struct symboliser *symboliser,
                                  const struct system *system) {
    return system ? targets_new(system, symboliser->config->experiment.faults.targets, NULL) : NULL;
}

struct moved_data moved_data_find(const struct symboliser *from, const struct symboliser *to) {
    OWNED(system) first = experiment_system_new(&from->config->experiment, NULL);
    OWNED(system) second = experiment_system_new(&to->config->experiment, NULL);
    OWNED(targets) first_targets = targets_of(from, first);
    OWNED(targets) second_targets = targets_of(to, second);
    if (!first_targets || !second_targets)
        return (struct moved_data){0};
    return compare_layouts(&(struct layout){from, first, first_targets},
                           &(struct layout){to, second, second_targets});
}
