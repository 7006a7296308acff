#include "inject/store/store.h"

#include "inject/store/sql.h"

const char *store_path(const struct store *store) {
    return store->path;
}

bool store_commit_once(struct store *store, bool (*work)(void *context, GError **error),
                       void *context, GError **error) {
    return SQL_TRANSACTION(store, error, work(context, error));
}

char *store_query_to_extract(const char *sha256, const char *path) {
    return g_strdup_printf("SELECT writefile('%s', contents) FROM file WHERE sha256 = '%s'", path,
                           sha256);
}
