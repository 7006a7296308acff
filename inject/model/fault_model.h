// The fault model: what a fault does to a machine.
#ifndef INJECT_MODEL_FAULT_MODEL_H
#define INJECT_MODEL_FAULT_MODEL_H

#include "inject/model/experiment_config.h"
#include "inject/model/sites_and_verdicts.h"
#include "sim/machine/state_diff.h"

struct model {
    const char *name;
    enum force_effect effect;
    uint64_t shortest, longest;   // Bounds on how long a bit is held against writes; 0 to NEVER.
    uint32_t bursts;              // How often it strikes.
    unsigned bits;                // How many it changes in each word.
    bool is_scattered;            // Those bits lie anywhere in the word, and not side by side.
    unsigned faults;              // How many are injected in each run.
    bool is_detected_by_scrubber; // Even a bit that the program never reads may then end the run.
};

// It ends with NULL.
extern const char *const model_names[];

// Resolves the model, and gives the system the forces that it needs.
bool model_read(struct system *system, const struct experiment_config *config, struct model *model,
                GError **error);

// Whether def-use pruning is exact: all faults between two accesses of a bit have one outcome.
bool model_allows_pruning(const struct model *model);
// Whether a fault needs more than a site's bit to describe it.
bool model_needs_strikes(const struct model *model);

// Returns the target bits of a word that can be the lowest bit of a fault.
uint32_t model_first_bits(const struct model *model, uint32_t target_bits);
// Returns the strike of the `index`th fault of a site that lists none, without its location's name.
static inline struct strike model_single_strike(const struct model *model, const struct site *site,
                                                unsigned index) {
    return (struct strike){.time = site->time,
                           .duration = model->shortest,
                           .pc = site->pc,
                           .slot = site->slot,
                           .bits = 1U << (site->first_bit + index) % 32};
}

// Returns a strike at the site's first bit. `random` decides what the model leaves to chance.
struct strike model_draw_strike(const struct model *model, const struct site *site,
                                uint32_t target_bits, uint64_t random);

// Whether the site's faults give a machine codewords.
bool site_strikes_protected_word(const struct system *system, const struct site *site);

// Replaces `changes` with what the site's `index`th fault does to a machine at the site's time.
void model_changes(const struct model *model, const struct machine *machine,
                   const struct site *site, unsigned index, struct changes *changes);

#endif
