// The weakest source lines of campaigns as a SARIF 2.1.0 log, which code hosts show beside the
// code.
#ifndef METRICS_REPORT_SARIF_LOG_H
#define METRICS_REPORT_SARIF_LOG_H

#include <stdbool.h>

#include "metrics/render/printer.h"

// `analyses` holds struct safety_analysis, ranked by line. Each becomes a run with at most `top`
// results, or the usual number if that is 0. Files under `root`, an absolute path, are named
// relative to it. Refuses a program without lines.
bool sarif_print(const struct printer *out, const GPtrArray *analyses, unsigned top,
                 const char *root, GError **error);

#endif
