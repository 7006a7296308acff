#include "metrics/report/tally.h"

#include <stdlib.h>

struct counter {
    struct tally *tally;
    const struct program *program;
    GHashTable *row_by_key, *row_by_name;
};

static struct tally_row *row_named(struct counter *counter, const char *name) {
    struct tally_row *row = g_hash_table_lookup(counter->row_by_name, name);
    if (!row) {
        row = g_new0(struct tally_row, 1);
        row->name = g_strdup(name);
        g_ptr_array_add(counter->tally->rows, row);
        g_hash_table_insert(counter->row_by_name, row->name, row);
    }
    return row;
}

static struct tally_row *row_of(struct counter *counter, const struct grouped_fault *fault) {
    const struct grouping *grouping = counter->tally->grouping;
    uint64_t key = grouping->key(fault);
    struct tally_row *row = g_hash_table_lookup(counter->row_by_key, &key);
    if (!row) {
        g_autofree char *name = grouping->row(counter->program, fault);
        row = row_named(counter, name);
        g_hash_table_insert(counter->row_by_key, g_memdup2(&key, sizeof key), row);
    }
    return row;
}

static void add_to_count(struct count *count, const struct site *site, uint64_t faults) {
    count->faults += faults;
    count->per_read += site->is_per_read ? faults : 0;
    count->weight += faults * site->weight;
    count->squares += (double)faults * (double)site->weight * (double)site->weight;
}

static void add_to_row(struct tally_row *row, const struct site *site,
                       const unsigned faults[OUTCOME_COUNT]) {
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        add_to_count(&row->outcomes[outcome], site, faults[outcome]);
        add_to_count(&row->total, site, faults[outcome]);
    }
}

// The bits from `first` up to `end` are in one row.
static void count_bits(struct counter *counter, const struct site *site,
                       const struct verdict *verdicts, unsigned first, unsigned end) {
    const struct verdict_kind *kinds = counter->tally->campaign->kinds;
    unsigned faults[OUTCOME_COUNT] = {0};
    for (unsigned i = first; i < end; i++)
        faults[kinds[verdicts[i].kind].outcome]++;
    add_to_row(&counter->tally->all, site, faults);
    struct grouped_fault fault = {site, site->first_bit + first, &kinds[verdicts[first].kind]};
    if (counter->tally->grouping)
        add_to_row(row_of(counter, &fault), site, faults);
}

static void count_site(void *context, const struct site *site, const struct verdict *verdicts) {
    struct counter *counter = context;
    const struct grouping *grouping = counter->tally->grouping;
    unsigned step = grouping && grouping->splits_sites ? 1 : site->bits;
    for (unsigned first = 0; first < site->bits; first += step)
        count_bits(counter, site, verdicts, first, first + step);
}

static void add_fixed_rows(struct counter *counter) {
    const struct grouping *grouping = counter->tally->grouping;
    for (unsigned i = 0; grouping && grouping->fixed_row && grouping->fixed_row(i); i++)
        row_named(counter, grouping->fixed_row(i));
}

static int compare_worst_first(const void *left, const void *right) {
    const struct tally_row *const *a = left, *const *b = right;
    uint64_t a_weight = (*a)->outcomes[OUTCOME_VF].weight;
    uint64_t b_weight = (*b)->outcomes[OUTCOME_VF].weight;
    if (a_weight != b_weight)
        return a_weight > b_weight ? -1 : 1;
    return strcmp((*a)->name, (*b)->name);
}

static bool count_sites(struct store *store, struct tally *tally, const struct program *program,
                        GError **error) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    struct counter counter = {tally, program, by_key, by_name};
    add_fixed_rows(&counter);
    unsigned fixed = tally->rows->len;
    if (!reader_sites(store, tally->campaign, count_site, &counter, error))
        return false;
    if (tally->rows->len > fixed)
        qsort(&tally->rows->pdata[fixed], tally->rows->len - fixed, sizeof(void *),
              compare_worst_first);
    return true;
}

static struct program *stored_program(struct store *store, const struct stored_campaign *campaign,
                                      GError **error) {
    OWNED(options) options = reader_options(store, campaign, error);
    const struct option_value *option = options ? options_find(options, "program") : NULL;
    return option ? program_open(option->text, option->file, error) : NULL;
}

static bool count_campaign(struct store *store, struct tally *tally, GError **error) {
    if (!tally->grouping)
        return count_sites(store, tally, NULL, error);
    OWNED(program) program = stored_program(store, tally->campaign, error);
    return program && count_sites(store, tally, program, error);
}

static void free_row(void *data) {
    struct tally_row *row = data;
    g_free(row->name);
    g_free(row);
}

struct tally *tally_campaign(struct store *store, const char *name, const struct grouping *grouping,
                             GError **error) {
    struct tally *tally = g_new0(struct tally, 1);
    tally->grouping = grouping;
    tally->rows = g_ptr_array_new_with_free_func(free_row);
    tally->campaign = reader_campaign(store, name, error);
    if (tally->campaign && count_campaign(store, tally, error))
        return tally;
    tally_free(tally);
    return NULL;
}

void tally_free(struct tally *tally) {
    if (!tally)
        return;
    stored_campaign_free(tally->campaign);
    g_ptr_array_unref(tally->rows);
    g_free(tally);
}

bool tally_is_complete(const struct tally *tally) {
    return tally->all.total.faults == tally->campaign->facts.planned;
}
