// The pass/fail gate: a limit on a campaign's value failures, or on its residual failure rate. A
// sample passes only if its upper confidence limit does.
#ifndef METRICS_REPORT_PASS_FAIL_GATE_H
#define METRICS_REPORT_PASS_FAIL_GATE_H

#include <math.h>

#include "metrics/report/gate_log.h"
#include "metrics/safety/safety_analysis.h"

// Each threshold is infinite unless it is given.
struct gate {
    double percent; // Per read.
    double count;   // Weighted, or runs for a campaign without weights.
    double fit;
};

bool gate_read(struct setting_list thresholds, struct gate *gate, GError **error);

static inline bool gate_counts_failures(const struct gate *gate) {
    return !isinf(gate->percent) || !isinf(gate->count);
}

// Logs a check for the percentage and for the count. A failure says by how much, and for a sample
// how many more runs would decide. An unfinished campaign never passes. It is an error only if a
// threshold has no meaning for the campaign.
bool gate_check(const struct gate *gate, const struct tally *tally, struct gate_log *log,
                GError **error);
// Logs a check for the rate. What is not assessed counts as residual, and storage in use that has
// no rate never passes.
void gate_check_rate(const struct gate *gate, const struct safety_analysis *analysis,
                     struct gate_log *log);

#endif
