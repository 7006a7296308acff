// The checks that a gate has made, for its exit status and for a CI server.
#ifndef METRICS_REPORT_GATE_LOG_H
#define METRICS_REPORT_GATE_LOG_H

#include "base/owning_object.h"
#include "metrics/render/printer.h"

struct gate_result {
    const char *subject; // A campaign, a pool or a pair.
    const char *check;
    bool has_passed;
    const char *message; // It may refer to settings.
};

struct gate_log {
    GArray *results;
};

struct gate_log *gate_log_new(void);
DEFINE_OBJECT(gate_log)

// It copies the texts.
void gate_log_add(struct gate_log *log, struct gate_result result);

// Fails with the message of the first check that did.
bool gate_log_conclude(const struct gate_log *log, GError **error);

// Prints a JUnit XML report with a test case for each check.
void gate_log_print_junit(const struct printer *out, const struct gate_log *log, const char *suite);

#endif
