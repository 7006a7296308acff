#include "inject/campaign/campaign_facts.h"

#include "base/compare.h"
#include "base/number.h"

enum { MOST_NAMED_DATA = 64 };

static void add_golden_end(const struct experiment_setup *setup, struct key_values *facts) {
    const struct observer *observer = setup->criteria->observer;
    const char *end = "until";
    if (setup->end->end == END_EXIT)
        end = "exit";
    else if (observer->golden_loops == observer->plan.count)
        end = "loops";
    else if (stream_has_shown_until_text(setup->golden->machine))
        end = "until-text";
    key_values_add(facts, "golden_end", end);
    g_autofree char *status = g_strdup_printf("%d", (int32_t)setup->end->end_detail);
    if (setup->end->end == END_EXIT)
        key_values_add(facts, "golden_status", status);
}

GPtrArray *criteria_output_names(const struct criteria *criteria) {
    GPtrArray *names = g_ptr_array_new_null_terminated(0, NULL, true);
    const struct observer *observer = criteria->observer;
    for (unsigned i = 0; i < criteria->outputs->len; i++)
        g_ptr_array_add(names, (void *)criteria_output(criteria, i)->name);
    for (unsigned i = 0; i < observer->logs->len; i++)
        g_ptr_array_add(names, g_array_index(observer->logs, struct log, i).name);
    if (observer_has_judge(observer))
        g_ptr_array_add(names, "@environment");
    return names;
}

static void add_unstruck_registers(const struct memory_usage *usage, const struct targets *targets,
                                   struct key_values *facts) {
    const struct arch *arch = usage->system->core->arch;
    if (!targets_bits_of(targets, SLOT_PC))
        key_values_add(facts, "unstruck_register", pc_register.name);
    for (const struct register_info *info = arch->registers;
         info < arch->registers + arch->register_count; info++)
        if (usage->register_reads[info->slot] & info->mask & ~targets_bits_of(targets, info->slot))
            key_values_add(facts, "unstruck_register", info->name);
}

struct unstruck_symbol {
    const struct symbol *symbol;
    uint64_t bytes;
};

static int compare_by_size(const void *left, const void *right) {
    const struct unstruck_symbol *a = left;
    const struct unstruck_symbol *b = right;
    return a->bytes != b->bytes ? order_of(b->bytes, a->bytes)
                                : order_of(a->symbol->address, b->symbol->address);
}

// Slots come in order, so a symbol's bytes come together.
static void count_by_symbol(const struct system *system, uint32_t slot, uint32_t bits,
                            GArray *symbols) {
    uint32_t word = map_address(&system->map, slot);
    for (uint32_t byte = 0; bits && byte < 4; byte++) {
        const struct symbol *symbol = program_symbol_at(system->program, word + byte);
        if (!(bits >> map_shift(&system->map, word + byte, 1) & 1) || !symbol || symbol->is_code)
            continue;
        if (!symbols->len ||
            g_array_index(symbols, struct unstruck_symbol, symbols->len - 1).symbol != symbol)
            g_array_append_vals(symbols, &(struct unstruck_symbol){symbol, 0}, 1);
        g_array_index(symbols, struct unstruck_symbol, symbols->len - 1).bytes++;
    }
}

static void add_unstruck_memory(const struct memory_usage *usage,
                                const struct struck_bits *struck_bits, struct key_values *facts) {
    g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(struct unstruck_symbol));
    uint64_t code_bits = 0, data_bits = 0;
    for (unsigned i = 0; i < usage->slots->len; i++) {
        uint32_t slot = g_array_index(usage->slots, uint32_t, i);
        uint32_t fetched = memory_usage_bits(usage, slot, BYTE_FETCHED);
        struct use use = {
            .slot = slot, .read = memory_usage_bits(usage, slot, BYTE_READ), .fetched = fetched};
        uint32_t struck = struck_bits_of(struck_bits, &use);
        uint32_t data = use.read & ~fetched & ~struck;
        code_bits += (unsigned)__builtin_popcount(fetched & ~struck);
        data_bits += (unsigned)__builtin_popcount(data);
        count_by_symbol(usage->system, slot, data, symbols);
    }
    key_values_add_number(facts, "unstruck_code_bytes", code_bits / 8);
    key_values_add_number(facts, "unstruck_data_bytes", data_bits / 8);
    g_array_sort(symbols, compare_by_size);
    for (unsigned i = 0; i < MIN(symbols->len, MOST_NAMED_DATA); i++) {
        g_autofree char *name = program_name_symbol(
            usage->system->program, g_array_index(symbols, struct unstruck_symbol, i).symbol);
        key_values_add(facts, "unstruck_data", name);
    }
}

static void add_protection(struct key_values *facts, const char *name,
                           struct protection protection) {
    if (protection.code == ECC_NONE)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s with %s", name, ecc_code_names[protection.code]);
    if (protection.scrub_cycles)
        g_string_append_printf(text, " (scrubbed every %s cycles)",
                               GROUPED(protection.scrub_cycles));
    key_values_add(facts, "protection", text->str);
}

void campaign_collect_facts(const struct experiment_setup *setup, const struct struck_bits *struck,
                            struct key_values *facts) {
    const struct system *system = setup->system;
    key_values_add(facts, "board", system->board->name);
    key_values_add(facts, "core", system->core->arch->name);
    for (unsigned i = 0; i < system->map.area_count; i++)
        add_protection(facts, system->map.areas[i].region.name,
                       system->map.areas[i].region.protection);
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++)
        add_protection(facts, cache_names[kind], system->map.caches[kind].config.protection);
    g_autoptr(GPtrArray) outputs = criteria_output_names(setup->criteria);
    for (unsigned i = 0; i < outputs->len; i++)
        key_values_add(facts, "output", outputs->pdata[i]);
    add_golden_end(setup, facts);
    char **unmodelled = (char **)setup->golden->machine->unmodelled_parts->pdata;
    for (char **name = unmodelled; *name; name++)
        key_values_add(facts, "unmodelled", *name);
    // A list names its own locations.
    if (setup->config->faults.list)
        return;
    g_autofree char *list = targets_describe(system, setup->config->faults.targets);
    key_values_add(facts, "targets", list);
    add_unstruck_memory(golden_memory_usage(setup), struck, facts);
    add_unstruck_registers(golden_memory_usage(setup), struck->targets, facts);
}
