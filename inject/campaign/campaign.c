#include "inject/campaign/campaign.h"

#include <inttypes.h>
#include <pthread.h>

#include "inject/blame/blamed_address.h"
#include "inject/campaign/campaign_facts.h"
#include "inject/campaign/storage_survey.h"
#include "inject/campaign/stored_paths.h"
#include "inject/campaign/threads.h"
#include "inject/campaign/time_left.h"
#include "inject/campaign/worker_pool.h"
#include "inject/config/identity.h"
#include "inject/golden/busy_time.h"
#include "inject/golden/task_switches.h"

static bool check_label(void *context G_GNUC_UNUSED, struct setting *setting, GError **error) {
    const char *equals = strchr(setting->text, '=');
    return (equals && equals != setting->text) || refuse(error, "write it as KEY=VALUE");
}

static bool read_file(void *context G_GNUC_UNUSED, struct setting *setting, GError **error) {
    return setting_file(setting, setting->text, error) != NULL;
}

static bool read_settings(struct campaign *campaign, GError **error) {
    const struct config *config = campaign->config;
    if (!*campaign->name)
        return refuse(error, "the campaign's name is empty; give one with `name`");
    if (!settings_resolve(campaign->config->labels, check_label, NULL, error))
        return false;
    campaign->jobs =
        config->engine.jobs.given ? (unsigned)config->engine.jobs.value : g_get_num_processors();
    campaign->replacing = campaign->config->replace ? REPLACE_ALWAYS : REPLACE_NEVER;
    return shard_read(config->cluster.shard, &campaign->shard, error) &&
           engine_settings_read(&config->engine, &campaign->settings, error);
}

struct golden_analysis {
    struct experiment_setup *setup;
    uint64_t busy_cycles;
};

static void *analyse_golden_run(void *data) {
    struct golden_analysis *analysis = data;
    golden_memory_usage(analysis->setup);
    analysis->busy_cycles = busy_cycles(analysis->setup);
    return NULL;
}

static bool list_faults(struct campaign *campaign, GError **error) {
    campaign->task_switches = OWN_ARRAY(campaign, struct task_switch);
    if (!task_switches_record(campaign->setup, campaign->task_switches, error))
        return false;
    campaign->faults = OWN(campaign, fault_list_new(campaign->setup, error), fault_list_free);
    return campaign->faults && fault_list_check_any(campaign->faults, error);
}

// The passes over the golden run are independent, so two threads can share them.
static bool list_faults_and_facts(struct campaign *campaign, GError **error) {
    struct experiment_setup *setup = campaign->setup;
    struct golden_analysis analysis = {.setup = setup};
    pthread_t thread;
    bool has_thread =
        campaign->jobs > 1 && threads_start_one(&thread, analyse_golden_run, &analysis);
    bool is_listed = list_faults(campaign, error);
    if (has_thread)
        pthread_join(thread, NULL);
    else if (is_listed)
        analyse_golden_run(&analysis);
    if (!is_listed)
        return false;
    setup->uncovered = OWN(setup, uncovered_new(golden_memory_usage(setup), setup->golden->machine),
                           uncovered_free);
    OWNED(struck_bits) struck = struck_bits_new(setup, fault_list_facts(campaign->faults)->trigger);
    campaign_collect_facts(setup, struck, campaign->text_facts);
    key_values_add_number(campaign->text_facts, "busy_cycles", analysis.busy_cycles);
    OWNED(storage_inventory) inventory = storage_survey(setup, struck);
    storage_inventory_save(inventory, campaign->text_facts);
    if (fault_list_facts(campaign->faults)->is_sampled)
        key_values_add_number(campaign->text_facts, "mixed_seed",
                              fault_list_seed(campaign->faults));
    return true;
}

static bool check_divisible(const struct campaign *campaign, GError **error) {
    const struct campaign_facts *facts = fault_list_facts(campaign->faults);
    const struct setting *value =
        FIRST_GIVEN(campaign->config->cluster.shard, campaign->config->cluster.slurm_shards.given);
    if (!value || !facts->margin_checks)
        return true;
    error_set(error, ERROR_BAD_INPUT,
              "shards cannot agree on when `margin` is met; give `samples` %" PRIu64
              " instead, which meets it whatever the outcomes",
              facts->planned);
    return prefix_error_with_setting(value, error);
}

