#include "inject/store/export/experiment_rows.h"

#include "inject/store/open/migrate_format_1.h"
#include "inject/store/schema.h"

// The lock is given up after each batch, so that a running campaign need not wait.
enum { BATCH_FAULTS = 1 << 16 };

const char *const experiment_columns[] = {"campaign", "id",       "time",           "pc",
                                          "location", "bit",      "weight",         "outcome",
                                          "detail",   "latency",  "latency_cycles", "per_read",
                                          "site",     "blame",    "function",       "file",
                                          "line",     "variable", "hw_corrected",   NULL};

enum { COLUMN_COUNT = G_N_ELEMENTS(experiment_columns) - 1 };

static void read_cells(sqlite3_stmt *row, struct experiment_cell cells[COLUMN_COUNT]) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        bool is_number = sqlite3_column_type(row, i) == SQLITE_INTEGER;
        cells[i] = (struct experiment_cell){is_number,
                                            is_number ? (uint64_t)sqlite3_column_int64(row, i) : 0,
                                            is_number ? NULL : sql_text(row, i)};
    }
}

// The file's own view is never run, as the file may be someone else's.
bool reader_experiments(struct store *store, const struct stored_campaign *campaign,
                        experiment_visitor *visit, void *context, GError **error) {
    if (!reader_check_sites(store, campaign, error) ||
        !format_1_complete_campaign(store, campaign->name, error))
        return false;
    g_autofree char *query = schema_experiments_query();
    struct experiment_cell cells[COLUMN_COUNT];
    for (int64_t first = 0;; first += BATCH_FAULTS) {
        if (!sql_integer(store, &first, error,
                         "SELECT min(id) FROM site WHERE job = %" PRId64 " AND id >= %" PRId64,
                         campaign->id, first))
            return false;
        if (first <= 0 || first > INT64_MAX - BATCH_FAULTS)
            return true;
        g_auto(sql_rows) rows = sql_query(store, error,
                                          "%s AND job.id = %" PRId64 " AND site.id >= %" PRId64
                                          " AND site.id < %" PRId64 " ORDER BY site.id, bit.n",
                                          query, campaign->id, first, first + BATCH_FAULTS);
        while (sql_next(&rows)) {
            read_cells(rows.row, cells);
            if (!visit(context, cells))
                return true;
        }
        if (!rows.is_done)
            return false;
    }
}
