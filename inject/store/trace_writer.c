#include "inject/store/trace_writer.h"

#include "inject/store/job.h"

enum { LEADING_COLUMNS = 4, REGISTER_COUNT = 32, COLUMN_COUNT = LEADING_COLUMNS + REGISTER_COUNT };

// The whole trace is one transaction, which is undone unless it is finished.
struct trace_writer {
    struct store *store;
    int64_t job;
    sqlite3_stmt *insert;
    bool is_in_transaction;
};

static sqlite3_stmt *prepare_insert(struct store *store, GError **error) {
    g_autoptr(GString) parameters = g_string_new("?");
    for (int i = 1; i < COLUMN_COUNT; i++)
        g_string_append(parameters, ", ?");
    return sql_prepare(store, error, "INSERT INTO step VALUES(%s)", parameters->str);
}

static bool start(struct trace_writer *writer, const char *name, bool replaces,
                  const struct options *options, GError **error) {
    struct store *store = writer->store;
    struct job job = {"trace", name, 0};
    writer->is_in_transaction = sql_run(store, error, "BEGIN IMMEDIATE");
    if (!writer->is_in_transaction || !job_find(store, &job, error) ||
        (job.id && !replaces && !job_check_options(store, &job, options, error)) ||
        !job_create(store, &job, options, error))
        return false;
    writer->job = job.id;
    writer->insert = prepare_insert(store, error);
    return writer->insert != NULL;
}

struct trace_writer *trace_writer_begin(struct store *store, const char *name, bool replaces,
                                        const struct options *options, GError **error) {
    struct trace_writer *writer = g_new0(struct trace_writer, 1);
    writer->store = store;
    if (start(writer, name, replaces, options, error))
        return writer;
    trace_writer_free(writer);
    return NULL;
}

void trace_writer_free(struct trace_writer *writer) {
    if (!writer)
        return;
    sqlite3_finalize(writer->insert);
    if (writer->is_in_transaction)
        sql_roll_back(writer->store);
    g_free(writer);
}

bool trace_writer_add(struct trace_writer *writer, uint64_t time, uint32_t pc, uint64_t cycle,
                      const uint32_t *registers, GError **error) {
    uint64_t columns[COLUMN_COUNT] = {(uint64_t)writer->job, time, pc, cycle};
    for (int i = 0; i < REGISTER_COUNT; i++)
        columns[LEADING_COLUMNS + i] = registers[i];
    sql_bind_numbers(writer->insert, columns, COLUMN_COUNT);
    return sql_execute(writer->store, writer->insert, error);
}

bool trace_writer_finish(struct trace_writer *writer, GError **error) {
    writer->is_in_transaction = !sql_run(writer->store, error, "COMMIT");
    return !writer->is_in_transaction;
}
