#include "inject/store/read/reader.h"

#include "inject/store/stored_options.h"

// Adds to `names` unless it has some already.
static bool find_names(struct store *store, const char *comparison, const char *pattern,
                       GPtrArray *names, GError **error) {
    return names->len > 0 ||
           sql_texts(store, names, "a campaign has no name", error,
                     "SELECT name FROM job WHERE type = 'campaign' AND name %s %Q ORDER BY id",
                     comparison, pattern);
}

static bool refuse_name(struct store *store, const char *name, GError **error) {
    enum { SHOWN = 8 };
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    if (!find_names(store, "GLOB", "*", all, error))
        return false;
    if (all->len == 0)
        return refuse(error, "%s holds no campaign; add one with flipsim campaign", store->path);
    g_autoptr(GString) list = g_string_new(all->pdata[0]);
    for (unsigned i = 1; i < MIN(all->len, SHOWN); i++)
        g_string_append_printf(list, ", %s", (char *)all->pdata[i]);
    return refuse(error, "%s has no campaign '%s'; choose from %s%s", store->path, name, list->str,
                  all->len > SHOWN ? ", ..." : "");
}

char **reader_names_if_any(struct store *store, const char *pattern, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!find_names(store, "=", pattern, names, error) ||
        !find_names(store, "GLOB", pattern ? pattern : "*", names, error))
        return NULL;
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&names), false);
}

char **reader_names(struct store *store, const char *pattern, GError **error) {
    g_auto(GStrv) names = reader_names_if_any(store, pattern, error);
    return names && (names[0] || refuse_name(store, pattern ? pattern : "*", error))
               ? g_steal_pointer(&names)
               : NULL;
}

static bool add_chosen(struct store *store, const char *pattern, GPtrArray *chosen,
                       GError **error) {
    g_auto(GStrv) names = reader_names(store, pattern, error);
    for (char **name = names; name && *name; name++)
        if (!g_ptr_array_find_with_equal_func(chosen, *name, g_str_equal, NULL))
            g_ptr_array_add(chosen, g_strdup(*name));
    return names != NULL;
}

char **reader_chosen_names(struct store *store, struct setting_list patterns, GError **error) {
    if (patterns.count == 0)
        return reader_names(store, NULL, error);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, g_free, true);
    for (unsigned i = 0; i < patterns.count; i++)
        if (!add_chosen(store, patterns.items[i]->text, chosen, error))
            return NULL;
    return (char **)g_ptr_array_free(g_steal_pointer(&chosen), false);
}

GPtrArray *reader_labels(struct store *store, const char *name, GError **error) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    bool is_read = sql_texts(store, labels, "a label is malformed", error,
                             "SELECT key || '=' || value FROM job JOIN label ON job = id"
                             " WHERE type = %Q AND name = %Q ORDER BY key",
                             JOB_CAMPAIGN, name);
    return is_read ? g_steal_pointer(&labels) : NULL;
}

enum { LOOK_LIMIT = 64 };

static bool are_facts_possible(const struct campaign_facts *facts, uint64_t faults) {
    return faults <= facts->planned &&
           (facts->planned <= facts->population || (facts->is_sampled && !facts->total_weight)) &&
           facts->margin_checks <= LOOK_LIMIT &&
           (!facts->is_by_weight || !facts->total_weight ||
            facts->planned <= facts->total_weight) &&
           (facts->is_sampled || facts->planned == facts->population) &&
           facts->total_weight <= (long double)facts->target_bits * facts->scope_cycles;
}

static bool read_totals(struct store *store, struct stored_campaign *campaign, GError **error) {
    g_auto(sql_rows) rows =
        sql_query(store, error,
                  "SELECT id, model_version, instructions, cycles, clock_hz, planned, is_sampled,"
                  " population, total_weight, target_bits, scope_cycles, faults, is_by_weight,"
                  " looks, model, trigger"
                  " FROM job LEFT JOIN campaign ON job = id"
                  " WHERE type = %Q AND name = %Q",
                  campaign->is_replacement ? JOB_REPLACEMENT : JOB_CAMPAIGN, campaign->name);
    if (!sql_next(&rows))
        return rows.is_done && error && refuse_name(store, campaign->name, error);
    sqlite3_stmt *row = rows.row;
    uint64_t column[14];
    const char *model = sql_text(row, G_N_ELEMENTS(column));
    const char *trigger = sql_text(row, G_N_ELEMENTS(column) + 1);
    bool are_numbers = sql_numbers(row, column, G_N_ELEMENTS(column));
    campaign->id = (int64_t)column[0];
    campaign->model_version = (unsigned)column[1];
    campaign->facts = (struct campaign_facts){
        .instructions = column[2],
        .cycles = column[3],
        .clock_hz = column[4],
        .planned = column[5],
        .is_sampled = column[6],
        .population = column[7],
        .total_weight = column[8],
        .target_bits = column[9],
        .scope_cycles = column[10],
        .is_by_weight = column[12],
        .margin_checks = (unsigned)column[13],
        .model = model ? g_string_chunk_insert(campaign->strings, model) : NULL,
        .trigger = trigger ? g_string_chunk_insert(campaign->strings, trigger) : NULL,
    };
    campaign->faults = column[11];
    return (are_numbers && are_facts_possible(&campaign->facts, campaign->faults)) ||
           sql_damaged(store, "a campaign's totals are impossible", error);
}

