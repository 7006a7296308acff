#include "inject/campaign/struck_bits.h"

struct struck_bits *struck_bits_new(const struct experiment_setup *setup, const char *trigger) {
    struct struck_bits *struck =
        OBJECT_NEW(struck_bits, .is_at_accesses = g_strv_contains(NAMES("read", "write"), trigger));
    struck->targets =
        OWN(struck, targets_new(setup->system, setup->config->faults.targets, NULL), targets_free);
    targets_add_fetched_code(struck->targets, setup);
    return struck;
}

// The target `mem` takes loads and not fetches, so at accesses it leaves code in RAM unstruck.
uint32_t struck_bits_of(const struct struck_bits *struck, const struct use *use) {
    return struck->is_at_accesses ? targets_read_by(struck->targets, use)
                                  : targets_bits_of(struck->targets, use->slot);
}
