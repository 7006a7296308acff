#include "inject/model/site_location.h"

#include "base/number.h"
#include "sim/machine/codewords.h"
#include "sim/machine/device_words.h"

const struct register_info *register_in_slot(const struct system *system, uint32_t slot) {
    return slot == SLOT_PC ? &pc_register : arch_register_in_slot(system->core->arch, slot);
}

uint32_t register_bits(const struct core *core, const struct register_info *info) {
    return info == &pc_register ? core->pc_mask | 3 : info->mask;
}

uint32_t slot_bits(const struct system *system, uint32_t slot) {
    if (slot_is_device_word(slot))
        return device_word_in_slot(system, slot)->bits;
    if (slot_is_check_bits(slot))
        return ecc_check_mask(map_ecc_code(&system->map, slot_of_data(slot)));
    struct cache_cell cell = map_cache_cell(&system->map, slot);
    if (cell.cache)
        return cell.cache->parts[cell.part].bits;
    return slot >= MAP_FIRST_SLOT ? UINT32_MAX
                                  : register_bits(system->core, register_in_slot(system, slot));
}

void site_name_slot(struct site *site, const struct system *system) {
    if (site->slot >= MAP_FIRST_SLOT) {
        uint32_t slot = slot_of_data(site->slot);
        struct cache_cell cell = map_cache_cell(&system->map, slot);
        if (cell.cache)
            site->register_name = cache_cell_name(cell);
        else
            site->address = map_address(&system->map, slot);
        site->first_bit = (uint8_t)(site->first_bit % 32 + 32 * slot_is_check_bits(site->slot));
        return;
    }
    if (slot_is_device_word(site->slot)) {
        site->register_name = device_word_in_slot(system, site->slot)->name;
        return;
    }
    const struct register_info *info = register_in_slot(system, site->slot);
    site->register_name = info->name;
    site->first_bit = (uint8_t)(site->first_bit % 32 + 32 * (site->slot - info->slot));
}

void strike_name_slot(struct strike *strike, const struct system *system) {
    struct site site = {.slot = strike->slot};
    site_name_slot(&site, system);
    strike->location = site_location(&site);
    strike->bit_offset = site.first_bit;
}

// The slot of a word of memory or of a cache, or else NO_SLOT.
static uint32_t find_word(const struct site *site, const struct map *map) {
    uint32_t slot = NO_SLOT;
    if (site->register_name)
        return cache_select_word(map->caches, site->register_name, &slot, NULL) ? slot : NO_SLOT;
    slot = map_slot(map, site->address);
    return slot != NO_SLOT && map_address(map, slot) == site->address ? slot : NO_SLOT;
}

bool site_find_slot(struct site *site, const struct system *system) {
    unsigned word = site->first_bit / 32U;
    if (site_holds_memory(site)) {
        uint32_t slot = find_word(site, &system->map);
        site->slot = word ? slot + CHECK_BITS_SLOT : slot;
        return slot != NO_SLOT && word <= (map_ecc_code(&system->map, slot) != ECC_NONE);
    }
    FOR_EACH_DEVICE_WORD (device_word, system) {
        if (g_str_equal(device_word->name, site->register_name)) {
            site->slot = device_word->slot;
            return word == 0;
        }
    }
    const struct register_info *info =
        g_str_equal(site->register_name, pc_register.name)
            ? &pc_register
            : arch_register_named(system->core->arch, site->register_name);
    site->slot = info && word < info->words ? info->slot + word : NO_SLOT;
    return site->slot != NO_SLOT;
}

bool strike_find_slot(struct strike *strike, const struct system *system) {
    struct site site = {.slot = NO_SLOT, .first_bit = strike->bit_offset};
    bool is_found = strike->bit_offset % 32 == 0 &&
                    site_parse_location(&site, strike->location.text) &&
                    site_find_slot(&site, system);
    strike->slot = site.slot;
    return is_found;
}

bool device_word_check_name(const struct system *system, uint32_t slot, GError **error) {
    const struct device_word *word = device_word_in_slot(system, slot);
    return strlen(word->name) < sizeof(struct location_text) ||
           refuse(error, "%s is longer than %zu characters; give the device a shorter name",
                  word->name, sizeof(struct location_text) - 1);
}

struct location_text site_location(const struct site *site) {
    struct location_text location;
    if (site->register_name)
        g_strlcpy(location.text, site->register_name, sizeof location.text);
    else
        g_snprintf(location.text, sizeof location.text, "0x%08x", site->address);
    return location;
}

bool site_parse_location(struct site *site, const char *text) {
    uint64_t address = 0;
    site->register_name = g_str_has_prefix(text, "0x") ? NULL : text;
    bool is_valid = site->register_name || number_parse_sized(text, sizeof site->address, &address);
    site->address = (uint32_t)address;
    return is_valid;
}
