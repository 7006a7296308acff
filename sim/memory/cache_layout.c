#include "sim/memory/cache_layout.h"

#include "sim/memory/address_map.h"

const char *const cache_part_names[CACHE_PART_COUNT + 1] = {"data", "tag", "valid", "dirty", "lru"};

static uint32_t round_up(uint32_t number, uint32_t unit) {
    return (number + unit - 1) / unit * unit;
}

struct cache cache_lay_out(const struct board *board, enum cache_kind kind, uint32_t *slot_count) {
    struct cache_config config = board->caches[kind];
    if (!board->models_caches || !config.bytes)
        return (struct cache){.kind = kind};
    struct cache cache = {.kind = kind,
                          .config = config,
                          .lines = config.bytes / config.line_bytes,
                          .line_words = config.line_bytes / 4,
                          .set_mask = config.bytes / config.line_bytes / config.ways - 1,
                          .line_shift = (unsigned)__builtin_ctz(config.line_bytes)};
    uint32_t address_bits = kind == ICACHE ? board->core->pc_mask : board->address_mask;
    const uint32_t bits[CACHE_PART_COUNT] = {
        [CACHE_DATA] = UINT32_MAX,
        [CACHE_TAG] = address_bits & -(config.bytes / config.ways),
        [CACHE_VALID] = 1,
        [CACHE_DIRTY] = kind == DCACHE && !config.writes_through,
        [CACHE_LRU] = config.ways - 1,
    };
    for (enum cache_part part = 0; part < CACHE_PART_COUNT; part++) {
        uint32_t words = cache.lines * (part == CACHE_DATA ? cache.line_words : 1);
        cache.parts[part] = (struct cache_array){*slot_count, bits[part] ? words : 0, bits[part]};
        *slot_count += round_up(words, LINE_WORDS);
    }
    *slot_count = round_up(*slot_count, PAGE_WORDS);
    return cache;
}

struct cache_cell cache_cell_at(const struct cache caches[CACHE_COUNT], uint32_t slot) {
    bool is_data = caches[DCACHE].lines && slot >= caches[DCACHE].parts[CACHE_DATA].first_slot;
    const struct cache *cache = &caches[is_data ? DCACHE : ICACHE];
    for (enum cache_part part = 0; part < CACHE_PART_COUNT; part++) {
        uint32_t index = slot - cache->parts[part].first_slot;
        unsigned shift = part == CACHE_DATA ? cache->line_shift - 2 : 0;
        if (index < cache->parts[part].words)
            return (struct cache_cell){cache, part, index >> shift, index & ((1U << shift) - 1)};
    }
    return (struct cache_cell){0};
}

const char *cache_cell_name(struct cache_cell cell) {
    g_autofree char *name = cell.part == CACHE_DATA
                                ? g_strdup_printf("%s.data[%u][%u]", cache_names[cell.cache->kind],
                                                  cell.line, cell.word)
                                : g_strdup_printf("%s.%s[%u]", cache_names[cell.cache->kind],
                                                  cache_part_names[cell.part], cell.line);
    return g_intern_string(name);
}

// The index of the name that the text begins with, which it then passes, or else that of the NULL.
static unsigned take_name(const char **text, const char *const *names, const char *ends) {
    size_t length = strcspn(*text, ends);
    unsigned i = 0;
    while (names[i] && (strlen(names[i]) != length || g_ascii_strncasecmp(*text, names[i], length)))
        i++;
    *text += names[i] ? length : 0;
    return i;
}

bool cache_is_named_by(const char *text) {
    return take_name(&text, cache_names, ".") < CACHE_COUNT;
}

// Keeps one of `count` equal pieces of the array, if the text goes on with an index.
static bool take_index(const char **text, struct cache_array *array, uint32_t count,
                       const char *plural, GError **error) {
    if (**text != '[')
        return true;
    char *end;
    uint64_t index = g_ascii_strtoull(*text + 1, &end, 10);
    if (!g_ascii_isdigit((*text)[1]) || *end != ']' || index >= count)
        return refuse(error, "its %s are numbered from [0] to [%u]", plural, count - 1);
    array->words /= count;
    array->first_slot += (uint32_t)index * array->words;
    *text = end + 1;
    return true;
}

static const char *why_absent(enum cache_part part) {
    if (part == CACHE_DIRTY)
        return "only a write-back data cache has dirty bits";
    return part == CACHE_LRU ? "a direct-mapped cache has no LRU bits"
                             : "the cache is as large as the address space, and so has no tags";
}

bool cache_select(const struct cache caches[CACHE_COUNT], const char *text,
                  struct cache_selection *selection, GError **error) {
    const struct cache *cache = &caches[take_name(&text, cache_names, ".")];
    const char *name = cache_names[cache->kind];
    if (!caches[ICACHE].lines && !caches[DCACHE].lines)
        return refuse(error, "caches are not modelled; add `caches`");
    if (!cache->lines)
        return refuse(error, "the board has no %s; give it one under `caches:` in a board file",
                      name);
    *selection = (struct cache_selection){0};
    if (!*text++) {
        memcpy(selection->parts, cache->parts, sizeof cache->parts);
        return true;
    }
    enum cache_part part = take_name(&text, cache_part_names, "[");
    if (part == CACHE_PART_COUNT)
        return refuse(error, "the parts of a cache are data, tag, valid, dirty and lru");
    struct cache_array *array = &selection->parts[part];
    *array = cache->parts[part];
    if (!array->words)
        return refuse(error, "%s", why_absent(part));
    if (!take_index(&text, array, cache->lines, "lines", error) ||
        (part == CACHE_DATA && !take_index(&text, array, cache->line_words, "words", error)))
        return false;
    return !*text || refuse(error, "write it as %s.tag[LINE] or %s.data[LINE][WORD]", name, name);
}

bool cache_select_word(const struct cache caches[CACHE_COUNT], const char *text, uint32_t *slot,
                       GError **error) {
    struct cache_selection selection;
    if (!cache_select(caches, text, &selection, error))
        return false;
    uint32_t words = 0;
    for (enum cache_part part = 0; part < CACHE_PART_COUNT; part++) {
        words += selection.parts[part].words;
        if (selection.parts[part].words)
            *slot = selection.parts[part].first_slot;
    }
    return words == 1 || refuse(error, "name one word, such as dcache.tag[3] or dcache.data[3][0]");
}
