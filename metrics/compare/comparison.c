#include "metrics/compare/comparison.h"

#include <math.h>

#include "base/shell_quote.h"
#include "inject/golden/busy_time.h"
#include "inject/store/read/recompute_unstored.h"
#include "metrics/report/sample_size.h"

struct contrast contrast_exact(const char *name, long double before, long double after) {
    const struct interval none = {NAN, NAN};
    enum trend trend = after < before    ? TREND_FEWER
                       : after > before  ? TREND_MORE
                       : after == before ? TREND_SAME
                                         : TREND_UNCLEAR;
    return (struct contrast){name, {before, after}, {none, none}, (double)(after / before), none,
                             trend};
}

void contrast_allow_for(struct contrast *contrast, const struct interval bounds[SIDE_COUNT]) {
    struct interval from = bounds[SIDE_BEFORE], to = bounds[SIDE_AFTER];
    contrast->ratio_limits = (struct interval){to.low / from.high, to.high / from.low};
    bool is_certain = from.low == from.high && to.low == to.high;
    if (!is_certain && to.high >= from.low && to.low <= from.high)
        contrast->trend = TREND_UNCLEAR;
}

const char *trend_name(enum trend trend) {
    static const char *const names[] = {[TREND_FEWER] = "fewer",
                                        [TREND_SAME] = "same",
                                        [TREND_MORE] = "more",
                                        [TREND_UNCLEAR] = "unclear"};
    return names[trend];
}

static struct interval joint_bounds(const struct tally *const tallies[SIDE_COUNT], enum side side,
                                    const struct count *count) {
    return view_bounds(tallies[side], count, view_has_limits(tallies[!side]));
}

static struct contrast weighted_contrast(const struct tally *const tallies[SIDE_COUNT],
                                         const char *name, const struct count counts[SIDE_COUNT]) {
    struct figure before = view_figure(tallies[SIDE_BEFORE], &counts[SIDE_BEFORE], VIEW_WEIGHTED);
    struct figure after = view_figure(tallies[SIDE_AFTER], &counts[SIDE_AFTER], VIEW_WEIGHTED);
    struct contrast contrast = contrast_exact(name, before.amount, after.amount);
    contrast.limits[SIDE_BEFORE] = before.amount_limits;
    contrast.limits[SIDE_AFTER] = after.amount_limits;
    if (view_has_limits(tallies[SIDE_BEFORE]) || view_has_limits(tallies[SIDE_AFTER]))
        contrast_allow_for(
            &contrast, (struct interval[]){joint_bounds(tallies, SIDE_BEFORE, &counts[SIDE_BEFORE]),
                                           joint_bounds(tallies, SIDE_AFTER, &counts[SIDE_AFTER])});
    return contrast;
}

static long double busy_cycles_of(const struct tally *tally) {
    uint64_t cycles;
    if (key_values_number(tally->campaign->text_facts, "busy_cycles", &cycles))
        return cycles;
    OWNED(experiment_setup)
    setup = stored_campaign_setup(tally->campaign, tally->symboliser->config);
    return setup ? (long double)busy_cycles(setup) : NAN;
}

static void measure_costs(const struct tally *tally, long double costs[COST_COUNT]) {
    costs[COST_BUSY] = busy_cycles_of(tally);
    costs[COST_SCOPE] = tally->campaign->facts.scope_cycles;
    costs[COST_CYCLES] = tally->campaign->facts.cycles;
    costs[COST_INSTRUCTIONS] = tally->campaign->facts.instructions;
    const GArray *sections = tally->symboliser->program->sections;
    for (unsigned i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        costs[section->is_code ? COST_CODE : COST_DATA] +=
            section->is_allocated ? section->size : 0;
    }
}

static struct count count_undetected(const struct tally *tally) {
    return count_sum(&tally->all.outcomes[OUTCOME_VF], &tally->all.outcomes[OUTCOME_TO]);
}

static void contrast_totals(struct comparison *comparison) {
    static const char *const costs[COST_COUNT] = {"busy cycles",  "cycles in scope", "cycles",
                                                  "instructions", "code bytes",      "data bytes"};
    const struct tally *before = comparison->tallies[SIDE_BEFORE];
    const struct tally *after = comparison->tallies[SIDE_AFTER];
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        comparison->outcomes[outcome] = weighted_contrast(
            comparison->tallies, outcome_name(outcome),
            (struct count[]){before->all.outcomes[outcome], after->all.outcomes[outcome]});
    comparison->undetected =
        weighted_contrast(comparison->tallies, "VF+TO",
                          (struct count[]){count_undetected(before), count_undetected(after)});
    long double old[COST_COUNT] = {0}, new[COST_COUNT] = {0};
    measure_costs(before, old);
    measure_costs(after, new);
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        comparison->costs[cost] = contrast_exact(costs[cost], old[cost], new[cost]);
}

