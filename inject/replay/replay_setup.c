#include "inject/replay/replay_setup.h"

#include "base/compare.h"
#include "base/number.h"
#include "base/permutation.h"
#include "inject/campaign/stored_paths.h"
#include "inject/model/site_location.h"
#include "sim/interp/executor.h"

static bool choose_campaign(struct replay *replay, const struct config *config, GError **error) {
    g_auto(GStrv) names = reader_chosen_names(replay->store, config->campaigns, error);
    if (!names)
        return false;
    if (names[1])
        return refuse(error,
                      "%u campaigns could be meant, such as %s and %s; name one with `campaign`",
                      g_strv_length(names), names[0], names[1]);
    replay->campaign =
        OWN(replay, reader_campaign(replay->store, names[0], error), stored_campaign_free);
    return replay->campaign != NULL;
}

static const char *argument_of(const struct setting *environment) {
    return environment->text + strcspn(environment->text, ":");
}

// The library may take its argument for a path, so that too must come from the user.
static bool name_environment(struct setting *stored, const struct setting *given,
                             const struct stored_campaign *campaign, unsigned index,
                             GError **error) {
    int length = (int)(argument_of(stored) - stored->text);
    if (!given || !g_str_equal(argument_of(given), argument_of(stored))) {
        OWNED(config) named = config_new();
        origin_add_environments(campaign, named);
        g_autofree char *words = config_shell_words(named);
        return refuse(error,
                      "campaign '%s' ran with the environment %.*s, and a database never loads a "
                      "library; name it again with%s",
                      campaign->name, length, stored->text, words);
    }
    stored->digest = origin_required_hash(campaign, index, given->text);
    g_free(stored->text);
    stored->text = g_strdup(given->text);
    stored->is_stored = false;
    stored->hosted = given->hosted;
    return true;
}

static bool name_environments(struct replay *replay, struct setting_list given, GError **error) {
    struct setting_list stored = replay->config->experiment.loops.environments;
    for (unsigned i = 0; i < stored.count; i++)
        if (!name_environment(stored.items[i], i < given.count ? given.items[i] : NULL,
                              replay->campaign, i, error))
            return false;
    return given.count <= stored.count ||
           refuse(error,
                  "campaign '%s' ran with %u environments; leave the extra `environment` out",
                  replay->campaign->name, stored.count);
}

static bool has_hosted_environment(const struct config *config) {
    struct setting_list environments = config->experiment.loops.environments;
    for (unsigned i = 0; i < environments.count; i++)
        if (environments.items[i]->hosted)
            return true;
    return false;
}

static bool make_golden_run(struct replay *replay, GError **error) {
    const struct campaign_facts *facts = &replay->campaign->facts;
    g_autoptr(GError) failure = NULL;
    config_set_number(replay->config, OPTION(experiment.limit), facts->instructions + 1);
    // These were the default outputs of version 1.
    if (replay->campaign->model_version == 1 &&
        !replay->config->experiment.criteria.outputs.count) {
        config_set(replay->config, OPTION(experiment.criteria.outputs), "@console", NULL);
        config_set(replay->config, OPTION(experiment.criteria.outputs), "@status", NULL);
    }
    replay->setup = OWN(replay, experiment_setup_new(&replay->config->experiment, &failure),
                        experiment_setup_free);
    if (failure && failure->code == ERROR_BAD_INPUT)
        return refuse(error, "campaign '%s': %s", replay->campaign->name, failure->message);
    if (failure && has_hosted_environment(replay->config))
        return give_up(error, "campaign '%s': %s", replay->campaign->name, failure->message);
    const struct state *end = replay->setup ? replay->setup->end : NULL;
    return (end && end->time == facts->instructions && end->cycles == facts->cycles) ||
           refuse(error,
                  "the golden run of campaign '%s' no longer ends as stored, after %s instructions "
                  "and %s cycles; run the campaign again",
                  replay->campaign->name, GROUPED(facts->instructions), GROUPED(facts->cycles));
}

struct replay *replay_open(const char *path, const struct config *config, GError **error) {
    OWNED(replay) replay = OBJECT_NEW(replay);
    replay->store = OWN(replay, store_open(path, STORE_READ, error), store_free);
    if (!replay->store || !choose_campaign(replay, config, error))
        return NULL;
    replay->config =
        OWN(replay, reader_config(replay->store, replay->campaign, error), config_free);
    return replay->config &&
                   name_environments(replay, config->experiment.loops.environments, error) &&
                   make_golden_run(replay, error)
               ? g_steal_pointer(&replay)
               : NULL;
}

