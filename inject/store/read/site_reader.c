// Reads a stored campaign's sites and their verdicts.
#include "inject/store/read/reader.h"

#include "inject/store/sql.h"
#include "inject/store/verdict_packing.h"

// The lock is given up after each batch, so that a running campaign need not wait.
enum { BATCH_SITES = 1 << 16, LOCATION_BITS = 64, CACHED_PATTERNS = 1 << 12 };

enum { ID, TIME, CYCLE, WEIGHT, PC, FIRST_BIT, PER_READ, PATTERN, NUMBER_COUNT };
enum { VARIABLE = NUMBER_COUNT, LOCATION, VERDICTS };

struct pattern {
    struct site site; // At time 0, so that the verdicts hold latencies.
    struct verdict verdicts[PACKED_SITE_BITS];
};

// The sites that have been read so far, which must fit in the campaign's totals.
struct scan {
    struct store *store;
    const struct stored_campaign *campaign;
    uint64_t last_site, last_fault; // Their ids.
    uint64_t sites, faults, weight;
    GHashTable *patterns; // The latest, by id.
    sqlite3_stmt *select_pattern;
};

static bool scan_begin(struct scan *scan, struct store *store,
                       const struct stored_campaign *campaign, GError **error) {
    *scan = (struct scan){.store = store, .campaign = campaign};
    scan->patterns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    scan->select_pattern = sql_prepare(store, error,
                                       "SELECT verdicts, latencies, cycle_latencies FROM pattern"
                                       " WHERE job = %" PRId64 " AND id = ?",
                                       campaign->id);
    return scan->select_pattern != NULL;
}

static void scan_clear(struct scan *scan) {
    g_hash_table_unref(scan->patterns);
    sqlite3_finalize(scan->select_pattern);
}

static struct packed_verdicts packed_columns(sqlite3_stmt *row, int first) {
    return (struct packed_verdicts){sql_text(row, first), sql_text(row, first + 1),
                                    sql_text(row, first + 2)};
}

// NULL if it is missing or malformed.
static const struct pattern *find_pattern(const struct scan *scan, uint64_t id) {
    const struct pattern *known = g_hash_table_lookup(scan->patterns, GSIZE_TO_POINTER(id));
    if (known)
        return known;
    if (g_hash_table_size(scan->patterns) == CACHED_PATTERNS)
        g_hash_table_remove_all(scan->patterns);
    g_autofree struct pattern *pattern = g_new(struct pattern, 1);
    struct packed_verdicts packed = {0};
    pattern->site = (struct site){.id = id};
    sqlite3_reset(scan->select_pattern);
    sqlite3_bind_int64(scan->select_pattern, 1, (int64_t)id);
    if (sqlite3_step(scan->select_pattern) == SQLITE_ROW)
        packed = packed_columns(scan->select_pattern, 0);
    bool is_whole = packing_unpack(&packed, scan->campaign->kinds, scan->campaign->kind_count,
                                   &pattern->site, pattern->verdicts);
    sqlite3_reset(scan->select_pattern);
    if (!is_whole)
        return NULL;
    g_hash_table_insert(scan->patterns, GSIZE_TO_POINTER(id), pattern);
    return g_steal_pointer(&pattern);
}

static bool read_verdicts(const struct scan *scan, sqlite3_stmt *row, struct site *site,
                          struct verdict verdicts[PACKED_SITE_BITS]) {
    const struct stored_campaign *campaign = scan->campaign;
    struct packed_verdicts packed = packed_columns(row, VERDICTS);
    if (!site->pattern)
        return packing_unpack(&packed, campaign->kinds, campaign->kind_count, site, verdicts);
    const struct pattern *pattern = find_pattern(scan, site->pattern);
    if (!pattern)
        return false;
    site->bits = pattern->site.bits;
    for (unsigned i = 0; i < site->bits; i++) {
        verdicts[i] = pattern->verdicts[i];
        verdicts[i].time += site->time;
        verdicts[i].cycle += site->cycle;
    }
    return packing_unpack_exceptions(&packed, site, verdicts);
}

static bool read_location(const struct scan *scan, sqlite3_stmt *row, struct site *site) {
    if (sqlite3_column_type(row, LOCATION) == SQLITE_INTEGER) {
        site->address = (uint32_t)sqlite3_column_int64(row, LOCATION);
        return site->address == sqlite3_column_int64(row, LOCATION);
    }
    const char *name = sql_text(row, LOCATION);
    if (!name || !g_ascii_isalpha(name[0]))
        return false;
    site->register_name = g_string_chunk_insert_const(scan->campaign->strings, name);
    return true;
}

// False when the site overlaps the last one, or does not fit in the campaign's totals.
static bool account_for(struct scan *scan, const struct site *site) {
    const struct campaign_facts *facts = &scan->campaign->facts;
    if (site->id <= scan->last_fault || site->id + site->bits - 1 > facts->planned ||
        site->first_bit + site->bits > LOCATION_BITS || site->time > facts->instructions ||
        site->weight >
            (facts->total_weight - (facts->is_by_weight ? 0 : scan->weight)) / site->bits)
        return false;
    scan->last_site = site->id;
    scan->last_fault = site->id + site->bits - 1;
    scan->sites++;
    scan->faults += site->bits;
    scan->weight += site->weight * site->bits;
    return true;
}

