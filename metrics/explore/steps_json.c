// Some steps of a faulty run beside those of the golden run, with all that differs before each.
#include "base/compare.h"
#include "inject/replay/paired_run.h"
#include "inject/replay/propagation.h"
#include "metrics/explore/explore_json.h"
#include "metrics/explore/typed_values.h"
#include "sim/machine/codewords.h"
#include "sim/machine/fault_force.h"

enum { SHOWN_DIFFERENCES = 24 };

static const char *const sides[] = {"faulty", "golden"};

struct stepper {
    struct paired_run *pair;
    struct variable_tracker *variables;
    const GPtrArray *globals;
    GTree *wrong; // The slots that differ. Unlike the pair's, they are kept after the paths part.
};

uint64_t steps_first_time(const struct site *fault) {
    return fault->time - MIN(fault->time, PROPAGATION_INSTRUCTION_LIMIT);
}

uint64_t steps_time_limit(const struct site *fault) {
    return fault->time + PROPAGATION_INSTRUCTION_LIMIT;
}

static int compare_slots(const void *a, const void *b) {
    return order_of(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

static void compare(const struct stepper *stepper, uint32_t slot) {
    if (paired_run_differs(stepper->pair, slot))
        g_tree_insert(stepper->wrong, GUINT_TO_POINTER(slot), NULL);
    else
        g_tree_remove(stepper->wrong, GUINT_TO_POINTER(slot));
}

static void compare_struck(const struct stepper *stepper) {
    const struct site *fault = stepper->pair->fault;
    for (unsigned i = 0; i < site_part_count(fault); i++)
        compare(stepper, slot_of_data(site_part(fault, i).slot));
}

static void compare_writes(const struct stepper *stepper, const struct tracer *tracer) {
    for (const struct use *use = tracer->uses; use < tracer->uses + tracer->use_count; use++)
        if (use->written)
            compare(stepper, use->slot);
}

static bool step(const struct stepper *stepper) {
    struct paired_run *pair = stepper->pair;
    variable_tracker_follow(stepper->variables);
    if (!paired_run_step(pair))
        return false;
    if (pair->faulty->state->time >= pair->fault->time) {
        compare_writes(stepper, pair->tracer);
        compare_writes(stepper, pair->golden_tracer);
        compare_struck(stepper);
    }
    return true;
}

static json_t *differences_json(const struct stepper *stepper) {
    const struct paired_run *pair = stepper->pair;
    json_t *list = json_array();
    for (GTreeNode *node = g_tree_node_first(stepper->wrong);
         node && json_array_size(list) < SHOWN_DIFFERENCES; node = g_tree_node_next(node)) {
        uint32_t slot = GPOINTER_TO_UINT(g_tree_node_key(node));
        uint32_t faulty = force_word_at(pair->faulty, slot);
        uint32_t golden = force_word_at(pair->golden, slot);
        struct variable variable = variable_tracker_find(stepper->variables, slot, faulty ^ golden);
        json_array_append_new(
            list,
            json_pack("{so so so so so}", "location",
                      shown_text_json(paired_run_name_slot(pair, slot).text), "variable",
                      take_text_json(variable_describe(&variable)), "faulty",
                      json_sprintf("0x%08x", faulty), "golden", json_sprintf("0x%08x", golden),
                      "values",
                      differing_values_json(pair, stepper->globals, stepper->variables, slot)));
    }
    return list;
}

// Each side is only its PC so far, or null once that run has ended. Returns NULL at the end.
static json_t *take_step(const struct stepper *stepper, GArray *pcs) {
    const struct paired_run *pair = stepper->pair;
    uint64_t time = pair->faulty->state->time, golden_time = pair->golden->state->time;
    json_auto_t *differences = differences_json(stepper);
    size_t more = (size_t)g_tree_nnodes(stepper->wrong) - json_array_size(differences);
    if (!step(stepper))
        return NULL;
    bool has_golden = pair->golden->state->time > golden_time;
    g_array_append_vals(pcs, (uint32_t[]){pair->tracer->pc, pair->golden_tracer->pc},
                        has_golden ? 2 : 1);
    return json_pack("{so so so sO so}", "time", number_json(time), sides[0],
                     number_json(pair->tracer->pc), sides[1],
                     has_golden ? number_json(pair->golden_tracer->pc) : json_null(), "differences",
                     differences, "more", number_json(more));
}

// Replaces each PC by what the listing says of it.
static void describe_places(json_t *steps, const json_t *code) {
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)json_decref);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(code, "instructions"), i, item) {
        json_int_t pc, function;
        json_t *text, *file, *line;
        json_unpack(item, "[IoIoo]", &pc, &text, &function, &file, &line);
        g_hash_table_insert(
            places, GSIZE_TO_POINTER(pc),
            json_pack("{sI sO sO sO sO}", "pc", pc, "text", text, "function",
                      json_array_get(json_object_get(code, "functions"), (size_t)function), "file",
                      file, "line", line));
    }
    json_array_foreach (steps, i, item) {
        for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
            const json_t *pc = json_object_get(item, sides[side]);
            if (json_is_integer(pc))
                json_object_set(
                    item, sides[side],
                    g_hash_table_lookup(places, GSIZE_TO_POINTER(json_integer_value(pc))));
        }
    }
}

json_t *steps_json(const struct replay *replay, const struct site *fault, struct step_window window,
                   struct setting_list source_folders) {
    OWNED(paired_run) pair = paired_run_new(replay->setup, fault, steps_first_time(fault));
    OWNED(variable_tracker) variables = variable_tracker_new(pair->faulty);
    g_autoptr(GTree) wrong = g_tree_new(compare_slots);
    g_autoptr(GPtrArray) globals = variable_tree_new(replay->setup->system->program);
    struct stepper stepper = {pair, variables, globals, wrong};
    compare_struck(&stepper);
    const struct state *state = pair->faulty->state;
    bool is_end = false;
    while (!is_end && state->time < MIN(window.from, steps_time_limit(fault)))
        is_end = !step(&stepper);

    json_t *steps = json_array();
    g_autoptr(GArray) pcs = g_array_new(false, false, sizeof(uint32_t));
    while (!is_end && json_array_size(steps) < window.count) {
        json_t *next = state->time < steps_time_limit(fault) ? take_step(&stepper, pcs) : NULL;
        is_end = json_array_append_new(steps, next) != 0;
    }
    json_auto_t *code = address_listing_json(replay->setup->system->program,
                                             replay->campaign->text_facts, pcs, source_folders);
    describe_places(steps, code);
    return json_pack("{so sb sO}", "steps", steps, "isEnd", is_end, "files",
                     json_object_get(code, "files"));
}
