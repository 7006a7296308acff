// Runs a program once without faults, and prints what it gives.
#ifndef METRICS_GOLDEN_RUN_AND_PRINT_H
#define METRICS_GOLDEN_RUN_AND_PRINT_H

#include "inject/experiment/criteria.h"
#include "inject/experiment/golden_run.h"
#include "metrics/golden/device_output.h"

struct run {
    struct golden *golden;
    const struct criteria *criteria;
    struct device_log *devices;
    const struct system_config *config;
    bool is_line_open; // The console's text has not ended with a newline.
};

// A run at its start. The configuration must outlive it.
struct run *run_new(const struct experiment_config *config, GError **error);
DEFINE_OBJECT(run)

// For the functions below, the observer of the criteria must have begun recording.

// Runs to the end, or until the stream fails. In text, it prints the console and the serial ports
// as they come, so a program may print without limit.
bool run_to_end(const struct printer *out, struct run *run, GError **error);

// Prints the logs of a control loop, or in CSV and JSON a record of the run. It then fails if the
// run did not end as a golden run must, so a run that crashes shows its logs up to the crash.
bool run_print_results(const struct printer *out, const struct run *run, GError **error);

// Prints how the run ended, and its outputs, for a person to read.
void run_print_summary(const struct printer *out, const struct run *run);

// False if the program exited with a status other than 0, or the environment objected.
bool run_has_succeeded(const struct run *run);

// Warns if the run was cut short while it waited for a device that is not modelled. This runs the
// machine further, so it comes last.
void run_warn_of_last_wait(const struct printer *out, const struct run *run);

#endif
