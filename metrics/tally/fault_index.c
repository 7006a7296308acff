#include "metrics/tally/fault_index.h"

G_STATIC_ASSERT(OUTCOME_COUNT <= 1 << OUTCOME_PLANES);

struct own_index {
    struct fault_index index; // First, so that it leads to the rest.
    const struct ranking *variables;
};

struct fault_index *fault_index_new(const struct tally *tally) {
    struct own_index *own =
        OBJECT_NEW(own_index, .index.tally = tally, .variables = tally_ranking(tally, "variable"));
    own->index.faults = OWN_ARRAY(own, struct indexed_faults);
    own->index.register_names = OWN_LIST(own, NULL);
    own->index.register_numbers = OWN(own, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    return &own->index;
}

// The name of a register stays at one address for as long as its campaign.
static uint32_t number_of_register(struct fault_index *index, const char *name) {
    void *number;
    if (!g_hash_table_lookup_extended(index->register_numbers, name, NULL, &number)) {
        number = GUINT_TO_POINTER(index->register_names->len);
        g_hash_table_insert(index->register_numbers, (char *)name, number);
        g_ptr_array_add(index->register_names, (char *)name);
    }
    return GPOINTER_TO_UINT(number);
}

void fault_index_add(struct fault_index *index, const struct site *site,
                     const struct verdict *verdicts) {
    const struct ranking *variables = ((struct own_index *)index)->variables;
    const struct verdict_kind *kinds = index->tally->campaign->kinds;
    uint32_t location =
        site->register_name ? number_of_register(index, site->register_name) : site->address;
    unsigned first = 0;
    for (const struct ranked_run *run = variables->last_runs; first < site->bits;
         first = run++->end) {
        struct indexed_faults faults = {site->id + first,
                                        site->cycle,
                                        site->weight,
                                        run->blame,
                                        run->row,
                                        location,
                                        .first_bit = (uint8_t)(site->first_bit + first),
                                        .bits = (uint8_t)(run->end - first),
                                        .is_register = site->register_name != NULL};
        for (unsigned i = 0; i < faults.bits; i++)
            for (unsigned plane = 0; plane < OUTCOME_PLANES; plane++)
                faults.planes[plane] |= (kinds[verdicts[first + i].kind].outcome >> plane & 1) << i;
        g_array_append_val(index->faults, faults);
    }
}

// Both rankings have the blamed address as their key.
static const struct tally_row *row_of(const struct ranking *ranking, uint64_t blame) {
    return g_hash_table_lookup(ranking->row_by_key, GSIZE_TO_POINTER(blame));
}

const char *fault_index_row_name(const struct fault_index *index,
                                 const struct indexed_faults *faults, const char *grouping) {
    return row_of(tally_ranking(index->tally, grouping), faults->blame)->name;
}

// The row that a filter names.
struct wanted_row {
    const struct ranking *ranking; // NULL if any will do.
    const struct tally_row *row;   // NULL if there is no such row.
};

static struct wanted_row find_row(const struct fault_index *index, const char *grouping,
                                  const char *name) {
    const struct ranking *ranking = name ? tally_ranking(index->tally, grouping) : NULL;
    return (struct wanted_row){ranking,
                               name ? g_hash_table_lookup(ranking->row_by_name, name) : NULL};
}

static bool is_blamed_on(struct wanted_row wanted, const struct indexed_faults *faults) {
    return !wanted.ranking || row_of(wanted.ranking, faults->blame) == wanted.row;
}

// By register number. The name of an array, such as dcache.tag, stands for all its elements.
static bool *find_registers(const struct fault_index *index, const char *wanted) {
    bool *is_wanted = g_new0(bool, index->register_names->len + 1);
    for (unsigned i = 0; wanted && i < index->register_names->len; i++) {
        const char *name = index->register_names->pdata[i];
        is_wanted[i] = g_str_has_prefix(name, wanted) &&
                       (name[strlen(wanted)] == '\0' || name[strlen(wanted)] == '[');
    }
    return is_wanted;
}

static bool is_located(const struct fault_filter *filter, const bool *is_register_wanted,
                       const struct indexed_faults *faults) {
    if (filter->register_name)
        return faults->is_register && is_register_wanted[faults->location];
    return !filter->is_memory || (!faults->is_register && faults->location <= filter->last &&
                                  faults->location + 3 >= filter->first);
}

void fault_index_visit(const struct fault_index *index, const struct fault_filter *filter,
                       indexed_visitor *visit, void *context) {
    const struct campaign_facts *facts = &index->tally->campaign->facts;
    struct wanted_row function = find_row(index, "function", filter->function);
    struct wanted_row line = find_row(index, "line", filter->line);
    struct wanted_row variable = find_row(index, "variable", filter->variable);
    g_autofree bool *is_register_wanted = find_registers(index, filter->register_name);
    for (unsigned i = 0; i < index->faults->len; i++) {
        const struct indexed_faults *faults =
            &g_array_index(index->faults, struct indexed_faults, i);
        struct cycle_range cycles = fault_cycles(facts, faults->cycle, MAX(faults->weight, 1U));
        if (cycles.from < filter->cycles.to && cycles.to > filter->cycles.from &&
            is_located(filter, is_register_wanted, faults) &&
            (!variable.ranking || faults->variable == variable.row) &&
            is_blamed_on(function, faults) && is_blamed_on(line, faults))
            visit(context, faults);
    }
}
