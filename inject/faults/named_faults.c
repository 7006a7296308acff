#include "inject/faults/named_faults.h"

#include "base/number.h"
#include "base/permutation.h"
#include "inject/model/site_location.h"
#include "sim/machine/codewords.h"
#include "sim/machine/device_words.h"

// One bit of a machine, which users name like r9:3, digest+2:7 or 0x3f7000:31.
struct flip {
    uint32_t slot;
    unsigned bit; // Of that word.
};

static bool flip_in_register(const struct system *system, const struct register_info *info,
                             uint64_t bit, struct flip *flip, GError **error) {
    if (bit >= 32 * (uint64_t)info->words)
        return refuse(error, "%s has bits 0 to %d", info->name, 32 * info->words - 1);
    *flip = (struct flip){info->slot + (uint32_t)bit / 32, (unsigned)bit % 32};
    return register_bits(system->core, info) >> flip->bit & 1 ||
           refuse(error, "that bit of %s is hard-wired; choose one of the mask 0x%08x", info->name,
                  register_bits(system->core, info));
}

// Bit 0 is the least significant of a word or a small variable. After an offset, bits count from
// that byte through those after it.
static bool flip_in_memory(const struct system *system, const struct location *location,
                           bool has_offset, uint64_t bit, struct flip *flip, GError **error) {
    const struct map *map = &system->map;
    struct span span = location->span;
    bool is_number = !has_offset && (location->symbol ? span.size <= 4 : span.address % 4 == 0);
    is_number |= location->type.bytes == span.size;
    if (!has_offset && !is_number && span.address % 4 == 0 && bit < 32) {
        is_number = true;
        span.size = 4;
    }
    uint64_t bits = 8 * (uint64_t)(is_number || has_offset ? span.size : MIN(span.size, 4));
    if (bit >= bits)
        return refuse(error, "it has bits 0 to %" PRIu64 "; name other bytes as SYMBOL+OFFSET",
                      bits - 1);
    uint32_t byte = (uint32_t)(bit / 8);
    uint32_t address = span.address + (is_number && map->byte_swap ? span.size - 1 - byte : byte);
    address = map_resolve(map, address & system->board->address_mask);
    const struct device *device = map_device_at(map, address);
    if (device)
        return refuse(error, "0x%08x is a register of the device %s; name it as %s.REGISTER",
                      address, device->name, device->name);
    if (!system_check_span(system, (struct span){address, 1}, error))
        return false;
    *flip = (struct flip){map_slot(map, address), map_shift(map, address, 1) + (unsigned)(bit % 8)};
    return true;
}

// The check bits of a protected word follow its bit 31. False if the location starts with none.
static bool has_check_bits(const struct map *map, const struct location *location) {
    return location->span.address % 4 == 0 && location->type.bytes <= 4 &&
           map_ecc_code(map, map_slot(map, location->span.address)) != ECC_NONE;
}

static bool flip_in_check_bits(const struct map *map, uint32_t slot, uint64_t bit,
                               struct flip *flip, GError **error) {
    unsigned last = 31 + ecc_check_bit_count(map_ecc_code(map, slot));
    *flip = (struct flip){CHECK_BITS_SLOT + slot, (unsigned)bit % 32};
    return bit <= last || refuse(error, "with its check bits, that word ends at bit %u", last);
}

static bool flip_in_cache(const struct system *system, const char *name, uint64_t bit,
                          struct flip *flip, GError **error) {
    if (!cache_select_word(system->map.caches, name, &flip->slot, error))
        return false;
    if (bit >= 32 && map_ecc_code(&system->map, flip->slot) != ECC_NONE)
        return flip_in_check_bits(&system->map, flip->slot, bit, flip, error);
    uint32_t bits = slot_bits(system, flip->slot);
    flip->bit = (unsigned)bit;
    return (bit < 32 && bits >> bit & 1) ||
           refuse(error, "it has bits %d to %d", __builtin_ctz(bits), 31 - __builtin_clz(bits));
}

static bool flip_in_device(const struct system *system, const char *name, uint64_t bit,
                           struct flip *flip, GError **error) {
    struct device_selection words;
    if (!device_words_select(system, name, &words, error))
        return false;
    const struct device_word *word = device_word_in_slot(system, words.first_slot);
    if (words.count > 1)
        return refuse(error, "that is %u registers; name one, such as %s", words.count, word->name);
    *flip = (struct flip){word->slot, (unsigned)bit};
    if (bit >= 32 || !(word->bits >> bit & 1))
        return refuse(error, "that bit of %s holds no state; choose one of the mask 0x%08x",
                      word->name, word->bits);
    return device_word_check_name(system, word->slot, error);
}

