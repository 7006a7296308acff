// A fault in a protected word changes nothing until the program or the scrubber decodes the word
// and finds it wrong. Until then its run is the golden run, so it can as well be injected then.
#ifndef INJECT_PROTECTED_DELAYED_INJECTION_H
#define INJECT_PROTECTED_DELAYED_INJECTION_H

#include "inject/golden/golden_access_cursor.h"

struct delayed_fault {
    struct site site; // Of one bit.
    struct strike strike;
    uint32_t first_fault, fault_count; // For the owner.
};

// For a site in a protected word: whether its faults can be delayed, and may gain by it.
bool injection_can_be_delayed(const struct model *model, const struct site *site);

// The faults are in order of time. It gives each a strike, and its site a time at which that strike
// has the same outcome. The sites' cycles and PCs are left as they were.
void delay_injections(struct golden_cursor *cursor, GArray *faults);

#endif
