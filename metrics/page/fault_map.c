#include "metrics/page/fault_map.h"

#include <math.h>

#include "base/compare.h"
#include "sim/names/location.h"

void fault_map_zoom(struct fault_map *map, struct cycle_range cycles, bool is_by_bit) {
    map->cycles = cycles;
    map->columns = (unsigned)MIN(cycles.to - cycles.from, MAP_COLUMNS);
    map->is_by_bit = is_by_bit;
}

struct fault_map *fault_map_new(const struct symboliser *symboliser) {
    const struct campaign_facts *facts = &symboliser->campaign->facts;
    struct fault_map *map = OBJECT_NEW(fault_map, .symboliser = symboliser, .block_shift = 2);
    fault_map_zoom(map, (struct cycle_range){0, MAX(facts->cycles, 1U)}, false);
    map->has_spans = faults_have_spans(facts);
    map->registers = OWN_LIST(map, g_free);
    map->memory = OWN_LIST(map, g_free);
    map->band_by_block = OWN(map, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    map->band_by_name = OWN(map, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    return map;
}

static void add_to_cell(struct map_cell *cell, const struct map_cell *part, double times) {
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        cell->amounts[outcome] += times * part->amounts[outcome];
        if (!cell->examples[outcome]) {
            cell->examples[outcome] = part->examples[outcome];
            cell->blames[outcome] = part->blames[outcome];
        }
    }
}

static void *block_of(const struct fault_map *map, uint32_t address) {
    return GUINT_TO_POINTER(address >> map->block_shift);
}

static void join_bands(struct band *band, const struct band *other) {
    band->first = MIN(band->first, other->first);
    band->last = MAX(band->last, other->last);
    for (unsigned column = 0; column < MAP_COLUMNS; column++)
        add_to_cell(&band->cells[column], &other->cells[column], 1);
}

static void double_blocks(struct fault_map *map) {
    map->block_shift++;
    g_hash_table_remove_all(map->band_by_block);
    for (unsigned i = map->memory->len; i-- > 0;) {
        struct band *band = map->memory->pdata[i];
        struct band *same_block =
            g_hash_table_lookup(map->band_by_block, block_of(map, band->first));
        if (same_block) {
            join_bands(same_block, band);
            g_ptr_array_remove_index_fast(map->memory, i);
        } else {
            g_hash_table_insert(map->band_by_block, block_of(map, band->first), band);
        }
    }
}

static struct band *memory_band(struct fault_map *map, uint32_t address) {
    struct band *band;
    while (!(band = g_hash_table_lookup(map->band_by_block, block_of(map, address))) &&
           map->memory->len == MAP_MEMORY_BANDS)
        double_blocks(map);
    if (!band) {
        band = g_new0(struct band, 1);
        band->first = address;
        g_ptr_array_add(map->memory, band);
        g_hash_table_insert(map->band_by_block, block_of(map, address), band);
    }
    band->first = MIN(band->first, address);
    band->last = MAX(band->last, address + 3);
    return band;
}

static gboolean has_name(const void *band, const void *name) {
    return g_str_equal(((const struct band *)band)->name, name);
}

// The elements of an array, such as the tags of a cache, share a band.
static struct band *register_band(struct fault_map *map, const struct site *site) {
    struct band *band = g_hash_table_lookup(map->band_by_name, site->register_name);
    if (band)
        return band;
    g_autofree char *name = g_strndup(site->register_name, strcspn(site->register_name, "["));
    unsigned index = map->registers->len;
    if (!g_ptr_array_find_with_equal_func(map->registers, name, has_name, &index)) {
        band = g_new0(struct band, 1);
        band->name = g_intern_string(name);
        band->info = g_str_equal(name, pc_register.name)
                         ? &pc_register
                         : arch_register_named(map->symboliser->program->arch, name);
        g_ptr_array_add(map->registers, band);
    }
    band = map->registers->pdata[index];
    g_hash_table_insert(map->band_by_name, (char *)site->register_name, band);
    return band;
}

static struct band *bit_band(struct fault_map *map, const struct site *site) {
    struct band **band = &map->band_by_bit[site->first_bit];
    if (!*band) {
        *band = g_new0(struct band, 1);
        (*band)->bit = site->first_bit;
        (*band)->first = site->address;
        (*band)->last = site->register_name ? 0 : site->address + 3;
        g_ptr_array_add(site->register_name ? map->registers : map->memory, *band);
    }
    return *band;
}

static void add_span(const struct fault_map *map, struct band *band, const struct site *site,
                     const struct map_cell *bits) {
    struct cycle_range span =
        fault_cycles(&map->symboliser->campaign->facts, site->cycle, site->weight);
    double width = (double)(map->cycles.to - map->cycles.from) / map->columns;
    double start = (double)(span.from - MIN(span.from, map->cycles.from));
    double end = (double)(span.to - MIN(span.to, map->cycles.from));
    for (unsigned column = (unsigned)(start / width); column < map->columns; column++) {
        double overlap = fmin(end, (column + 1) * width) - fmax(start, column * width);
        if (overlap > 0)
            add_to_cell(&band->cells[column], bits, overlap);
        if ((column + 1) * width >= end)
            break;
    }
}

void fault_map_add_cell(struct fault_map *map, const struct site *site,
                        const struct map_cell *cell) {
    struct band *band = map->is_by_bit        ? bit_band(map, site)
                        : site->register_name ? register_band(map, site)
                                              : memory_band(map, site->address);
    add_span(map, band, site, cell);
}

void fault_map_add(void *context, const struct site *site, const struct verdict *verdicts) {
    struct fault_map *map = context;
    struct map_cell bits = {0};
    for (unsigned i = 0; i < site->bits; i++) {
        enum outcome outcome = map->symboliser->campaign->kinds[verdicts[i].kind].outcome;
        if (bits.amounts[outcome]++ == 0) {
            bits.examples[outcome] = site->id + i;
            bits.blames[outcome] =
                blame_lookup_find(map->symboliser->blames, site, i, &(unsigned){site->bits});
        }
    }
    fault_map_add_cell(map, site, &bits);
}

// Caches and devices follow the core's registers.
static uint64_t position_of(const struct band *band) {
    if (!band->info)
        return band->name ? UINT64_MAX : (uint64_t)band->first + band->bit;
    return band->info == &pc_register ? 0 : 1U + band->info->slot;
}

static int compare_bands(const void *left, const void *right) {
    const struct band *a = *(const struct band *const *)left;
    const struct band *b = *(const struct band *const *)right;
    int order = order_of(position_of(a), position_of(b));
    return order ? order : g_strcmp0(a->name, b->name);
}

void fault_map_finish(struct fault_map *map) {
    g_ptr_array_sort(map->registers, compare_bands);
    g_ptr_array_sort(map->memory, compare_bands);
}
