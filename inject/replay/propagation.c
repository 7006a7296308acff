#include "inject/replay/propagation.h"

#include "base/permutation.h"
#include "inject/model/site_location.h"
#include "inject/replay/paired_run.h"
#include "sim/machine/codewords.h"

struct follower {
    struct propagation *propagation;
    struct paired_run *pair;
    GHashTable *writers;  // Pairs of a slot and a PC. Only a new one is worth looking for a name.
    GHashTable *reported; // Locations with their variables.
};

// GLib's own hash of 64 bits may use only the low half.
static unsigned hash_writer(const void *writer) {
    return (unsigned)scramble(*(const uint64_t *)writer);
}

static void add_corruption(struct follower *follower, struct corruption corruption) {
    const struct variable *variable = &corruption.variable;
    corruption.time = follower->pair->tracer->time;
    corruption.pc = follower->pair->tracer->pc;
    if (g_hash_table_add(follower->reported, g_strdup_printf("%s %p %p", corruption.location.text,
                                                             (const void *)variable->name,
                                                             (const void *)variable->function)))
        g_array_append_val(follower->propagation->corruptions, corruption);
}

static void note_write(struct follower *follower, const struct wrong_write *write) {
    const struct paired_run *pair = follower->pair;
    uint64_t writer = (uint64_t)write->slot << 32 | pair->tracer->pc;
    if (g_hash_table_contains(follower->writers, &writer))
        return;
    g_hash_table_add(follower->writers, g_memdup2(&writer, sizeof writer));
    add_corruption(follower,
                   (struct corruption){
                       .location = paired_run_name_slot(pair, write->slot),
                       .variable = variable_tracker_find(follower->propagation->variable_tracker,
                                                         write->slot, write->value ^ write->golden),
                       .value = write->value,
                       .golden = write->golden,
                   });
}

static void note_device_store(struct follower *follower) {
    const struct map *map = &follower->pair->setup->system->map;
    const GArray *own = follower->pair->tracer->transfers;
    const GArray *golden = follower->pair->golden_tracer->transfers;
    for (unsigned i = 0; i < MIN(own->len, golden->len); i++) {
        const struct bus_transfer *store = &g_array_index(own, struct bus_transfer, i);
        uint32_t address = store->address & map->board->address_mask;
        uint32_t bits = low_bytes(store->bytes);
        uint32_t golden_value = g_array_index(golden, struct bus_transfer, i).value & bits;
        bool is_wrong = store->is_store && (store->value & bits) != golden_value;
        const struct device *device = is_wrong ? map_device_at(map, address) : NULL;
        if (device)
            add_corruption(follower,
                           (struct corruption){
                               .location = site_location(&(struct site){.address = address}),
                               .variable = {.name = device->name, .offset = address - device->base},
                               .value = store->value & bits,
                               .golden = golden_value,
                           });
    }
}

static bool step(struct follower *follower) {
    struct paired_run *pair = follower->pair;
    variable_tracker_follow(follower->propagation->variable_tracker);
    if (!paired_run_step(pair))
        return false;
    follower->propagation->pc = pair->tracer->pc;
    for (unsigned i = 0; i < pair->wrong_writes->len; i++)
        note_write(follower, &g_array_index(pair->wrong_writes, struct wrong_write, i));
    note_device_store(follower);
    return true;
}

static enum propagation_end follow(struct follower *follower) {
    const struct paired_run *pair = follower->pair;
    const struct state *state = pair->faulty->state;
    for (;;) {
        if (state->end == END_EXCEPTION)
            return PROPAGATION_STAYS;
        if (!pair->are_together)
            return pair->diverged_at_injection ? PROPAGATION_JUMPS : PROPAGATION_BRANCHES;
        if (g_hash_table_size(pair->wrong) == 0 && paired_run_fault_is_over(pair))
            return PROPAGATION_FADES;
        if (state->time - pair->fault->time >= PROPAGATION_INSTRUCTION_LIMIT ||
            follower->propagation->corruptions->len >= CORRUPTION_LIMIT)
            return PROPAGATION_GOES_ON;
        if (!step(follower))
            return PROPAGATION_STAYS;
    }
}

struct propagation *propagation_follow(const struct experiment_setup *setup,
                                       const struct site *fault) {
    OWNED(paired_run)
    pair =
        paired_run_new(setup, fault, fault->time - MIN(fault->time, PROPAGATION_INSTRUCTION_LIMIT));
    g_autoptr(GHashTable) writers = g_hash_table_new_full(hash_writer, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct propagation *propagation = OBJECT_NEW(propagation);
    struct follower follower = {propagation, pair, writers, reported};
    propagation->variable_tracker =
        OWN(propagation, variable_tracker_new(pair->faulty), variable_tracker_free);
    propagation->corruptions = OWN_ARRAY(propagation, struct corruption);
    while (pair->faulty->state->time < fault->time && step(&follower))
        continue;
    propagation->struck = variable_tracker_find(
        propagation->variable_tracker, slot_of_data(fault->slot), 1U << fault->first_bit % 32);
    propagation->end = follow(&follower);
    propagation->next_pc = pair->faulty->state->pc;
    propagation->golden_next_pc = pair->golden->state->pc;
    propagation->next_time = pair->faulty->state->time;
    return propagation;
}
