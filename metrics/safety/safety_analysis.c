#include "metrics/safety/safety_analysis.h"

#include <math.h>

#include "metrics/safety/mechanisms.h"
#include "metrics/safety/safety_members.h"
#include "metrics/safety/safety_sums.h"

const char *safety_amount_name(enum safety_amount amount) {
    static const char *const names[AMOUNT_COUNT] = {
        "silent",     "hang",     "late",    "detected",    "corrected", "safe",
        "unassessed", "residual", "covered", "wrong_state", "unmodelled"};
    return names[amount];
}

static const struct storage_inventory *inventory_of(const struct safety_analysis *analysis) {
    return safety_member_at(analysis, 0)->counts->inventory;
}

// Each input counts for its share of the time. Its campaigns strike different bits.
static void add_part(const struct safety_analysis *analysis, struct storage_row *row,
                     unsigned index, double rate) {
    const struct storage_part *first = inventory_of(analysis)->parts->pdata[index];
    double used = 0, struck = 0, assessed = 0, unstruck_code = 0;
    for (unsigned i = 0; i < analysis->members->len; i++) {
        const struct safety_member *member = safety_member_at(analysis, i);
        const struct storage_part *part = member->counts->inventory->parts->pdata[index];
        double share = member->time_share, once = member->input == i ? share : 0;
        used += once * (double)part->used_bits;
        struck += share * (double)part->struck_bits;
        assessed += share * (double)part->struck_bits * safety_scope_share(member);
        unstruck_code += once * (double)part->code_bits - share * (double)part->struck_code_bits;
    }
    // The shares of the time are rounded, and what they leave over is no storage.
    double negligible = used * 1e-12, fit_per_bit = rate / BITS_PER_MBIT;
    row->bits += first->bits;
    row->used_bits += used;
    row->unstruck_bits += used - struck > negligible ? used - struck : 0;
    row->unstruck_code_bits += unstruck_code > negligible ? unstruck_code : 0;
    row->raw_fit += fit_per_bit * (double)first->bits;
    row->unused_fit += fit_per_bit * ((double)first->bits - used);
    row->amounts[AMOUNT_UNASSESSED].value +=
        fit_per_bit * (used - assessed > negligible ? used - assessed : 0);
}

// A sum takes only the parts that have a rate, unless none has.
static void add_parts(const struct safety_analysis *analysis, struct storage_row *row) {
    const struct storage_inventory *inventory = inventory_of(analysis);
    unsigned added = 0;
    for (int takes_unrated = 0; takes_unrated <= 1 && added == 0; takes_unrated++) {
        for (unsigned i = 0; i < inventory->parts->len; i++) {
            double rate = failure_rate_of_part(analysis->rates, inventory->parts->pdata[i]);
            if (!storage_row_holds(row, inventory, i) || (isnan(rate) && !takes_unrated))
                continue;
            row->fit_per_mbit = added++ == 0 || rate == row->fit_per_mbit ? rate : NAN;
            add_part(analysis, row, i, rate);
        }
    }
}

static struct selection selection_of(const struct storage_row *row, unsigned amounts) {
    return (struct selection){.storage = row, .amounts = amounts, .mechanism = -1};
}

// Safe is what is left, which includes the bit-cycles that need no experiment. Unlike fmax, MAX
// passes on the NaN of a missing limit.
static void add_safe_amount(const struct safety_analysis *analysis, struct storage_row *row) {
    struct estimate *unassessed = &row->amounts[AMOUNT_UNASSESSED];
    struct estimate effects =
        safety_sum(analysis, selection_of(row, RESIDUAL_AMOUNTS | COVERED_AMOUNTS));
    double assessed = row->raw_fit - unassessed->value;
    row->amounts[AMOUNT_SAFE] = (struct estimate){
        MAX(0, assessed - effects.value),
        {MAX(0, assessed - effects.limits.high), MAX(0, assessed - effects.limits.low)}};
    unassessed->limits = (struct interval){NAN, NAN};
}

static void measure_row(const struct safety_analysis *analysis, struct storage_row *row) {
    static const struct estimate none = {NAN, {NAN, NAN}};
    static const unsigned sums[AMOUNT_COUNT] = {
        [AMOUNT_RESIDUAL] = RESIDUAL_AMOUNTS, [AMOUNT_COVERED] = COVERED_AMOUNTS};
    if (analysis->rates)
        add_parts(analysis, row);
    for (enum safety_amount amount = 0; amount < AMOUNT_COUNT; amount++) {
        bool is_from_inventory = amount == AMOUNT_SAFE || amount == AMOUNT_UNASSESSED;
        if (isnan(row->raw_fit) || (is_from_inventory && !analysis->rates))
            row->amounts[amount] = none;
        else if (!is_from_inventory)
            row->amounts[amount] =
                safety_sum(analysis, selection_of(row, sums[amount] ? sums[amount] : 1U << amount));
    }
    if (analysis->rates && !isnan(row->raw_fit))
        add_safe_amount(analysis, row);
    row->coverage = safety_share(analysis, selection_of(row, COVERED_AMOUNTS),
                                 selection_of(row, RESIDUAL_AMOUNTS));
}

