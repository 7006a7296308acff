// The safety report as text.
#include "metrics/summary/safety_tables.h"

#include <math.h>

#include "base/number.h"
#include "metrics/report/shell_commands.h"
#include "metrics/safety/failure_modes.h"
#include "metrics/safety/safety_notes.h"
#include "metrics/safety/weak_spots.h"
#include "metrics/summary/tables.h"

enum bound { BOUND_VALUE, BOUND_LOW, BOUND_HIGH };

static double bound_of(struct estimate estimate, enum bound bound) {
    return (double[]){estimate.value, estimate.limits.low, estimate.limits.high}[bound];
}

static void add_amount(struct table *table, const struct safety_analysis *analysis, double amount) {
    if (analysis->rates)
        table_significant(table, amount);
    else
        table_amount(table, amount);
}

static void add_storage_row(struct table *table, const struct safety_analysis *analysis,
                            const struct storage_row *row, enum bound bound) {
    const char *indent = row->is_listed_in_kind ? "  " : "";
    bool is_value = bound == BOUND_VALUE;
    table_row(table, "storage");
    if (is_value)
        table_take_text(table, g_strconcat(indent, row->title, NULL));
    else
        table_take_text(table, g_strconcat(indent, bound == BOUND_LOW ? "  low" : "  high", NULL));
    table_amount(table_field(table, "bits"), is_value ? (long double)row->bits : NAN);
    table_significant(table_field(table, "FIT/Mbit"), is_value ? row->fit_per_mbit : NAN);
    table_significant(table_field(table, "raw"), is_value ? row->raw_fit : NAN);
    for (enum safety_amount amount = 0; amount <= AMOUNT_UNASSESSED; amount++)
        if (amount != AMOUNT_LATE || analysis->ftti != NEVER)
            table_significant(table_field(table, safety_term_of(amount)->title),
                              bound_of(row->amounts[amount], bound));
    table_real(table_field(table, "coverage %"), bound_of(row->coverage, bound));
}

static void add_storage_rows(struct table *table, const struct safety_analysis *analysis,
                             const struct storage_row *row) {
    struct interval limits = row->amounts[AMOUNT_RESIDUAL].limits;
    add_storage_row(table, analysis, row, BOUND_VALUE);
    if (limits.high > limits.low && !row->is_listed_in_kind) {
        add_storage_row(table, analysis, row, BOUND_LOW);
        add_storage_row(table, analysis, row, BOUND_HIGH);
    }
}

static void print_residual_rate(const struct printer *out, const struct safety_analysis *analysis) {
    const struct storage_row *total = &analysis->total;
    struct estimate residual = total->amounts[AMOUNT_RESIDUAL];
    print(out, "\nResidual rate: %s FIT", SIGNIFICANT(residual.value));
    if (!isnan(residual.limits.low))
        print(out, " (%s to %s)", SIGNIFICANT(residual.limits.low),
              SIGNIFICANT(residual.limits.high));
    if (total->amounts[AMOUNT_UNASSESSED].value > 0)
        print(out, ", and %s FIT are not assessed",
              SIGNIFICANT(total->amounts[AMOUNT_UNASSESSED].value));
    g_autofree char *unrated = safety_unrated_parts(analysis);
    print(out, "%s\n", unrated ? "; some storage in use has no rate" : "");
    double metric = safety_single_point_metric(total, false);
    double of_used = safety_single_point_metric(total, true);
    if (!isnan(metric) && !isnan(of_used))
        print(out,
              "Single-point fault metric: at least %.2f%% for this storage, and %.2f%% for its "
              "used bits\n",
              floor(100 * metric) / 100, floor(100 * of_used) / 100);
}

static void print_rates(const struct printer *out, const struct safety_analysis *analysis) {
    print_title(out, "Failure rates in FIT (failures in 10^9 hours; 1 Mbit is 10^6 bits)");
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i < analysis->storage->len; i++)
        add_storage_rows(table, analysis, safety_row_at(analysis, i));
    add_storage_rows(table, analysis, &analysis->total);
    table_finish(table);
    print_residual_rate(out, analysis);
}

static void add_mechanism(struct table *table, const struct safety_analysis *analysis,
                          const struct mechanism *mechanism, const char *by) {
    table_text(table_row(table, "mechanism"), mechanism->name);
    table_text(table_field(table, "by"), by);
    add_amount(table_field(table, analysis->unit), analysis, mechanism->amount.value);
    table_real(table_field(table, "share %"), mechanism->coverage.value);
    if (analysis->confidence > 0) {
        table_real(table_field(table, "low %"), mechanism->coverage.limits.low);
        table_real(table_field(table, "high %"), mechanism->coverage.limits.high);
    }
    if (analysis->ftti != NEVER) {
        table_real(table_field(table, "in time %"), mechanism->in_time);
        table_real(table_field(table, "from read %"), mechanism->in_time_of_read);
    }
}

static void print_mechanisms(const struct printer *out, const struct safety_analysis *analysis) {
    print_title(out, "Diagnostic coverage by mechanism, of the faults that have an effect");
    struct table *table = table_new(out, TABLE_ROWS);
    struct mechanism all = safety_all_mechanisms(analysis);
    for (unsigned i = 0; i < analysis->mechanisms->len; i++) {
        const struct mechanism *mechanism = safety_mechanism_at(analysis, i);
        if (mechanism->effect == AMOUNT_SILENT)
            add_mechanism(table, analysis, &all, NULL);
        add_mechanism(table, analysis, mechanism, mechanism_agent(mechanism));
    }
    table_finish(table);
}

