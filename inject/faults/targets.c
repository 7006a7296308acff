#include "inject/faults/targets.h"

#include "inject/model/site_location.h"
#include "sim/machine/codewords.h"
#include "sim/machine/device_words.h"

// A word has two sets of marks, each with a bit for each byte from the least significant up. The
// low set is of bytes that were named, and the high one of code.
enum { CODE_MARKS_SHIFT = 4, ALL_BYTES = 0xF };

struct targets {
    const struct system *system;
    uint32_t register_bits[SLOT_PC + 1];
    bool has_memory, has_code, has_devices;
    bool *is_page_whole; // By page of slots: `mem` takes it. No two regions share one.
    uint8_t *marks;      // By slot.
    uint32_t marks_end;  // No slot from here on has any.
};

static void add_register(struct targets *targets, const struct register_info *info) {
    for (unsigned word = 0; word < info->words; word++)
        targets->register_bits[info->slot + word] = register_bits(targets->system->core, info);
}

static void add_group(struct targets *targets, enum register_group group) {
    const struct arch *arch = targets->system->core->arch;
    for (size_t i = 0; i < arch->register_count; i++)
        if (arch->registers[i].group == group)
            add_register(targets, &arch->registers[i]);
}

static void mark(struct targets *targets, uint32_t slot, unsigned marks) {
    targets->marks[slot] |= (uint8_t)marks;
    targets->marks_end = MAX(targets->marks_end, slot + 1);
}

static void add_span(struct targets *targets, struct span span) {
    const struct map *map = &targets->system->map;
    for (uint32_t i = 0; i < span.size; i++)
        mark(targets, map_slot(map, span.address + i),
             1U << map_shift(map, span.address + i, 1) / 8);
}

static void mark_code(struct targets *targets, uint32_t slot, uint32_t bits) {
    unsigned bytes = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        bytes |= (bits >> 8 * byte & 1) << byte;
    mark(targets, slot, bytes << CODE_MARKS_SHIFT);
}

static void add_code(struct targets *targets) {
    const GArray *sections = targets->system->program->sections;
    const struct map *map = &targets->system->map;
    targets->has_code = true;
    for (unsigned i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        if (!section->is_code || !map_holds(map, section->address, section->size))
            continue;
        for (uint32_t offset = 0; offset < section->size; offset += 1U << map->parcel_shift) {
            uint32_t index = map_code_index(map, section->address + offset);
            mark_code(targets, map_code_slot(map, index), map_parcel_bits(map, index));
        }
    }
}

static void add_memory(struct targets *targets) {
    const struct map *map = &targets->system->map;
    targets->has_memory = true;
    for (const struct area *area = map->areas; area < map->areas + map->area_count; area++)
        for (uint32_t page = area->first_slot / PAGE_WORDS;
             page <= (area->first_slot + area->region.size / 4) / PAGE_WORDS; page++)
            targets->is_page_whole[page] = area->region.is_writable;
}

static bool add_location(struct targets *targets, const char *text, GError **error) {
    struct location location;
    if (!location_parse(targets->system->program, text, &location, error))
        return false;
    if (location.info)
        add_register(targets, location.info);
    else if (system_check_span(targets->system, location.span, error))
        add_span(targets, location.span);
    else
        return false;
    return true;
}

static bool add_cache(struct targets *targets, const char *text, GError **error) {
    struct cache_selection selection;
    if (!cache_select(targets->system->map.caches, text, &selection, error))
        return false;
    for (enum cache_part part = 0; part < CACHE_PART_COUNT; part++)
        for (uint32_t word = 0; word < selection.parts[part].words; word++)
            mark(targets, selection.parts[part].first_slot + word, ALL_BYTES);
    return true;
}

static bool add_device_words(struct targets *targets, struct device_selection words,
                             GError **error) {
    for (uint32_t slot = words.first_slot; slot < words.first_slot + words.count; slot++) {
        if (!device_word_check_name(targets->system, slot, error))
            return false;
        mark(targets, slot, ALL_BYTES);
        targets->has_devices = true;
    }
    return true;
}

