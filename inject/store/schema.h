// The tables and views of a results database. Private to inject/store.
#ifndef INJECT_STORE_SCHEMA_H
#define INJECT_STORE_SCHEMA_H

#include "inject/store/sql.h"

enum {
    SCHEMA_APPLICATION_ID = 0x464c4950, // "FLIP"
    SCHEMA_VERSION = 2,
};

// The tables whose first column is `job`. The list ends with NULL.
extern const char *const schema_job_tables[];

// Of those, the ones that format 1 lacks.
extern const char *const schema_new_tables[];

// How far the note `own` is from the note `golden`. A NaN, which is text, is infinitely far from
// any number.
#define SCHEMA_NOTE_ERROR \
    "iif((own.value = 'nan') != (golden.value = 'nan'), 9e999, abs(own.value - golden.value))"

// The definition of the view `experiments`, which ends with a condition. The caller frees it.
char *schema_experiments_query(void);

// Returns ", r0, r1" and so on, for that many general registers. The caller frees it.
char *schema_register_columns(unsigned count);

// Counts the stored faults of the sites with ids from `first` up to `end`.
bool schema_count_faults(struct store *store, int64_t job, uint64_t first, uint64_t end,
                         int64_t *count, GError **error);

// Defines every view for this connection alone, which hides the file's own.
bool schema_add_temporary_views(struct store *store, GError **error);

// The rest belongs inside a transaction.
bool schema_create(struct store *store, GError **error);
bool schema_delete_job(struct store *store, int64_t job, GError **error);
// Widens the table `step` and the view `gprvector` to at least that many general registers. A trace
// of a core with fewer leaves the rest NULL.
bool schema_reserve_registers(struct store *store, unsigned count, GError **error);

// For format_1.c. The first creates every view, and the tables that format 1 lacks or lays out
// differently. The second creates only those that it lacks, in the database "main" or "temp".
bool schema_add_format_2(struct store *store, GError **error);
bool schema_add_new_tables(struct store *store, const char *database, GError **error);

#endif
