#include "metrics/summary/experiment_table.h"

#include "inject/store/export/experiment_rows.h"
#include "metrics/render/table.h"

struct listing {
    const struct printer *out;
    struct table *table;
    uint32_t addresses; // A bit for each column that holds one.
};

static void add_row(const struct listing *listing, const struct experiment_batch *batch,
                    size_t row) {
    for (unsigned i = 0; experiment_columns[i]; i++) {
        int64_t value = batch->values[i][row];
        if (value == EXPERIMENT_NULL)
            table_text(listing->table, NULL);
        else if (batch->texts[i])
            table_text(listing->table, batch->texts[i]->pdata[value]);
        else if (listing->addresses >> i & 1)
            table_word(listing->table, (uint32_t)value);
        else
            table_number(listing->table, (uint64_t)value);
    }
}

static bool add_rows(void *context, const struct experiment_batch *batch) {
    const struct listing *listing = context;
    for (size_t row = 0; row < batch->rows; row++)
        add_row(listing, batch, row);
    return !ferror(listing->out->stream);
}

// So that no row is printed from a damaged file.
static bool check_campaigns(struct store *store, const char *const *names, GError **error) {
    for (; *names; names++) {
        OWNED(stored_campaign) campaign = reader_campaign(store, *names, error);
        if (!campaign || !reader_check_sites(store, campaign, error))
            return false;
    }
    return true;
}

bool experiments_print(const struct printer *out, struct store *store, const char *const *names,
                       GError **error) {
    enum { NARROW = 10, WIDE = 20 };
    struct listing listing = {out, table_new(out, TABLE_STREAM), 0};
    for (unsigned i = 0; experiment_columns[i]; i++) {
        const char *name = experiment_columns[i];
        bool is_wide = g_strv_contains(NAMES("detail", "function", "file", "latency_cycles"), name);
        listing.addresses |= (uint32_t)g_strv_contains(NAMES("pc", "blame"), name) << i;
        table_add_column(listing.table, (struct column){name, false, is_wide ? WIDE : NARROW});
    }
    bool is_read = check_campaigns(store, names, error) &&
                   reader_experiments(store, names, add_rows, &listing, error);
    table_finish(listing.table);
    return is_read;
}
