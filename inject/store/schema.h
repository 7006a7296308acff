// The tables and views of a results database. Private to this folder.
#ifndef INJECT_STORE_SCHEMA_H
#define INJECT_STORE_SCHEMA_H

#include "inject/store/sql.h"

enum {
    SCHEMA_APPLICATION_ID = 0x464c4950, // "FLIP"
    SCHEMA_VERSION = 1,
};

// Those whose first column is `job`. Ends with NULL.
extern const char *const schema_job_tables[];

// Both belong inside a transaction.
bool schema_create(struct store *store, GError **error);
bool schema_delete_job(struct store *store, int64_t job, GError **error);

#endif
