// Which of the bits that the golden run uses a campaign strikes. The header of a report and the
// inventory of storage both tell it by this.
#ifndef INJECT_CAMPAIGN_STRUCK_BITS_H
#define INJECT_CAMPAIGN_STRUCK_BITS_H

#include "inject/faults/targets.h"

struct struck_bits {
    struct targets *targets;
    bool is_at_accesses; // Faults go only into the bits of the accesses that the targets take.
};

// `trigger` is the name of the campaign's injection trigger.
struct struck_bits *struck_bits_new(const struct experiment_setup *setup, const char *trigger);
DEFINE_OBJECT(struck_bits)

// Of a word of memory, with all that the run reads and fetches of it.
uint32_t struck_bits_of(const struct struck_bits *struck, const struct use *use);

#endif
