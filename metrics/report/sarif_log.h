// The weakest source lines of campaigns as a SARIF 2.1.0 log, which code hosts show beside the
// code.
#ifndef METRICS_REPORT_SARIF_LOG_H
#define METRICS_REPORT_SARIF_LOG_H

#include "metrics/render/printer.h"
#include "metrics/tally/tally.h"

// `tallies` holds struct tally, ranked by line. Each becomes a run. Files under `root`, an absolute
// path, are named relative to it. Refuses an unfinished campaign, and a program without lines.
bool sarif_print(const struct printer *out, const GPtrArray *tallies, const char *root,
                 GError **error);

#endif
