#include "metrics/safety/safety_sums.h"

#include <math.h>

bool storage_row_holds(const struct storage_row *row, const struct storage_inventory *inventory,
                       unsigned part) {
    if (row->part >= 0)
        return (unsigned)row->part == part;
    return row->kind == STORAGE_KIND_COUNT ||
           ((const struct storage_part *)inventory->parts->pdata[part])->kind == row->kind;
}

// Returns a bit for each amount that the ending counts for.
static unsigned amounts_of_ending(const struct stored_campaign *campaign, unsigned ending) {
    static const enum safety_amount amounts[OUTCOME_COUNT] = {
        [OUTCOME_NI] = AMOUNT_SAFE,       [OUTCOME_VF] = AMOUNT_SILENT,
        [OUTCOME_CSW] = AMOUNT_CORRECTED, [OUTCOME_DSW] = AMOUNT_DETECTED,
        [OUTCOME_DHW] = AMOUNT_DETECTED,  [OUTCOME_TO] = AMOUNT_HANG};
    if (ending == ENDING_HARDWARE_CORRECTED)
        return 1U << AMOUNT_CORRECTED;
    const struct verdict_kind *kind = &campaign->kinds[ending];
    const char *detail = kind->detail ? kind->detail : "";
    bool is_state_wrong = kind->outcome == OUTCOME_NI && g_str_equal(detail, "latent");
    bool is_unmodelled = kind->outcome == OUTCOME_VF && g_str_has_prefix(detail, "unmodelled: ");
    return 1U << amounts[kind->outcome] | (unsigned)is_state_wrong << AMOUNT_WRONG_STATE |
           (unsigned)is_unmodelled << AMOUNT_UNMODELLED;
}

// Returns TIMING_COUNT if the selection has none of the faults with that ending.
static enum timeliness selected_timing(const struct safety_member *member, unsigned ending,
                                       const struct selection *selection) {
    unsigned amounts = amounts_of_ending(member->counts->tally->campaign, ending);
    bool is_own = selection->mechanism < 0 ||
                  (member->mechanisms[ending] == selection->mechanism) != selection->is_other;
    bool has_all = is_own && (selection->amounts & amounts);
    if (amounts != 1U << AMOUNT_DETECTED)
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

static struct weight_sums sums_of(const struct safety_member *member,
                                  const struct selection *selection) {
    const struct safety_tally *counts = member->counts;
    struct weight_sums sums = {0};
    for (unsigned i = 0; i < counts->parts->len; i++) {
        const struct part_tally *part = counts->parts->pdata[i];
        if (!part || !storage_row_holds(selection->storage, counts->inventory, i))
            continue;
        double factor = member->factors[i];
        for (unsigned ending = 0; ending < ENDING_COUNT; ending++) {
            const struct weight_sums *own = part->endings[ending];
            enum timeliness timing = own[TIMING_ANY].weight > 0
                                         ? selected_timing(member, ending, selection)
                                         : TIMING_COUNT;
            if (timing == TIMING_COUNT)
                continue;
            sums.weight += factor * own[timing].weight;
            sums.squares += factor * factor * own[timing].squares;
        }
    }
    return sums;
}

// The parts of one campaign share one sample, in which each fault weighs as its part's rate says.
static struct sum_term term_of(const struct safety_member *member,
                               const struct storage_row *storage, struct weight_sums sums,
                               bool is_joint) {
    const struct safety_tally *counts = member->counts;
    double highest = 0;
    for (unsigned i = 0; i < counts->parts->len; i++)
        if (storage_row_holds(storage, counts->inventory, i) && is_targeted(counts, i))
            highest = MAX(highest, member->factors[i]);
    if (highest == 0)
        return sum_term_exact(0);
    const struct campaign_facts *facts = &counts->tally->campaign->facts;
    bool has_unit_weights = facts->is_by_weight || view_why_unweighted(counts->tally);
    struct weighted_sample sample = {
        .weight = sums.weight,
        .squares = sums.squares,
        .unseen_weight = highest * unseen_weight(counts->tally),
        .heaviest = highest * (has_unit_weights ? 1 : (double)facts->scope_cycles)};
    bool are_all_heaviest = sample.squares >= sample.weight * sample.heaviest * (1 - 1e-9);
    return view_term_of(counts->tally, sample, has_unit_weights && are_all_heaviest, is_joint);
}

struct estimate safety_sum_of_members(const struct safety_analysis *analysis,
                                      const struct storage_row *storage,
                                      const struct weight_sums *members, bool is_joint) {
    unsigned count = analysis->members->len;
    g_autofree struct sum_term *terms = g_new(struct sum_term, count);
    for (unsigned i = 0; i < count; i++)
        terms[i] = term_of(safety_member_at(analysis, i), storage, members[i], is_joint);
    struct estimate sum = {sum_of_terms(terms, count), {NAN, NAN}};
    if (analysis->confidence > 0)
        sum.limits = interval_of_sum(terms, count);
    return sum;
}

static struct estimate sum_of(const struct safety_analysis *analysis,
                              const struct selection *selection, bool is_joint) {
    g_autofree struct weight_sums *members = g_new(struct weight_sums, analysis->members->len);
    for (unsigned i = 0; i < analysis->members->len; i++)
        members[i] = sums_of(safety_member_at(analysis, i), selection);
    return safety_sum_of_members(analysis, selection->storage, members, is_joint);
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