static void record_origins(struct campaign *campaign, struct source_records *sources) {
    const struct config *config = campaign->config;
    key_values_add(campaign->text_facts, BLAME_FACT, "stored");
    origin_record(config->experiment.loops.environments, campaign->text_facts);
    // A program from a database keeps its record, as its source files may have changed since.
    for (unsigned i = 0; i < config->source_records.count; i++)
        key_values_add(campaign->text_facts, SOURCE_FACT, config->source_records.items[i]->text);
    if (!config->experiment.system.program->is_stored)
        sources_record(sources, campaign->setup->system->program, campaign->text_facts);
}

static bool plan(struct campaign *campaign, const struct planning *planning, GError **error) {
    if (!(planning->is_only_checked ? list_faults : list_faults_and_facts)(campaign, error))
        return false;
    if (!planning->is_only_checked)
        record_origins(campaign, planning->sources);
    campaign->plan =
        OWN(campaign, engine_plan_new(campaign->setup, &campaign->settings), engine_plan_free);
    return true;
}

static struct new_campaign describe(const struct campaign *campaign) {
    return (struct new_campaign){
        .name = campaign->name,
        .replacing = campaign->replacing,
        .config = campaign->identity,
        .labels = (const char *const *)campaign->labels->pdata,
        .model_version = MODEL_VERSION,
        .facts = *fault_list_facts(campaign->faults),
        .kinds = campaign->setup->kinds,
        .kind_count = campaign->setup->kind_count,
        .observed = campaign->setup->criteria->observer->items,
        .golden_notes = campaign->setup->criteria->observer->golden,
        .task_switches = campaign->task_switches,
        .text_facts = campaign->text_facts,
        .uncovered = campaign->setup->uncovered ? campaign->setup->uncovered->names : NULL,
        .shard = campaign->shard,
    };
}

bool campaign_check_database(const struct campaign *campaign, struct store *store,
                             enum campaign_state *state, GError **error) {
    struct new_campaign description = describe(campaign);
    return recorder_check(store, &description, state, error);
}

static bool has_labels(const struct stored_campaign *stored, const GPtrArray *labels) {
    for (char **label = (char **)labels->pdata; label && *label; label++)
        if (!g_ptr_array_find_with_equal_func(stored->labels, *label, g_str_equal, NULL))
            return false;
    return true;
}

// It takes the stored totals on trust, if all that is known without them is the same.
static bool find_finished(struct campaign *campaign, struct store *store) {
    if (!store || campaign->replacing != REPLACE_NEVER || campaign->shard.count ||
        campaign->config->explains)
        return false;
    struct stored_campaign *stored =
        OWN(campaign, reader_campaign(store, campaign->name, NULL), stored_campaign_free);
    if (!stored)
        return false;
    campaign->has_labels_stored = has_labels(stored, campaign->labels);
    struct campaign_facts facts = stored->facts;
    facts.instructions = campaign->setup->end->time;
    facts.cycles = campaign->setup->end->cycles;
    campaign->faults = OWN(campaign, fault_list_finished(campaign->setup, &facts), fault_list_free);
    enum campaign_state state;
    return campaign_check_database(campaign, store, &state, NULL) && state == CAMPAIGN_COMPLETE;
}

static bool check_environments(const struct campaign *campaign, GError **error) {
    return observer_check_environments(campaign->setup->criteria->observer, error);
}

