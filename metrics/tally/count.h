// Counts of faults, with what both the per-read and the weighted view need.
#ifndef METRICS_TALLY_COUNT_H
#define METRICS_TALLY_COUNT_H

#include "inject/model/sites_and_verdicts.h"

struct count {
    uint64_t faults;
    uint64_t per_read; // Those of the faults that count in the per-read view.
    uint64_t weight;   // In a sample by weight, each fault has 1.
    double squares;    // The sum of the squared weights.
};

static inline void count_add(struct count *count, const struct site *site, uint64_t faults) {
    count->faults += faults;
    count->per_read += site->is_per_read ? faults : 0;
    count->weight += faults * site->weight;
    count->squares += (double)faults * (double)site->weight * (double)site->weight;
}

static inline struct count count_sum(const struct count *a, const struct count *b) {
    return (struct count){a->faults + b->faults, a->per_read + b->per_read, a->weight + b->weight,
                          a->squares + b->squares};
}

// Neighbouring bits mostly have the same verdict, so each run of them is counted at once.
static inline unsigned verdicts_count_alike(const struct verdict *first,
                                            const struct verdict *end) {
    const struct verdict *next = first + 1;
    while (next < end && next->kind == first->kind && next->time == first->time &&
           next->cycle == first->cycle &&
           next->is_hardware_corrected == first->is_hardware_corrected)
        next++;
    return (unsigned)(next - first);
}

// A site with the verdict of each of its faults.
struct judged_site {
    const struct site *site;
    const struct verdict *verdicts;
    uint32_t faults_with[OUTCOME_COUNT]; // A bit for each fault that has the outcome.
};

static inline struct judged_site judge_site(const struct site *site, const struct verdict *verdicts,
                                            const struct verdict_kind *kinds) {
    struct judged_site judged = {site, verdicts, {0}};
    for (unsigned i = 0; i < site->bits; i++)
        judged.faults_with[kinds[verdicts[i].kind].outcome] |= 1U << i;
    return judged;
}

// The faults that share one detail of an outcome, or one value of an observation.
struct fault_class {
    const char *subject, *name;
    const char *golden; // The golden run's value of an observation, or NULL.
    struct count count;
};

#endif
