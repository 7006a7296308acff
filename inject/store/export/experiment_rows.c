#include "inject/store/export/experiment_rows.h"

#include "inject/model/site_location.h"
#include "inject/store/open/migrate_format_1.h"
#include "inject/store/read/optional_table_reader.h"
#include "inject/store/verdict_packing.h"

// A batch stays in the processor's cache.
enum { BATCH_ROWS = 2048, BLAMES_AT_ONCE = 1 << 16, WORD_BYTES = 4 };

// clang-format off
enum column {
    CAMPAIGN, ID, TIME, PC, LOCATION, BIT, WEIGHT, OUTCOME, DETAIL, LATENCY, LATENCY_CYCLES,
    PER_READ, SITE, BLAME, FUNCTION, SOURCE_FILE, LINE, VARIABLE, HW_CORRECTED,
};
const char *const experiment_columns[EXPERIMENT_COLUMN_COUNT + 1] = {
    "campaign", "id", "time", "pc", "location", "bit", "weight", "outcome", "detail", "latency",
    "latency_cycles", "per_read", "site", "blame", "function", "file", "line", "variable",
    "hw_corrected", NULL};
// clang-format on

static const enum column text_columns[] = {CAMPAIGN, LOCATION,    OUTCOME, DETAIL,
                                           FUNCTION, SOURCE_FILE, VARIABLE};

// What the reading of all campaigns shares.
struct export {
    struct experiment_batch batch;
    GHashTable *indices[EXPERIMENT_COLUMN_COUNT]; // By text: one more than its index.
    experiment_visitor *visit;
    void *context;
    bool is_stopped;
};
DEFINE_OBJECT(export)

// The cells that follow from a blamed address. The last two are of the column `variable`.
struct code {
    int64_t function, file, line, in_registers, in_stack;
};

// The cells of `variable` for the bytes of a word.
struct word {
    int64_t bytes[WORD_BYTES];
};
enum { IN_STACK = -2, IN_REGISTERS = -3 };

// The cells that follow from a site's location.
struct place {
    int64_t location, variable;
};

// The reading of one campaign.
struct unpacking {
    struct export *export;
    struct store *store;
    const struct stored_campaign *campaign;
    int64_t name, outcomes[VERDICT_KIND_LIMIT], details[VERDICT_KIND_LIMIT];
    bool blames_pc; // A fault without a row in `blame` is blamed on its PC, and not on nothing.
    struct code unknown_code;
    GHashTable *code, *words, *addresses, *registers;
    GArray *blames; // Of the sites before `blames_end`.
    unsigned next_blame;
    uint64_t blames_end;
    GError *error;
};

static int64_t index_of(struct export *export, enum column column, const char *text) {
    if (!text)
        return EXPERIMENT_NULL;
    GPtrArray *texts = export->batch.texts[column];
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(export->indices[column], text));
    if (known)
        return known - 1;
    g_ptr_array_add(texts, g_strdup(text));
    g_hash_table_insert(export->indices[column], texts->pdata[texts->len - 1],
                        GUINT_TO_POINTER(texts->len));
    return texts->len - 1;
}

static int64_t index_in_function(struct export *export, const char *what, const char *function) {
    g_autofree char *text = g_strconcat(what, function ? " in " : "", function, NULL);
    return index_of(export, VARIABLE, text);
}

static struct code code_named(struct export *export, const char *function, const char *file,
                              int64_t line) {
    return (struct code){index_of(export, FUNCTION, function), index_of(export, SOURCE_FILE, file),
                         line > 0 ? line : EXPERIMENT_NULL,
                         index_in_function(export, "(registers)", function),
                         index_in_function(export, STACK_NAME, function)};
}

static bool read_code(struct unpacking *unpacking, GError **error) {
    g_auto(sql_rows) rows = sql_query(
        unpacking->store, error, "SELECT address, function, file, line FROM code WHERE job = %lld",
        (long long)unpacking->campaign->id);
    while (sql_next(&rows)) {
        struct code code = code_named(unpacking->export, sql_text(rows.row, 1),
                                      sql_text(rows.row, 2), sqlite3_column_int64(rows.row, 3));
        g_hash_table_insert(unpacking->code, GSIZE_TO_POINTER(sqlite3_column_int64(rows.row, 0)),
                            g_memdup2(&code, sizeof code));
    }
    return rows.is_done;
}

static struct word *word_of(const struct unpacking *unpacking, int64_t id) {
    static const struct word unnamed = {
        {EXPERIMENT_NULL, EXPERIMENT_NULL, EXPERIMENT_NULL, EXPERIMENT_NULL}};
    struct word *word = g_hash_table_lookup(unpacking->words, GSIZE_TO_POINTER(id));
    if (!word) {
        word = g_memdup2(&unnamed, sizeof unnamed);
        g_hash_table_insert(unpacking->words, GSIZE_TO_POINTER(id), word);
    }
    return word;
}

