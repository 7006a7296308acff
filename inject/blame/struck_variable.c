#include "inject/blame/struck_variable.h"

#include "inject/model/site_location.h"
#include "sim/elf/locals.h"
#include "sim/interp/executor.h"
#include "sim/machine/cache_contents.h"
#include "sim/trace/run_to_moment.h"
#include "sim/trace/variable_locations.h"

G_STATIC_ASSERT(REG_FILE_SIZE <= 1 << 8);

enum { INSTRUCTIONS_BETWEEN_CANCEL_CHECKS = 1 << 24 };

struct variable_finder {
    const struct program_names *names;
    const struct experiment_setup *setup;
    const atomic_bool *is_cancelled;
    GStringChunk *texts;
    GHashTable *registers;    // Their descriptions, by name.
    GHashTable *in_registers; // The names of locals, by PC and slot.

    // These are made when they are first needed.
    GHashTable *entries; // A set of the functions that run. Empty if none has a local in memory.
    struct machine *machine;
    struct variable_tracker *tracker;
};

struct variable_finder *variable_finder_new(const struct program_names *names,
                                            const struct experiment_setup *setup,
                                            const atomic_bool *is_cancelled) {
    struct variable_finder *finder =
        OBJECT_NEW(variable_finder, names, setup, .is_cancelled = is_cancelled);
    finder->texts = OWN(finder, g_string_chunk_new(1 << 12), g_string_chunk_free);
    finder->registers = OWN(finder, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
    const struct arch *arch = names->program->arch;
    for (size_t i = 0; i < arch->register_count; i++)
        g_hash_table_insert(finder->registers, (void *)arch->registers[i].name,
                            (void *)&arch->registers[i]);
    finder->in_registers = OWN(finder, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    OWN_FIELD(finder, finder->machine, machine_free);
    OWN_FIELD(finder, finder->tracker, variable_tracker_free);
    return finder;
}

static bool has_usage(const struct variable_finder *finder, uint32_t address, unsigned usages) {
    return finder->setup && (memory_usage_at(finder->setup->usage, address) & usages);
}

static void find_entries(struct variable_finder *finder) {
    const struct program *program = finder->names->program;
    bool has_locals = false;
    finder->entries = OWN(finder, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    for (unsigned i = 0; i < program->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(program->symbols, struct symbol, i);
        if (!symbol->is_code || !symbol->size || !has_usage(finder, symbol->address, BYTE_FETCHED))
            continue;
        const struct function *function = locals_function(program_locals(program), symbol->address);
        has_locals |= function && function_has_locals_in_memory(function);
        g_hash_table_add(finder->entries, GUINT_TO_POINTER(symbol->address));
    }
    if (!has_locals)
        g_hash_table_remove_all(finder->entries);
}

static void add_stop(void *entry, void *unused G_GNUC_UNUSED, void *machine) {
    executor_add_stop(executor_of(machine), (struct span){GPOINTER_TO_UINT(entry), 1});
}

static void start_run(struct variable_finder *finder) {
    variable_tracker_free(finder->tracker);
    machine_free(finder->machine);
    finder->machine = experiment_machine_new(finder->setup);
    finder->tracker = variable_tracker_new(finder->machine);
    g_hash_table_foreach(finder->entries, add_stop, finder->machine);
}

// The tracker sees the calls and nothing else, so a name does not depend on the faults before it.
static void follow_until(struct variable_finder *finder, uint64_t time) {
    if (!finder->machine || finder->machine->state->time > time)
        start_run(finder);
    struct machine *machine = finder->machine;
    const struct state *state = machine->state;
    while (machine_may_go_on(machine, limit_at_time(time)) &&
           !(finder->is_cancelled && *finder->is_cancelled)) {
        if (g_hash_table_contains(finder->entries, GUINT_TO_POINTER(state->pc)))
            variable_tracker_follow_call(finder->tracker);
        machine_step(machine);
        machine_run_to_stop(
            machine, limit_at_time(MIN(time, state->time + INSTRUCTIONS_BETWEEN_CANCEL_CHECKS)));
    }
    if (g_hash_table_contains(finder->entries, GUINT_TO_POINTER(state->pc)))
        variable_tracker_follow_call(finder->tracker);
}

static const char *name_local(const struct variable_finder *finder, struct variable local) {
    g_autofree char *text =
        local.function ? g_strconcat(local.name, " in ", local.function, NULL) : NULL;
    return text ? g_string_chunk_insert_const(finder->texts, text) : NULL;
}

static const char *name_on_stack(struct variable_finder *finder, uint64_t time, uint32_t address) {
    if (!finder->entries)
        find_entries(finder);
    if (g_hash_table_size(finder->entries) == 0)
        return NULL;
    follow_until(finder, time);
    return name_local(finder, variable_tracker_find_on_stack(finder->tracker, address));
}

static const char *name_in_register(const struct variable_finder *finder, const struct site *site) {
    const struct program *program = finder->names->program;
    const struct register_info *info = g_hash_table_lookup(finder->registers, site->register_name);
    if (!info)
        return NULL;
    void *key = GSIZE_TO_POINTER((uint64_t)site->pc << 8 | info->slot), *name;
    if (g_hash_table_lookup_extended(finder->in_registers, key, NULL, &name))
        return name;
    name = (void *)name_local(finder, variable_in_register(program, site->pc, info->slot));
    g_hash_table_insert(finder->in_registers, key, name);
    return name;
}

// A label without a size, such as the end of the data, may reach into the stack.
const char *variable_finder_name_area(const struct variable_finder *finder, uint32_t address) {
    const struct symbol *symbol = program_symbol_at(finder->names->program, address);
    if (has_usage(finder, address, BYTE_IN_FRAME) && !(symbol && symbol->size))
        return g_string_chunk_insert_const(finder->texts, STACK_NAME);
    return symbol ? name_of_symbol(finder->names, symbol) : NULL;
}

static const char *name_in_memory(struct variable_finder *finder, uint64_t time, uint32_t word,
                                  unsigned bit) {
    unsigned byte = bit / 8 % 4;
    uint32_t address = word + (finder->names->program->arch->big_endian ? 3 - byte : byte);
    const char *local =
        has_usage(finder, address, BYTE_IN_FRAME) ? name_on_stack(finder, time, address) : NULL;
    return local ? local : variable_finder_name_area(finder, address);
}

// A tag or a flag stands for its whole line, and so for the first word there that the run uses.
static const char *name_held_by(struct variable_finder *finder, struct site site, unsigned bit) {
    const struct system *system = finder->setup->system;
    if (!site_find_slot(&site, system))
        return NULL;
    if (!finder->entries)
        find_entries(finder);
    follow_until(finder, site.time);
    struct cache_cell cell = map_cache_cell(&system->map, slot_of_data(site.slot));
    uint32_t slot = cache_held_slot(finder->machine, cell);
    if (slot == NO_SLOT)
        return NULL;
    uint32_t first = map_address(&system->map, slot);
    if (cell.part == CACHE_DATA)
        return name_in_memory(finder, site.time, first, bit);
    for (uint32_t word = first; word != first + cell.cache->config.line_bytes; word += 4)
        if (has_usage(finder, word, BYTE_FETCHED | BYTE_READ | BYTE_STORED))
            return name_in_memory(finder, site.time, word, 0);
    return NULL;
}

static const char *name_in_cache(struct variable_finder *finder, const struct site *site,
                                 unsigned bit) {
    const char *name = finder->setup ? name_held_by(finder, *site, bit) : NULL;
    g_autofree char *cache = name
                                 ? NULL
                                 : g_strdup_printf("(%.*s)", (int)strcspn(site->register_name, "."),
                                                   site->register_name);
    return name ? name : g_string_chunk_insert_const(finder->texts, cache);
}

const char *variable_finder_name(struct variable_finder *finder, const struct site *site,
                                 unsigned bit) {
    if (!site->register_name)
        return name_in_memory(finder, site->time, site->address, bit);
    if (site_is_in_device(site))
        return g_string_chunk_insert_const(finder->texts, site->register_name);
    return site_is_in_cache(site) ? name_in_cache(finder, site, bit)
                                  : name_in_register(finder, site);
}