struct campaign *campaign_plan(const struct config *config, const struct planning *planning,
                               GError **error) {
    OWNED(campaign) campaign = OBJECT_NEW(campaign, .config = config);
    campaign->name = OWN(campaign, config_campaign_name(config), g_free);
    campaign->labels = OWN(campaign, settings_texts(config->labels), g_ptr_array_unref);
    campaign->text_facts = OWN(campaign, key_values_new(), key_values_free);
    if (!read_settings(campaign, error))
        return NULL;
    if (planning->jobs)
        campaign->jobs = planning->jobs;
    campaign->setup =
        OWN(campaign, experiment_setup_new(&config->experiment, error), experiment_setup_free);
    if (!campaign->setup || !experiment_setup_check(campaign->setup, error))
        return NULL;
    // The identity holds the contents of every file, and the setup has read all but this one.
    if (!setting_resolve(config->experiment.faults.list, read_file, NULL, error))
        return NULL;
    campaign->identity = OWN(campaign, config_identity(config), config_free);
    campaign->is_complete = find_finished(campaign, planning->store);
    if ((!campaign->is_complete && !plan(campaign, planning, error)) ||
        !check_environments(campaign, error))
        return NULL;
    return check_divisible(campaign, error) ? g_steal_pointer(&campaign) : NULL;
}

bool campaign_reserve_name(const struct campaign *campaign, struct store *store, GError **error) {
    struct new_campaign description = describe(campaign);
    OWNED(recorder) recorder = recorder_begin(store, &description, error);
    return recorder != NULL;
}

void campaign_add_to_checksum(const struct campaign *campaign, GChecksum *checksum) {
    const struct campaign_facts *facts = fault_list_facts(campaign->faults);
    g_autofree char *config = identity_hash(campaign->identity);
    g_autofree char *text =
        g_strdup_printf("%s %d %" PRIu64 " %" PRIu64 " %s\n", config, MODEL_VERSION, facts->cycles,
                        facts->planned, campaign->name);
    g_checksum_update(checksum, (const uint8_t *)text, -1);
}

bool campaign_is_small(const struct campaign *campaign) {
    enum { MOST_FAULTS = 1 << 16, MOST_NOTES = 1 << 16, MOST_LOADED_BYTES = 1 << 20 };
    enum { MOST_IF_FAST = 1 << 28, MOST_IF_NOT = 1 << 24 }; // Faults times golden instructions.
    const struct campaign_facts *facts = fault_list_facts(campaign->faults);
    uint64_t most = campaign->settings.kind == ENGINE_FAST ? MOST_IF_FAST : MOST_IF_NOT;
    return !campaign->shard.count && !facts->margin_checks && facts->planned <= MOST_FAULTS &&
           facts->instructions <= most / facts->planned &&
           facts->planned * campaign->setup->criteria->observer->golden->len <= MOST_NOTES &&
           campaign->setup->system->loaded_pages->len <= MOST_LOADED_BYTES / PAGE_BYTES;
}

void campaign_run_ahead(struct campaign *campaign, const atomic_bool *is_cancelled) {
    fault_list_begin_stage(campaign->faults);
    campaign->chunks = OWN(campaign, worker_run_stage(campaign, is_cancelled), g_ptr_array_unref);
}

struct run_state {
    struct campaign *campaign;
    struct recorder *recorder;
    progress_watcher *watch;
    void *context;
    struct progress progress;
    bool is_stage_done;
    struct time_left *time_left; // Of the current stage.
};

static bool report_progress(struct run_state *run) {
    struct progress *progress = &run->progress;
    if (run->campaign->shard.count)
        progress->planned = MAX(progress->planned, progress->done + 1);
    progress->seconds_left = time_left_seconds(run->time_left, g_get_monotonic_time());
    return run->watch(run->context, progress);
}

static void visit_sites(struct run_state *run, const struct chunk *chunk) {
    const struct campaign *campaign = run->campaign;
    for (size_t i = 0; i < chunk->faults; i++)
        run->progress.outcomes[campaign->setup->kinds[chunk->verdicts[i].kind].outcome]++;
    const struct verdict *verdicts = chunk->verdicts;
    for (unsigned i = 0; campaign->visit && i < chunk->sites->len; i++) {
        const struct site *site = &g_array_index(chunk->sites, struct site, i);
        campaign->visit(campaign->visit_context, site, verdicts);
        verdicts += site->bits;
    }
}

