// flipsim_replay: runs stored faults again.
#include "metrics/explain/replay.h"
#include "base/number.h"
#include "library/options.h"

struct view {
    unsigned level;
    uint64_t before;
    bool is_table;
};

static bool check_absent(const struct setting *setting, const char *why, GError **error) {
    return !setting || refuse(error, "`%s` %s", setting->label, why);
}

static bool check_combination(const struct config *config, const struct view *view,
                              GError **error) {
    bool is_remote = config->debug.remote != NULL;
    if (is_remote && !config->debug.reset)
        return refuse(error, "`remote` needs a fresh target for each fault; give the command that "
                             "reloads it, with `reset`");
    return (is_remote || check_absent(FIRST_GIVEN(config->debug.reset, config->debug.console,
                                                  settings_last(config->debug.crashes),
                                                  config->debug.hang.given),
                                      "is about a target; name it with `remote`", error)) &&
           (!view->is_table ||
            check_absent(FIRST_GIVEN(config->replay.level.given, config->debug.port),
                         "shows one fault in the simulator; give one id, and no `remote`",
                         error)) &&
           (view->level != LEVEL_RESULT ||
            check_absent(config->replay.before.given,
                         "is about a list of instructions; add `level` trace", error));
}

static bool read_view(const char *const *ids, const struct config *config, struct view *view,
                      GError **error) {
    if (!*ids == !config->replay.samples.given)
        return refuse(error,
                      "give either ids, such as the examples of report `by` line, or `samples` N");
    *view = (struct view){
        .before = config->replay.before.value,
        .level = config->replay.level.value,
        .is_table = !*ids || ids[1] || strstr(*ids, "..") || config->debug.remote,
    };
    return check_combination(config, view, error);
}

// A failed environment spoils the outcomes, so it is the cause of any difference.
static bool check_environments(const struct replay *replay, GError **error) {
    return observer_check_environments(replay->setup->criteria->observer, error);
}

static bool replay_one(const struct printer *out, const struct replay *replay, uint64_t id,
                       const struct view *view, const struct front_end *front_end, GError **error) {
    struct stored_fault fault;
    const struct site *site = &fault.site;
    if (!replay_read_fault(replay, id, &fault, error))
        return false;
    OWNED(experiment) experiment = experiment_run(replay->setup, site);
    if (!check_environments(replay, error))
        return false;
    if (view->level == LEVEL_RESULT)
        replay_print_explanation(out, replay, experiment);
    else
        replay_print_trace(out, replay->setup, site, site->time - MIN(site->time, view->before),
                           view->level == LEVEL_STATE);
    return check_environments(replay, error) &&
           (!front_end || front_end->debug(front_end->context, replay->setup, site, error)) &&
           replay_check_one(out, replay, &fault, experiment, error);
}

static char *describe_counts(struct replay_counts counts, unsigned total) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s of %s outcomes differ from the stored ones",
                    GROUPED(counts.differing), GROUPED(total - counts.not_injected));
    if (counts.not_injected)
        g_string_append_printf(text, ", and %s more could not be injected",
                               GROUPED(counts.not_injected));
    return g_string_free(text, false);
}

static bool replay_several(const struct printer *out, const struct replay *replay,
                           const GArray *ids, const struct flipsim_options *options,
                           GError **error) {
    const struct front_end *front_end = options->front_end;
    const struct debug_config *debug = &options->config->debug;
    bool is_remote = front_end && debug->remote;
    OWNED(resettable_target)
    target =
        is_remote ? resettable_target_new(replay, debug, front_end->reset_output, error) : NULL;
    struct replay_counts counts;
    if ((is_remote && !target) || !replay_check_all(out, replay, ids, target, &counts, error) ||
        !check_environments(replay, error))
        return false;
    g_autofree char *summary = describe_counts(counts, ids->len);
    bool is_explained = counts.differing && replay_has_other_rules(replay);
    bool agrees = (!counts.differing || (is_explained && !is_remote)) && !counts.not_injected;
    if (!front_end)
        return agrees || give_up(error, "%s", summary);
    (void)fflush(out->stream);
    print_line(front_end->messages, "%s.", summary);
    if (is_explained)
        print_line(front_end->messages,
                   "Those follow the rules of model version %u, and the replay those of %d.",
                   replay->campaign->model_version, MODEL_VERSION);
    return agrees;
}

static bool replay_faults(const char *database, const char *const *words,
                          struct flipsim_options *options, FILE *stream, GError **error) {
    const struct config *config = options->config;
    struct view view;
    if (!read_view(words, config, &view, error))
        return false;
    OWNED(replay) replay = replay_open(database, config, error);
    g_autoptr(GArray) ids = replay ? replay_choose_ids(replay, words, config, error) : NULL;
    if (!ids)
        return false;
    options_warn_of_board(options, replay->setup->system->board);
    const struct printer *out = options_printer(options, stream, config->format.value);
    return view.is_table ? replay_several(out, replay, ids, options, error)
                         : replay_one(out, replay, g_array_index(ids, uint64_t, 0), &view,
                                      options->front_end, error);
}

bool flipsim_replay(const char *database, const char *const *ids,
                    const struct flipsim_options *options, FILE *out,
                    struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    OWNED(flipsim_options) own = options_for_call(options, FLIPSIM_REPLAY, &cause);
    return (own && replay_faults(database, ids, own, out, &cause)) || error_publish(cause, error);
}
