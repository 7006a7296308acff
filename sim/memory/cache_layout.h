// Where a modelled cache keeps its contents in a machine's state, and what users call those words.
//
// Each part of a cache is an array of slots after those of memory. Lines are numbered set by set,
// so line 5 of a cache with four ways is way 1 of set 1. A tag has its bits where the address has.
#ifndef SIM_MEMORY_CACHE_LAYOUT_H
#define SIM_MEMORY_CACHE_LAYOUT_H

#include "sim/memory/board.h"

enum cache_part { CACHE_DATA, CACHE_TAG, CACHE_VALID, CACHE_DIRTY, CACHE_LRU, CACHE_PART_COUNT };

extern const char *const cache_part_names[CACHE_PART_COUNT + 1];

#define NO_LINE UINT32_MAX

// A part that the cache lacks has no words.
struct cache_array {
    uint32_t first_slot, words;
    uint32_t bits; // Those of each word that hold state.
};

struct cache {
    enum cache_kind kind;
    struct cache_config config;
    uint32_t lines; // 0 if the cache is absent or not modelled.
    uint32_t line_words, set_mask;
    unsigned line_shift; // The logarithm of a line's bytes.
    struct cache_array parts[CACHE_PART_COUNT];
};

// Gives the cache slots from `*slot_count` on, and raises that by whole pages.
struct cache cache_lay_out(const struct board *board, enum cache_kind kind, uint32_t *slot_count);

// For a line's tag or one of its flags.
static inline uint32_t cache_slot(const struct cache *cache, enum cache_part part, uint32_t line) {
    return cache->parts[part].first_slot + line;
}

// The word of that line which would hold the address.
static inline uint32_t cache_data_slot(const struct cache *cache, uint32_t line, uint32_t address) {
    return cache->parts[CACHE_DATA].first_slot + line * cache->line_words +
           (address / 4 & (cache->line_words - 1));
}

static inline uint32_t cache_set_of(const struct cache *cache, uint32_t address) {
    return address >> cache->line_shift & cache->set_mask;
}

// The first address of what a line holds if it has that tag.
static inline uint32_t cache_line_address(const struct cache *cache, uint32_t line, uint32_t tag) {
    return tag | line / cache->config.ways << cache->line_shift;
}

// One word of a cache.
struct cache_cell {
    const struct cache *cache; // NULL for a slot that is in none.
    enum cache_part part;
    uint32_t line, word; // Only data has more than one word in a line.
};

struct cache_cell cache_cell_at(const struct cache caches[CACHE_COUNT], uint32_t slot);
// Like "dcache.tag[12]" or "dcache.data[12][3]". It lasts as long as the process.
const char *cache_cell_name(struct cache_cell cell);

// Whether the text is "icache" or "dcache", alone or before a dot.
bool cache_is_named_by(const char *text);

// The slots that a name covers, as an array for each part. It may name a cache, one of its parts, a
// line of that, or a word.
struct cache_selection {
    struct cache_array parts[CACHE_PART_COUNT];
};

bool cache_select(const struct cache caches[CACHE_COUNT], const char *text,
                  struct cache_selection *selection, GError **error);
// Refuses a name of more than one word.
bool cache_select_word(const struct cache caches[CACHE_COUNT], const char *text, uint32_t *slot,
                       GError **error);

#endif
