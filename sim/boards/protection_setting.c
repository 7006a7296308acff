#include "sim/boards/protection_setting.h"

#include <inttypes.h>

#include "base/text.h"
#include "sim/names/moment.h"

static bool parse_scrub(const struct board *board, const char *text, struct protection *protection,
                        GError **error) {
    struct when period;
    if (protection->code == ECC_NONE)
        return refuse(error, "only what has parity or secded can be scrubbed");
    if (!length_parse(board, text, &period, NULL) || period.limit.cycles == 0 ||
        period.limit.cycles > INT64_MAX)
        return refuse(error,
                      "'%s' is not a scrub period; give a time above 0 with its unit, such as "
                      "10ms or 50000cycles",
                      text);
    protection->scrub_cycles = period.limit.cycles;
    return true;
}

bool protection_read_yaml(const struct board *board, const struct yaml *entry,
                          struct protection *protection, GError **error) {
    const struct yaml *code = yaml_find(entry, "protection"), *scrub = yaml_find(entry, "scrub");
    unsigned choice = 0;
    if (!yaml_choice(code, ecc_code_names, &choice, error))
        return false;
    if (code)
        *protection = (struct protection){.code = choice};
    return !scrub || parse_scrub(board, scrub->text, protection, error) ||
           yaml_prefix_error(scrub, error);
}

void protection_write_yaml(GString *text, struct protection protection) {
    if (protection.code != ECC_NONE)
        g_string_append_printf(text, ", protection: %s", ecc_code_names[protection.code]);
    if (protection.scrub_cycles)
        g_string_append_printf(text, ", scrub: %" PRIu64 "cycles", protection.scrub_cycles);
}

static bool parse_protection(const struct board *board, const char *text,
                             struct protection *protection, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const char *name = parts[0] ? g_strstrip(parts[0]) : "";
    *protection = (struct protection){0};
    while (g_ascii_strcasecmp(name, ecc_code_names[protection->code]) != 0)
        if (!ecc_code_names[++protection->code])
            return refuse(error, "'%s' is no protection; choose parity, secded or none", name);
    return !parts[1] || parse_scrub(board, g_strstrip(parts[1]), protection, error);
}

// `ram` and `flash` stand for all that is writable or read-only, unless a memory has that name.
static bool is_named(const struct board *board, const struct region *region, const char *name) {
    const struct region *named = board_region_named(board, name);
    return named ? region == named
                 : g_ascii_strcasecmp(name, region->is_writable ? "ram" : "flash") == 0;
}

static bool protect(struct board *board, const char *name, struct protection protection,
                    GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_found = false;
    for (unsigned i = 0; i < board->regions->len; i++) {
        struct region *region = board_region(board, i);
        text_append_item(names, ", ", region->name);
        if (is_named(board, region, name)) {
            region->protection = protection;
            is_found = true;
        }
    }
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        if (!board->caches[kind].bytes)
            continue;
        text_append_item(names, ", ", cache_names[kind]);
        if (g_ascii_strcasecmp(name, cache_names[kind]) == 0) {
            board->caches[kind].protection = protection;
            is_found = true;
        }
    }
    return is_found || refuse(error, "the board %s has no '%s' to protect; choose among %s",
                              board->name, name, names->str);
}

static bool read_list(void *context, struct setting *setting, GError **error) {
    struct board *board = context;
    g_auto(GStrv) items = g_strsplit(setting->text, ",", 0);
    for (char **item = items; *item || item == items; item++) {
        g_auto(GStrv) sides = g_strsplit(*item ? *item : "", "=", 2);
        struct protection protection;
        if (g_strv_length(sides) != 2)
            return refuse(error, "write it as MEMORY=CODE, such as ram=secded or ram=secded:10ms");
        if (!parse_protection(board, sides[1], &protection, error) ||
            !protect(board, g_strstrip(sides[0]), protection, error))
            return false;
    }
    return true;
}

bool board_apply_protections(struct board *board, struct setting_list lists, GError **error) {
    if (!settings_resolve(lists, read_list, board, error))
        return false;
    for (unsigned i = 0; i < board->regions->len; i++) {
        const struct region *region = board_region(board, i);
        if (region->protection.scrub_cycles && !region->is_writable)
            return refuse(error,
                          "%s is read-only, so a scrubber could not repair it; leave its scrub "
                          "period out",
                          region->name);
    }
    return true;
}