static bool read_site(struct scan *scan, sqlite3_stmt *row, struct site *site,
                      struct verdict verdicts[PACKED_SITE_BITS], GError **error) {
    uint64_t column[NUMBER_COUNT];
    bool are_numbers = sql_numbers(row, column, NUMBER_COUNT);
    *site = (struct site){
        .id = column[ID],
        .time = column[TIME],
        .cycle = column[CYCLE],
        .weight = column[WEIGHT],
        .pc = (uint32_t)column[PC],
        .slot = NO_SLOT,
        .first_bit = (uint8_t)column[FIRST_BIT],
        .is_per_read = column[PER_READ],
        .pattern = column[PATTERN],
        .variable = (uint64_t)sqlite3_column_int64(row, VARIABLE),
    };
    return (are_numbers && column[PC] <= UINT32_MAX && column[FIRST_BIT] < LOCATION_BITS &&
            read_location(scan, row, site) && read_verdicts(scan, row, site, verdicts) &&
            account_for(scan, site)) ||
           sql_damaged(scan->store, "a site is malformed", error);
}

static const char select_sites[] =
    "SELECT id, time, cycle, weight, pc, first_bit, per_read,"
    " pattern, variable, location, verdicts, latencies, cycle_latencies FROM site";

static bool explain_missing_sites(const struct scan *scan, GError **error) {
    int64_t is_present = false;
    if (!sql_integer(scan->store, &is_present, error, "SELECT 1 FROM job WHERE id = %" PRId64,
                     scan->campaign->id))
        return false;
    if (is_present)
        return sql_damaged(scan->store, "sites are missing", error);
    return give_up(error, "campaign '%s' in %s was replaced while it was read; run again",
                   scan->campaign->name, scan->store->path);
}

bool reader_sites(struct store *store, const struct stored_campaign *campaign, site_visitor *visit,
                  void *context, GError **error) {
    __attribute__((cleanup(scan_clear))) struct scan scan;
    if (!scan_begin(&scan, store, campaign, error))
        return false;
    struct verdict verdicts[PACKED_SITE_BITS];
    for (uint64_t asked = 0; scan.sites == asked; asked += BATCH_SITES) {
        g_auto(sql_rows) rows = sql_query(
            store, error, "%s WHERE job = %" PRId64 " AND id > %" PRIu64 " ORDER BY id LIMIT %d",
            select_sites, campaign->id, scan.last_site, BATCH_SITES);
        for (struct site site;
             sql_next(&rows) && read_site(&scan, rows.row, &site, verdicts, error);)
            visit(context, &site, verdicts);
        if (!rows.is_done)
            return false;
    }
    return scan.faults >= campaign->faults || explain_missing_sites(&scan, error);
}

static void ignore_site(void *context G_GNUC_UNUSED, const struct site *site G_GNUC_UNUSED,
                        const struct verdict *verdicts G_GNUC_UNUSED) {
}

bool reader_check_sites(struct store *store, const struct stored_campaign *campaign,
                        GError **error) {
    return reader_sites(store, campaign, ignore_site, NULL, error);
}

static bool read_strikes(const struct scan *scan, struct stored_fault *fault, GError **error) {
    g_auto(sql_rows) rows =
        sql_query(scan->store, error,
                  "SELECT part, time, duration, pc, bits, bit_offset, location FROM strike"
                  " WHERE job = %" PRId64 " AND id = %" PRIu64 " ORDER BY part",
                  scan->campaign->id, fault->site.id);
    for (uint64_t column[6]; sql_next(&rows);) {
        const char *location = sql_text(rows.row, G_N_ELEMENTS(column));
        if (!sql_numbers(rows.row, column, G_N_ELEMENTS(column)) || !location ||
            column[0] != fault->site.strike_count + 1U || column[0] > FORCE_LIMIT ||
            (column[3] | column[4]) > UINT32_MAX || column[5] >= LOCATION_BITS)
            return sql_damaged(scan->store, "a part of a fault is malformed", error);
        struct strike *strike = &fault->strikes[fault->site.strike_count++];
        *strike = (struct strike){.time = column[1],
                                  .duration = column[2] == INT64_MAX ? NEVER : column[2],
                                  .pc = (uint32_t)column[3],
                                  .slot = NO_SLOT,
                                  .bits = (uint32_t)column[4],
                                  .bit_offset = (uint8_t)column[5]};
        g_strlcpy(strike->location.text, location, sizeof strike->location.text);
    }
    return rows.is_done;
}

bool reader_fault(struct store *store, const struct stored_campaign *campaign, uint64_t id,
                  struct stored_fault *fault, GError **error) {
    __attribute__((cleanup(scan_clear))) struct scan scan;
    if (!scan_begin(&scan, store, campaign, error))
        return false;
    struct site *site = &fault->site;
    struct verdict verdicts[PACKED_SITE_BITS];
    g_auto(sql_rows) rows = sql_query(
        store, error, "%s WHERE job = %" PRId64 " AND id <= %" PRIu64 " ORDER BY id DESC LIMIT 1",
        select_sites, campaign->id, id);
    if (sql_next(&rows) ? !read_site(&scan, rows.row, site, verdicts, error) : !rows.is_done)
        return false;
    if (!scan.sites || id > scan.last_fault)
        return campaign->faults == campaign->facts.planned
                   ? explain_missing_sites(&scan, error)
                   : refuse(error,
                            "campaign '%s' has not run fault %" PRIu64 " yet; finish the campaign",
                            campaign->name, id);
    fault->verdict = verdicts[id - site->id];
    fault->kind = campaign->kinds[fault->verdict.kind];
    site->first_bit += (uint8_t)(id - site->id);
    site->id = id;
    site->bits = 1;
    site->strikes = fault->strikes;
    return read_strikes(&scan, fault, error);
}
