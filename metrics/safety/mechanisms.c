#include "metrics/safety/mechanisms.h"

#include <math.h>

#include "base/text.h"
#include "metrics/safety/applicability.h"
#include "metrics/safety/safety_sums.h"

static char *join_signs(struct setting_list signs) {
    g_autoptr(GPtrArray) texts = settings_texts(signs);
    return text_join(texts, " or ");
}

// A detection by software has no detail if there is only one sign of it, or if the campaign is
// older than such details.
static char *name_of_unnamed_detector(const struct stored_campaign *campaign) {
    struct setting_list signs = campaign->config->experiment.criteria.detected;
    unsigned named = 0;
    for (unsigned i = 0; i < campaign->kind_count; i++)
        named += campaign->kinds[i].outcome == OUTCOME_DSW && campaign->kinds[i].detail;
    if (signs.count > 0 && named == 0)
        return join_signs(signs);
    if (named < signs.count)
        return g_strdup("other software");
    return g_strdup(campaign->config->experiment.loops.environments.count ? "environment"
                                                                          : "abort");
}

// A mechanism that the user asked for is listed even if it found nothing.
struct candidate {
    char *name; // NULL if the ending has no mechanism.
    enum safety_amount effect;
    bool is_hardware, is_asked_for;
};

static struct candidate candidate_of(const struct stored_campaign *campaign, unsigned ending) {
    const struct criteria_config *criteria = &campaign->config->experiment.criteria;
    if (ending == ENDING_HARDWARE_CORRECTED)
        return (struct candidate){g_strdup("ecc correction"), AMOUNT_CORRECTED, true, false};
    const struct verdict_kind *kind = &campaign->kinds[ending];
    if (ending >= campaign->kind_count)
        return (struct candidate){0};
    if (kind->outcome == OUTCOME_CSW)
        return (struct candidate){join_signs(criteria->corrected), AMOUNT_CORRECTED, false,
                                  criteria->corrected.count > 0};
    if (kind->outcome == OUTCOME_DHW)
        return (struct candidate){g_strdup(kind->detail ? kind->detail : "hardware"),
                                  AMOUNT_DETECTED, true,
                                  criteria->lockstep && g_strcmp0(kind->detail, "lockstep") == 0};
    if (kind->outcome != OUTCOME_DSW)
        return (struct candidate){0};
    if (kind->detail)
        return (struct candidate){g_strdup(kind->detail), AMOUNT_DETECTED, false, true};
    char *name = name_of_unnamed_detector(campaign);
    const struct setting *only = criteria->detected.count == 1 ? criteria->detected.items[0] : NULL;
    return (struct candidate){name, AMOUNT_DETECTED, false, only && g_str_equal(name, only->text)};
}

static bool has_occurred(const struct safety_tally *counts, unsigned ending) {
    for (unsigned i = 0; i < counts->parts->len; i++) {
        const struct part_tally *part = counts->parts->pdata[i];
        if (part && part->endings[ending][TIMING_ANY].weight > 0)
            return true;
    }
    return false;
}

static int find_or_add(struct safety_analysis *analysis, const struct candidate *candidate) {
    for (unsigned i = 0; i < analysis->mechanisms->len; i++) {
        const struct mechanism *known = safety_mechanism_at(analysis, i);
        if (g_str_equal(known->name, candidate->name) && known->effect == candidate->effect &&
            known->is_hardware == candidate->is_hardware)
            return (int)i;
    }
    struct mechanism mechanism = {.name = OWN(analysis, g_strdup(candidate->name), g_free),
                                  .effect = candidate->effect,
                                  .is_hardware = candidate->is_hardware};
    g_array_append_val(analysis->mechanisms, mechanism);
    return (int)analysis->mechanisms->len - 1;
}

