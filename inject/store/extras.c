#include "inject/store/extras.h"

#include <math.h>

#include "inject/store/sql.h"

struct waiting_strike {
    uint64_t id, part;
    struct strike strike;
};

struct waiting_note {
    uint64_t id;
    struct note note;
};

struct extras {
    const GArray *observed;
    GArray *strikes, *notes;
};

// SQLite would store a NaN as NULL, which the view takes for the golden run's value.
static void bind_value(sqlite3_stmt *statement, int parameter, const struct observed *item,
                       double value) {
    if (item->labels)
        sqlite3_bind_text(statement, parameter, item->labels[(unsigned)value], -1, SQLITE_STATIC);
    else if (isnan(value))
        sqlite3_bind_text(statement, parameter, "nan", -1, SQLITE_STATIC);
    else
        sqlite3_bind_double(statement, parameter, value);
}

static bool write_note(struct store *store, sqlite3_stmt *insert, const GArray *observed,
                       const struct waiting_note *row, GError **error) {
    const uint64_t numbers[] = {row->id, row->note.loop, row->note.item};
    sql_bind_numbers(insert, numbers, G_N_ELEMENTS(numbers));
    bind_value(insert, G_N_ELEMENTS(numbers) + 1,
               &g_array_index(observed, struct observed, row->note.item), row->note.value);
    return sql_execute(store, insert, error);
}

static sqlite3_stmt *prepare_note(struct store *store, int64_t job, GError **error) {
    return sql_prepare(store, error, "INSERT OR IGNORE INTO note VALUES(%" PRId64 ", ?, ?, ?, ?)",
                       job);
}

static bool write_observed(struct store *store, int64_t job, const struct new_campaign *campaign,
                           GError **error) {
    g_autoptr(sqlite3_stmt) insert = prepare_note(store, job, error);
    bool is_written = insert != NULL;
    for (unsigned i = 0; is_written && i < campaign->observed->len; i++) {
        const struct observed *item = &g_array_index(campaign->observed, struct observed, i);
        g_autofree char *labels = item->labels ? g_strjoinv(",", (char **)item->labels) : NULL;
        is_written = sql_run(store, error, "INSERT INTO observed VALUES(%" PRId64 ", %u, %Q, %Q)",
                             job, i, item->name, labels);
    }
    for (unsigned i = 0; is_written && i < campaign->golden_notes->len; i++)
        is_written = write_note(
            store, insert, campaign->observed,
            &(struct waiting_note){0, g_array_index(campaign->golden_notes, struct note, i)},
            error);
    return is_written;
}

static bool write_tasks(struct store *store, int64_t job, const GArray *switches, GError **error) {
    g_autoptr(sqlite3_stmt) insert =
        sql_prepare(store, error, "INSERT INTO task VALUES(%" PRId64 ", ?, ?)", job);
    bool is_written = insert != NULL;
    for (unsigned i = 0; is_written && i < switches->len; i++) {
        const struct task_switch *row = &g_array_index(switches, struct task_switch, i);
        sql_bind_numbers(insert, (const uint64_t[]){row->time, row->task}, 2);
        is_written = sql_execute(store, insert, error);
    }
    return is_written;
}

bool extras_write_golden(struct store *store, int64_t job, const struct new_campaign *campaign,
                         GError **error) {
    return (!campaign->observed || write_observed(store, job, campaign, error)) &&
           (!campaign->task_switches || write_tasks(store, job, campaign->task_switches, error));
}

struct extras *extras_new(const GArray *observed) {
    struct extras *extras = g_new(struct extras, 1);
    *extras = (struct extras){observed, g_array_new(false, false, sizeof(struct waiting_strike)),
                              g_array_new(false, false, sizeof(struct waiting_note))};
    return extras;
}

void extras_free(struct extras *extras) {
    g_array_unref(extras->strikes);
    g_array_unref(extras->notes);
    g_free(extras);
}

static void add_notes(struct extras *extras, uint64_t id, const struct journal *journal,
                      uint32_t chain) {
    for (const struct note *note = journal_note(journal, chain); note;
         note = journal_note(journal, note->previous))
        g_array_append_vals(extras->notes, &(struct waiting_note){id, *note}, 1);
}

void extras_add(struct extras *extras, const struct site *site, const struct verdict *verdicts,
                const struct journal *journal) {
    for (unsigned i = 0; i < site->strike_count; i++)
        g_array_append_vals(extras->strikes,
                            &(struct waiting_strike){site->id, i + 1, site->strikes[i]}, 1);
    for (unsigned bit = 0; bit < site->bits; bit++)
        if (verdicts[bit].notes)
            add_notes(extras, site->id + bit, journal, verdicts[bit].notes);
}

size_t extras_count(const struct extras *extras) {
    return extras->strikes->len + extras->notes->len;
}

static bool write_strikes(const GArray *strikes, struct store *store, int64_t job, GError **error) {
    g_autoptr(sqlite3_stmt) insert = sql_prepare(
        store, error, "INSERT OR IGNORE INTO strike VALUES(%" PRId64 ", ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        job);
    bool is_written = insert != NULL;
    for (unsigned i = 0; is_written && i < strikes->len; i++) {
        const struct waiting_strike *row = &g_array_index(strikes, struct waiting_strike, i);
        const struct strike *strike = &row->strike;
        const uint64_t numbers[] = {
            row->id,       row->part,    strike->time,       strike->pc,
            strike->place, strike->bits, strike->bit_offset, MIN(strike->duration, INT64_MAX)};
        sql_bind_numbers(insert, numbers, G_N_ELEMENTS(numbers));
        sqlite3_bind_text(insert, G_N_ELEMENTS(numbers) + 1, strike->location.text, -1,
                          SQLITE_STATIC);
        is_written = sql_execute(store, insert, error);
    }
    return is_written;
}

bool extras_write(struct extras *extras, struct store *store, int64_t job, GError **error) {
    g_autoptr(sqlite3_stmt) insert = prepare_note(store, job, error);
    bool is_written = insert != NULL;
    for (unsigned i = 0; is_written && i < extras->notes->len; i++)
        is_written = write_note(store, insert, extras->observed,
                                &g_array_index(extras->notes, struct waiting_note, i), error);
    return is_written && write_strikes(extras->strikes, store, job, error);
}

void extras_forget(struct extras *extras) {
    g_array_set_size(extras->strikes, 0);
    g_array_set_size(extras->notes, 0);
}
