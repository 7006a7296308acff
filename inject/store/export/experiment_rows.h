// Reads the view `experiments` column by column, from a file of any format. It unpacks the sites
// itself, as SQLite takes a hundred times as long over the view.
#ifndef INJECT_STORE_EXPORT_EXPERIMENT_ROWS_H
#define INJECT_STORE_EXPORT_EXPERIMENT_ROWS_H

#include "inject/store/read/reader.h"

enum { EXPERIMENT_COLUMN_COUNT = 19, EXPERIMENT_NULL = -1 };

// The view's columns, in order. The list ends with NULL.
extern const char *const experiment_columns[];

struct experiment_batch {
    size_t rows;
    // By column. A value is a number, an index into the column's texts, or EXPERIMENT_NULL.
    int64_t *values[EXPERIMENT_COLUMN_COUNT];
    // NULL for a column of numbers. Each text is there once, and later batches only add to them.
    GPtrArray *texts[EXPERIMENT_COLUMN_COUNT];
};

// Returning false ends the visits, without an error.
typedef bool experiment_visitor(void *context, const struct experiment_batch *batch);

// Visits the experiments of the campaigns, each in order of id. `names` ends with NULL. The last
// batch may be empty, so there is always one.
bool reader_experiments(struct store *store, const char *const *names, experiment_visitor *visit,
                        void *context, GError **error);

#endif
