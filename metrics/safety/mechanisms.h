// Names the safety mechanism behind each way in which a run can end, and finds its coverage.
// Private to this folder.
#ifndef METRICS_SAFETY_MECHANISMS_H
#define METRICS_SAFETY_MECHANISMS_H

#include "metrics/safety/safety_analysis.h"

// Fills in the mechanisms of the analysis and of its members.
void safety_add_mechanisms(struct safety_analysis *analysis);

#endif
