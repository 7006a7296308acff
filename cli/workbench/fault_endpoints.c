// Following one stored fault.
#include "cli/workbench/parameters.h"
#include "inject/campaign/stored_paths.h"
#include "metrics/explore/explore_json.h"
#include "metrics/report/shell_commands.h"

enum { USUAL_STEPS = 200, STEP_LIMIT = 1000 };

// The golden run is kept for the next request.
static bool open_replay(struct workbench *workbench, const struct stored_campaign *campaign,
                        GError **error) {
    const struct stored_campaign *open = workbench->replay ? workbench->replay->campaign : NULL;
    if (open && open->id == campaign->id && open->facts.planned == campaign->facts.planned)
        return true;
    OWNED(config) config = config_new();
    config_set(config, OPTION(campaigns), campaign->name, NULL);
    origin_add_environments(campaign, config);
    replay_free(g_steal_pointer(&workbench->replay));
    if (workbench_check_environments(workbench, config, error))
        workbench->replay = replay_open(workbench->database, config, error);
    return workbench->replay != NULL;
}

// The caller holds the lock `replaying`. The tally only has its campaign opened.
static bool read_fault(struct workbench *workbench, const json_t *parameters, struct tally *tally,
                       struct stored_fault *fault, GError **error) {
    const char *name = parameter_required(parameters, "campaign", error);
    const char *id = name ? parameter_required(parameters, "id", error) : NULL;
    OWNED(store) store = id ? store_open(workbench->database, STORE_READ, error) : NULL;
    if (!store || !tally_open(tally, store, name, error) ||
        !open_replay(workbench, tally->campaign, error))
        return false;
    const struct replay *replay = workbench->replay;
    g_autoptr(GArray) ids = replay_choose_ids(replay, NAMES(id), replay->config, error);
    return ids && replay_read_fault(replay, g_array_index(ids, uint64_t, 0), fault, error);
}

json_t *fault_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workbench->replaying);
    OWNED(tally) tally = tally_new();
    struct stored_fault fault;
    if (!read_fault(workbench, parameters, tally, &fault, error))
        return NULL;
    json_t *json = fault_json(workbench->replay, &fault);
    json_object_set_new(json, "command", take_text_json(commands_replay(tally, fault.site.id)));
    return json;
}

json_t *steps_endpoint(struct workbench *workbench, const json_t *parameters, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workbench->replaying);
    OWNED(tally) tally = tally_new();
    struct stored_fault fault;
    if (!read_fault(workbench, parameters, tally, &fault, error))
        return NULL;
    struct step_window window = {fault.site.time, USUAL_STEPS};
    if (!parameter_number(parameters, "from", INT64_MAX, &window.from, error) ||
        !parameter_number(parameters, "count", STEP_LIMIT, &window.count, error))
        return NULL;
    return steps_json(workbench->replay, &fault.site, window, workbench->source_folders);
}
