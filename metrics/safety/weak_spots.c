#include "metrics/safety/weak_spots.h"

#include "metrics/safety/safety_sums.h"

struct spot_sums {
    struct weak_spot spot;
    double largest;
    struct weight_sums members[];
};

struct collector {
    const struct safety_analysis *analysis;
    GPtrArray *spots; // Of struct spot_sums.
    GHashTable *spot_by_name;
};

static void add_row(const struct collector *collector, unsigned member, double factor,
                    const struct tally_row *row) {
    const struct count *failures = &row->outcomes[OUTCOME_VF];
    double amount = factor * (double)failures->weight;
    if (amount == 0)
        return;
    struct spot_sums *sums = g_hash_table_lookup(collector->spot_by_name, row->name);
    if (!sums) {
        sums = g_malloc0(sizeof *sums + collector->analysis->members->len * sizeof *sums->members);
        g_ptr_array_add(collector->spots, sums);
        g_hash_table_insert(collector->spot_by_name, row->name, sums);
    }
    sums->members[member].weight += amount;
    sums->members[member].squares += factor * factor * failures->squares;
    const struct tally *tally = safety_member_at(collector->analysis, member)->counts->tally;
    amount *= view_term_of(tally, (struct weighted_sample){0}, false, false).sample.scale;
    if (amount > sums->largest) {
        sums->largest = amount;
        sums->spot = (struct weak_spot){.row = row, .tally = tally};
    }
}

static void add_member(const struct collector *collector, unsigned index) {
    const struct safety_member *member = safety_member_at(collector->analysis, index);
    for (unsigned i = 0; i < member->counts->parts->len; i++) {
        const struct part_tally *part = member->counts->parts->pdata[i];
        for (unsigned row = 0; part && row < part->ranking->rows->len; row++)
            add_row(collector, index, member->factors[i], part->ranking->rows->pdata[row]);
    }
}

static int compare_largest_first(const void *left, const void *right) {
    return estimates_largest_first(((const struct weak_spot *)left)->amount,
                                   ((const struct weak_spot *)right)->amount);
}

GArray *weak_spots_list(const struct safety_analysis *analysis) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) spot_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < analysis->members->len; i++)
        add_member(&(struct collector){analysis, all, spot_by_name}, i);
    GArray *spots = g_array_new(false, false, sizeof(struct weak_spot));
    for (unsigned i = 0; i < all->len; i++) {
        struct spot_sums *sums = all->pdata[i];
        sums->spot.amount = safety_sum_of_members(analysis, &analysis->total, sums->members, false);
        sums->spot.percent =
            percent_of(sums->spot.amount.value, analysis->total.amounts[AMOUNT_SILENT].value);
        g_array_append_val(spots, sums->spot);
    }
    g_array_sort(spots, compare_largest_first);
    return spots;
}
