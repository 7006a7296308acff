#include "metrics/safety/safety_sums.h"

#include <math.h>

bool storage_row_holds(const struct storage_row *row, const struct storage_inventory *inventory,
                       unsigned part) {
    if (row->part >= 0)
        return (unsigned)row->part == part;
    return row->kind == STORAGE_KIND_COUNT ||
           ((const struct storage_part *)inventory->parts->pdata[part])->kind == row->kind;
}

static enum safety_amount amount_of_ending(const struct stored_campaign *campaign,
                                           unsigned ending) {
    static const enum safety_amount amounts[OUTCOME_COUNT] = {
        [OUTCOME_NI] = AMOUNT_SAFE,       [OUTCOME_VF] = AMOUNT_SILENT,
        [OUTCOME_CSW] = AMOUNT_CORRECTED, [OUTCOME_DSW] = AMOUNT_DETECTED,
        [OUTCOME_DHW] = AMOUNT_DETECTED,  [OUTCOME_TO] = AMOUNT_HANG};
    if (ending == ENDING_HARDWARE_CORRECTED)
        return AMOUNT_CORRECTED;
    if (ending >= campaign->kind_count)
        return AMOUNT_SAFE;
    const struct verdict_kind *kind = &campaign->kinds[ending];
    return kind->outcome == OUTCOME_NI && g_strcmp0(kind->detail, "latent") == 0
               ? AMOUNT_WRONG_STATE
               : amounts[kind->outcome];
}

// Returns TIMING_COUNT if the selection has none of the faults with that ending.
static enum timeliness selected_timing(const struct safety_member *member, unsigned ending,
                                       const struct selection *selection) {
    enum safety_amount amount = amount_of_ending(member->counts->tally->campaign, ending);
    bool is_own = selection->mechanism < 0 ||
                  (member->mechanisms[ending] == selection->mechanism) != selection->is_other;
    bool has_all = is_own && selection->amounts >> amount & 1;
    if (amount != AMOUNT_DETECTED)
        return has_all ? TIMING_ANY : TIMING_COUNT;
    // What a mechanism detects late is not its own, but belongs to the rest.
    bool has_late = (is_own || selection->is_other) && selection->amounts >> AMOUNT_LATE & 1;
    if (has_late)
        return has_all ? TIMING_ANY : TIMING_LATE;
    return !has_all                ? TIMING_COUNT
           : selection->is_of_read ? TIMING_IN_TIME_OF_READ
                                   : TIMING_IN_TIME;
}

static bool is_targeted(const struct safety_tally *counts, unsigned part) {
    return !counts->inventory ||
           ((const struct storage_part *)counts->inventory->parts->pdata[part])->target_bits > 0;
}

static double unseen_weight(const struct tally *tally) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (tally->faults_per_run > 1)
        return 0x1p62;
    uint64_t whole = view_why_unweighted(tally) ? facts->population : facts->total_weight;
    return (double)(whole - tally->all.total.weight);
}

// The parts of one campaign share one sample, in which each fault weighs as its part's rate says.
static struct sum_term term_of(const struct safety_member *member,
                               const struct selection *selection, bool is_joint) {
    const struct safety_tally *counts = member->counts;
    struct weighted_sample sample = {0};
    double highest = 0;
    for (unsigned i = 0; i < counts->parts->len; i++) {
        const struct part_tally *part = counts->parts->pdata[i];
        double factor = member->factors[i];
        if (!storage_row_holds(selection->storage, counts->inventory, i) || !is_targeted(counts, i))
            continue;
        highest = MAX(highest, factor);
        for (unsigned ending = 0; part && ending < ENDING_COUNT; ending++) {
            if (part->endings[ending][TIMING_ANY].weight == 0)
                continue;
            enum timeliness timing = selected_timing(member, ending, selection);
            if (timing == TIMING_COUNT)
                continue;
            sample.weight += factor * part->endings[ending][timing].weight;
            sample.squares += factor * factor * part->endings[ending][timing].squares;
        }
    }
    if (highest == 0)
        return sum_term_exact(0);
    const struct campaign_facts *facts = &counts->tally->campaign->facts;
    bool has_unit_weights = facts->is_by_weight || view_why_unweighted(counts->tally);
    sample.unseen_weight = highest * unseen_weight(counts->tally);
    sample.heaviest = highest * (has_unit_weights ? 1 : (double)facts->scope_cycles);
    bool are_all_heaviest = sample.squares >= sample.weight * sample.heaviest * (1 - 1e-9);
    return view_term_of(counts->tally, sample, has_unit_weights && are_all_heaviest, is_joint);
}

static struct estimate sum_of(const struct safety_analysis *analysis,
                              const struct selection *selection, bool is_joint) {
    unsigned count = analysis->members->len;
    g_autofree struct sum_term *terms = g_new(struct sum_term, count);
    for (unsigned i = 0; i < count; i++)
        terms[i] = term_of(safety_member_at(analysis, i), selection, is_joint);
    struct estimate sum = {sum_of_terms(terms, count), {NAN, NAN}};
    if (analysis->confidence > 0)
        sum.limits = interval_of_sum(terms, count);
    return sum;
}

struct estimate safety_sum(const struct safety_analysis *analysis, struct selection selection) {
    return sum_of(analysis, &selection, false);
}

struct estimate safety_share(const struct safety_analysis *analysis, struct selection part,
                             struct selection rest) {
    struct estimate own = sum_of(analysis, &part, true), other = sum_of(analysis, &rest, true);
    return (struct estimate){percent_of(own.value, own.value + other.value),
                             {percent_of(own.limits.low, own.limits.low + other.limits.high),
                              percent_of(own.limits.high, own.limits.high + other.limits.low)}};
}
