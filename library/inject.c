// flipsim_inject: injects one fault and explains it.
#include "library/options.h"
#include "metrics/explain/explanation.h"

#define SAME_OUTCOME(name) ((int)FLIPSIM_##name == OUTCOME_##name)
_Static_assert(SAME_OUTCOME(NI) && SAME_OUTCOME(VF) && SAME_OUTCOME(CSW) && SAME_OUTCOME(DSW) &&
                   SAME_OUTCOME(DHW) && SAME_OUTCOME(TO) &&
                   (int)FLIPSIM_OUTCOME_COUNT == OUTCOME_COUNT,
               "outcomes are passed on as they are");

const char *flipsim_outcome_name(enum flipsim_outcome outcome) {
    return outcome < FLIPSIM_OUTCOME_COUNT ? outcome_name((enum outcome)outcome) : NULL;
}

static void explain(const struct printer *out, const struct experiment *experiment,
                    const struct experiment_setup *setup, const struct config *config) {
    if (out->format == FORMAT_TEXT) {
        explanation_print_fault(out, experiment, setup);
        explanation_print_result(out, experiment, setup);
        return;
    }
    g_autofree char *name = config_campaign_name(config);
    table_finish(experiment_record_begin(out, name, experiment, setup));
}

static bool inject(const char *program, struct flipsim_options *options, FILE *stream,
                   enum flipsim_outcome *outcome, GError **error) {
    struct config *config = options->config;
    config_set(config, OPTION(experiment.system.program), program, NULL);
    OWNED(experiment_setup) setup = experiment_setup_new(&config->experiment, error);
    OWNED(experiment)
    experiment =
        setup && experiment_setup_check(setup, error) ? experiment_run_named(setup, error) : NULL;
    if (!experiment || !observer_check_environments(setup->criteria->observer, error))
        return false;
    options_warn_of_board(options, setup->system->board);
    explain(options_printer(options, stream, config->format.value), experiment, setup, config);
    if (outcome)
        *outcome = (enum flipsim_outcome)experiment->kind.outcome;
    const struct front_end *front_end = options->front_end;
    return observer_check_environments(setup->criteria->observer, error) &&
           (!front_end || front_end->debug(front_end->context, setup, &experiment->site, error));
}

bool flipsim_inject(const char *program, const struct flipsim_options *options, FILE *out,
                    enum flipsim_outcome *outcome, struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    OWNED(flipsim_options) own = options_for_call(options, FLIPSIM_INJECT, &cause);
    return (own && inject(program, own, out, outcome, &cause)) || error_publish(cause, error);
}
