#include "metrics/safety/applicability.h"

#include "inject/config/identity.h"

static const struct experiment_config *experiment_of(const struct tally *tally) {
    return &tally->campaign->config->experiment;
}

bool campaign_is_permanent(const struct tally *tally) {
    const struct model_config *model = &experiment_of(tally)->model;
    const char *name = tally->campaign->facts.model;
    return (name && g_str_has_prefix(name, "stuck")) || (model->period && !model->bursts.given);
}

bool campaign_is_pruned(const struct tally *tally) {
    return facts_have_trigger(&tally->campaign->facts, "read") && !view_why_unweighted(tally);
}

bool campaign_has_code_scope(const struct tally *tally) {
    const struct scope_config *scope = &experiment_of(tally)->scope;
    return scope->inside.count || scope->outside.count || scope->under.count;
}

static bool has_time_scope(const struct tally *tally) {
    const struct experiment_config *config = experiment_of(tally);
    const char *trigger = setting_text(config->faults.trigger);
    return config->scope.during.count || config->loops.start || config->loops.open_loops ||
           (trigger && strpbrk(trigger, ":("));
}

const char *why_times_are_unknown(const struct tally *tally) {
    if (campaign_is_pruned(tally) &&
        (campaign_has_code_scope(tally) || experiment_of(tally)->scope.during.count > 1))
        return "its scope has gaps, so a weight does not tell how long a fault waited to be read; "
               "run it with `trigger` time";
    return NULL;
}

bool check_is_finished(const struct tally *tally, GError **error) {
    const struct stored_campaign *campaign = tally->campaign;
    return campaign->faults == campaign->facts.planned ||
           refuse(error,
                  "campaign '%s' is unfinished, and the faults that have run are no fair sample of "
                  "the rest; finish it, or merge all its shards",
                  campaign->name);
}

static const char *why_no_rates(const struct tally *tally) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (g_strcmp0(facts->model, "skip") == 0)
        return "a skipped instruction is no fault of a stored bit";
    if (tally->faults_per_run > 1 || facts_have_trigger(facts, "list"))
        return view_why_unweighted(tally);
    if (campaign_is_permanent(tally))
        return facts_have_trigger(facts, "at")
                   ? NULL
                   : "a permanent fault outlasts the run, so one that begins late seems harmless; "
                     "let each begin at the start, with `trigger` at:0";
    if (view_why_unweighted(tally))
        return view_why_unweighted(tally);
    if (campaign_has_code_scope(tally) && has_time_scope(tally))
        return "its scope is limited both in code and in time, so its share of the time is not "
               "known; leave `in`, `not-in` and `under` out";
    return NULL;
}

bool check_has_rates(const struct tally *tally, const struct storage_inventory *inventory,
                     GError **error) {
    const char *name = tally->campaign->name, *why = why_no_rates(tally);
    if (why)
        return refuse(error, "campaign '%s' gives no failure rate, as %s", name, why);
    return inventory ||
           refuse(error,
                  "campaign '%s' gives no failure rate, as it does not record which storage its "
                  "run used, like all from older versions; run it again with the same options, as "
                  "in flipsim campaign "
                  "OLD.db:NAME OPTIONS `db` NEW.db",
                  name);
}

static bool chooses_faults(const struct option_spec *option) {
    return option->role == ROLE_SAMPLE ||
           option_is_among(option, OPTIONS(OPTION(experiment.faults.targets),
                                           OPTION(experiment.faults.trigger),
                                           OPTION(experiment.faults.sampling),
                                           OPTION(experiment.faults.whole_registers)));
}

char *hash_of_input(const struct config *config) {
    OWNED(config) input = config_new();
    config_take_program(input, config);
    for (unsigned i = 0; i < config->settings->len; i++) {
        const struct setting *setting = config->settings->pdata[i];
        if (setting->option->role == ROLE_INPUT)
            config_add(input, setting, NULL);
    }
    return identity_hash(input);
}

// The members of a pool may differ in their inputs too.
static const struct option_spec *first_difference(const struct pool_member *a,
                                                  const struct pool_member *b) {
    g_autoptr(GPtrArray) options = identity_options();
    for (unsigned i = 0; i < options->len; i++) {
        const struct option_spec *option = options->pdata[i];
        if (option->role != ROLE_INPUT && !chooses_faults(option) &&
            !config_agrees(a->config, b->config, option))
            return option;
    }
    return NULL;
}

static bool have_same_parts(const GPtrArray *a, const GPtrArray *b) {
    for (unsigned i = 0; a->len == b->len && i < a->len; i++) {
        const struct storage_part *left = a->pdata[i], *right = b->pdata[i];
        if (!g_str_equal(left->name, right->name) || left->bits != right->bits)
            return false;
    }
    return a->len == b->len;
}

#define NOT_POOLED "campaigns '%s' and '%s' cannot be pooled for a safety figure, as "
#define NAMES_OF(a, b) (a)->tally->campaign->name, (b)->tally->campaign->name

bool check_same_system(const struct pool_member *a, const struct pool_member *b, GError **error) {
    const struct option_spec *option = first_difference(a, b);
    if (option)
        return refuse(error,
                      NOT_POOLED "they differ in %s; pool only those that differ in their targets, "
                                 "sample or input, and choose them with `campaign`",
                      NAMES_OF(a, b), option->name);
    if (!have_same_parts(a->inventory->parts, b->inventory->parts))
        return refuse(error, NOT_POOLED "their machines have different storage", NAMES_OF(a, b));
    return !campaign_is_permanent(a->tally) || g_str_equal(a->input_hash, b->input_hash) ||
           refuse(error,
                  NOT_POOLED "a permanent fault meets every input in time, so a mean over inputs "
                             "would be too low; report each input",
                  NAMES_OF(a, b));
}

bool check_complementary(const struct pool_member *a, const struct pool_member *b, GError **error) {
    const struct campaign_facts *left = &a->tally->campaign->facts;
    const struct campaign_facts *right = &b->tally->campaign->facts;
    if (left->cycles != right->cycles || left->scope_cycles != right->scope_cycles)
        return refuse(error,
                      NOT_POOLED "they cover different cycles of one input; give both the "
                                 "same span of time, and `caches` if one targets a cache",
                      NAMES_OF(a, b));
    for (unsigned i = 0; i < a->inventory->parts->len; i++) {
        const struct storage_part *part = a->inventory->parts->pdata[i];
        if (storage_parts_overlap(part, b->inventory->parts->pdata[i]))
            return refuse(error,
                          NOT_POOLED "both strike the same bits of %s, which would count twice; "
                                     "choose one with `campaign`",
                          NAMES_OF(a, b), part->name);
    }
    return true;
}