static bool add_device(struct targets *targets, const char *text, GError **error) {
    struct device_selection words;
    return device_words_select(targets->system, text, &words, error) &&
           add_device_words(targets, words, error);
}

static bool add_all_devices(struct targets *targets, GError **error) {
    const struct system *system = targets->system;
    const struct arch *arch = system->core->arch;
    if (system->device_words->len == 0)
        return refuse(error,
                      "the board %s has no device with a state to strike; choose another `board`",
                      system->board->name);
    if (arch->interrupt_mask)
        add_register(targets, arch_register_in_slot(arch, arch->interrupt_mask));
    return add_device_words(
        targets, (struct device_selection){DEVICE_FIRST_SLOT, system->device_words->len}, error);
}

static bool add_target(struct targets *targets, const char *text, GError **error) {
    if (g_ascii_strcasecmp(text, "gpr") == 0)
        add_group(targets, REGISTERS_GENERAL);
    else if (g_ascii_strcasecmp(text, "fpr") == 0)
        add_group(targets, REGISTERS_FLOAT);
    else if (g_ascii_strcasecmp(text, "mem") == 0)
        add_memory(targets);
    else if (g_ascii_strcasecmp(text, "code") == 0)
        add_code(targets);
    else if (g_ascii_strcasecmp(text, "devices") == 0)
        return add_all_devices(targets, error);
    else if (device_named_by(targets->system, text) &&
             !arch_register_named(targets->system->core->arch, text))
        return add_device(targets, text, error);
    else if (cache_is_named_by(text))
        return add_cache(targets, text, error);
    else
        return add_location(targets, text, error);
    return true;
}

static bool add_list(struct targets *targets, const char *list, GError **error) {
    g_auto(GStrv) names = g_strsplit(list, ",", 0);
    for (char **name = names; *name; name++)
        if (*g_strstrip(*name) && !add_target(targets, *name, error))
            return false;
    return true;
}

static bool read_targets(void *context, struct setting *setting, GError **error) {
    return add_list(context, setting->text, error);
}

static char *default_list(const struct arch *arch) {
    GString *list = g_string_new("gpr");
    bool has_float = false;
    for (size_t i = 0; i < arch->register_count; i++) {
        has_float |= arch->registers[i].group == REGISTERS_FLOAT;
        if (arch->registers[i].group == REGISTERS_USER)
            g_string_append_printf(list, ",%s", arch->registers[i].name);
    }
    g_string_append(list, has_float ? ",fpr,pc,mem" : ",pc,mem");
    return g_string_free(list, false);
}

char *targets_describe(const struct system *system, struct setting_list lists) {
    g_autoptr(GPtrArray) texts = settings_texts(lists);
    if (texts->len == 0)
        return default_list(system->core->arch);
    return g_strjoinv(",", (char **)texts->pdata);
}

struct targets *targets_new(const struct system *system, struct setting_list lists,
                            GError **error) {
    OWNED(targets) targets = OBJECT_NEW(targets);
    targets->system = system;
    targets->marks = OWN(targets, g_malloc0(system->map.slot_count), g_free);
    targets->is_page_whole =
        OWN(targets, g_new0(bool, system->map.slot_count / PAGE_WORDS), g_free);
    g_autofree char *defaults = default_list(system->core->arch);
    bool is_read = lists.count ? settings_resolve(lists, read_targets, targets, error)
                               : add_list(targets, defaults, error);
    return is_read ? g_steal_pointer(&targets) : NULL;
}

void targets_add_fetched_code(struct targets *targets, const struct experiment_setup *setup) {
    if (!targets->has_code)
        return;
    const struct memory_usage *usage = golden_memory_usage(setup);
    for (unsigned i = 0; i < usage->slots->len; i++) {
        uint32_t slot = g_array_index(usage->slots, uint32_t, i);
        uint32_t fetched = memory_usage_bits(usage, slot, BYTE_FETCHED);
        if (fetched)
            mark_code(targets, slot, fetched);
    }
}