static bool add_sample(GArray *ids, const struct stored_campaign *campaign,
                       const struct config *config, GError **error) {
    uint64_t count = config->replay.samples.value, seed = config->experiment.faults.seed.value;
    if (campaign->faults < campaign->facts.planned)
        return refuse(error,
                      "campaign '%s' is not complete; finish it, or name ids in place of `samples`",
                      campaign->name);
    for (uint64_t i = 0; i < MIN(count, campaign->faults); i++)
        g_array_append_vals(ids, &(uint64_t){shuffle_nth(campaign->faults, seed, i) + 1}, 1);
    g_array_sort(ids, order_of_elements);
    return true;
}

static bool add_typed(GArray *ids, const struct stored_campaign *campaign, const char *word,
                      GError **error) {
    g_auto(GStrv) ends = g_strsplit(word, "..", 2);
    uint64_t first;
    uint64_t last;
    if (!ends[0] || !number_parse(ends[0], &first) ||
        !number_parse(ends[1] ? ends[1] : ends[0], &last) || first > last)
        return refuse(error, "'%s' is not an id; give one like 17, or a range like 100..110", word);
    if (first == 0 || last > campaign->facts.planned)
        return refuse(error, "campaign '%s' has no fault %s; its ids are 1 to %" PRIu64,
                      campaign->name, word, campaign->facts.planned);
    if (last - first >= REPLAY_LIMIT - ids->len)
        return refuse(error, "a replay has at most %s faults; name fewer", GROUPED(REPLAY_LIMIT));
    for (uint64_t id = first; id <= last; id++)
        g_array_append_val(ids, id);
    return true;
}

GArray *replay_choose_ids(const struct replay *replay, const char *const *words,
                          const struct config *config, GError **error) {
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint64_t));
    if (!*words && !add_sample(ids, replay->campaign, config, error))
        return NULL;
    for (; *words; words++)
        if (!add_typed(ids, replay->campaign, *words, error))
            return NULL;
    return g_steal_pointer(&ids);
}

// The machine is on the golden run, and goes on to the strike.
static bool is_possible(const struct experiment_setup *setup, struct machine *machine,
                        const struct strike *strike) {
    if (!strike->bits || (strike->bits & ~slot_bits(setup->system, strike->slot)) ||
        (setup->model.effect == FORCE_SKIPS && strike->slot != SLOT_PC) ||
        strike->duration < setup->model.shortest || strike->duration > setup->model.longest)
        return false;
    machine_run(machine, limit_at_time(strike->time));
    return machine->state->time == strike->time && machine->state->pc == strike->pc;
}

// Finds the fault's slots by their names, and checks that the campaign can have made it.
static bool resolve(const struct experiment_setup *setup, struct stored_fault *fault) {
    struct site *site = &fault->site;
    const struct strike *first = site->strikes;
    if (!site_find_slot(site, setup->system))
        return false;
    struct strike own = model_single_strike(&setup->model, site, 0);
    OWNED(machine) machine = experiment_machine_new(setup);
    if (!is_possible(setup, machine, &own) || machine->state->cycles != site->cycle)
        return false;
    if (site->strike_count == 0)
        return !model_needs_strikes(&setup->model);
    for (struct strike *strike = fault->strikes; strike < first + site->strike_count; strike++)
        if (!strike_find_slot(strike, setup->system) || !is_possible(setup, machine, strike))
            return false;
    return site->strike_count <= MAX(setup->system->forces.count, 1) && first->time == own.time &&
           first->slot == own.slot && (first->bits & -first->bits) == own.bits;
}

bool replay_read_fault(const struct replay *replay, uint64_t id, struct stored_fault *fault,
                       GError **error) {
    if (!reader_fault(replay->store, replay->campaign, id, fault, error))
        return false;
    if (!resolve(replay->setup, fault))
        return refuse(error,
                      "fault %" PRIu64
                      " of campaign '%s' does not fit its program, so the database "
                      "is damaged; run the campaign again",
                      id, replay->campaign->name);
    return true;
}

bool replay_agrees(const struct stored_fault *fault, const struct experiment *experiment) {
    const struct verdict *own = &experiment->verdict;
    return fault->kind.outcome == experiment->kind.outcome &&
           g_strcmp0(fault->kind.detail, experiment->kind.detail) == 0 &&
           fault->verdict.is_hardware_corrected == own->is_hardware_corrected &&
           (!outcome_is_detection(fault->kind.outcome) ||
            (fault->verdict.time == own->time && fault->verdict.cycle == own->cycle));
}