static void add_row(struct safety_analysis *analysis, struct storage_row row) {
    const char *kind = storage_kind_names[row.kind];
    row.title = row.is_listed_in_kind || g_str_equal(row.name, kind)
                    ? row.name
                    : OWN(analysis, g_strdup_printf("%s (%s)", kind, row.name), g_free);
    measure_row(analysis, &row);
    g_array_append_val(analysis->storage, row);
}

static void add_rows_of_kind(struct safety_analysis *analysis, enum storage_kind kind) {
    const struct storage_inventory *inventory = inventory_of(analysis);
    struct storage_row sum = {.name = storage_kind_names[kind], .kind = kind, .part = -1};
    unsigned count = 0;
    for (unsigned i = 0; i < inventory->parts->len; i++)
        count += storage_row_holds(&sum, inventory, i);
    if (count > 1)
        add_row(analysis, sum);
    for (unsigned i = 0; i < inventory->parts->len; i++) {
        const struct storage_part *part = inventory->parts->pdata[i];
        if (part->kind == kind)
            add_row(analysis, (struct storage_row){.name = part->name,
                                                   .kind = kind,
                                                   .part = (int)i,
                                                   .is_listed_in_kind = count > 1});
    }
}

double safety_worst_residual(const struct storage_row *row) {
    struct estimate residual = row->amounts[AMOUNT_RESIDUAL];
    return fmax(residual.value, residual.limits.high) + row->amounts[AMOUNT_UNASSESSED].value;
}

double safety_single_point_metric(const struct storage_row *row, bool is_of_used_bits) {
    double whole = row->raw_fit - (is_of_used_bits ? row->unused_fit : 0);
    return percent_of(MAX(0, whole - safety_worst_residual(row)), whole);
}

static const char *unit_of(const struct safety_analysis *analysis) {
    const struct tally *tally = safety_first_tally(analysis);
    if (analysis->rates)
        return "FIT";
    if (!view_why_unweighted(tally))
        return "bit-cycles";
    return tally->faults_per_run > 1 ? "runs" : "faults";
}

struct safety_analysis *safety_analyse(struct store *store, const char *const *names,
                                       const struct safety_request *request, GError **error) {
    OWNED(safety_analysis)
    analysis = OBJECT_NEW(
        safety_analysis, .rates = request->rates, .grouping = request->grouping,
        .total = {.name = "total", .title = "total", .kind = STORAGE_KIND_COUNT, .part = -1});
    analysis->name = OWN(analysis, g_strjoinv(" + ", (char **)names), g_free);
    analysis->members = OWN_ARRAY(analysis, struct safety_member);
    analysis->storage = OWN_ARRAY(analysis, struct storage_row);
    analysis->mechanisms = OWN_ARRAY(analysis, struct mechanism);
    if (!safety_add_members(analysis, store, names, request, error))
        return NULL;
    analysis->unit = unit_of(analysis);
    for (unsigned i = 0; i < analysis->members->len; i++) {
        const struct safety_tally *counts = safety_member_at(analysis, i)->counts;
        analysis->confidence = view_least_confidence(counts->tally, analysis->confidence);
        analysis->ftti = i == 0 ? counts->ftti : MIN(analysis->ftti, counts->ftti);
    }
    for (enum storage_kind kind = 0; analysis->rates && kind < STORAGE_KIND_COUNT; kind++)
        add_rows_of_kind(analysis, kind);
    measure_row(analysis, &analysis->total);
    safety_add_mechanisms(analysis);
    return g_steal_pointer(&analysis);
}

GPtrArray *safety_analyse_all(struct store *store, const char *const *names,
                              const struct safety_request *request, GError **error) {
    g_autoptr(GPtrArray) analyses =
        g_ptr_array_new_with_free_func((GDestroyNotify)safety_analysis_free);
    for (const char *const *name = names; *name && (name == names || !request->is_pooled); name++) {
        struct safety_analysis *analysis =
            safety_analyse(store, request->is_pooled ? names : NAMES(*name), request, error);
        if (!analysis)
            return NULL;
        g_ptr_array_add(analyses, analysis);
    }
    return g_steal_pointer(&analyses);
}
