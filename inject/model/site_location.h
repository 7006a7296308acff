// Converts between the two ways to say where a fault is. A machine knows a word by its slot, which
// depends on the layout of the state array. Users and databases know it by a register's name or an
// address, which do not.
#ifndef INJECT_MODEL_SITE_LOCATION_H
#define INJECT_MODEL_SITE_LOCATION_H

#include "inject/model/sites_and_verdicts.h"
#include "sim/machine/system.h"

// These set the name or the address from the slot. The first also makes `first_bit` count from the
// start of the register, and so adds 32 in its high word. So it does for check bits.
void site_name_slot(struct site *site, const struct system *system);
void strike_name_slot(struct strike *strike, const struct system *system);

// These set the slot from the name or the address. They return false if the system has no such
// word.
bool site_find_slot(struct site *site, const struct system *system);
bool strike_find_slot(struct strike *strike, const struct system *system);

static inline bool site_is_in_cache(const struct site *site) {
    return site->register_name && strchr(site->register_name, '.') &&
           cache_is_named_by(site->register_name);
}

static inline bool site_is_in_device(const struct site *site) {
    return site->register_name && strchr(site->register_name, '.') && !site_is_in_cache(site);
}

// Refuses a device's word whose name is too long for a location.
bool device_word_check_name(const struct system *system, uint32_t slot, GError **error);

// Whether the bytes of the site's word may belong to different variables.
static inline bool site_holds_memory(const struct site *site) {
    return !site->register_name || site_is_in_cache(site);
}

// Returns the location as the views give it: r9 or 0x003f7000.
struct location_text site_location(const struct site *site);
// The inverse, which keeps a pointer to the text. It returns false for a malformed address.
bool site_parse_location(struct site *site, const char *text);

// Returns the register that includes the slot, which may be the PC, or else NULL.
const struct register_info *register_in_slot(const struct system *system, uint32_t slot);
// Returns the bits of a register's word that hold state. Those of the PC include its two lowest,
// although they have no effect.
uint32_t register_bits(const struct core *core, const struct register_info *info);
// The same for a slot of a register or of memory.
uint32_t slot_bits(const struct system *system, uint32_t slot);

#endif
