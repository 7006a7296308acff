// One fault, run again: its explanation, and what it did to the console and to logged values.
#include "inject/observe/run_observations.h"
#include "inject/replay/propagation.h"
#include "metrics/explain/replay.h"
#include "metrics/explore/captured_text.h"
#include "metrics/explore/explore_json.h"
#include "metrics/render/escape.h"

// Of all signals together. The later loops are left out.
enum { SIGNAL_VALUE_LIMIT = 200000 };

// Appends each loop's values to that side of their signals.
static void add_values(json_t *signals, const GArray *values, const char *side) {
    for (unsigned i = 0; i < MIN(values->len, SIGNAL_VALUE_LIMIT); i++) {
        const struct observation *seen = &g_array_index(values, struct observation, i);
        if (!seen->loop || seen->item->labels)
            continue;
        g_autofree char *name = printable(seen->item->name);
        if (!json_object_get(signals, name))
            json_object_set_new(signals, name,
                                json_pack("{ss s[] s[]}", "name", name, "golden", "faulty"));
        json_array_append_new(json_object_get(json_object_get(signals, name), side),
                              number_json(seen->value));
    }
}

static json_t *signals_json(const struct observer *observer, const struct experiment *experiment) {
    g_autoptr(GArray) golden = observations_of_run(observer, NULL, 0);
    g_autoptr(GArray) faulty =
        observations_of_run(observer, experiment->observation_log, experiment->verdict.notes);
    json_auto_t *by_name = json_object();
    add_values(by_name, golden, "golden");
    add_values(by_name, faulty, "faulty");
    json_t *list = json_array();
    for (void *at = json_object_iter(by_name); at; at = json_object_iter_next(by_name, at))
        json_array_append(list, json_object_iter_value(at));
    return list;
}

json_t *fault_json(const struct replay *replay, const struct stored_fault *fault) {
    const struct experiment_setup *setup = replay->setup;
    const struct site *site = &fault->site;
    OWNED(experiment) experiment = experiment_run(setup, site);
    OWNED(propagation) propagation = propagation_follow(setup, site);
    OWNED(capture) capture = capture_new(FORMAT_TEXT);
    replay_print_propagation(&capture->printer, replay, experiment, propagation);
    g_autoptr(GError) mismatch = NULL;
    if (!replay_check_one(&capture->printer, replay, fault, experiment, &mismatch))
        print_warning(&capture->printer, "%s", mismatch->message);
    uint64_t end = MIN(experiment->machine->state->time, steps_time_limit(site));
    json_t *json = stored_fault_json(fault);
    json_object_update_new(
        json,
        json_pack("{so sO so so so so s{so so}}", "explanation", text_json(capture_text(capture)),
                  "warnings", capture->warnings, "firstTime", number_json(steps_first_time(site)),
                  "lastTime", number_json(MAX(end, 1U) - 1), "divergence",
                  propagation_diverges(propagation) ? number_json(propagation->next_time)
                                                    : json_null(),
                  "signals", signals_json(setup->criteria->observer, experiment), "console",
                  "golden", console_text_json(setup->golden->streams->pdata[STREAM_CONSOLE]),
                  "faulty", console_text_json(experiment->streams->pdata[STREAM_CONSOLE])));
    return json;
}
