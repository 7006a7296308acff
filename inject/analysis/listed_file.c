// The faults of --from, in CSV as people and spreadsheets save it.
#include <csv.h>

#include "base/number.h"
#include "base/text.h"
#include "inject/analysis/listed.h"
#include "inject/analysis/listing.h"
#include "inject/analysis/shuffle.h"

enum column { TIME, LOCATION, BIT, ID, DURATION, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"time", "location", "bit", "id", "duration"};

struct sheet {
    struct listing listing;
    char separator;
    int last_ending;
    GPtrArray *cells;
    unsigned columns[COLUMN_COUNT]; // From 1; 0 for none.
    GHashTable *faults_by_id;
    unsigned row, fault_rows;
    GError *error;
};

static const char *cell(const struct sheet *sheet, enum column column) {
    unsigned number = sheet->columns[column];
    return number && number <= sheet->cells->len ? sheet->cells->pdata[number - 1] : "";
}

static enum column last_needed_column(const struct sheet *sheet) {
    return listing_skips(&sheet->listing) ? TIME : BIT;
}

static bool has_header(const struct sheet *sheet) {
    for (enum column column = 0; column <= last_needed_column(sheet); column++)
        if (!sheet->columns[column])
            return false;
    return true;
}

// Rows above the header are titles.
static void try_as_header(struct sheet *sheet) {
    memset(sheet->columns, 0, sizeof sheet->columns);
    for (unsigned i = 0; i < sheet->cells->len; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            if (g_ascii_strcasecmp(sheet->cells->pdata[i], column_names[column]) == 0)
                sheet->columns[column] = i + 1;
}

// Rewrites 1,003 and 3.0, as spreadsheets save whole numbers. What 2.000 means depends on the
// country, and so does 2,000 where the comma does not separate cells.
static bool tidy_number(const struct sheet *sheet, enum column column, GError **error) {
    char *text = (char *)cell(sheet, column);
    size_t digits = strspn(text, "0123456789");
    if (!text[digits] || !strchr(".,", text[digits]) || text[strspn(text, "0123456789.,")])
        return true;
    const char *fraction = text + digits + 1;
    if (strlen(fraction) != 3 && !fraction[strspn(fraction, "0")]) {
        text[digits] = '\0';
        return true;
    }
    if (sheet->separator != ',' || !g_regex_match_simple("^\\d{1,3}(,\\d{3})+$", text, 0, 0))
        return refuse(error, "the %s '%s' is no plain whole number; save it without separators",
                      column_names[column], text);
    for (char *comma; (comma = strchr(text, ','));)
        memmove(comma, comma + 1, strlen(comma));
    return true;
}

static bool check_cells(const struct sheet *sheet, GError **error) {
    for (enum column column = 0; column <= last_needed_column(sheet); column++)
        if (!*cell(sheet, column))
            return refuse(error, "the %s is empty; fill it in, or delete the row",
                          column_names[column]);
    return tidy_number(sheet, TIME, error) && tidy_number(sheet, BIT, error) &&
           tidy_number(sheet, DURATION, error);
}

static bool parse_duration(const struct sheet *sheet, uint64_t *duration, GError **error) {
    const char *text = cell(sheet, DURATION);
    const struct model *model = &sheet->listing.rig->model;
    if (!number_parse(text, duration) || *duration > INT64_MAX / 2)
        return refuse(error, "the duration '%s' is no count of instructions or cycles", text);
    return (*duration >= model->shortest && *duration <= model->longest) ||
           refuse(error,
                  "the duration %s is not one of the model's; give a --duration that holds "
                  "it, as that tells its unit",
                  text);
}

static bool read_row(struct sheet *sheet, GError **error) {
    const char *id = cell(sheet, ID);
    uint64_t fault = *id ? GPOINTER_TO_UINT(g_hash_table_lookup(sheet->faults_by_id, id)) : 0;
    if (++sheet->fault_rows > LISTED_LIMIT)
        return refuse(error, "a list has at most %s rows; split it", GROUPED(LISTED_LIMIT));
    if (!check_cells(sheet, error))
        return false;
    if (*id && !fault)
        g_hash_table_insert(sheet->faults_by_id, g_strdup(id), GUINT_TO_POINTER(sheet->row));
    g_autofree char *flip = listing_skips(&sheet->listing)
                                ? NULL
                                : g_strconcat(cell(sheet, LOCATION), ":", cell(sheet, BIT), NULL);
    bool has_duration = *cell(sheet, DURATION);
    uint64_t time;
    uint64_t duration;
    return listing_parse_time(sheet->listing.rig, cell(sheet, TIME), &time, error) &&
           (!has_duration || parse_duration(sheet, &duration, error)) &&
           listing_add_part(&sheet->listing, fault ? fault : sheet->row, time, flip,
                            has_duration ? &duration : NULL, error);
}

static void take_cell(void *text, size_t size, void *context) {
    g_ptr_array_add(((struct sheet *)context)->cells,
                    g_strstrip(g_strndup(size ? text : "", size)));
}

// Empty rows come here too, so that rows have the numbers that an editor shows.
static void take_row(int ending, void *context) {
    struct sheet *sheet = context;
    bool is_empty = true;
    for (unsigned i = 0; i < sheet->cells->len; i++)
        is_empty &= !*(const char *)sheet->cells->pdata[i];
    sheet->row += !(sheet->cells->len == 0 && ending == '\n' && sheet->last_ending == '\r');
    sheet->last_ending = ending;
    if (!has_header(sheet))
        try_as_header(sheet);
    else if (!sheet->error && !is_empty && !read_row(sheet, &sheet->error))
        g_prefix_error(&sheet->error, "row %u: ", sheet->row);
    g_ptr_array_set_size(sheet->cells, 0);
}

// The one beside the header's `time`. Where the comma is the decimal sign, it is a semicolon.
static char separator_in(const char *text) {
    g_autoptr(GRegex) pattern =
        g_regex_new("(?|(?:^|[\\r\\n])[\" ]*time[\" ]*([,;\\t])|([,;\\t])[\" ]*time\\b)",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int position;
    bool is_found = g_regex_match(pattern, text, 0, &match) &&
                    g_match_info_fetch_pos(match, 1, &position, NULL);
    return (char)(is_found ? text[position] : ',');
}

static bool read_file(void *context, struct option_value *option, GError **error) {
    struct sheet *sheet = context;
    GBytes *file = option_file(option, option->text, error);
    g_autofree char *text = file ? text_of_file(file, error) : NULL;
    if (!text)
        return false;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    sheet->separator = separator_in(text);
    csv_set_delim(&parser, (unsigned char)sheet->separator);
    csv_parse(&parser, text, strlen(text), take_cell, take_row, sheet);
    csv_fini(&parser, take_cell, take_row, sheet);
    csv_free(&parser);
    if (!has_header(sheet))
        return refuse(error, "no row names the columns; begin the file with %s",
                      listing_skips(&sheet->listing) ? "time" : "time,location,bit");
    if (!sheet->error)
        return sheet->listing.open.bits ||
               refuse(error, "it lists no fault; give rows of time,location,bit");
    g_propagate_error(error, sheet->error);
    return false;
}

struct batch *listed_from_file(const struct rig *rig, const struct options *options,
                               uint64_t *count, GError **error) {
    OWNED(batch) batch = batch_new();
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct sheet sheet = {
        {.rig = rig, .batch = batch, .seed = DEFAULT_SEED}, .cells = cells, .faults_by_id = ids};
    if (!options_number(options, "seed", 0, UINT64_MAX, &sheet.listing.seed, error) ||
        !options_last(options, "from", read_file, &sheet, error))
        return NULL;
    listing_close_part(&sheet.listing);
    return batch_seal(batch, rig, count, error) ? g_steal_pointer(&batch) : NULL;
}