static bool record(struct run_state *run, const struct chunk *chunk, GError **error) {
    visit_sites(run, chunk);
    run->progress.done += chunk->faults;
    time_left_add(run->time_left, g_get_monotonic_time(), chunk);
    // Committing now overlaps with the last chunks, instead of adding to the time after them.
    // A small campaign would gain less than it takes to wait for the disk once more.
    enum { SMALL_CAMPAIGN = 1 << 16 };
    bool is_nearly_done = run->progress.planned > SMALL_CAMPAIGN &&
                          run->progress.planned - run->progress.done < 2 * chunk->faults;
    return recorder_add(run->recorder, chunk, error) &&
           (!is_nearly_done || recorder_commit(run->recorder, error));
}

static bool run_stage(struct run_state *run, GError **error) {
    const struct progress *progress = &run->progress;
    OWNED(time_left)
    time_left = run->time_left = time_left_new(
        g_get_monotonic_time(), progress->planned - MIN(progress->done, progress->planned),
        run->campaign->setup->end->time);
    OWNED(worker_pool) pool = worker_pool_start(run->campaign, run->recorder, error);
    if (!pool)
        return false;
    while (report_progress(run) && !worker_pool_is_done(pool)) {
        const struct chunk *chunk = worker_pool_collect(pool);
        if (!check_environments(run->campaign, NULL))
            break;
        if (chunk && !record(run, chunk, error))
            return false;
    }
    run->is_stage_done = worker_pool_is_done(pool);
    return recorder_commit(run->recorder, error) && check_environments(run->campaign, error);
}

static bool record_run_ahead(struct run_state *run, GError **error) {
    const GPtrArray *chunks = run->campaign->chunks;
    if (!check_environments(run->campaign, error))
        return false;
    for (unsigned i = 0; i < chunks->len; i++) {
        visit_sites(run, chunks->pdata[i]);
        if (!recorder_add(run->recorder, chunks->pdata[i], error))
            return false;
    }
    run->progress.done = run->progress.planned;
    run->watch(run->context, &run->progress);
    return recorder_commit(run->recorder, error) &&
           recorder_finish(run->recorder, &run->campaign->is_hidden, error);
}

static bool run_shard(struct run_state *run, GError **error) {
    fault_list_begin_stage(run->campaign->faults);
    if (!run_stage(run, error))
        return false;
    if (!run->is_stage_done)
        return true;
    run->progress.planned = run->progress.done;
    run->watch(run->context, &run->progress);
    return recorder_finish(run->recorder, &run->campaign->is_hidden, error);
}

static bool stop_if_margin_is_met(struct run_state *run, uint64_t last_id, GError **error) {
    uint64_t counts[OUTCOME_COUNT];
    if (!recorder_count_outcomes(run->recorder, last_id, counts, error))
        return false;
    if (!margin_is_met(fault_list_margin(run->campaign->faults), counts))
        return true;
    run->progress.planned = last_id;
    run->watch(run->context, &run->progress);
    return recorder_stop_at(run->recorder, last_id, error);
}

bool campaign_run(struct campaign *campaign, struct store *store, progress_watcher *watch,
                  void *context, GError **error) {
    struct new_campaign description = describe(campaign);
    OWNED(recorder) recorder = recorder_begin(store, &description, error);
    if (!recorder)
        return false;
    uint64_t resumed = recorder_resumed_faults(recorder);
    uint64_t planned = shard_size(campaign->shard, fault_list_facts(campaign->faults)->planned);
    struct run_state run = {campaign, recorder, watch, context,
                            .progress = {planned, resumed, resumed, .seconds_left = -1}};
    if (campaign->shard.count)
        return run_shard(&run, error);
    const struct progress *progress = &run.progress;
    if (resumed == planned) {
        watch(context, progress);
        return recorder_finish(recorder, &campaign->is_hidden, error);
    }
    if (campaign->chunks)
        return record_run_ahead(&run, error);
    if (!campaign->plan)
        return give_up(error, "another run has just changed campaign '%s'; try again",
                       campaign->name);
    for (uint64_t last_id = 0; last_id < progress->planned && progress->done >= last_id;) {
        last_id = fault_list_begin_stage(campaign->faults);
        if (!run_stage(&run, error) || (last_id < progress->planned && progress->done >= last_id &&
                                        !stop_if_margin_is_met(&run, last_id, error)))
            return false;
    }
    return progress->done < progress->planned ||
           recorder_finish(recorder, &campaign->is_hidden, error);
}
