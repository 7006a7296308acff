// Campaigns side by side, a row for each. Text splits into several tables what is one record in CSV
// and JSON.
#include <math.h>

#include "metrics/summary/tables.h"

enum { MOST_CLASSES_WITH_COUNTS = 3 }; // With more classes, a text table has only percentages.

#define OUTCOME_TITLES "runs", "NI %", "VF %", "CSW %", "DSW %", "DHW %", "TO %"

static void add_share(struct table *table, const struct tally *tally,
                      const struct fault_class *class) {
    table_real(table, class ? view_estimate(tally, &class->count, VIEW_PER_READ).percent : NAN);
}

static void add_outcomes(struct table *table, const struct tally *tally) {
    struct distribution all = view_estimates(tally, VIEW_PER_READ);
    table_count(table, all.total.faults);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        table_real(table, all.outcomes[outcome].percent);
}

static void add_detection(struct table *table, const struct tally *tally) {
    double latency = histogram_mean(tally->latencies[DETECTOR_EITHER].cycles);
    add_share(table, tally, tally_find_class(tally->details, "NI", "masked"));
    add_share(table, tally, tally_find_class(tally->details, "NI", "latent"));
    table_real(table, view_estimates(tally, VIEW_PER_READ).detected.percent);
    table_real(table, 100 * latency / (double)tally->campaign->facts.cycles);
}

static void add_weight(struct table *table, const struct tally *tally, long double amount) {
    table_amount(table, view_why_unweighted(tally) ? NAN : amount);
}

static void add_failures(struct table *table, const struct tally *tally) {
    struct figure failures = view_figure(tally, &tally->all.outcomes[OUTCOME_VF], VIEW_WEIGHTED);
    add_weight(table, tally, failures.amount);
    add_weight(table, tally, failures.amount_limits.low);
    add_weight(table, tally, failures.amount_limits.high);
}

static void add_weights(struct table *table, const struct tally *tally) {
    struct distribution all = view_estimates(tally, VIEW_WEIGHTED);
    add_failures(table, tally);
    add_weight(table, tally, all.outcomes[OUTCOME_TO].amount);
    add_weight(table, tally, all.detected.amount);
}

static void add_outcomes_and_failures(struct table *table, const struct tally *tally) {
    add_outcomes(table, tally);
    add_weight(table, tally, view_estimates(tally, VIEW_WEIGHTED).outcomes[OUTCOME_VF].amount);
}

static void add_outcomes_and_limits(struct table *table, const struct tally *tally) {
    add_outcomes(table, tally);
    add_failures(table, tally);
}

// `classes` points to the classes of all campaigns, which this one may lack.
static void add_observations(struct table *table, const struct tally *tally,
                             const GPtrArray *classes, bool has_counts) {
    for (unsigned i = 0; i < classes->len; i++) {
        const struct fault_class *wanted = classes->pdata[i];
        const struct fault_class *own =
            tally_find_class(tally->observations, wanted->subject, wanted->name);
        if (has_counts)
            table_amount(table, own ? (long double)own->count.per_read : NAN);
        add_share(table, tally, own);
    }
}

static gboolean are_alike(const void *a, const void *b) {
    const struct fault_class *x = a;
    const struct fault_class *y = b;
    return g_str_equal(x->subject, y->subject) && g_str_equal(x->name, y->name);
}

// Lists once each class of that observation that any campaign has, or of all observations if
// `subject` is NULL.
static GPtrArray *list_classes(const GPtrArray *tallies, const char *subject) {
    GPtrArray *classes = g_ptr_array_new();
    for (unsigned i = 0; i < tallies->len; i++) {
        GArray *own = ((const struct tally *)tallies->pdata[i])->observations;
        for (unsigned j = 0; j < own->len; j++) {
            struct fault_class *class = &g_array_index(own, struct fault_class, j);
            if ((!subject || g_str_equal(class->subject, subject)) &&
                !g_ptr_array_find_with_equal_func(classes, class, are_alike, NULL))
                g_ptr_array_add(classes, class);
        }
    }
    return classes;
}

static void print_text_table(const struct printer *out, const GPtrArray *tallies,
                             const char *const *columns,
                             void (*add_cells)(struct table *table, const struct tally *tally)) {
    struct table *table = table_new(out, TABLE_ROWS);
    table_columns(table, "campaign");
    table_add_named_columns(table, columns);
    for (unsigned i = 0; i < tallies->len; i++) {
        table_take_text(table, cells_campaign_name(tallies->pdata[i]));
        add_cells(table, tallies->pdata[i]);
    }
    table_finish(table);
}

