// The gate on a baseline: it fails if value failures have risen, alone or together with hangs.
//
// A sample fails only if its confidence limits show the rise, or else an unchanged program would
// fail. A comparison that a caveat leaves without a verdict fails.
#ifndef METRICS_COMPARE_REGRESSION_GATE_H
#define METRICS_COMPARE_REGRESSION_GATE_H

#include "metrics/compare/study.h"
#include "metrics/report/gate_log.h"

// `allowance` is the rise that still passes, like 0.05.
void regression_check_pair(const struct comparison *comparison, double allowance,
                           struct gate_log *log);
// Checks each pair and each total. A baseline campaign without a partner fails.
void regression_check_study(const struct study *study, double allowance, struct gate_log *log);

#endif
