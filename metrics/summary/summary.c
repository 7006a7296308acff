#include "metrics/summary/summary.h"

#include "inject/config/files/campaign_set.h"
#include "metrics/summary/experiment_table.h"
#include "metrics/summary/tables.h"

// This one has a row for each campaign, and side_by_side_print prints it.
static const struct summary_table comparison_table = {.name = "comparison"};

// This one has a row for each experiment, and needs no tally.
static const struct summary_table experiments_table = {.name = "experiments"};

// Only the first can be broken down by a grouping.
static const struct summary_table *const summary_tables[] = {&outcomes_table,   &details_table,
                                                             &latency_table,    &observations_table,
                                                             &comparison_table, &experiments_table};

// In the order of enum safety_table.
static const char *const safety_table_names[] = {"rates", "mechanisms", "fmeda"};

static bool is_by_mechanism(const struct setting *by) {
    g_autofree char *text = by ? g_strstrip(g_strdup(by->text)) : NULL;
    return text && g_ascii_strcasecmp(text, "mechanism") == 0;
}

static enum safety_table choose_safety_table(const struct report_config *report,
                                             const struct grouping *ranked) {
    if (ranked)
        return SAFETY_RANKING;
    if (is_by_mechanism(report->by))
        return SAFETY_MECHANISMS;
    return report->rates.count ? SAFETY_ALL : report->ftti ? SAFETY_MECHANISMS : SAFETY_NONE;
}

// `named` is the safety table that `table` names, or SAFETY_NONE.
static bool read_safety_request(const struct config *config, enum safety_table named,
                                struct summary_request *request, GError **error) {
    const struct report_config *report = &config->report;
    const struct grouping *by = report->by ? grouping_typed(report->by->text) : NULL;
    if (!request->safety_grouping && report->rates.count && by && by->is_ranking &&
        !by->ranks_exceptions && !named)
        request->safety_grouping = by;
    request->safety = named ? named : choose_safety_table(report, request->safety_grouping);
    if (!request->safety)
        return true;
    bool is_ranked = request->safety == SAFETY_RANKING;
    bool uses_by = is_ranked ? by == request->safety_grouping
                             : request->safety == SAFETY_MECHANISMS && is_by_mechanism(report->by);
    const struct setting *unused =
        FIRST_GIVEN(uses_by ? NULL : report->by, named ? NULL : config->table,
                    is_ranked ? NULL : report->top.given, config->plot,
                    settings_last(report->where), settings_last(report->joins), report->cross);
    if (!setting_forbid(
            unused, "a safety report has no use for this; ask for it in another command", error))
        return false;
    if (report->equally && !report->pool)
        return refuse(error, "`equally` belongs to a pool; add `pool`");
    return report->rates.count ||
           setting_forbid(request->safety == SAFETY_MECHANISMS || is_ranked ? report->equally
                                                                            : config->table,
                          "it needs the raw rates of the storage, as in `rate` ram=100", error);
}

bool summary_request_read(const struct config *config, const struct grouping *grouping,
                          struct summary_request *request, GError **error) {
    const char *names[G_N_ELEMENTS(summary_tables) + G_N_ELEMENTS(safety_table_names) + 1] = {0};
    memcpy(&names[G_N_ELEMENTS(summary_tables)], safety_table_names, sizeof safety_table_names);
    for (size_t i = 0; i < G_N_ELEMENTS(summary_tables); i++)
        names[i] = summary_tables[i]->name;
    struct real_setting confidence = config->experiment.faults.confidence;
    *request = (struct summary_request){.safety_grouping = grouping,
                                        .top = (unsigned)config->report.top.value,
                                        .confidence = confidence.given ? confidence.value : 0};
    unsigned table = 0;
    if (!setting_choose(config->table, names, &table, error))
        return false;
    int safety_index = (int)table - (int)G_N_ELEMENTS(summary_tables);
    if (!read_safety_request(config, safety_index < 0 ? SAFETY_NONE : SAFETY_RATES + safety_index,
                             request, error))
        return false;
    if (request->safety)
        return true;
    request->grouping = config->report.by ? grouping_typed(config->report.by->text) : NULL;
    request->is_by_labels = config->report.by && !request->grouping;
    if (request->is_by_labels)
        return true;
    request->table = config->table || request->grouping ? summary_tables[table] : NULL;
    if (request->grouping && request->grouping->is_ranking && !config->table)
        request->table = &ranking_table;
    if (request->grouping && table > 0)
        return refuse(error, "`by` breaks down only the outcomes; leave it or `table` out");
    if (request->table == &experiments_table && config->report.fail_above.count)
        return refuse(error, "`fail-above` needs the totals; leave it or `table` out");
    if (request->table == &experiments_table && config->plot)
        return refuse(error, "`plot` draws the totals; leave it or `table` out");
    return !request->top || request->table == &ranking_table ||
           refuse(error, "`top` shortens a ranking; ask for one, such as `by` line");
}

