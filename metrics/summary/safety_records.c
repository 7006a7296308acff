// The safety report as CSV or JSON.
#include "metrics/summary/safety_tables.h"

#include <math.h>

#include "metrics/report/shell_commands.h"
#include "metrics/safety/failure_modes.h"
#include "metrics/safety/safety_notes.h"
#include "metrics/safety/weak_spots.h"
#include "metrics/summary/tables.h"

static void add_estimate(struct table *table, const char *name, struct estimate estimate) {
    g_autofree char *low = g_strconcat(name, "_low", NULL);
    g_autofree char *high = g_strconcat(name, "_high", NULL);
    table_significant(table_field(table, name), estimate.value);
    table_significant(table_field(table, low), estimate.limits.low);
    table_significant(table_field(table, high), estimate.limits.high);
}

static void begin_storage(struct table *table, const struct safety_analysis *analysis,
                          const struct storage_row *row) {
    table_text(table_row(table, "campaign"), analysis->name);
    table_text(table_field(table, "kind"), storage_kind_names[row->kind]);
    table_text(table_field(table, "part"), row->part >= 0 ? row->name : NULL);
    table_count(table_field(table, "bits"), row->bits);
    table_amount(table_field(table, "used_bits"), row->used_bits);
    table_amount(table_field(table, "unstruck_bits"), row->unstruck_bits);
    table_significant(table_field(table, "fit_per_mbit"), row->fit_per_mbit);
    table_significant(table_field(table, "raw_fit"), row->raw_fit);
}

static void end_record(struct table *table, const struct safety_analysis *analysis) {
    table_real(table_field(table, "confidence"),
               analysis->confidence > 0 ? 100 * analysis->confidence : NAN);
    table_number_if(table_field(table, "ftti_cycles"), analysis->ftti != NEVER, analysis->ftti);
    table_take_text(table_field(table, "fault_model"),
                    heading_fault_model(safety_first_tally(analysis)));
}

static void add_rate(struct table *table, const struct safety_analysis *analysis,
                     const struct storage_row *row, const char *level) {
    begin_storage(table, analysis, row);
    table_text(table_field(table, "level"), level);
    table_significant(table_field(table, "unused_fit"), row->unused_fit);
    for (enum safety_amount amount = 0; amount < AMOUNT_COUNT; amount++)
        if (amount == AMOUNT_UNASSESSED)
            table_significant(table_field(table, "unassessed"), row->amounts[amount].value);
        else
            add_estimate(table, safety_amount_name(amount), row->amounts[amount]);
    add_estimate(table, "coverage", row->coverage);
    table_significant(table_field(table, "spfm"), safety_single_point_metric(row, false));
    table_significant(table_field(table, "spfm_used"), safety_single_point_metric(row, true));
    end_record(table, analysis);
}

// Each kind has a record even if it has one part, so that either level adds up to the total.
static void add_rates(struct table *table, const struct safety_analysis *analysis) {
    for (unsigned i = 0; i < analysis->storage->len; i++) {
        const struct storage_row *row = safety_row_at(analysis, i);
        struct storage_row kind = *row;
        kind.part = -1;
        if (!row->is_listed_in_kind)
            add_rate(table, analysis, &kind, "kind");
        if (row->part >= 0)
            add_rate(table, analysis, row, "part");
    }
    add_rate(table, analysis, &analysis->total, "total");
}

static void add_mechanisms(struct table *table, const struct safety_analysis *analysis) {
    for (unsigned i = 0; i < analysis->mechanisms->len; i++) {
        const struct mechanism *mechanism = safety_mechanism_at(analysis, i);
        table_text(table_row(table, "campaign"), analysis->name);
        table_text(table_field(table, "mechanism"),
                   mechanism_is_real(mechanism) ? mechanism->name : NULL);
        table_text(table_field(table, "by"), mechanism_agent(mechanism));
        table_text(table_field(table, "effect"), safety_amount_name(mechanism->effect));
        table_text(table_field(table, "unit"), analysis->unit);
        add_estimate(table, "amount", mechanism->amount);
        add_estimate(table, "share", mechanism->coverage);
        table_significant(table_field(table, "in_time"), mechanism->in_time);
        table_significant(table_field(table, "in_time_from_read"), mechanism->in_time_of_read);
        end_record(table, analysis);
    }
}

static void add_failure_modes(struct table *table, const struct safety_analysis *analysis) {
    g_autoptr(GArray) modes = failure_modes_list(analysis);
    for (unsigned i = 0; i < modes->len; i++) {
        const struct failure_mode *mode = &g_array_index(modes, struct failure_mode, i);
        begin_storage(table, analysis, mode->part);
        table_text(table_field(table, "effect"), safety_amount_name(mode->effect));
        table_text(table_field(table, "mechanism"), mode->mechanism);
        table_significant(table_field(table, "share"), mode->percent);
        add_estimate(table, "fit", mode->fit);
        table_text(table_field(table, "iso_26262"), safety_term_of(mode->effect)->iso_26262);
        table_text(table_field(table, "iec_61508"), safety_term_of(mode->effect)->iec_61508);
        table_significant(table_field(table, "part_coverage"), mode->part->coverage.value);
        end_record(table, analysis);
    }
}

static void add_weak_spots(struct table *table, const struct safety_analysis *analysis,
                           unsigned top) {
    g_autoptr(GArray) spots = weak_spots_list(analysis);
    for (unsigned i = 0; i < spots->len && (!top || i < top); i++) {
        const struct weak_spot *spot = &g_array_index(spots, struct weak_spot, i);
        table_text(table_row(table, "campaign"), analysis->name);
        table_number(table_field(table, "rank"), i + 1);
        table_text(table_field(table, "group"), spot->row->name);
        table_text(table_field(table, "about"), spot->row->about);
        table_significant(table_field(table, "share"), spot->percent);
        add_estimate(table, "fit", spot->amount);
        table_take_text(table_field(table, "replay"),
                        commands_replay(spot->tally, spot->row->example.id));
        end_record(table, analysis);
    }
}

void safety_print_records(const struct printer *out, const GPtrArray *analyses,
                          enum safety_table chosen, unsigned top) {
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i < analyses->len; i++) {
        if (chosen == SAFETY_RANKING)
            add_weak_spots(table, analyses->pdata[i], top);
        else if (chosen == SAFETY_MECHANISMS)
            add_mechanisms(table, analyses->pdata[i]);
        else if (chosen == SAFETY_FMEDA)
            add_failure_modes(table, analyses->pdata[i]);
        else
            add_rates(table, analyses->pdata[i]);
    }
    table_finish(table);
    for (unsigned i = 0; i < analyses->len; i++) {
        const struct safety_analysis *analysis = analyses->pdata[i];
        g_autofree char *unrated = safety_unrated_parts(analysis);
        if (unrated)
            print_warning(out,
                          "'%s' uses storage that has no `rate`, and that no figure includes: %s",
                          analysis->name, unrated);
    }
}
