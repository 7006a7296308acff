#include "inject/analysis/listed.h"

#include <csv.h>

#include "base/number.h"
#include "base/text.h"
#include "inject/analysis/shuffle.h"
#include "inject/analysis/targets.h"
#include "inject/flip.h"

enum column { TIME, LOCATION, BIT, ID, DURATION, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"time", "location", "bit", "id", "duration"};

struct listing {
    const struct rig *rig;
    struct batch *batch;
    uint64_t seed;
    // The last part, which the next row may add bits to.
    struct strike open;
    uint64_t fault;

    char separator;
    int last_ending;
    GPtrArray *cells;
    unsigned columns[COLUMN_COUNT]; // From 1; 0 for none.
    GHashTable *faults_by_id;
    unsigned row, fault_rows;
    GError *error;
};

static bool parse_time(const struct rig *rig, const char *text, uint64_t *time, GError **error) {
    struct when when;
    if (!when_parse(rig->system->program, rig->system->board, text, &when, error))
        return false;
    *time = when.limit.time;
    return (*time != NEVER
                ? *time <= rig->end->time
                : golden_time_of(rig->system, when, limit_at_time(rig->end->time), time)) ||
           refuse(error,
                  "the golden run ends before that, after %s instructions and %s cycles; "
                  "`flipsim trace` shows its moments",
                  GROUPED(rig->end->time), GROUPED(rig->end->cycles));
}

static void close_part(struct listing *listing) {
    if (listing->open.bits)
        batch_add(listing->batch, listing->fault, listing->open);
}

static uint32_t bits_of_word(const struct system *system, uint32_t place) {
    if (place >= MAP_FIRST_PLACE)
        return UINT32_MAX;
    return register_bits(system->core, place == PLACE_PC
                                           ? &pc_register
                                           : arch_register_in_slot(system->core->arch, place));
}

// `text` is NULL for a skip, and `duration` for the model's own.
static bool add_part(struct listing *listing, uint64_t fault, uint64_t time, const char *text,
                     const uint64_t *duration, GError **error) {
    const struct model *model = &listing->rig->model;
    struct flip flip = {PLACE_PC, 0};
    if (text && !flip_parse(listing->rig->system, text, &flip, error))
        return false;
    if (!text && time == listing->rig->end->time)
        return refuse(
            error,
            "the golden run has ended then, so there is nothing to skip; give an earlier time");
    uint32_t word_bits = bits_of_word(listing->rig->system, flip.place);
    if (!(model_first_bits(model, word_bits) >> flip.bit & 1))
        return refuse(error, "there are no %u bits from that one on; name a lower one",
                      model->bits);
    struct site site = {.time = time, .place = flip.place, .first_bit = (uint8_t)flip.bit};
    struct strike strike = model_draw_strike(model, &site, word_bits, random_next(&listing->seed));
    struct strike *open = &listing->open;
    strike.duration = duration ? *duration : strike.duration;
    if (fault == listing->fault && time == open->time && flip.place == open->place && open->bits &&
        !(open->bits & strike.bits) && (!duration || *duration == open->duration)) {
        open->bits |= strike.bits;
        return true;
    }
    close_part(listing);
    listing->fault = fault;
    *open = strike;
    return true;
}

static bool skips(const struct listing *listing) {
    return listing->rig->model.effect == PIN_SKIPS;
}

static const char *cell(const struct listing *listing, enum column column) {
    unsigned number = listing->columns[column];
    return number && number <= listing->cells->len ? listing->cells->pdata[number - 1] : "";
}

static enum column last_needed_column(const struct listing *listing) {
    return skips(listing) ? TIME : BIT;
}

static bool has_header(const struct listing *listing) {
    for (enum column column = 0; column <= last_needed_column(listing); column++)
        if (!listing->columns[column])
            return false;
    return true;
}