static struct count failures_in(const struct tally *tally, const char *function) {
    const struct tally_row *row = g_hash_table_lookup(tally->ranking->row_by_name, function);
    return row ? row->outcomes[OUTCOME_VF] : (struct count){0};
}

static int compare_changes(const void *left, const void *right) {
    const struct contrast *a = left;
    const struct contrast *b = right;
    long double of_a = fabsl(a->amounts[SIDE_AFTER] - a->amounts[SIDE_BEFORE]);
    long double of_b = fabsl(b->amounts[SIDE_AFTER] - b->amounts[SIDE_BEFORE]);
    return (of_a < of_b) - (of_a > of_b);
}

static void add_functions_of(struct comparison *comparison, enum side side) {
    const GPtrArray *rows = comparison->tallies[side]->ranking->rows;
    for (unsigned i = 0; i < rows->len; i++) {
        const char *name = ((const struct tally_row *)rows->pdata[i])->name;
        const struct count counts[] = {failures_in(comparison->tallies[SIDE_BEFORE], name),
                                       failures_in(comparison->tallies[SIDE_AFTER], name)};
        if (counts[side].faults == 0 || (side == SIDE_AFTER && counts[SIDE_BEFORE].faults > 0))
            continue;
        struct contrast contrast = weighted_contrast(comparison->tallies, name, counts);
        g_array_append_val(comparison->functions, contrast);
    }
}

static void weigh_caveats(struct comparison *comparison) {
    const long double *failures = comparison->outcomes[OUTCOME_VF].amounts;
    comparison->caveats =
        OWN(comparison, caveats_find(comparison->tallies, comparison->costs[COST_BUSY].amounts),
            g_array_unref);
    for (unsigned i = 0; i < comparison->caveats->len && !comparison->blocking_caveat; i++) {
        const struct caveat *caveat = &g_array_index(comparison->caveats, struct caveat, i);
        if (caveat_could_explain(caveat, failures[SIDE_AFTER] - failures[SIDE_BEFORE]))
            comparison->blocking_caveat = caveat;
    }
    if (!comparison->blocking_caveat)
        return;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        comparison->outcomes[outcome].trend = TREND_UNCLEAR;
    for (unsigned i = 0; i < comparison->functions->len; i++)
        g_array_index(comparison->functions, struct contrast, i).trend = TREND_UNCLEAR;
}

static bool check_comparable(const struct tally *tally, GError **error) {
    const char *name = tally->campaign->name;
    g_autofree char *database = shell_path(tally->database);
    if (view_why_unweighted(tally))
        return refuse(error,
                      "campaign '%s' has no weights to compare, as %s; see its shares with flipsim "
                      "report %s `table` comparison",
                      name, view_why_unweighted(tally), database);
    return tally_is_complete(tally) ||
           refuse(error, "campaign '%s' is unfinished, so its counts are too low; finish it", name);
}

struct comparison *comparison_new(const struct tally *before, const struct tally *after,
                                  GError **error) {
    if (!check_comparable(before, error) || !check_comparable(after, error))
        return NULL;
    struct comparison *comparison = OBJECT_NEW(comparison, .tallies = {before, after});
    comparison->functions = OWN_ARRAY(comparison, struct contrast);
    contrast_totals(comparison);
    // Addresses mean nothing from one program to another.
    bool has_names = before->ranking && after->ranking &&
                     !symboliser_why_no_symbols(before->symboliser) &&
                     !symboliser_why_no_symbols(after->symboliser);
    for (enum side side = 0; has_names && side < SIDE_COUNT; side++)
        add_functions_of(comparison, side);
    g_array_sort(comparison->functions, compare_changes);
    weigh_caveats(comparison);
    return comparison;
}

static bool would_decide(const void *context, uint64_t samples) {
    const struct comparison *comparison = context;
    struct projection larger[SIDE_COUNT];
    const struct tally *projected[SIDE_COUNT];
    struct count failures[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        projection_init(&larger[side], comparison->tallies[side], samples, true);
        projected[side] = &larger[side].tally;
        failures[side] = larger[side].tally.all.outcomes[OUTCOME_VF];
    }
    return weighted_contrast(projected, NULL, failures).trend != TREND_UNCLEAR;
}

uint64_t comparison_samples_needed(const struct comparison *comparison) {
    uint64_t fewest = UINT64_MAX;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (view_has_limits(comparison->tallies[side]))
            fewest = MIN(fewest, comparison->tallies[side]->all.total.faults);
    return sample_size_needed(fewest, would_decide, comparison);
}
