// All the faults of a campaign in memory, so that they can be filtered without reading the database
// again. It takes some 60 bytes for each site.
#ifndef METRICS_TALLY_FAULT_INDEX_H
#define METRICS_TALLY_FAULT_INDEX_H

#include "metrics/tally/tally.h"

// It excludes its end.
struct cycle_range {
    uint64_t from, to;
};

// Whether a fault stands for the cycles of its weight, and not for a single one. With a scope, a
// weight does not say which cycles it counts.
static inline bool faults_have_spans(const struct campaign_facts *facts) {
    return facts->total_weight > 0 && !facts->is_by_weight && facts->scope_cycles == facts->cycles;
}

// The range ends with the first cycle of the instruction that reads, as its length is not stored.
static inline struct cycle_range fault_cycles(const struct campaign_facts *facts, uint64_t cycle,
                                              uint64_t weight) {
    uint64_t cycles = MAX(facts->cycles, 1U);
    uint64_t length = MIN(faults_have_spans(facts) ? weight : 1, cycles);
    uint64_t to = MAX(MIN(cycle + 1, cycles), length);
    return (struct cycle_range){to - length, to};
}

enum { OUTCOME_PLANES = 3 };

// Adjacent faults of one site that have the same variable and blamed address.
struct indexed_faults {
    uint64_t id, cycle, weight, blame;
    const struct tally_row *variable;
    uint32_t location;               // An address, or an index into `register_names`.
    uint32_t planes[OUTCOME_PLANES]; // Bit n of each has one bit of the nth fault's outcome.
    uint8_t first_bit, bits;
    bool is_register;
};

struct fault_index {
    const struct tally *tally;
    GArray *faults; // Of struct indexed_faults, by id.
    GPtrArray *register_names;
    GHashTable *register_numbers;
};

// The tally has rankings by function, line and variable, and must outlive it.
struct fault_index *fault_index_new(const struct tally *tally);
DEFINE_OBJECT(fault_index)

// Adds the site that the tally has just counted.
void fault_index_add(struct fault_index *index, const struct site *site,
                     const struct verdict *verdicts);

// A bit for each of the faults that has the outcome.
static inline uint32_t faults_with_outcome(const struct indexed_faults *faults,
                                           enum outcome outcome) {
    uint32_t mask = UINT32_MAX >> (32 - faults->bits);
    for (unsigned plane = 0; plane < OUTCOME_PLANES; plane++)
        mask &= outcome >> plane & 1 ? faults->planes[plane] : ~faults->planes[plane];
    return mask;
}

// The name of their row in the ranking by "function" or "line".
const char *fault_index_row_name(const struct fault_index *index,
                                 const struct indexed_faults *faults, const char *grouping);

// Texts that are NULL select all.
struct fault_filter {
    struct cycle_range cycles; // A fault passes if it stands for any of them.
    const char *register_name;
    bool is_memory;
    uint32_t first, last;                   // With `is_memory`, the addresses.
    const char *function, *line, *variable; // The names of rows of rankings.
};

typedef void indexed_visitor(void *context, const struct indexed_faults *faults);
void fault_index_visit(const struct fault_index *index, const struct fault_filter *filter,
                       indexed_visitor *visit, void *context);

#endif
