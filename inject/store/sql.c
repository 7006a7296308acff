#include "inject/store/sql.h"

#include "base/defer_signals.h"

bool sql_foreign(const struct store *store, GError **error) {
    return refuse(error, "%s is not a flipsim results database; name another file", store->path);
}

bool sql_read_only(const struct store *store, GError **error) {
    return refuse(error, "%s or its folder is read-only; allow writing, or use a copy elsewhere",
                  store->path);
}

bool sql_damaged(const struct store *store, const char *what, GError **error) {
    return refuse(error, "%s is damaged (%s); restore a copy, or run again into a new file",
                  store->path, what);
}

static const char *system_cause(const struct store *store) {
    int code = sqlite3_system_errno(store->db);
    return code ? g_strerror(code) : sqlite3_errmsg(store->db);
}

bool sql_failed(const struct store *store, GError **error) {
    const char *path = store->path;
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_NOTADB:
        return sql_foreign(store, error);
    case SQLITE_READONLY:
        return sql_read_only(store, error);
    case SQLITE_CANTOPEN:
        return refuse(error, "cannot open %s: %s; check the path and its permissions", path,
                      system_cause(store));
    case SQLITE_BUSY:
        return give_up(error, "another program has kept %s locked for %d s; close it and run again",
                       path, SQL_BUSY_SECONDS);
    case SQLITE_INTERRUPT:
        return give_up(error, "a signal stopped the writing of %s; run again", path);
    case SQLITE_FULL:
        return give_up(error, "the disk that holds %s is full; free some space and run again",
                       path);
    case SQLITE_IOERR:
        return give_up(error, "cannot use %s: %s; check the disk and its quota, then run again",
                       path, system_cause(store));
    case SQLITE_NOMEM:
        return give_up(error, "out of memory while using %s; free some and run again", path);
    default: // Our statements are right for our tables, so the file is at fault.
        return sql_damaged(store, sqlite3_errmsg(store->db), error);
    }
}

static char *expand(const char *format, va_list arguments) {
    char *text = sqlite3_vmprintf(format, arguments);
    char *copy = g_strdup(text);
    sqlite3_free(text);
    g_assert(copy);
    return copy;
}

// A macro because only the variadic function itself can start on its arguments.
#define EXPAND(text, format)                             \
    va_list arguments;                                   \
    va_start(arguments, format);                         \
    g_autofree char *(text) = expand(format, arguments); \
    va_end(arguments)

static sqlite3_stmt *prepare(struct store *store, const char *text, GError **error) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, text, -1, &statement, NULL) != SQLITE_OK)
        sql_failed(store, error);
    return statement;
}

bool sql_run(struct store *store, GError **error, const char *format, ...) {
    EXPAND(text, format);
    return sqlite3_exec(store->db, text, NULL, NULL, NULL) == SQLITE_OK || sql_failed(store, error);
}

sqlite3_stmt *sql_prepare(struct store *store, GError **error, const char *format, ...) {
    EXPAND(text, format);
    return prepare(store, text, error);
}

sql_rows sql_query(struct store *store, GError **error, const char *format, ...) {
    EXPAND(text, format);
    return (sql_rows){store, error, prepare(store, text, error), false};
}

bool sql_next(sql_rows *rows) {
    if (!rows->row)
        return false;
    int status = sqlite3_step(rows->row);
    if (status != SQLITE_ROW)
        rows->is_done = status == SQLITE_DONE || sql_failed(rows->store, rows->error);
    return status == SQLITE_ROW;
}

void sql_rows_clear(sql_rows *rows) {
    sqlite3_finalize(rows->row);
}

bool sql_texts(struct store *store, GPtrArray *texts, const char *damage, GError **error,
               const char *format, ...) {
    EXPAND(text, format);
    g_auto(sql_rows) rows = sql_query(store, error, "%s", text);
    while (sql_next(&rows)) {
        if (!sql_text(rows.row, 0))
            return sql_damaged(store, damage, error);
        g_ptr_array_add(texts, g_strdup(sql_text(rows.row, 0)));
    }
    return rows.is_done;
}

bool sql_integer(struct store *store, int64_t *value, GError **error, const char *format, ...) {
    EXPAND(text, format);
    g_auto(sql_rows) rows = sql_query(store, error, "%s", text);
    while (sql_next(&rows))
        *value = sqlite3_column_int64(rows.row, 0);
    return rows.is_done;
}

bool sql_execute(struct store *store, sqlite3_stmt *statement, GError **error) {
    bool is_done = sqlite3_step(statement) == SQLITE_DONE || sql_failed(store, error);
    sqlite3_reset(statement);
    return is_done;
}

char *sql_parameters(unsigned count) {
    GString *text = g_string_new("");
    while (count--)
        g_string_append(text, ",?");
    return g_string_free(text, false);
}

// Gives false to stop waiting.
static int wait_for_lock(void *unused G_GNUC_UNUSED, int tries) {
    enum { TRIES_A_SECOND = 200 };
    g_usleep(G_USEC_PER_SEC / TRIES_A_SECOND);
    return tries < SQL_BUSY_SECONDS * TRIES_A_SECOND && !signals_would_end();
}

static int should_stop(void *unused G_GNUC_UNUSED) {
    return signals_would_end();
}

void sql_set_handlers(struct store *store) {
    enum { STEPS_BETWEEN_CHECKS = 100000 };
    sqlite3_busy_handler(store->db, wait_for_lock, NULL);
    sqlite3_progress_handler(store->db, STEPS_BETWEEN_CHECKS, should_stop, NULL);
}

// After some errors SQLite has left the transaction already, so that ROLLBACK fails. If a write
// failed, it restores the file from the journal only at the next read.
static void roll_back(struct store *store, GError **error) {
    const char *journal = sqlite3_filename_journal(sqlite3_db_filename(store->db, "main"));
    sql_run(store, NULL, "ROLLBACK");
    if (!g_file_test(journal, G_FILE_TEST_EXISTS) || sql_run(store, NULL, "PRAGMA user_version") ||
        !error || !*error)
        return;
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strdup_printf(
        "%s; until then, copy or move it only together with %s-journal", cause, store->path);
}

bool sql_begin(struct store *store, GError **error) {
    if (store->depth++)
        return true;
    store->mask = signals_defer();
    return store->has_begun = sql_run(store, error, "BEGIN IMMEDIATE");
}

bool sql_end(struct store *store, bool is_done, GError **error) {
    if (--store->depth)
        return is_done;
    is_done = is_done && sql_run(store, error, "COMMIT");
    if (store->has_begun && !is_done)
        roll_back(store, error);
    signals_resume(&store->mask);
    return is_done;
}

bool sql_numbers(sqlite3_stmt *row, uint64_t *numbers, size_t count) {
    bool are_valid = true;
    for (int i = 0; i < (int)count; i++) {
        sqlite3_value *value = sqlite3_column_value(row, i);
        are_valid &= sqlite3_value_type(value) == SQLITE_INTEGER;
        numbers[i] = (uint64_t)sqlite3_value_int64(value);
        are_valid &= numbers[i] <= INT64_MAX;
    }
    return are_valid;
}

const char *sql_text(sqlite3_stmt *row, int column) {
    sqlite3_value *value = sqlite3_column_value(row, column);
    return sqlite3_value_type(value) == SQLITE_TEXT ? (const char *)sqlite3_value_text(value)
                                                    : NULL;
}