static void assign_endings(struct safety_analysis *analysis) {
    for (unsigned i = 0; i < analysis->members->len; i++) {
        struct safety_member *member = safety_member_at(analysis, i);
        for (unsigned ending = 0; ending < ENDING_COUNT; ending++) {
            struct candidate candidate = candidate_of(member->counts->tally->campaign, ending);
            bool is_listed =
                candidate.name && (candidate.is_asked_for || has_occurred(member->counts, ending));
            member->mechanisms[ending] = is_listed ? find_or_add(analysis, &candidate) : -1;
            g_free(candidate.name);
        }
    }
}

static struct selection selection_of(const struct safety_analysis *analysis,
                                     const struct storage_row *row, unsigned index) {
    unsigned amounts = 1U << safety_mechanism_at(analysis, index)->effect;
    return (struct selection){.storage = row,
                              .amounts = amounts,
                              .mechanism = amounts & COVERED_AMOUNTS ? (int)index : -1};
}

struct estimate safety_mechanism_amount(const struct safety_analysis *analysis,
                                        const struct storage_row *row, unsigned mechanism) {
    return safety_sum(analysis, selection_of(analysis, row, mechanism));
}

static bool are_all_pruned(const struct safety_analysis *analysis) {
    for (unsigned i = 0; i < analysis->members->len; i++)
        if (!campaign_is_pruned(safety_member_at(analysis, i)->counts->tally))
            return false;
    return true;
}

static void measure_timing(const struct safety_analysis *analysis, struct mechanism *mechanism,
                           struct selection in_time) {
    mechanism->in_time = mechanism->in_time_of_read = NAN;
    if (in_time.amounts != 1U << AMOUNT_DETECTED || analysis->ftti == NEVER)
        return;
    struct selection all = in_time, of_read = in_time;
    all.amounts |= 1U << AMOUNT_LATE;
    of_read.is_of_read = true;
    double detections = safety_sum(analysis, all).value;
    mechanism->in_time = percent_of(safety_sum(analysis, in_time).value, detections);
    if (are_all_pruned(analysis))
        mechanism->in_time_of_read = percent_of(safety_sum(analysis, of_read).value, detections);
}

static void measure(const struct safety_analysis *analysis, unsigned index) {
    struct mechanism *mechanism = safety_mechanism_at(analysis, index);
    struct selection own = selection_of(analysis, &analysis->total, index), rest = own;
    rest.is_other = own.mechanism >= 0;
    rest.amounts = (RESIDUAL_AMOUNTS | COVERED_AMOUNTS) & ~(rest.is_other ? 0 : own.amounts);
    mechanism->amount = safety_sum(analysis, own);
    mechanism->coverage = safety_share(analysis, own, rest);
    measure_timing(analysis, mechanism, own);
}

struct mechanism safety_all_mechanisms(const struct safety_analysis *analysis) {
    const struct storage_row *total = &analysis->total;
    struct mechanism all = {.name = "all mechanisms",
                            .effect = AMOUNT_COVERED,
                            .amount = total->amounts[AMOUNT_COVERED],
                            .coverage = total->coverage};
    measure_timing(
        analysis, &all,
        (struct selection){.storage = total, .amounts = 1U << AMOUNT_DETECTED, .mechanism = -1});
    return all;
}

static int compare_largest_first(const void *left, const void *right) {
    return estimates_largest_first(((const struct mechanism *)left)->amount,
                                   ((const struct mechanism *)right)->amount);
}

void safety_add_mechanisms(struct safety_analysis *analysis) {
    assign_endings(analysis);
    for (unsigned i = 0; i < analysis->mechanisms->len; i++)
        safety_mechanism_at(analysis, i)->amount =
            safety_mechanism_amount(analysis, &analysis->total, i);
    g_array_sort(analysis->mechanisms, compare_largest_first);
    assign_endings(analysis); // The indices have changed.
    for (enum safety_amount effect = AMOUNT_SILENT; effect <= AMOUNT_LATE; effect++)
        if (effect != AMOUNT_LATE || analysis->ftti != NEVER)
            g_array_append_vals(
                analysis->mechanisms,
                &(struct mechanism){.name = safety_amount_name(effect), .effect = effect}, 1);
    for (unsigned i = 0; i < analysis->mechanisms->len; i++)
        measure(analysis, i);
}
