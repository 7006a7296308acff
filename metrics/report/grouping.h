// The ways to sort a campaign's faults into the rows of a report. Each is one entry in grouping.c.
#ifndef METRICS_REPORT_GROUPING_H
#define METRICS_REPORT_GROUPING_H

#include "inject/results.h"
#include "sim/load/program.h"

struct grouped_fault {
    const struct site *site;
    unsigned bit; // Of the location.
    const struct verdict_kind *kind;
    const GArray *task_switches; // The campaign's.
};

struct grouping {
    const char *name; // As --by takes it.
    // Faults with one key have one row, so `row` is called once for each key and may be slow.
    uint64_t (*key)(const struct grouped_fault *fault);
    // The row's name, which the caller frees. Several keys may give the same.
    char *(*row)(const struct program *program, const struct grouped_fault *fault);
    // Optional: the rows that come first even when empty, then NULL. The rest go worst first.
    const char *(*fixed_row)(unsigned index);
    bool splits_sites; // Whether the bits of one site can have different keys.
    bool needs_tasks;
};

// Ends with a zeroed entry.
extern const struct grouping groupings[];

#endif
