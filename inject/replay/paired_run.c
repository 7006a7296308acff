#include "inject/replay/paired_run.h"

#include "inject/model/site_location.h"
#include "inject/replay/single_experiment.h"
#include "sim/interp/executor.h"
#include "sim/machine/codewords.h"
#include "sim/machine/device_words.h"
#include "sim/machine/fault_force.h"

// The register file has scratch slots, which do not count.
bool paired_run_differs(const struct paired_run *pair, uint32_t slot) {
    return force_word_at(pair->faulty, slot) != force_word_at(pair->golden, slot) &&
           (slot >= DEVICE_FIRST_SLOT ||
            arch_register_in_slot(pair->setup->system->core->arch, slot));
}

// Tells whether the word differs.
static bool compare(struct paired_run *pair, uint32_t slot) {
    bool differs = paired_run_differs(pair, slot);
    if (differs)
        g_hash_table_add(pair->wrong, GUINT_TO_POINTER(slot));
    else
        g_hash_table_remove(pair->wrong, GUINT_TO_POINTER(slot));
    return differs;
}

static void compare_writes(struct paired_run *pair, const struct tracer *tracer) {
    for (const struct use *use = tracer->uses; use < tracer->uses + tracer->use_count; use++) {
        if (!use->written || !compare(pair, use->slot))
            continue;
        struct wrong_write write = {use->slot, machine_get(pair->faulty, use->slot),
                                    machine_get(pair->golden, use->slot)};
        if ((write.value ^ write.golden) & use->written)
            g_array_append_val(pair->wrong_writes, write);
    }
}

// Some words change without a write: a device's, and a protected one when a read corrects it
// wrongly or misses its errors.
static void compare_struck_words(struct paired_run *pair) {
    for (unsigned i = 0; i < site_part_count(pair->fault); i++) {
        uint32_t slot = slot_of_data(site_part(pair->fault, i).slot);
        if (slot_is_device_word(slot) || map_ecc_code(&pair->setup->system->map, slot) != ECC_NONE)
            compare(pair, slot);
    }
}

static bool have_one_pc(const struct paired_run *pair) {
    return pair->faulty->state->pc == pair->golden->state->pc;
}

static void let_fault_strike(struct paired_run *pair) {
    const struct site *fault = pair->fault;
    if (pair->faulty->state->time == fault->time)
        experiment_strike(&pair->setup->model, pair->faulty, fault);
    if (pair->faulty->state->end == RUNNING)
        forces_advance(pair->faulty);
    if (!pair->are_together)
        return;
    for (unsigned i = 0; i < site_part_count(fault); i++)
        compare(pair, slot_of_data(site_part(fault, i).slot));
    pair->are_together = have_one_pc(pair);
    pair->diverged_at_injection = !pair->are_together;
}

struct paired_run *paired_run_new(const struct experiment_setup *setup, const struct site *fault,
                                  uint64_t time) {
    struct paired_run *pair =
        OBJECT_NEW(paired_run, .setup = setup, .fault = fault, .are_together = true);
    pair->faulty = OWN(pair, experiment_machine_new(setup), machine_free);
    pair->golden = OWN(pair, experiment_machine_new(setup), machine_free);
    pair->wrong = OWN(pair, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    pair->wrong_writes = OWN_ARRAY(pair, struct wrong_write);
    machine_run(pair->faulty, limit_at_time(time));
    machine_run(pair->golden, limit_at_time(time));
    pair->faulty->watches_caches = pair->golden->watches_caches = true;
    pair->tracer = OWN(pair, tracer_new(pair->faulty), tracer_free);
    pair->golden_tracer = OWN(pair, tracer_new(pair->golden), tracer_free);
    let_fault_strike(pair);
    return pair;
}

bool paired_run_step(struct paired_run *pair) {
    g_array_set_size(pair->wrong_writes, 0);
    if (limit_reached(pair->setup->timeout, pair->faulty->state) || !tracer_step(pair->tracer))
        return false;
    bool golden_has_stepped = tracer_step(pair->golden_tracer);
    if (pair->are_together && golden_has_stepped && pair->faulty->state->end != END_EXCEPTION) {
        compare_struck_words(pair);
        compare_writes(pair, pair->tracer);
        compare_writes(pair, pair->golden_tracer);
    }
    pair->are_together &= golden_has_stepped && have_one_pc(pair);
    let_fault_strike(pair);
    return true;
}

bool paired_run_fault_is_over(const struct paired_run *pair) {
    const struct force *forces = machine_forces(pair->faulty);
    for (unsigned i = 0; i < pair->setup->system->forces.count; i++)
        if (forces[i].strikes_left || forces[i].is_holding)
            return false;
    return pair->faulty->state->time >= pair->fault->time && !machine_has_codewords(pair->faulty);
}

struct location_text paired_run_name_slot(const struct paired_run *pair, uint32_t slot) {
    struct strike strike = {.slot = slot};
    strike_name_slot(&strike, pair->setup->system);
    if (strike.bit_offset)
        g_strlcat(strike.location.text, ".high", sizeof strike.location.text);
    return strike.location;
}
