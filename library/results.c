// The public results: stored campaigns, their options and their rows.
#include "inject/store/export/experiment_rows.h"
#include "library/options.h"

_Static_assert(FLIPSIM_NULL == EXPERIMENT_NULL, "batches are passed on as they are");

struct flipsim_results {
    struct store *store;
    char **names;
    GPtrArray *campaigns; // Of struct stored_campaign.
    GArray *shown;        // The same, as struct flipsim_stored_campaign.
};

static bool read_campaigns(struct flipsim_results *results, const char *const *patterns,
                           GError **error) {
    OWNED(config) config = config_new();
    for (; patterns && *patterns; patterns++)
        config_set(config, OPTION(campaigns), *patterns, NULL);
    results->names =
        OWN(results, reader_chosen_names(results->store, config->campaigns, error), g_strfreev);
    for (char **name = results->names; name && *name; name++) {
        struct stored_campaign *campaign = reader_campaign(results->store, *name, error);
        if (!campaign)
            return false;
        g_ptr_array_add(results->campaigns, campaign);
        struct flipsim_stored_campaign shown = {store_path(results->store), *name,
                                                campaign->facts.planned, campaign->faults};
        g_array_append_val(results->shown, shown);
    }
    return results->names != NULL;
}

struct flipsim_results *flipsim_results_open(const char *database, const char *const *campaigns,
                                             struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    struct flipsim_results *results = OBJECT_NEW(flipsim_results);
    results->store = OWN(results, store_open(database, STORE_READ, &cause), store_free);
    results->campaigns = OWN_LIST(results, object_free);
    results->shown = OWN_ARRAY(results, struct flipsim_stored_campaign);
    if (results->store && read_campaigns(results, campaigns, &cause))
        return results;
    flipsim_results_close(results);
    error_publish(cause, error);
    return NULL;
}

void flipsim_results_close(struct flipsim_results *results) {
    object_free(results);
}

const struct flipsim_stored_campaign *
flipsim_results_campaign(const struct flipsim_results *results, size_t index) {
    const GArray *shown = results->shown;
    return index < shown->len ? &g_array_index(shown, struct flipsim_stored_campaign, index) : NULL;
}

struct flipsim_options *flipsim_results_options(const struct flipsim_results *results, size_t index,
                                                struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    if (index >= results->campaigns->len) {
        error_publish_refusal(error, "the results have only %u campaigns", results->campaigns->len);
        return NULL;
    }
    const struct stored_campaign *campaign = results->campaigns->pdata[index];
    struct flipsim_options *options = flipsim_options_new(FLIPSIM_CAMPAIGN);
    // Each stays marked as stored, so its file comes from the database and its path is not opened.
    for (unsigned i = 0; i < campaign->config->settings->len; i++) {
        const struct setting *setting = campaign->config->settings->pdata[i];
        if (!option_is_of_program(setting->option) && setting->option->type != OPTION_LIBRARY)
            config_add(options->config, setting, NULL);
    }
    return options;
}

struct reading {
    flipsim_batch_visitor *visit;
    void *context;
    bool is_stopped;
};

static bool pass_batch(void *context, const struct experiment_batch *batch) {
    struct reading *reading = context;
    struct flipsim_column columns[EXPERIMENT_COLUMN_COUNT];
    const struct flipsim_column *list[EXPERIMENT_COLUMN_COUNT + 1] = {0};
    for (unsigned i = 0; i < EXPERIMENT_COLUMN_COUNT; i++) {
        const GPtrArray *texts = batch->texts[i];
        columns[i] = (struct flipsim_column){experiment_columns[i], batch->values[i], texts != NULL,
                                             texts ? (const char *const *)texts->pdata : NULL,
                                             texts ? texts->len : 0};
        list[i] = &columns[i];
    }
    reading->is_stopped = !reading->visit(reading->context, list, batch->rows);
    return !reading->is_stopped;
}

bool flipsim_results_experiments(struct flipsim_results *results, flipsim_batch_visitor *visit,
                                 void *context, struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    struct reading reading = {visit, context, false};
    if (!reader_experiments(results->store, (const char *const *)results->names, pass_batch,
                            &reading, &cause))
        return error_publish(cause, error);
    return !reading.is_stopped || give_up(&cause, "the reading was stopped") ||
           error_publish_as(FLIPSIM_STOPPED, cause, error);
}
