#include "metrics/report/contrast.h"

#include <math.h>

static struct contrast exact_contrast(const char *name, long double before, long double after) {
    const struct interval none = {NAN, NAN};
    enum trend trend = after < before ? TREND_FEWER : after > before ? TREND_MORE : TREND_SAME;
    return (struct contrast){name, {before, after}, {none, none}, (double)(after / before), none,
                             trend};
}

// Two intervals hold together if each takes half of the risk, even when they share a seed.
static struct interval joint_limits(const struct comparison *comparison, enum side side,
                                    const struct count *count) {
    struct tally wider = *comparison->tallies[side];
    if (view_has_limits(comparison->tallies[!side]))
        wider.confidence = (1 + wider.confidence) / 2;
    struct figure figure = view_figure(&wider, count, VIEW_WEIGHTED);
    return view_has_limits(&wider)
               ? figure.amount_limits
               : (struct interval){(double)figure.amount, (double)figure.amount};
}

static void add_limits(const struct comparison *comparison, const struct count counts[SIDE_COUNT],
                       struct contrast *contrast) {
    struct interval before = joint_limits(comparison, SIDE_BEFORE, &counts[SIDE_BEFORE]);
    struct interval after = joint_limits(comparison, SIDE_AFTER, &counts[SIDE_AFTER]);
    contrast->ratio_limits = (struct interval){after.low / before.high, after.high / before.low};
    bool is_certain = before.low == before.high && after.low == after.high;
    if (!is_certain && after.high >= before.low && after.low <= before.high)
        contrast->trend = TREND_UNCLEAR;
}

static struct contrast weighted_contrast(const struct comparison *comparison, const char *name,
                                         const struct count counts[SIDE_COUNT]) {
    const struct tally *const *tallies = comparison->tallies;
    struct figure before = view_figure(tallies[SIDE_BEFORE], &counts[SIDE_BEFORE], VIEW_WEIGHTED);
    struct figure after = view_figure(tallies[SIDE_AFTER], &counts[SIDE_AFTER], VIEW_WEIGHTED);
    struct contrast contrast = exact_contrast(name, before.amount, after.amount);
    contrast.limits[SIDE_BEFORE] = before.amount_limits;
    contrast.limits[SIDE_AFTER] = after.amount_limits;
    if (view_has_limits(tallies[SIDE_BEFORE]) || view_has_limits(tallies[SIDE_AFTER]))
        add_limits(comparison, counts, &contrast);
    return contrast;
}

static uint64_t cost_of(const struct tally *tally, enum cost cost) {
    if (cost == COST_CYCLES)
        return tally->campaign->facts.cycles;
    if (cost == COST_INSTRUCTIONS)
        return tally->campaign->facts.instructions;
    const GArray *sections = tally->naming->program->sections;
    uint64_t bytes = 0;
    for (unsigned i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        if (section->is_allocated && section->is_code == (cost == COST_CODE))
            bytes += section->size;
    }
    return bytes;
}

static void contrast_totals(struct comparison *comparison) {
    static const char *const costs[COST_COUNT] = {"cycles", "instructions", "code bytes",
                                                  "data bytes"};
    const struct tally *before = comparison->tallies[SIDE_BEFORE];
    const struct tally *after = comparison->tallies[SIDE_AFTER];
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        comparison->outcomes[outcome] = weighted_contrast(
            comparison, outcome_name(outcome),
            (struct count[]){before->all.outcomes[outcome], after->all.outcomes[outcome]});
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        comparison->costs[cost] =
            exact_contrast(costs[cost], cost_of(before, cost), cost_of(after, cost));
}

static struct count failures_in(const struct tally *tally, const char *function) {
    const struct tally_row *row = ranking_row_named(tally->ranking, function);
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
        struct contrast contrast = weighted_contrast(comparison, name, counts);
        g_array_append_val(comparison->functions, contrast);
    }
}

// A file counts by its contents.
static char *values_of(const struct options *options, const char *name) {
    GString *values = g_string_new(NULL);
    for (unsigned i = 0; i < options->values->len; i++) {
        const struct option_value *option = options->values->pdata[i];
        if (!g_str_equal(option->name, name))
            continue;
        g_autofree char *digest =
            option->file ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, option->file) : NULL;
        g_string_append_printf(values, "%.*s%s\n", digest ? (int)option->path_start : INT_MAX,
                               option->text, digest ? digest : "");
    }
    return g_string_free(values, false);
}

static void add_differing_options(struct comparison *comparison, enum side side) {
    // These make a fix, or choose a sample.
    static const char *const expected[] = {"program", "detected",   "corrected", "lockstep",
                                           "samples", "sampling",   "margin",    "seed",
                                           "task-id", "confidence", NULL};
    const struct options *own = comparison->tallies[side]->naming->options;
    for (unsigned i = 0; i < own->values->len; i++) {
        char *name = ((const struct option_value *)own->values->pdata[i])->name;
        g_autofree char *here = values_of(own, name);
        g_autofree char *there = values_of(comparison->tallies[!side]->naming->options, name);
        if (!g_strv_contains(expected, name) && !g_str_equal(here, there) &&
            !g_ptr_array_find_with_equal_func(comparison->differing_options, name, g_str_equal,
                                              NULL))
            g_ptr_array_add(comparison->differing_options, name);
    }
}

static bool check_comparable(const struct tally *tally, GError **error) {
    const char *name = tally->campaign->name;
    if (view_why_unweighted(tally))
        return refuse(error,
                      "campaign '%s' has no weights to compare, as %s; see its shares with flipsim "
                      "report --table comparison",
                      name, view_why_unweighted(tally));
    return tally_is_complete(tally) ||
           refuse(error, "campaign '%s' is unfinished, so its counts are too low; finish it", name);
}

struct comparison *comparison_new(const struct tally *before, const struct tally *after,
                                  GError **error) {
    if (!check_comparable(before, error) || !check_comparable(after, error))
        return NULL;
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .tallies = {before, after},
        .functions = g_array_new(false, false, sizeof(struct contrast)),
        .differing_options = g_ptr_array_new(),
    };
    contrast_totals(comparison);
    // Addresses mean nothing from one program to another.
    bool has_names =
        !naming_why_no_symbols(before->naming) && !naming_why_no_symbols(after->naming);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_differing_options(comparison, side);
        if (has_names)
            add_functions_of(comparison, side);
    }
    g_array_sort(comparison->functions, compare_changes);
    return comparison;
}

void comparison_free(struct comparison *comparison) {
    if (!comparison)
        return;
    g_array_unref(comparison->functions);
    g_ptr_array_unref(comparison->differing_options);
    g_free(comparison);
}
