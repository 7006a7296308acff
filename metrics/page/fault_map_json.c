// The page's map of the fault space.
#include <math.h>

#include "metrics/page/page_json.h"

// A cell's amounts are scaled so that the fullest cell of its band has this value. They are rounded
// up so that none vanishes.
enum { CELL_PARTS = 999 };

static double fullest_cell(const struct band *band) {
    double fullest = 0;
    for (const struct map_cell *cell = band->cells; cell < band->cells + MAP_COLUMNS; cell++) {
        double sum = 0;
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            sum += cell->amounts[outcome];
        fullest = fmax(fullest, sum);
    }
    return fullest;
}

static json_t *cell_json(const struct map_cell *cell, double fullest) {
    json_auto_t *examples = json_array();
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (cell->amounts[outcome] > 0) {
            json_array_append_new(examples, number_json(cell->examples[outcome]));
            json_array_append_new(examples, blame_json(cell->blames[outcome]));
        }
    if (json_array_size(examples) == 0)
        return json_integer(0);
    json_t *numbers = json_array();
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_array_append_new(
            numbers, number_json(ceilf((float)(CELL_PARTS * cell->amounts[outcome] / fullest))));
    json_array_extend(numbers, examples);
    return numbers;
}

static const char *name_of(const struct tally *tally, const struct band *band) {
    return band->name ? band->name
                      : variable_namer_name_of_area(tally_ranking(tally, "variable")->variables,
                                                    band->first);
}

static json_t *bands_json(const struct tally *tally, const struct fault_map *map,
                          const GPtrArray *bands) {
    json_t *list = json_array();
    for (unsigned i = 0; i < bands->len; i++) {
        const struct band *band = bands->pdata[i];
        double fullest = fullest_cell(band);
        json_t *cells = json_array();
        for (unsigned column = 0; column < map->columns; column++)
            json_array_append_new(cells, cell_json(&band->cells[column], fullest));
        json_t *name = map->is_by_bit ? json_sprintf("bit %u", band->bit)
                                      : shown_text_json(name_of(tally, band));
        json_array_append_new(list, json_pack("{so so* so so so}", "name", name, "bit",
                                              map->is_by_bit ? json_integer(band->bit) : NULL,
                                              "first", number_json(band->first), "last",
                                              number_json(band->last), "cells", cells));
    }
    return list;
}

json_t *fault_map_json(const struct tally *tally, const struct fault_map *map) {
    return json_pack("{si si sb so so}", "columns", (int)map->columns, "parts", CELL_PARTS,
                     "hasSpans", map->has_spans, "registers",
                     bands_json(tally, map, map->registers), "memory",
                     bands_json(tally, map, map->memory));
}
