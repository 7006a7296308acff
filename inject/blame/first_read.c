// The first read of a bit after a given time.
#include "base/compare.h"
#include "inject/blame/find_reads_and_stores.h"

struct search {
    struct golden_cursor *cursor;
    bool survives_writes;
    GArray *reads;
    GHashTable *waiting;    // By slot: a GPtrArray of the queries that have bits left.
    unsigned count;         // Of those queries,
    unsigned count_endless; // and of those among them without a deadline.
    uint64_t last_deadline;
};

static void add_query(struct search *search, struct read_query *query) {
    void *key = GUINT_TO_POINTER(query->start.slot);
    GPtrArray *queries = g_hash_table_lookup(search->waiting, key);
    if (!queries)
        g_hash_table_insert(search->waiting, key, queries = g_ptr_array_new());
    g_ptr_array_add(queries, query);
    search->cursor->bits[query->start.slot] |= query->start.bits;
    search->count++;
    if (query->deadline == NEVER)
        search->count_endless++;
    else
        search->last_deadline = MAX(search->last_deadline, query->deadline);
}

static void add_read(const struct search *search, const struct read_query *query, uint32_t bits,
                     bool is_by_host) {
    const struct tracer *tracer = search->cursor->tracer;
    struct access read = {tracer->time, query->start.slot, query->start.bits & bits,
                          tracer->pc,   query->start.site, is_by_host};
    if (read.bits && read.time < query->deadline)
        g_array_append_val(search->reads, read);
}

static void answer_queries(struct search *search, const struct use *use) {
    uint32_t read = use->fetched | use->read;
    uint32_t answered = read | (search->survives_writes ? 0 : use->written);
    if (!(search->cursor->bits[use->slot] & answered))
        return;
    search->cursor->bits[use->slot] &= ~answered;
    uint32_t by_host = tracer_host_reads(search->cursor->tracer, use);
    GPtrArray *queries = g_hash_table_lookup(search->waiting, GUINT_TO_POINTER(use->slot));
    for (unsigned i = queries->len; i-- > 0;) {
        struct read_query *query = queries->pdata[i];
        add_read(search, query, by_host, true);
        add_read(search, query, read & ~by_host, false);
        query->start.bits &= ~answered;
        if (query->start.bits)
            continue;
        g_ptr_array_remove_index_fast(queries, i);
        search->count--;
        search->count_endless -= query->deadline == NEVER;
    }
}

// It stops early once no query can be answered any more.
static void follow_until(struct search *search, uint64_t end) {
    const struct tracer *tracer = search->cursor->tracer;
    while (search->count &&
           golden_cursor_next(search->cursor,
                              search->count_endless ? end : MIN(end, search->last_deadline)))
        for (unsigned i = 0; i < tracer->use_count; i++) {
            struct use use = use_of_cells(&tracer->machine->system->map, tracer->uses[i]);
            answer_queries(search, &use);
        }
}

void accesses_find_reads(struct golden_cursor *cursor, GArray *queries, bool survives_writes,
                         GArray *reads) {
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    struct search search = {cursor, survives_writes, reads, .waiting = waiting};
    g_array_sort(queries, order_of_elements); // By time, which is their first field.
    for (unsigned i = 0; i < queries->len; i++) {
        struct read_query *query = &g_array_index(queries, struct read_query, i);
        follow_until(&search, query->start.time);
        golden_cursor_seek(cursor, query->start.time);
        add_query(&search, query);
    }
    follow_until(&search, NEVER);
    for (unsigned i = 0; i < queries->len; i++)
        cursor->bits[g_array_index(queries, struct read_query, i).start.slot] = 0;
}