char *targets_hash(const struct targets *targets) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const uint8_t *)targets->register_bits,
                      sizeof targets->register_bits);
    g_checksum_update(checksum, (const uint8_t[]){targets->has_memory, targets->has_code}, 2);
    g_checksum_update(checksum, targets->marks, targets->marks_end);
    return g_strdup(g_checksum_get_string(checksum));
}

static uint32_t named_bits(uint8_t marks) {
    uint32_t bits = 0;
    for (unsigned byte = 0; marks && byte < 4; byte++)
        bits |= marks >> byte & 1 ? 0xFFU << 8 * byte : 0;
    return bits;
}

uint32_t targets_of_loads(const struct targets *targets, uint32_t slot) {
    return targets->is_page_whole[slot / PAGE_WORDS] ? UINT32_MAX
                                                     : named_bits(targets->marks[slot]);
}

bool targets_have_devices(const struct targets *targets) {
    return targets->has_devices;
}

bool targets_have_code(const struct targets *targets) {
    return targets->has_code;
}

uint32_t targets_read_by(struct targets *targets, const struct use *use) {
    if (use->slot < MAP_FIRST_SLOT)
        return use->slot <= SLOT_PC ? use->read & targets->register_bits[use->slot] : 0;
    uint32_t bits = named_bits(targets->marks[use->slot]) & (use->fetched | use->read);
    if (use->fetched && targets->has_code && use->slot < targets->system->map.memory_end) {
        mark_code(targets, use->slot, use->fetched);
        bits |= use->fetched;
    }
    return bits | (use->read & targets_of_loads(targets, use->slot));
}

uint32_t targets_check_bits(const struct targets *targets, uint32_t slot, uint32_t data_bits) {
    if (!targets->system->map.has_protection)
        return 0;
    struct protected_word word = map_protected_word(&targets->system->map, slot);
    return data_bits == word.bits ? ecc_check_mask(word.protection.code) : 0;
}

uint32_t targets_bits_of(const struct targets *targets, uint32_t slot) {
    if (slot_is_check_bits(slot))
        return targets_check_bits(targets, slot_of_data(slot),
                                  targets_bits_of(targets, slot_of_data(slot)));
    if (slot < DEVICE_FIRST_SLOT)
        return slot <= SLOT_PC ? targets->register_bits[slot] : 0;
    if (!map_is_memory_slot(&targets->system->map, slot))
        return targets->marks[slot] ? slot_bits(targets->system, slot) : 0;
    const struct area *area = map_area_of_slot(&targets->system->map, slot);
    uint8_t marks = targets->marks[slot];
    return area && targets->has_memory && area->region.is_writable
               ? UINT32_MAX
               : named_bits(marks | marks >> CODE_MARKS_SHIFT);
}

uint32_t targets_alike_from(const struct targets *targets, uint32_t slot) {
    const struct area *area =
        slot < MAP_FIRST_SLOT ? NULL : map_area_of_slot(&targets->system->map, slot);
    if (!area)
        return 1;
    uint32_t most = area->first_slot + area->region.size / 4 - slot;
    const uint8_t *marks = &targets->marks[slot];
    if ((targets->has_memory && area->region.is_writable) || slot >= targets->marks_end)
        return most;
    uint32_t count = 1;
    while (count < most && marks[count] == marks[0])
        count++;
    return count;
}

uint64_t targets_count_bits(const struct targets *targets) {
    uint64_t bits = 0;
    for (uint32_t slot = 0, words; slot < targets->system->map.slot_count; slot += words) {
        words = targets_alike_from(targets, slot);
        uint32_t data = targets_bits_of(targets, slot);
        bits += (uint64_t)words *
                (unsigned)(__builtin_popcount(data) +
                           __builtin_popcount(targets_check_bits(targets, slot, data)));
    }
    return bits;
}