static void print_table(const struct printer *out, const struct tally *tally,
                        const struct summary_table *table, bool is_asked_for) {
    const char *why_empty = table->why_empty ? table->why_empty(tally) : NULL;
    if (!why_empty) {
        table->print_text(out, tally);
    } else if (is_asked_for) {
        print(out, "\n");
        print_message(out, "No %s: %s.", table->name, why_empty);
    }
}

static void print_text(const struct printer *out, const GPtrArray *tallies,
                       const struct summary_table *only) {
    for (unsigned i = 0; i < tallies->len; i++) {
        print(out, "%s", i ? "\n\n" : "");
        heading_print(out, tallies->pdata[i]);
        if (only)
            print_table(out, tallies->pdata[i], only, true);
        for (size_t j = 0; !only && summary_tables[j] != &comparison_table; j++)
            print_table(out, tallies->pdata[i], summary_tables[j], false);
    }
    if (!only && tallies->len > 1) {
        print(out, "\n\n");
        side_by_side_print(out, tallies);
    }
}

static void print_overview(const struct printer *out, const GPtrArray *tallies,
                           const char *database) {
    heading_print_many(out, tallies);
    side_by_side_print_briefly(out, tallies);
    print(out, "\n");
    // The path is not rendered, as it may have backquotes.
    g_autofree char *one = printer_render(out, g_strdup("`campaign` NAME"));
    g_autofree char *all = printer_render(out, g_strdup("`table` comparison"));
    print_line(out, "All tables of one campaign: flipsim report %s %s", database, one);
    print_line(out, "More columns for all: flipsim report %s %s", database, all);
}

static void print_records(const struct printer *out, const GPtrArray *tallies,
                          const struct summary_table *chosen) {
    struct table *table = table_new(out, TABLE_ROWS);
    table_add_named_columns(table, chosen->columns);
    g_autoptr(GPtrArray) keys = tally_list_label_keys(tallies);
    table_add_label_columns(table, "", keys);
    for (unsigned i = 0; i < tallies->len; i++)
        chosen->add_records(table, tallies->pdata[i]);
    table_finish(table);
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct tally *tally = tallies->pdata[i];
        if (tally->ranking && tally->ranking->note)
            print_warning(out, "campaign '%s': %s", tally->campaign->name, tally->ranking->note);
    }
}

void summary_print_tallies(const struct printer *out, const GPtrArray *tallies,
                           const struct summary_request *request, const char *database) {
    if (request->table == &comparison_table)
        side_by_side_print(out, tallies);
    else if (out->format == FORMAT_TEXT && !request->table && tallies->len > MOST_CAMPAIGNS_IN_FULL)
        print_overview(out, tallies, database);
    else if (out->format == FORMAT_TEXT)
        print_text(out, tallies, request->table);
    else
        print_records(out, tallies, request->table ? request->table : &outcomes_table);
}

GPtrArray *summary_count(struct store *store, const char *const *names,
                         const struct summary_request *request, GError **error) {
    g_autoptr(GPtrArray) tallies = tally_list_new();
    for (; *names; names++) {
        struct tally *tally = tally_campaign(store, *names, request->grouping, error);
        if (!tally)
            return NULL;
        if (request->confidence > 0)
            tally->confidence = request->confidence;
        if (tally->ranking)
            tally->ranking->top = request->top;
        g_ptr_array_add(tallies, tally);
    }
    return g_steal_pointer(&tallies);
}

GPtrArray *summary_print(const struct printer *out, struct store *store, const char *const *names,
                         const struct summary_request *request, GError **error) {
    if (request->table == &experiments_table)
        return experiments_print(out, store, names, error) ? tally_list_new() : NULL;
    GPtrArray *tallies = summary_count(store, names, request, error);
    if (tallies)
        summary_print_tallies(out, tallies, request, store_path(store));
    return tallies;
}

void print_hidden_replacement(const struct printer *out, const char *name, const char *database) {
    print_warning(out,
                  "the new campaign '%s' is stored but not yet whole, so %s still shows the old "
                  "one; run or merge the rest",
                  name, database);
}