static void add_fit(struct table *table, const struct safety_analysis *analysis,
                    struct estimate fit) {
    table_significant(table_field(table, "FIT"), fit.value);
    if (analysis->confidence > 0) {
        table_significant(table_field(table, "low"), fit.limits.low);
        table_significant(table_field(table, "high"), fit.limits.high);
    }
}

static void print_ranking(const struct printer *out, const struct safety_analysis *analysis,
                          unsigned top) {
    const struct grouping *grouping = analysis->grouping;
    g_autoptr(GArray) spots = weak_spots_list(analysis);
    print_title(out, "Silent failure rate by %s%s", grouping->name, spots->len ? "" : ": none");
    if (spots->len == 0)
        return;
    const struct weak_spot *first = (const struct weak_spot *)spots->data;
    unsigned shown = MIN(spots->len, top ? top : TEXT_ROWS);
    struct table *table = table_new(out, TABLE_ROWS);
    for (const struct weak_spot *spot = first; spot < first + shown; spot++) {
        table_text(table_row(table, grouping->name), spot->row->name);
        table_real(table_field(table, "share %"), spot->percent);
        add_fit(table, analysis, spot->amount);
        table_number(table_field(table, "example"), spot->row->example.id);
        if (analysis->members->len > 1)
            table_text(table_field(table, "of campaign"), spot->tally->campaign->name);
        if (grouping->about)
            table_text(table_field(table, "about"), spot->row->about);
    }
    table_finish(table);
    cells_print_rest(out, shown, spots->len);
    g_autofree char *command = commands_replay(first->tally, first->row->example.id);
    print(out, "\nReplay an example: %s\n", command);
}

static void print_fmeda(const struct printer *out, const struct safety_analysis *analysis) {
    print_title(out, "Failure modes in FIT");
    g_autoptr(GArray) modes = failure_modes_list(analysis);
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i < modes->len; i++) {
        const struct failure_mode *mode = &g_array_index(modes, struct failure_mode, i);
        table_text(table_row(table, "part"), mode->part->name);
        table_text(table_field(table, "effect"), safety_term_of(mode->effect)->title);
        table_text(table_field(table, "mechanism"), mode->mechanism);
        table_significant(table_field(table, "share %"), mode->percent);
        add_fit(table, analysis, mode->fit);
    }
    table_finish(table);
}

static void print_analysis(const struct printer *out, const struct safety_analysis *analysis,
                           enum safety_table table, unsigned top) {
    for (unsigned i = 0; i < analysis->members->len; i++) {
        print(out, "%s", i ? "\n" : "");
        heading_print(out, safety_member_at(analysis, i)->counts->tally);
    }
    if (table == SAFETY_RATES || table == SAFETY_ALL)
        print_rates(out, analysis);
    if (table == SAFETY_MECHANISMS || table == SAFETY_ALL)
        print_mechanisms(out, analysis);
    if (table == SAFETY_FMEDA)
        print_fmeda(out, analysis);
    if (table == SAFETY_RANKING)
        print_ranking(out, analysis, top);
    g_autoptr(GPtrArray) notes = safety_notes(analysis);
    print(out, "%s", notes->len ? "\n" : "");
    for (unsigned i = 0; i < notes->len; i++)
        print_message(out, "- %s", (char *)notes->pdata[i]);
}

static void print_side_by_side(const struct printer *out, const GPtrArray *analyses) {
    const struct safety_analysis *first = analyses->pdata[0];
    print_title(out, "All campaigns, in FIT");
    struct table *table = table_new(out, TABLE_ROWS);
    bool has_limits = false;
    for (unsigned i = 0; i < analyses->len; i++)
        has_limits |= ((const struct safety_analysis *)analyses->pdata[i])->confidence > 0;
    for (unsigned i = 0; i < analyses->len; i++) {
        const struct safety_analysis *analysis = analyses->pdata[i];
        const struct estimate *amounts = analysis->total.amounts;
        table_text(table_row(table, "campaign"), analysis->name);
        table_significant(table_field(table, "residual"), amounts[AMOUNT_RESIDUAL].value);
        if (has_limits) {
            table_significant(table_field(table, "low"), amounts[AMOUNT_RESIDUAL].limits.low);
            table_significant(table_field(table, "high"), amounts[AMOUNT_RESIDUAL].limits.high);
        }
        table_significant(table_field(table, "of first"),
                          amounts[AMOUNT_RESIDUAL].value /
                              first->total.amounts[AMOUNT_RESIDUAL].value);
        table_significant(table_field(table, "not assessed"), amounts[AMOUNT_UNASSESSED].value);
        table_real(table_field(table, "coverage %"), analysis->total.coverage.value);
    }
    table_finish(table);
}

static void print_terms(const struct printer *out) {
    print_title(out, "In the terms of the standards");
    struct table *table = table_new(out, TABLE_ROWS);
    for (const enum safety_amount *amount = safety_classes; *amount != AMOUNT_COUNT; amount++) {
        const struct safety_term *term = safety_term_of(*amount);
        table_text(table_row(table, "here"), term->title);
        table_text(table_field(table, "ISO 26262-5 fault"), term->iso_26262);
        table_text(table_field(table, "IEC 61508 failure"), term->iec_61508);
    }
    table_finish(table);
    print(out, "\n");
    for (const char *const *sentence = safety_disclaimers; *sentence; sentence++)
        print_line(out, "- %s", *sentence);
}

void safety_print_text(const struct printer *out, const GPtrArray *analyses,
                       enum safety_table table, unsigned top) {
    for (unsigned i = 0; i < analyses->len; i++) {
        print(out, "%s", i ? "\n\n" : "");
        print_analysis(out, analyses->pdata[i], table, top);
    }
    if (table != SAFETY_ALL)
        return;
    if (analyses->len > 1)
        print_side_by_side(out, analyses);
    print_terms(out);
}