static bool read_variables(struct unpacking *unpacking, GError **error) {
    g_auto(sql_rows) rows =
        sql_query(unpacking->store, error,
                  "SELECT id, bytes, name FROM variable WHERE job = %lld ORDER BY id, bytes",
                  (long long)unpacking->campaign->id);
    while (sql_next(&rows)) {
        struct word *word = word_of(unpacking, sqlite3_column_int64(rows.row, 0));
        const char *name = sql_text(rows.row, 2);
        int64_t cell = g_strcmp0(name, STACK_NAME) == 0
                           ? IN_STACK
                           : index_of(unpacking->export, VARIABLE, name);
        for (int byte = 0; byte < WORD_BYTES; byte++)
            if (word->bytes[byte] == EXPERIMENT_NULL && sqlite3_column_int(rows.row, 1) >> byte & 1)
                word->bytes[byte] = cell;
    }
    return rows.is_done;
}

// A register's name is interned, so its pointer serves as the key.
static const struct place *place_of(const struct unpacking *unpacking, const struct site *site) {
    const char *name = site->register_name;
    GHashTable *places = name ? unpacking->registers : unpacking->addresses;
    void *key = name ? (void *)name : GUINT_TO_POINTER(site->address);
    struct place *place = g_hash_table_lookup(places, key);
    if (place)
        return place;
    struct location_text location = site_location(site);
    place = g_new(struct place, 1);
    place->location = index_of(unpacking->export, LOCATION, location.text);
    place->variable = name && !g_str_equal(name, "pc")
                          ? IN_REGISTERS
                          : index_of(unpacking->export, VARIABLE, name ? "(pc)" : location.text);
    g_hash_table_insert(places, key, place);
    return place;
}

static bool find_blames(struct unpacking *unpacking, const struct site *site, int64_t *cells) {
    GArray *blames = unpacking->blames;
    if (site->id >= unpacking->blames_end) {
        unpacking->blames_end = site->id + BLAMES_AT_ONCE;
        unpacking->next_blame = 0;
        if (!reader_blames(unpacking->store, unpacking->campaign, site->id, unpacking->blames_end,
                           g_array_set_size(blames, 0), &unpacking->error))
            return false;
    }
    for (unsigned i = 0; i < site->bits; i++)
        cells[i] = unpacking->blames_pc ? (int64_t)site->pc : EXPERIMENT_NULL;
    for (; unpacking->next_blame < blames->len; unpacking->next_blame++) {
        struct blame blame = g_array_index(blames, struct blame, unpacking->next_blame);
        if (blame.site > site->id)
            break;
        for (unsigned i = 0; blame.site == site->id && i < site->bits; i++)
            if (blame.faults >> i & 1)
                cells[i] = blame.address;
    }
    return true;
}

static void add_names(const struct unpacking *unpacking, const struct site *site) {
    int64_t *const *values = unpacking->export->batch.values;
    const struct place *place = place_of(unpacking, site);
    const struct word *word = site->variable ? word_of(unpacking, (int64_t)site->variable) : NULL;
    const struct code *code = NULL;
    for (size_t i = 0, row = unpacking->export->batch.rows; i < site->bits; i++, row++) {
        if (i == 0 || values[BLAME][row] != values[BLAME][row - 1])
            code = g_hash_table_lookup(unpacking->code, GSIZE_TO_POINTER(values[BLAME][row]));
        code = code ? code : &unpacking->unknown_code;
        int64_t variable =
            word ? word->bytes[(site->first_bit + i) / 8 % WORD_BYTES] : EXPERIMENT_NULL;
        variable = variable == EXPERIMENT_NULL ? place->variable : variable;
        values[LOCATION][row] = place->location;
        values[FUNCTION][row] = code->function;
        values[SOURCE_FILE][row] = code->file;
        values[LINE][row] = code->line;
        values[VARIABLE][row] = variable == IN_STACK       ? code->in_stack
                                : variable == IN_REGISTERS ? code->in_registers
                                                           : variable;
    }
}

