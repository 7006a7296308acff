// A stored campaign's faults counted by outcome, in all and by group.
//
//     OWNED(tally) tally = tally_campaign(store, "crc32", &groupings[0], error);
//     struct distribution all = view_distribution(tally, NULL, VIEW_WEIGHTED);
#ifndef METRICS_REPORT_TALLY_H
#define METRICS_REPORT_TALLY_H

#include "inject/store/reader.h"
#include "metrics/report/count.h"
#include "metrics/report/grouping.h"
#include "metrics/report/histogram.h"

struct tally_row {
    char *name;
    struct count outcomes[OUTCOME_COUNT];
    struct count total;
};

enum detector { DETECTOR_SOFTWARE, DETECTOR_HARDWARE, DETECTOR_EITHER, DETECTOR_COUNT };

// Of the detections that count per read.
struct latencies {
    struct histogram *instructions, *cycles;
};

// Keeps a tally's rows, and nothing else of it, to the faults in some rows of another grouping.
struct tally_filter {
    const struct grouping *grouping;
    char **patterns; // Globs.
};

struct tally {
    struct stored_campaign *campaign;
    const struct grouping *grouping;
    const struct tally_filter *filter; // Or NULL.
    uint64_t faults_per_run;
    double confidence; // Of its intervals: the campaign's own, until the owner sets another.
    struct tally_row all;
    GPtrArray *rows; // Of struct tally_row, in the order to show them.

    // These are for the whole campaign. Both arrays hold struct fault_class.
    GArray *details; // Those that occurred, and `masked` and `latent` always.
    GArray *observations;
    struct latencies latencies[DETECTOR_COUNT];
};

// Without a grouping there are no rows.
struct tally *tally_campaign(struct store *store, const char *name, const struct grouping *grouping,
                             GError **error);
struct tally *tally_filtered(struct store *store, const char *name, const struct grouping *grouping,
                             const struct tally_filter *filter, GError **error);
void tally_free(struct tally *tally);
DEFINE_OWNED(tally)

bool tally_is_complete(const struct tally *tally);

// Among `details` or `observations`; NULL when there is none.
const struct fault_class *tally_find_class(const GArray *classes, const char *subject,
                                           const char *name);

#endif