// OUTCOME_COUNT when there is none.
static enum outcome outcome_named(const char *name) {
    enum outcome outcome = 0;
    while (outcome < OUTCOME_COUNT && g_strcmp0(name, outcome_name(outcome)) != 0)
        outcome++;
    return outcome;
}

static bool read_kinds(struct store *store, struct stored_campaign *campaign, GError **error) {
    g_auto(sql_rows) rows = sql_query(
        store, error, "SELECT number, outcome, detail FROM kind WHERE job = %" PRId64 " ORDER BY 1",
        campaign->id);
    for (uint64_t number; sql_next(&rows);) {
        enum outcome outcome = outcome_named(sql_text(rows.row, 1));
        const char *detail = sql_text(rows.row, 2);
        if (!sql_numbers(rows.row, &number, 1) || number != campaign->kind_count ||
            number >= VERDICT_KIND_LIMIT || outcome == OUTCOME_COUNT)
            return sql_damaged(store, "a kind of verdict is malformed", error);
        campaign->kinds[campaign->kind_count++] = (struct verdict_kind){
            outcome, detail ? g_string_chunk_insert(campaign->strings, detail) : NULL};
    }
    return rows.is_done;
}

static bool read_shards(struct store *store, struct stored_campaign *campaign, GError **error) {
    g_auto(sql_rows) rows =
        sql_query(store, error,
                  "SELECT number, count, is_finished FROM shard WHERE job = %" PRId64
                  " ORDER BY count, number",
                  campaign->id);
    for (uint64_t column[3]; sql_next(&rows);) {
        if (!sql_numbers(rows.row, column, G_N_ELEMENTS(column)) || column[0] < 1 ||
            column[0] > column[1] || column[1] > SHARD_LIMIT)
            return sql_damaged(store, "a shard is malformed", error);
        g_array_append_vals(campaign->shards,
                            &(struct shard){(unsigned)column[0], (unsigned)column[1], column[2]},
                            1);
    }
    return rows.is_done;
}

static bool read_facts(struct store *store, int64_t job, struct key_values *facts, GError **error) {
    g_auto(sql_rows) rows = sql_query(
        store, error, "SELECT key, value FROM fact WHERE job = %" PRId64 " ORDER BY position", job);
    while (sql_next(&rows)) {
        if (!sql_text(rows.row, 0) || !sql_text(rows.row, 1))
            return sql_damaged(store, "a fact is malformed", error);
        key_values_add(facts, sql_text(rows.row, 0), sql_text(rows.row, 1));
    }
    return rows.is_done;
}

static bool read_campaign(struct store *store, struct stored_campaign *campaign, GError **error) {
    return read_totals(store, campaign, error) && read_kinds(store, campaign, error) &&
           (campaign->config =
                OWN(campaign, job_config(store, campaign->id, false, error), config_free)) &&
           read_shards(store, campaign, error) &&
           sql_texts(store, campaign->observations, "an observation is malformed", error,
                     "SELECT name FROM observed WHERE job = %" PRId64 " ORDER BY item",
                     campaign->id) &&
           read_facts(store, campaign->id, campaign->text_facts, error) &&
           sql_texts(store, campaign->labels, "a label is malformed", error,
                     "SELECT key || '=' || value FROM label WHERE job = %" PRId64 " ORDER BY key",
                     campaign->id);
}

static struct stored_campaign *load(struct store *store, const char *name, bool is_replacement,
                                    GError **error) {
    OWNED(stored_campaign) campaign = OBJECT_NEW(stored_campaign, .is_replacement = is_replacement);
    campaign->strings = OWN(campaign, g_string_chunk_new(1 << 10), g_string_chunk_free);
    campaign->labels = OWN_LIST(campaign, g_free);
    campaign->observations = OWN_LIST(campaign, g_free);
    campaign->text_facts = OWN(campaign, key_values_new(), key_values_free);
    campaign->shards = OWN_ARRAY(campaign, struct shard);
    campaign->name = g_string_chunk_insert(campaign->strings, name);
    return read_campaign(store, campaign, error) ? g_steal_pointer(&campaign) : NULL;
}

struct stored_campaign *reader_campaign(struct store *store, const char *name, GError **error) {
    return load(store, name, false, error);
}

bool reader_replacement(struct store *store, const char *name, struct stored_campaign **campaign,
                        GError **error) {
    struct job job = {JOB_REPLACEMENT, name, 0};
    *campaign = NULL;
    if (!job_find(store, &job, error))
        return false;
    if (job.id)
        *campaign = load(store, name, true, error);
    return !job.id || *campaign;
}

bool stored_campaign_has_finished(const struct stored_campaign *campaign, struct shard wanted) {
    for (unsigned i = 0; i < campaign->shards->len; i++) {
        struct shard shard = g_array_index(campaign->shards, struct shard, i);
        if (shard.number == wanted.number && shard.count == wanted.count)
            return shard.is_finished;
    }
    return false;
}

struct config *reader_config(struct store *store, const struct stored_campaign *campaign,
                             GError **error) {
    OWNED(config) config = job_config(store, campaign->id, true, error);
    if (!config)
        return NULL;
    const struct setting *program = config->experiment.system.program;
    bool is_whole = (program && program->file) || sql_damaged(store, "a program is missing", error);
    return is_whole ? g_steal_pointer(&config) : NULL;
}
