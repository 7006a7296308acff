// One campaign, as a whole process with a database of its own.
#ifndef TESTS_BENCH_TRIAL_H
#define TESTS_BENCH_TRIAL_H

#include "tests/oracle/campaign.h"

struct trial {
    double seconds, faults;
    double megabytes, bytes_a_fault;
    double figure; // Of the query, if there is one.
};

// `options` are split as a shell would. There is one thread unless they say otherwise.
GStrvBuilder *trial_command(const struct workload *workload, const char *options,
                            const char *database);
// `query` is NULL, or a column for database_fact.
struct trial trial_run(const struct workload *workload, const char *options, const char *query);

#endif
