#include "inject/store/write/pattern_finder.h"

#include "base/permutation.h"

// Without notes, a site of few bits is smaller than a reference to a pattern.
enum { FEWEST_REPEATS = 4, FEWEST_BITS = 8 };

static bool repeats(const struct pattern *pattern, const struct site *site,
                    const struct verdict *verdicts) {
    if (!pattern->site || pattern->site->bits != site->bits || pattern->site->pc != site->pc)
        return false;
    for (unsigned i = 0; i < site->bits; i++)
        if (verdicts[i].kind != pattern->verdicts[i].kind ||
            verdicts[i].is_hardware_corrected != pattern->verdicts[i].is_hardware_corrected ||
            verdicts[i].notes != pattern->verdicts[i].notes)
            return false;
    return true;
}

// The PC counts, as the latencies of another instruction's faults would seldom be the same.
struct pattern *pattern_find(struct pattern_finder *finder, const struct site *site,
                             const struct verdict *verdicts) {
    uint64_t hash = site->pc;
    uint32_t notes = 0;
    for (unsigned i = 0; i < site->bits; i++) {
        hash = hash * 33 + verdicts[i].kind + ((uint64_t)verdicts[i].notes << 8);
        notes |= verdicts[i].notes;
    }
    if (!notes && site->bits < FEWEST_BITS)
        return NULL;
    struct pattern *pattern = &finder->candidates[scramble(hash) % PATTERN_CANDIDATES];
    if (repeats(pattern, site, verdicts))
        return ++pattern->repeats >= FEWEST_REPEATS || notes ? pattern : NULL;
    *pattern = (struct pattern){.site = site, .verdicts = verdicts};
    return NULL;
}
