// The storage of a campaign's board: how many bits each part has, how many of them the golden run
// used, and how many the campaign struck. Failure rates are computed from it.
//
// inject/campaign/storage_survey.c fills it in, and it is stored among the campaign's facts.
#ifndef INJECT_MODEL_STORAGE_INVENTORY_H
#define INJECT_MODEL_STORAGE_INVENTORY_H

#include "base/key_values.h"
#include "inject/model/sites_and_verdicts.h"

enum storage_kind {
    STORAGE_REGISTERS,
    STORAGE_RAM,
    STORAGE_FLASH,
    STORAGE_CACHE,
    STORAGE_DEVICES,
    STORAGE_KIND_COUNT
};

// It ends with NULL.
extern const char *const storage_kind_names[];

// All the core's registers, a region of memory, a cache or a device.
struct storage_part {
    enum storage_kind kind;
    char *name;
    uint64_t base, size; // The addresses of a region. Other parts have the size 0.
    uint64_t bits, target_bits;
    // The targets that can be the lowest bit of a fault: fewer, if a fault has several bits.
    uint64_t fault_positions;
    // The bits that the golden run depends on, and those of them whose faults were all injected.
    uint64_t used_bits, struck_bits;
    uint64_t code_bits, struck_code_bits; // Of those two, the ones that were fetched.
    // Of uint64_t: the first and last struck bit of each run that no used, unstruck bit interrupts.
    GArray *struck_runs;
    bool is_in_struck_run; // While it is filled in.
};

struct storage_inventory {
    GPtrArray *parts; // The first is the registers.
};

struct storage_inventory *storage_inventory_new(void);
DEFINE_OBJECT(storage_inventory)

// It copies the name.
struct storage_part *storage_inventory_add(struct storage_inventory *inventory,
                                           enum storage_kind kind, const char *name);

// Masks of a word's bits.
struct word_targets {
    uint32_t existing, targets, fault_positions;
};

struct word_use {
    uint32_t used, struck, fetched;
};

// Counts that many alike words.
void storage_part_add_words(struct storage_part *part, uint64_t count, struct word_targets word);
// Notes what the golden run did with a word. Call it in order of `index`, which may be any
// numbering of the part's words that does not depend on the targets.
void storage_part_add_use(struct storage_part *part, uint32_t index, struct word_use use);

// Whether two campaigns on one golden run struck some of the same used bits of a part.
bool storage_parts_overlap(const struct storage_part *a, const struct storage_part *b);

// Returns the index of the part that holds a site, or -1. An address is in its region. A named
// location is in the part with the longest name that it begins with, as `dcache.tag[3]` begins with
// `dcache`, and otherwise among the registers.
int storage_inventory_find(const struct storage_inventory *inventory, const struct site *site);

void storage_inventory_save(const struct storage_inventory *inventory, struct key_values *facts);
// Returns NULL if the facts hold none, or a damaged one.
struct storage_inventory *storage_inventory_load(const struct key_values *facts);

#endif
