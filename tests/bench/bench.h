// The benchmark is a list of sections, each a table of measurements beside their targets.
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "sim/simd/lanes.h"
#include "tests/oracle/flipsim_campaign.h"

enum { ROUND_LIMIT = 99 };

struct settings {
    unsigned rounds;  // A round measures both sides, so that a busy moment affects both.
    unsigned samples; // Faults that the baseline runs in a round.
    bool has_width[VECTOR_WIDTH_COUNT];
    uint64_t window;      // Instructions in each window of a long program.
    char **workloads;     // Globs of names, or NULL for all.
    char **programs;      // Files that take the place of the bundled long programs, or NULL.
    const char *database; // Where the workbench's campaigns are kept between runs, or NULL.
};

bool settings_include(const struct settings *settings, const char *workload);

struct score {
    unsigned rows;
    unsigned targets, misses; // The rows that have a target, and those that miss it.
};

static inline void score_row(struct score *score, bool has_target, bool is_met) {
    score->rows++;
    score->targets += has_target;
    score->misses += has_target && !is_met;
}

// Prints a line that counts as a row. A `least` of 0 is no target.
void score_mean(struct score *score, const char *what, double mean, double least);

// Each prints its table, or nothing when none of its workloads is chosen.
void section_long(const struct settings *settings, struct score *score);
void section_length(const struct settings *settings, struct score *score);
void section_whole(const struct settings *settings, struct score *score);
void section_short(const struct settings *settings, struct score *score);
void section_cores(const struct settings *settings, struct score *score);
void section_runs(const struct settings *settings, struct score *score);
void section_rtos(const struct settings *settings, struct score *score);
void section_caches(const struct settings *settings, struct score *score);
void section_shortcuts(const struct settings *settings, struct score *score);
void section_threads(const struct settings *settings, struct score *score);
void section_workbench(const struct settings *settings, struct score *score);
void section_library(const struct settings *settings, struct score *score);
void section_memory(const struct settings *settings, struct score *score);

#endif
