// Prints safety analyses, as docs/reference/safety-report.md shows them. `analyses` is an array of
// struct safety_analysis.
#ifndef METRICS_SUMMARY_SAFETY_TABLES_H
#define METRICS_SUMMARY_SAFETY_TABLES_H

#include "metrics/render/printer.h"
#include "metrics/safety/safety_analysis.h"

// With SAFETY_ALL, text has the first two tables, and CSV and JSON the first.
enum safety_table {
    SAFETY_NONE,
    SAFETY_RATES,
    SAFETY_MECHANISMS,
    SAFETY_FMEDA,
    SAFETY_RANKING,
    SAFETY_ALL
};

// `top` is the most rows of a ranking, or 0 for the default.
void safety_print_text(const struct printer *out, const GPtrArray *analyses,
                       enum safety_table table, unsigned top);
void safety_print_records(const struct printer *out, const GPtrArray *analyses,
                          enum safety_table chosen, unsigned top);

#endif
