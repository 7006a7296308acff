// Counts a campaign's fault space in a grid of time against location, of a bounded size.
#ifndef METRICS_PAGE_FAULT_MAP_H
#define METRICS_PAGE_FAULT_MAP_H

#include "base/owning_object.h"
#include "metrics/tally/fault_index.h"

enum { MAP_COLUMNS = 200, MAP_MEMORY_BANDS = 96, MAP_BITS = 64 };

struct map_cell {
    double amounts[OUTCOME_COUNT];
    uint64_t examples[OUTCOME_COUNT]; // A fault with each outcome here, or 0.
    uint64_t blames[OUTCOME_COUNT];   // Their blamed addresses.
};

// One row of the grid: a register of the core or a device, a part of a cache, or the words that are
// read in one aligned block of memory. In a map by bit, it is one bit of a register or word.
struct band {
    const char *name;                 // NULL for memory.
    const struct register_info *info; // NULL unless it is a register of the core.
    uint32_t first, last;             // The range of addresses, for memory.
    unsigned bit;
    struct map_cell cells[MAP_COLUMNS];
};

struct fault_map {
    const struct symboliser *symboliser;
    struct cycle_range cycles;
    unsigned columns;
    bool is_by_bit;
    // If true, a fault covers the cycles of its weight and amounts are bit-cycles. Otherwise a
    // fault is a point.
    bool has_spans;
    GPtrArray *registers, *memory; // Of struct band; once finished, in order.

    unsigned block_shift;
    GHashTable *band_by_block, *band_by_name;
    struct band *band_by_bit[MAP_BITS];
};

// The symboliser must outlive the map.
struct fault_map *fault_map_new(const struct symboliser *symboliser);
DEFINE_OBJECT(fault_map)

// Narrows an empty map to these cycles. A map by bit is for the faults of one register or word.
void fault_map_zoom(struct fault_map *map, struct cycle_range cycles, bool is_by_bit);

// Adds faults with the place, cycle and weight of the site. The cell has their numbers.
void fault_map_add_cell(struct fault_map *map, const struct site *site,
                        const struct map_cell *cell);
// This is a site_visitor, whose context is the map.
void fault_map_add(void *context, const struct site *site, const struct verdict *verdicts);
void fault_map_finish(struct fault_map *map);

#endif