// Refuses a bit that holds no state.
static bool flip_parse(const struct system *system, const char *text, struct flip *flip,
                       GError **error) {
    const char *colon = strrchr(text, ':');
    uint64_t bit;
    if (!colon || colon == text || !number_parse(colon + 1, &bit))
        return refuse(error, "write it as LOCATION:BIT, such as r9:3");
    g_autofree char *name = g_strndup(text, (size_t)(colon - text));
    if (cache_is_named_by(name))
        return flip_in_cache(system, name, bit, flip, error);
    if (device_named_by(system, name) && !arch_register_named(system->core->arch, name))
        return flip_in_device(system, name, bit, flip, error);
    struct location location;
    if (!location_parse(system->program, name, &location, error))
        return false;
    if (location.info)
        return flip_in_register(system, location.info, bit, flip, error);
    bool has_offset = strchr(name, '+') != NULL;
    if (bit >= 32 && !has_offset && has_check_bits(&system->map, &location))
        return flip_in_check_bits(&system->map, map_slot(&system->map, location.span.address), bit,
                                  flip, error);
    return flip_in_memory(system, &location, has_offset, bit, flip, error);
}

bool named_fault_parse_time(const struct experiment_setup *setup, const char *text, uint64_t *time,
                            GError **error) {
    struct when when;
    if (!when_parse(setup->system->program, setup->system->board, text, &when, error))
        return false;
    *time = when.limit.time;
    return (*time != NEVER
                ? *time <= setup->end->time
                : golden_time_of(setup->system, when, limit_at_time(setup->end->time), time)) ||
           refuse(error,
                  "the golden run ends before that, after %s instructions and %s cycles; "
                  "`flipsim trace` shows its moments",
                  GROUPED(setup->end->time), GROUPED(setup->end->cycles));
}

bool named_fault_add_part(struct fault_batch *batch, uint64_t fault, uint64_t time,
                          const char *text, const uint64_t *duration, GError **error) {
    const struct model *model = &batch->setup->model;
    struct flip flip = {SLOT_PC, 0};
    if (text && !flip_parse(batch->setup->system, text, &flip, error))
        return false;
    if (!text && time == batch->setup->end->time)
        return refuse(
            error,
            "the golden run has ended then, so there is nothing to skip; give an earlier time");
    uint32_t word_bits = slot_bits(batch->setup->system, flip.slot);
    if (!(model_first_bits(model, word_bits) >> flip.bit & 1))
        return refuse(error, "there are no %u bits from that one on; name a lower one",
                      model->bits);
    struct site site = {.time = time, .slot = flip.slot, .first_bit = (uint8_t)flip.bit};
    struct strike strike = model_draw_strike(model, &site, word_bits, random_next(&batch->random));
    struct strike *last = fault_batch_last_part(batch, fault);
    strike.duration = duration ? *duration : strike.duration;
    if (last && time == last->time && flip.slot == last->slot && !(last->bits & strike.bits) &&
        (!duration || *duration == last->duration))
        last->bits |= strike.bits;
    else
        fault_batch_add(batch, fault, strike);
    return true;
}

static bool add_named_parts(struct fault_batch *batch, GError **error) {
    struct setting_list moments = batch->setup->config->faults.moments;
    struct setting_list flips = batch->setup->config->faults.flips;
    bool skips = batch->setup->model.effect == FORCE_SKIPS;
    if (skips && (moments.count == 0 || flips.count != 0))
        return refuse(error, "give `at` WHEN, and no `flip`, for each instruction to skip");
    if (!skips && (flips.count == 0 || (moments.count != 1 && moments.count != flips.count)))
        return refuse(error, "give `flip` LOCATION:BIT, with one `at` WHEN for all or one for "
                             "each, such as `at` 100 `flip` r9:3");
    g_autofree uint64_t *times = g_new(uint64_t, moments.count);
    for (unsigned i = 0; i < moments.count; i++)
        if (!named_fault_parse_time(batch->setup, moments.items[i]->text, &times[i], error) ||
            (skips && !named_fault_add_part(batch, 0, times[i], NULL, NULL, error)))
            return prefix_error_with_setting(moments.items[i], error);
    for (unsigned i = 0; i < flips.count; i++)
        if (!named_fault_add_part(batch, 0, times[moments.count > 1 ? i : 0], flips.items[i]->text,
                                  NULL, error))
            return prefix_error_with_setting(flips.items[i], error);
    return true;
}

struct fault_batch *named_faults_from_options(const struct experiment_setup *setup,
                                              GError **error) {
    OWNED(fault_batch) batch = fault_batch_new(setup);
    return add_named_parts(batch, error) && fault_batch_seal(batch, error) ? g_steal_pointer(&batch)
                                                                           : NULL;
}
