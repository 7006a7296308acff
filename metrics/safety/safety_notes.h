// The words that go with a safety analysis, in the text report and on the page alike. They are
// messages, which may refer to settings.
#ifndef METRICS_SAFETY_SAFETY_NOTES_H
#define METRICS_SAFETY_SAFETY_NOTES_H

#include "metrics/safety/safety_analysis.h"

// Returns sentences on what the figures assume and leave out. The caller frees the array.
GPtrArray *safety_notes(const struct safety_analysis *analysis);

// Returns the names of the parts that the run used and that have no rate, or NULL if there are
// none. The caller frees the text.
char *safety_unrated_parts(const struct safety_analysis *analysis);

// What an amount is called in a report, and in the standards. NULL where they have no term for it.
struct safety_term {
    const char *title, *iso_26262, *iec_61508;
};

const struct safety_term *safety_term_of(enum safety_amount amount);

// The amounts that the standards tell apart. The list ends with AMOUNT_COUNT.
extern const enum safety_amount safety_classes[];

// What those terms do not prove, as sentences. The list ends with NULL.
extern const char *const safety_disclaimers[];

#endif