// Rows above the header are titles.
static void try_as_header(struct listing *listing) {
    memset(listing->columns, 0, sizeof listing->columns);
    for (unsigned i = 0; i < listing->cells->len; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            if (g_ascii_strcasecmp(listing->cells->pdata[i], column_names[column]) == 0)
                listing->columns[column] = i + 1;
}

// Rewrites 1,003 and 3.0, as spreadsheets save whole numbers. What 2.000 means depends on the
// country, and so does 2,000 where the comma does not separate cells.
static bool tidy_number(const struct listing *listing, enum column column, GError **error) {
    char *text = (char *)cell(listing, column);
    size_t digits = strspn(text, "0123456789");
    if (!text[digits] || !strchr(".,", text[digits]) || text[strspn(text, "0123456789.,")])
        return true;
    const char *fraction = text + digits + 1;
    if (strlen(fraction) != 3 && !fraction[strspn(fraction, "0")]) {
        text[digits] = '\0';
        return true;
    }
    if (listing->separator != ',' || !g_regex_match_simple("^\\d{1,3}(,\\d{3})+$", text, 0, 0))
        return refuse(error, "the %s '%s' is no plain whole number; save it without separators",
                      column_names[column], text);
    for (char *comma; (comma = strchr(text, ','));)
        memmove(comma, comma + 1, strlen(comma));
    return true;
}

static bool check_cells(const struct listing *listing, GError **error) {
    for (enum column column = 0; column <= last_needed_column(listing); column++)
        if (!*cell(listing, column))
            return refuse(error, "the %s is empty; fill it in, or delete the row",
                          column_names[column]);
    return tidy_number(listing, TIME, error) && tidy_number(listing, BIT, error) &&
           tidy_number(listing, DURATION, error);
}

static bool parse_duration(const struct listing *listing, uint64_t *duration, GError **error) {
    const char *text = cell(listing, DURATION);
    const struct model *model = &listing->rig->model;
    if (!number_parse(text, duration) || *duration > INT64_MAX / 2)
        return refuse(error, "the duration '%s' is no count of instructions or cycles", text);
    return (*duration >= model->shortest && *duration <= model->longest) ||
           refuse(error,
                  "the duration %s is not one of the model's; give a --duration that holds "
                  "it, as that tells its unit",
                  text);
}

static bool read_row(struct listing *listing, GError **error) {
    const char *id = cell(listing, ID);
    uint64_t fault = *id ? GPOINTER_TO_UINT(g_hash_table_lookup(listing->faults_by_id, id)) : 0;
    if (++listing->fault_rows > LISTED_LIMIT)
        return refuse(error, "a list has at most %s rows; split it", GROUPED(LISTED_LIMIT));
    if (!check_cells(listing, error))
        return false;
    if (*id && !fault)
        g_hash_table_insert(listing->faults_by_id, g_strdup(id), GUINT_TO_POINTER(listing->row));
    g_autofree char *flip =
        skips(listing) ? NULL : g_strconcat(cell(listing, LOCATION), ":", cell(listing, BIT), NULL);
    bool has_duration = *cell(listing, DURATION);
    uint64_t time;
    uint64_t duration;
    return parse_time(listing->rig, cell(listing, TIME), &time, error) &&
           (!has_duration || parse_duration(listing, &duration, error)) &&
           add_part(listing, fault ? fault : listing->row, time, flip,
                    has_duration ? &duration : NULL, error);
}

static void take_cell(void *text, size_t size, void *context) {
    g_ptr_array_add(((struct listing *)context)->cells,
                    g_strstrip(g_strndup(size ? text : "", size)));
}

// Empty rows come here too, so that rows have the numbers that an editor shows.
static void take_row(int ending, void *context) {
    struct listing *listing = context;
    bool is_empty = true;
    for (unsigned i = 0; i < listing->cells->len; i++)
        is_empty &= !*(const char *)listing->cells->pdata[i];
    listing->row += !(listing->cells->len == 0 && ending == '\n' && listing->last_ending == '\r');
    listing->last_ending = ending;
    if (!has_header(listing))
        try_as_header(listing);
    else if (!listing->error && !is_empty && !read_row(listing, &listing->error))
        g_prefix_error(&listing->error, "row %u: ", listing->row);
    g_ptr_array_set_size(listing->cells, 0);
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
    struct listing *listing = context;
    GBytes *file = option_file(option, option->text, error);
    g_autofree char *text = file ? text_of_file(file, error) : NULL;
    if (!text)
        return false;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    listing->separator = separator_in(text);
    csv_set_delim(&parser, (unsigned char)listing->separator);
    csv_parse(&parser, text, strlen(text), take_cell, take_row, listing);
    csv_fini(&parser, take_cell, take_row, listing);
    csv_free(&parser);
    if (!has_header(listing))
        return refuse(error, "no row names the columns; begin the file with %s",
                      skips(listing) ? "time" : "time,location,bit");
    if (!listing->error)
        return listing->open.bits ||
               refuse(error, "it lists no fault; give rows of time,location,bit");
    g_propagate_error(error, listing->error);
    return false;
}

struct batch *listed_from_file(const struct rig *rig, const struct options *options,
                               uint64_t *count, GError **error) {
    OWNED(batch) batch = batch_new();
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct listing listing = {
        .rig = rig, .batch = batch, .seed = DEFAULT_SEED, .cells = cells, .faults_by_id = ids};
    if (!options_number(options, "seed", 0, UINT64_MAX, &listing.seed, error) ||
        !options_last(options, "from", read_file, &listing, error))
        return NULL;
    close_part(&listing);
    return batch_seal(batch, rig, count, error) ? g_steal_pointer(&batch) : NULL;
}

struct naming {
    struct listing listing;
    GArray *times;
    unsigned flips;
};

static bool read_at(void *context, struct option_value *option, GError **error) {
    struct naming *naming = context;
    uint64_t time;
    return parse_time(naming->listing.rig, option->text, &time, error) &&
           g_array_append_val(naming->times, time) &&
           (!skips(&naming->listing) || add_part(&naming->listing, 0, time, NULL, NULL, error));
}

static bool read_flip(void *context, struct option_value *option, GError **error) {
    struct naming *naming = context;
    unsigned index = MIN(naming->flips, naming->times->len - 1);
    naming->flips++;
    return add_part(&naming->listing, 0, g_array_index(naming->times, uint64_t, index),
                    option->text, NULL, error);
}

struct batch *listed_from_options(const struct rig *rig, const struct options *options,
                                  GError **error) {
    OWNED(batch) batch = batch_new();
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(uint64_t));
    struct naming naming = {{.rig = rig, .batch = batch, .seed = DEFAULT_SEED}, times, 0};
    unsigned moments = options_count(options, "at");
    unsigned flips = options_count(options, "flip");
    uint64_t count;
    if (skips(&naming.listing) ? moments == 0 || flips != 0
                               : flips == 0 || (moments != 1 && moments != flips)) {
        error_set(error, ERROR_BAD_INPUT,
                  skips(&naming.listing)
                      ? "give --at WHEN, and no --flip, for each instruction to skip"
                      : "give --flip LOCATION:BIT, with one --at WHEN for all or one for each, "
                        "such as --at 100 --flip r9:3");
        return NULL;
    }
    if (!options_number(options, "seed", 0, UINT64_MAX, &naming.listing.seed, error) ||
        !options_each(options, "at", read_at, &naming, error) ||
        !options_each(options, "flip", read_flip, &naming, error))
        return NULL;
    close_part(&naming.listing);
    return batch_seal(batch, rig, &count, error) ? g_steal_pointer(&batch) : NULL;
}