// The golden value heads its column only if all campaigns have the same.
static char *title_of(const GPtrArray *tallies, const struct fault_class *class) {
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct fault_class *own = tally_find_class(
            ((const struct tally *)tallies->pdata[i])->observations, class->subject, class->name);
        if (own && g_strcmp0(own->golden, class->golden) != 0)
            return g_strdup(class->name);
    }
    return cells_class_title(class);
}

static void print_observation(const struct printer *out, const GPtrArray *tallies,
                              const char *subject) {
    g_autoptr(GPtrArray) classes = list_classes(tallies, subject);
    bool has_counts = classes->len <= MOST_CLASSES_WITH_COUNTS;
    print_title(out, "Observed at the end: %s%s", subject, has_counts ? "" : ", in percent");
    struct table *table = table_new(out, TABLE_ROWS);
    table_columns(table, "campaign");
    for (unsigned i = 0; i < classes->len; i++) {
        g_autofree char *title = title_of(tallies, classes->pdata[i]);
        table_columns(table, title, has_counts ? "%" : NULL);
    }
    const struct fault_class *first = classes->pdata[0];
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct tally *tally = tallies->pdata[i];
        if (!tally_find_class(tally->observations, subject, first->name))
            continue;
        table_take_text(table, cells_campaign_name(tally));
        add_observations(table, tally, classes, has_counts);
    }
    table_finish(table);
}

static gboolean has_weights(const void *tally, const void *unused G_GNUC_UNUSED) {
    return !view_why_unweighted(tally);
}

static gboolean has_limits(const void *tally, const void *unused G_GNUC_UNUSED) {
    return view_has_limits(tally);
}

static void print_text(const struct printer *out, const GPtrArray *tallies) {
    print(out, "Side by side: each run counts once\n\n");
    print_text_table(out, tallies, NAMES(OUTCOME_TITLES), add_outcomes);
    print_title(out, "Masking and detection; the mean latency is in percent of the run");
    print_text_table(out, tallies, NAMES("masked %", "latent %", "detected %", "latency %"),
                     add_detection);
    g_autoptr(GPtrArray) classes = list_classes(tallies, NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < classes->len; i++) {
        const char *subject = ((const struct fault_class *)classes->pdata[i])->subject;
        if (g_hash_table_add(shown, (char *)subject))
            print_observation(out, tallies, subject);
    }
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)tallies, NULL, has_weights, NULL))
        return;
    print_title(out, "Weighted, in bit-cycles: compare programs by these");
    print_text_table(out, tallies, NAMES("VF", "VF low", "VF high", "TO", "detected"), add_weights);
}

void side_by_side_print_briefly(const struct printer *out, const GPtrArray *tallies) {
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)tallies, NULL, has_weights, NULL)) {
        print_title(out, "Side by side: each run counts once");
        print_text_table(out, tallies, NAMES(OUTCOME_TITLES), add_outcomes);
        return;
    }
    print_title(
        out, "Side by side: each run counts once, but compare by the weighted VF, in bit-cycles");
    if (g_ptr_array_find_with_equal_func((GPtrArray *)tallies, NULL, has_limits, NULL))
        print_text_table(out, tallies, NAMES(OUTCOME_TITLES, "weighted VF", "low", "high"),
                         add_outcomes_and_limits);
    else
        print_text_table(out, tallies, NAMES(OUTCOME_TITLES, "weighted VF"),
                         add_outcomes_and_failures);
}

static void print_records(const struct printer *out, const GPtrArray *tallies) {
    g_autoptr(GPtrArray) classes = list_classes(tallies, NULL);
    struct table *table = table_new(out, TABLE_ROWS);
    table_columns(table, CAMPAIGN_COLUMNS, "runs", "ni", "vf", "csw", "dsw", "dhw", "to", "masked",
                  "latent", "detected", "latency", "weighted_vf", "weighted_vf_low",
                  "weighted_vf_high", "weighted_to", "weighted_detected");
    for (unsigned i = 0; i < classes->len; i++) {
        const struct fault_class *class = classes->pdata[i];
        g_autofree char *runs = g_strdup_printf("runs %s %s", class->subject, class->name);
        g_autofree char *percent = g_strdup_printf("percent %s %s", class->subject, class->name);
        table_columns(table, runs, percent);
    }
    table_columns(table, CONDITION_COLUMNS);
    g_autoptr(GPtrArray) keys = tally_list_label_keys(tallies);
    table_add_label_columns(table, "", keys);
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct tally *tally = tallies->pdata[i];
        cells_add_campaign(table, tally, VIEW_PER_READ);
        add_outcomes(table, tally);
        add_detection(table, tally);
        add_weights(table, tally);
        add_observations(table, tally, classes, true);
        conditions_add_cells(table, tally->campaign);
    }
    table_finish(table);
}

void side_by_side_print(const struct printer *out, const GPtrArray *tallies) {
    (out->format == FORMAT_TEXT ? print_text : print_records)(out, tallies);
}