static void add_verdicts(const struct unpacking *unpacking, const struct site *site,
                         const struct verdict *verdicts) {
    int64_t *const *values = unpacking->export->batch.values;
    for (size_t i = 0, row = unpacking->export->batch.rows; i < site->bits; i++, row++) {
        const struct verdict *verdict = &verdicts[i];
        bool is_detected = outcome_is_detection(unpacking->campaign->kinds[verdict->kind].outcome);
        values[CAMPAIGN][row] = unpacking->name;
        values[ID][row] = (int64_t)(site->id + i);
        values[TIME][row] = (int64_t)site->time;
        values[PC][row] = site->pc;
        values[BIT][row] = (int64_t)(site->first_bit + i);
        values[WEIGHT][row] = (int64_t)site->weight;
        values[OUTCOME][row] = unpacking->outcomes[verdict->kind];
        values[DETAIL][row] = unpacking->details[verdict->kind];
        values[LATENCY][row] =
            is_detected ? (int64_t)(verdict->time - site->time) : EXPERIMENT_NULL;
        values[LATENCY_CYCLES][row] =
            is_detected ? (int64_t)(verdict->cycle - site->cycle) : EXPERIMENT_NULL;
        values[PER_READ][row] = site->is_per_read;
        values[SITE][row] = (int64_t)site->id;
        values[HW_CORRECTED][row] = verdict->is_hardware_corrected;
    }
}

static void flush(struct export *export) {
    export->is_stopped = export->is_stopped || !export->visit(export->context, &export->batch);
    export->batch.rows = 0;
}

static void add_site(void *context, const struct site *site, const struct verdict *verdicts) {
    struct unpacking *unpacking = context;
    struct experiment_batch *batch = &unpacking->export->batch;
    if (unpacking->error || unpacking->export->is_stopped ||
        !find_blames(unpacking, site, &batch->values[BLAME][batch->rows]))
        return;
    add_names(unpacking, site);
    add_verdicts(unpacking, site, verdicts);
    batch->rows += site->bits;
    if (batch->rows >= BATCH_ROWS)
        flush(unpacking->export);
}

static bool read_rule_of_blame(struct unpacking *unpacking, GError **error) {
    int64_t blames_pc = false;
    bool is_read = sql_integer(unpacking->store, &blames_pc, error,
                               "SELECT trigger = 'read' OR NOT EXISTS (SELECT 1 FROM fact"
                               " WHERE fact.job = campaign.job AND key = 'blame')"
                               " FROM campaign WHERE job = %lld",
                               (long long)unpacking->campaign->id);
    unpacking->blames_pc = blames_pc;
    return is_read;
}

static GHashTable *new_table_by_number(void *owner) {
    return OWN(owner, g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_unref);
}

DEFINE_OBJECT(unpacking)

static struct unpacking *unpacking_new(struct export *export, struct store *store,
                                       const struct stored_campaign *campaign) {
    struct unpacking *unpacking =
        OBJECT_NEW(unpacking, export, store, campaign, index_of(export, CAMPAIGN, campaign->name),
                   .unknown_code = code_named(export, NULL, NULL, 0));
    for (unsigned i = 0; i < campaign->kind_count; i++) {
        const struct verdict_kind *kind = &campaign->kinds[i];
        unpacking->outcomes[i] = index_of(export, OUTCOME, outcome_name(kind->outcome));
        unpacking->details[i] = index_of(export, DETAIL, kind->detail);
    }
    unpacking->code = new_table_by_number(unpacking);
    unpacking->words = new_table_by_number(unpacking);
    unpacking->addresses = new_table_by_number(unpacking);
    unpacking->registers = new_table_by_number(unpacking);
    unpacking->blames = OWN_ARRAY(unpacking, struct blame);
    OWN_FIELD(unpacking, unpacking->error, g_error_free);
    return unpacking;
}

static bool read_campaign(struct export *export, struct store *store, const char *name,
                          GError **error) {
    OWNED(stored_campaign) campaign = reader_campaign(store, name, error);
    if (!campaign || !format_1_complete_campaign(store, name, error))
        return false;
    OWNED(unpacking) unpacking = unpacking_new(export, store, campaign);
    if (!read_rule_of_blame(unpacking, error) || !read_code(unpacking, error) ||
        !read_variables(unpacking, error) ||
        !reader_sites(store, campaign, add_site, unpacking, error))
        return false;
    if (!unpacking->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&unpacking->error));
    return false;
}

bool reader_experiments(struct store *store, const char *const *names, experiment_visitor *visit,
                        void *context, GError **error) {
    OWNED(export) export = OBJECT_NEW(export, .visit = visit, .context = context);
    for (unsigned i = 0; i < EXPERIMENT_COLUMN_COUNT; i++)
        export->batch.values[i] =
            OWN(export, g_new(int64_t, BATCH_ROWS + PACKED_SITE_BITS), g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(text_columns); i++) {
        export->batch.texts[text_columns[i]] = OWN_LIST(export, g_free);
        export->indices[text_columns[i]] =
            OWN(export, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
    }
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        index_of(export, OUTCOME, outcome_name(outcome));
    for (; *names && !export->is_stopped; names++)
        if (!read_campaign(export, store, *names, error))
            return false;
    flush(export);
    return true;
}
