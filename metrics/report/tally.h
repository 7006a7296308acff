// A stored campaign's faults counted by outcome, in all and by group.
//
//     OWNED(tally) tally = tally_campaign(store, "crc32", &groupings[0], error);
//     struct distribution all = view_distribution(tally, NULL, VIEW_WEIGHTED, 0.95);
#ifndef METRICS_REPORT_TALLY_H
#define METRICS_REPORT_TALLY_H

#include "inject/store/reader.h"
#include "metrics/report/grouping.h"

struct count {
    uint64_t faults;
    uint64_t per_read; // Those of the faults that count in the per-read view.
    uint64_t weight;
    double squares; // Of the weights.
};

struct tally_row {
    char *name;
    struct count outcomes[OUTCOME_COUNT];
    struct count total;
};

struct tally {
    struct stored_campaign *campaign;
    const struct grouping *grouping;
    struct tally_row all;
    GPtrArray *rows; // Of struct tally_row, in the order to show them.
};

// Without a grouping there are no rows.
struct tally *tally_campaign(struct store *store, const char *name, const struct grouping *grouping,
                             GError **error);
void tally_free(struct tally *tally);
DEFINE_OWNED(tally)

bool tally_is_complete(const struct tally *tally);

#endif
