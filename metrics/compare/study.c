#include "metrics/compare/study.h"

#include <math.h>

#include "base/labels.h"
#include "inject/sampling/margin.h"
#include "metrics/compare/conclusion.h"

// Functions are not compared, so this needs no ranking.
static struct tally *count_side(const struct pairing *pairing, const struct campaign_pair *pair,
                                enum side side, GError **error) {
    struct store *store = pairing->stores[side];
    OWNED(tally) tally = tally_campaign(store, pair->names[side], NULL, error);
    return tally && tally_add_symboliser(tally, store, error) ? g_steal_pointer(&tally) : NULL;
}

// The row keeps nothing of the tallies, which are too large to hold by the thousand.
static void add_pair(struct study *study, const struct campaign_pair *pair,
                     const struct comparison *comparison) {
    struct study_row row = {
        .variant = pair->variant,
        .pair = pair,
        .pairs = 1,
        .gains = comparison->outcomes[OUTCOME_VF].trend == TREND_FEWER,
        .failures = comparison->outcomes[OUTCOME_VF],
        .undetected = comparison->undetected,
        .is_blocked = comparison->blocking_caveat != NULL,
        .caveats = OWN(study, verdict_caveats(comparison), g_free),
    };
    memcpy(row.costs, comparison->costs, sizeof row.costs);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct tally *tally = comparison->tallies[side];
        row.terms[side] =
            view_term(tally, &tally->all.outcomes[OUTCOME_VF], VIEW_WEIGHTED, 1, false);
        row.labels[side] = OWN(study, g_ptr_array_ref(tally->campaign->labels), g_ptr_array_unref);
        labels_add_keys(study->keys, row.labels[side]);
        study->confidence = view_least_confidence(tally, study->confidence);
    }
    for (unsigned i = 0; i < comparison->caveats->len; i++) {
        const struct caveat *caveat = &g_array_index(comparison->caveats, struct caveat, i);
        row.may_lower = MAX(row.may_lower, caveat->may_lower);
        row.may_raise = MAX(row.may_raise, caveat->may_raise);
    }
    g_array_append_val(study->pairs, row);
}

static bool compare_pairs(struct study *study, double confidence, GError **error) {
    const struct pairing *pairing = study->pairing;
    OWNED(tally) before = NULL;
    for (unsigned i = 0; i < pairing->pairs->len; i++) {
        const struct campaign_pair *pair = &g_array_index(pairing->pairs, struct campaign_pair, i);
        if (!before || !g_str_equal(before->campaign->name, pair->names[SIDE_BEFORE])) {
            tally_free(before);
            before = count_side(pairing, pair, SIDE_BEFORE, error);
        }
        OWNED(tally) after = before ? count_side(pairing, pair, SIDE_AFTER, error) : NULL;
        if (!after)
            return false;
        confidence = confidence > 0 ? confidence : before->confidence;
        before->confidence = after->confidence = confidence;
        OWNED(comparison) comparison = comparison_new(before, after, error);
        if (!comparison)
            return false;
        add_pair(study, pair, comparison);
    }
    return true;
}

// A label that is the same in all pairs tells none of them apart.
static bool varies(const struct study *study, const char *key) {
    const char *first = labels_value(study_pair(study, 0)->labels[SIDE_AFTER], key);
    for (unsigned i = 1; i < study->pairs->len; i++)
        if (g_strcmp0(first, labels_value(study_pair(study, i)->labels[SIDE_AFTER], key)) != 0)
            return true;
    return false;
}

static void list_varying_keys(struct study *study) {
    study->varying_keys = OWN_LIST(study, NULL);
    for (unsigned i = 0; study->pairing->key && i < study->keys->len; i++)
        if (!g_str_equal(study->keys->pdata[i], study->pairing->key) &&
            varies(study, study->keys->pdata[i]))
            g_ptr_array_add(study->varying_keys, study->keys->pdata[i]);
}

// No failures on either side are no change.
static double badness(const struct study_row *row) {
    return isnan(row->failures.ratio) ? 1 : row->failures.ratio;
}

static void add_to_total(struct study_row *total, const struct study_row *row) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        total->failures.amounts[side] += row->failures.amounts[side];
        for (enum cost cost = 0; cost < COST_COUNT; cost++)
            total->costs[cost].amounts[side] += row->costs[cost].amounts[side];
    }
    total->pairs++;
    total->gains += row->gains;
    total->may_lower += row->may_lower;
    total->may_raise += row->may_raise;
    if (!total->worst || badness(row) > badness(total->worst))
        total->worst = row;
}

static struct contrast contrast_of_sums(const struct contrast *sums) {
    return contrast_exact(NULL, sums->amounts[SIDE_BEFORE], sums->amounts[SIDE_AFTER]);
}

// With `looks` of 2, the limits of both sides hold together (Bonferroni).
static struct interval limits_of_total(const struct study *study, unsigned variant, enum side side,
                                       unsigned looks) {
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(struct sum_term));
    for (unsigned i = 0; i < study->pairs->len; i++) {
        struct sum_term term = study_pair(study, i)->terms[side];
        term.confidence = confidence_of_look(term.confidence, looks);
        if (study_pair(study, i)->variant == variant)
            g_array_append_val(terms, term);
    }
    return interval_of_sum((const struct sum_term *)terms->data, terms->len);
}

static void add_limits(const struct study *study, struct study_row *total) {
    struct interval *limits = total->failures.limits, bounds[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++)
        limits[side] = limits_of_total(study, total->variant, side, 1);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        bounds[side] = limits_of_total(study, total->variant, side,
                                       limits[!side].low < limits[!side].high ? 2 : 1);
    contrast_allow_for(&total->failures, bounds);
}

static void finish_total(const struct study *study, struct study_row *total) {
    struct contrast sums = total->failures;
    total->failures = contrast_of_sums(&sums);
    if (study->confidence > 0)
        add_limits(study, total);
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
        total->costs[cost] = contrast_of_sums(&total->costs[cost]);
    total->is_blocked = caveat_could_explain(
        &(struct caveat){.may_lower = total->may_lower, .may_raise = total->may_raise},
        sums.amounts[SIDE_AFTER] - sums.amounts[SIDE_BEFORE]);
    if (total->is_blocked || total->pairs == 0)
        total->failures.trend = TREND_UNCLEAR;
}

struct study *study_new(const struct pairing *pairing, double confidence, GError **error) {
    OWNED(study) study = OBJECT_NEW(study, .pairing = pairing);
    study->pairs = OWN_ARRAY(study, struct study_row);
    study->totals = OWN_ARRAY(study, struct study_row);
    study->keys = OWN_LIST(study, g_free);
    if (!compare_pairs(study, confidence, error))
        return NULL;
    list_varying_keys(study);
    for (unsigned i = 0; i < pairing->variants->len; i++)
        g_array_append_vals(study->totals, &(struct study_row){.variant = i}, 1);
    for (unsigned i = 0; i < study->pairs->len; i++)
        add_to_total(study_total(study, study_pair(study, i)->variant), study_pair(study, i));
    for (unsigned i = 0; i < study->totals->len; i++)
        finish_total(study, study_total(study, i));
    return g_steal_pointer(&study);
}
