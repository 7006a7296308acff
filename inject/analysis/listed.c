#include "inject/analysis/listed.h"

#include <csv.h>

#include "base/number.h"
#include "base/text.h"
#include "inject/analysis/shuffle.h"
#include "inject/analysis/targets.h"
#include "inject/flip.h"

enum column { TIME, LOCATION, BIT, ID, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"time", "location", "bit", "id"};

struct listing {
    const struct rig *rig;
    struct batch *batch;
    uint64_t seed;
    // The last part, which the next row may add bits to.
    struct strike open;
    uint64_t fault;

    GPtrArray *cells;
    unsigned columns[COLUMN_COUNT]; // From 1; 0 for none.
    GHashTable *faults_by_id;
    unsigned row;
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

// `text` is NULL for a skip.
static bool add_part(struct listing *listing, uint64_t fault, uint64_t time, const char *text,
                     GError **error) {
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
    if (fault == listing->fault && time == open->time && flip.place == open->place && open->bits &&
        !(open->bits & strike.bits)) {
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

static bool read_header(struct listing *listing, GError **error) {
    for (unsigned i = 0; i < listing->cells->len; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            if (g_ascii_strcasecmp(listing->cells->pdata[i], column_names[column]) == 0)
                listing->columns[column] = i + 1;
    for (enum column column = 0; column <= (skips(listing) ? TIME : BIT); column++)
        if (!listing->columns[column])
            return refuse(error, "there is no column '%s'; begin the file with time,location,bit",
                          column_names[column]);
    return true;
}

static bool read_row(struct listing *listing, GError **error) {
    const char *id = cell(listing, ID);
    uint64_t fault = *id ? GPOINTER_TO_UINT(g_hash_table_lookup(listing->faults_by_id, id)) : 0;
    if (listing->row > LISTED_LIMIT + 1)
        return refuse(error, "a list has at most %s rows; split it", GROUPED(LISTED_LIMIT));
    if (*id && !fault)
        g_hash_table_insert(listing->faults_by_id, g_strdup(id), GUINT_TO_POINTER(listing->row));
    g_autofree char *flip =
        skips(listing) ? NULL : g_strconcat(cell(listing, LOCATION), ":", cell(listing, BIT), NULL);
    uint64_t time;
    return parse_time(listing->rig, cell(listing, TIME), &time, error) &&
           add_part(listing, fault ? fault : listing->row, time, flip, error);
}

static void take_cell(void *text, size_t size, void *context) {
    g_ptr_array_add(((struct listing *)context)->cells,
                    g_strstrip(g_strndup(size ? text : "", size)));
}

static void take_row(int ending G_GNUC_UNUSED, void *context) {
    struct listing *listing = context;
    bool is_empty = true;
    for (unsigned i = 0; i < listing->cells->len; i++)
        is_empty &= !*(const char *)listing->cells->pdata[i];
    listing->row++;
    if (!listing->error && !is_empty &&
        !(listing->columns[TIME] ? read_row : read_header)(listing, &listing->error))
        g_prefix_error(&listing->error, "row %u: ", listing->row);
    g_ptr_array_set_size(listing->cells, 0);
}

static bool read_file(void *context, struct option_value *option, GError **error) {
    struct listing *listing = context;
    GBytes *file = option_file(option, option->text, error);
    g_autofree char *text = file ? text_of_file(file, error) : NULL;
    if (!text)
        return false;
    struct csv_parser parser;
    csv_init(&parser, 0);
    // Where the comma is the decimal sign, spreadsheets save semicolons.
    char separator = text[strcspn(text, ",;\t")];
    csv_set_delim(&parser, (unsigned char)(separator ? separator : ','));
    csv_parse(&parser, text, strlen(text), take_cell, take_row, listing);
    csv_fini(&parser, take_cell, take_row, listing);
    csv_free(&parser);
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
           (!skips(&naming->listing) || add_part(&naming->listing, 0, time, NULL, error));
}

static bool read_flip(void *context, struct option_value *option, GError **error) {
    struct naming *naming = context;
    unsigned index = MIN(naming->flips, naming->times->len - 1);
    naming->flips++;
    return add_part(&naming->listing, 0, g_array_index(naming->times, uint64_t, index),
                    option->text, error);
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
