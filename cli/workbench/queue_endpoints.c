// The list of campaigns with their progress, and stopping and resuming them.
#include "cli/workbench/parameters.h"
#include "metrics/explore/explore_json.h"
#include "metrics/render/escape.h"

static const char *state_name(enum job_state state, bool is_complete) {
    static const char *const names[] = {[JOB_QUEUED] = "queued",
                                        [JOB_RUNNING] = "running",
                                        [JOB_ENDED] = "stopped",
                                        [JOB_FAILED] = "failed"};
    return is_complete && state != JOB_RUNNING ? "complete" : names[state];
}

// One damaged campaign must not hide the others.
static json_t *unreadable_json(const char *name, const GError *error) {
    return json_pack("{so ss si si ss sn sn so}", "name", text_json(name), "program", "", "done", 0,
                     "planned", 0, "state", state_name(JOB_FAILED, false), "outcomes",
                     "secondsLeft", "error", message_json(error->message));
}

// The job is looked at first, so that one that has just ended is not taken for stopped.
static json_t *campaign_state_json(struct workbench *workbench, struct store *store,
                                   const char *name) {
    g_autoptr(GError) error = NULL;
    struct job_status job = {JOB_ENDED, .seconds_left = -1};
    campaign_queue_status(workbench->queue, name, &job);
    g_autofree char *failure = job.error;
    OWNED(stored_campaign) stored = reader_campaign(store, name, &error);
    if (!stored)
        return unreadable_json(name, error);
    bool is_running = job.state == JOB_RUNNING;
    bool has_outcomes = job.has_counts && (is_running || job.done == stored->faults);
    if (!has_outcomes) {
        job.done = stored->faults;
        job.planned = stored->facts.planned;
    }
    if (!is_running)
        has_outcomes |= campaign_cache_outcomes(workbench->cache, stored, job.outcomes);
    return json_pack("{so so so so ss so so so}", "name", text_json(name), "program",
                     text_json(setting_text(stored->config->experiment.system.program)), "done",
                     number_json(job.done), "planned", number_json(job.planned), "state",
                     state_name(job.state, job.done == job.planned), "outcomes",
                     has_outcomes ? outcome_counts_json(job.outcomes) : json_null(), "secondsLeft",
                     job.seconds_left < 0 ? json_null() : number_json(job.seconds_left), "error",
                     message_json(failure));
}

static json_t *campaigns_json(struct workbench *workbench, GError **error) {
    if (store_is_blank(workbench->database))
        return json_array();
    OWNED(store) store = store_open(workbench->database, STORE_READ, error);
    g_auto(GStrv) names = store ? reader_names_if_any(store, NULL, error) : NULL;
    json_auto_t *list = json_array();
    for (char **name = names; name && *name; name++)
        json_array_append_new(list, campaign_state_json(workbench, store, *name));
    return names ? json_incref(list) : NULL;
}

void workbench_count_ahead(struct workbench *workbench) {
    json_decref(campaigns_json(workbench, NULL));
}

json_t *state_endpoint(struct workbench *workbench, const json_t *parameters G_GNUC_UNUSED,
                       GError **error) {
    g_autofree char *folder = g_get_current_dir();
    json_t *campaigns = campaigns_json(workbench, error);
    return campaigns ? json_pack("{ss so so so so}", "version", FLIPSIM_VERSION, "folder",
                                 text_json(folder), "database", text_json(workbench->database),
                                 "program", text_json(workbench->program), "campaigns", campaigns)
                     : NULL;
}

json_t *stop_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    const char *name = parameter_required(parameters, "campaign", error);
    if (name)
        campaign_queue_stop(workbench->queue, name);
    return name ? json_object() : NULL;
}

json_t *resume_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    const char *name = parameter_required(parameters, "campaign", error);
    OWNED(config) config = name ? stored_options_read(workbench, name, error) : NULL;
    if (!config || !workbench_check_environments(workbench, config, error))
        return NULL;
    config_set(config, OPTION(database), workbench->database, NULL);
    campaign_queue_add(workbench->queue, config);
    return json_object();
}
