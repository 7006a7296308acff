// What experiments are made on, and what comes of them: the data between analysis, engine and
// store.
#ifndef INJECT_RESULTS_H
#define INJECT_RESULTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/owned.h"

// In the order of the papers' tables.
enum outcome {
    OUTCOME_NI,
    OUTCOME_VF,
    OUTCOME_CSW,
    OUTCOME_DSW,
    OUTCOME_DHW,
    OUTCOME_TO,
    OUTCOME_COUNT
};

const char *outcome_name(enum outcome outcome);

static inline bool outcome_is_detection(enum outcome outcome) {
    return outcome == OUTCOME_DHW || outcome == OUTCOME_DSW;
}

// Each campaign has a list of the ways in which its experiments can end.
enum { VERDICT_KIND_LIMIT = 90 };

struct verdict_kind {
    enum outcome outcome;
    const char *detail; // Or NULL.
};

struct verdict {
    uint8_t kind;
    uint64_t time, cycle; // Of a detection; latency counts from the site's to these.
};

// Adjacent bits of one word that are read at one time and have one weight. Each is a fault.
struct site {
    uint64_t id; // Of the first bit. Ids count from 1 without gaps, in order of time.
    uint64_t time, cycle;
    uint64_t weight; // Of each bit.
    uint32_t pc;
    uint32_t place;            // The machine's number for the word; see sim/state.h.
    const char *register_name; // NULL for memory.
    uint32_t address;          // Of a memory word.
    uint8_t first_bit;         // Of the location, so up to 63 in a register of two words.
    uint8_t bits;              // 1 to 32.
    // The program reads it inside the scope. Other sites count in the weighted view only.
    bool is_per_read;
};

struct location_text {
    char text[16];
};

// As the database gives it: r9 or 0x003f7000.
struct location_text site_location(const struct site *site);

// The unit of work and of storage: sites in order of id, though not always without gaps.
struct chunk {
    GArray *sites;
    size_t faults;            // The bits of all sites.
    struct verdict *verdicts; // One for each of them, once an engine has run.
};

struct chunk *chunk_new(void);
void chunk_add(struct chunk *chunk, const struct site *site);
void chunk_free(struct chunk *chunk);
DEFINE_OWNED(chunk)

// What is known of a campaign before its first experiment.
struct campaign_facts {
    uint64_t instructions, cycles; // Of the golden run.
    uint64_t clock_hz;
    uint64_t planned;      // The faults to run: the population, or the samples.
    bool is_sampled;       // Uniformly from the population, without replacement.
    uint64_t population;   // Faults after pruning.
    uint64_t total_weight; // Their weights.
    uint64_t target_bits;  // Before pruning, the fault space is these bits
    uint64_t scope_cycles; // at each of these cycles.
};

#endif
