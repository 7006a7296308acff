#include "cli/summary.h"

#include <math.h>

#include "cli/summary_text.h"
#include "metrics/report/view.h"

enum { PERCENT_DECIMALS = 6 };

// CSV and JSON have a record for each campaign, view, group and outcome.
static const struct column columns[] = {
    {.name = "campaign"},
    {.name = "sampling"},
    {.name = "complete"},
    {.name = "view"},
    {.name = "group"},
    {.name = "outcome"},
    {.name = "faults"},
    {.name = "count"},
    {.name = "total"},
    {.name = "percent"},
    {.name = "coverage"},
    {.name = "confidence"},
    {.name = "count_low"},
    {.name = "count_high"},
    {.name = "percent_low"},
    {.name = "percent_high"},
    {0},
};

struct records {
    struct table *table;
    const struct tally *tally;
    double confidence;
    enum view view;
    const struct tally_row *row;
    struct distribution distribution;
};

static void add_subject(const struct records *records) {
    const struct stored_campaign *campaign = records->tally->campaign;
    table_text(records->table, campaign->name);
    table_text(records->table, facts_sampling(&campaign->facts));
    table_flag(records->table, tally_is_complete(records->tally));
    table_text(records->table, records->view == VIEW_PER_READ ? "per-read" : "weighted");
    table_text(records->table, records->row ? records->row->name : NULL);
}

static void add_limits(const struct records *records, const struct figure *figure) {
    double confidence = view_has_limits(records->tally) ? 100 * records->confidence : NAN;
    table_real(records->table, confidence, PERCENT_DECIMALS);
    table_amount(records->table, figure->amount_limits.low);
    table_amount(records->table, figure->amount_limits.high);
    table_real(records->table, figure->percent_limits.low, PERCENT_DECIMALS);
    table_real(records->table, figure->percent_limits.high, PERCENT_DECIMALS);
}

static void add_record(const struct records *records, const char *outcome,
                       const struct figure *figure) {
    add_subject(records);
    table_text(records->table, outcome);
    table_count(records->table, figure->faults);
    table_amount(records->table, figure->amount);
    table_amount(records->table, records->distribution.total.amount);
    table_real(records->table, figure->percent, PERCENT_DECIMALS);
    table_real(records->table, records->distribution.coverage, PERCENT_DECIMALS);
    add_limits(records, figure);
}

static void add_distribution(struct records *records, const struct tally_row *row) {
    struct distribution *distribution = &records->distribution;
    records->row = row;
    *distribution = view_distribution(records->tally, row, records->view, records->confidence);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        add_record(records, outcome_name(outcome), &distribution->outcomes[outcome]);
    if (records->view == VIEW_WEIGHTED && !row)
        add_record(records, "pruned", &distribution->pruned);
    if (distribution->pending.amount > 0)
        add_record(records, "pending", &distribution->pending);
}

static void add_campaign(struct table *table, const struct tally *tally, double confidence) {
    struct records records = {.table = table, .tally = tally, .confidence = confidence};
    for (records.view = 0; records.view < VIEW_COUNT; records.view++) {
        if (!tally->grouping)
            add_distribution(&records, NULL);
        for (unsigned i = 0; i < tally->rows->len; i++)
            add_distribution(&records, tally->rows->pdata[i]);
    }
}

static void print_records(const GPtrArray *tallies, double confidence, enum format format) {
    OWNED(table) table = table_new(format, TABLE_ROWS, columns);
    for (unsigned i = 0; i < tallies->len; i++)
        add_campaign(table, tallies->pdata[i], confidence);
    table_finish(table);
}

static void free_tally(void *tally) {
    tally_free(tally);
}

bool summary_print_all(struct store *store, const char *const *names,
                       const struct grouping *grouping, double confidence, enum format format,
                       GError **error) {
    g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(free_tally);
    for (; *names; names++) {
        struct tally *tally = tally_campaign(store, *names, grouping, error);
        if (!tally)
            return false;
        g_ptr_array_add(tallies, tally);
    }
    if (format == FORMAT_TEXT)
        summary_text_print(tallies, confidence);
    else
        print_records(tallies, confidence, format);
    return true;
}

bool summary_print(struct store *store, const char *campaign_name, enum format format,
                   GError **error) {
    const char *const names[] = {campaign_name, NULL};
    return summary_print_all(store, names, NULL, DEFAULT_CONFIDENCE, format, error);
}
