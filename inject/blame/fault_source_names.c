#include "inject/blame/fault_source_names.h"

#include "base/permutation.h"
#include "inject/model/site_location.h"

// An id is a hash, so that threads and shards agree on it. SQLite stores this many bits in 6 bytes.
enum { ID_BITS = 47, WORD_BYTES = 4 };

struct chunk_namer {
    struct program_names *names;
    struct variable_finder *finder;
    bool blames_pc;
    GHashTable *addresses, *ids; // Sets of those that have been named.
    GHashTable *hashes;          // By the finder's text.
};

struct chunk_namer *chunk_namer_new(const struct program *program,
                                    const struct experiment_setup *setup, bool blames_pc,
                                    const atomic_bool *is_cancelled) {
    struct chunk_namer *namer = OBJECT_NEW(chunk_namer, .blames_pc = blames_pc);
    namer->names = OWN(namer, program_names_new(program), program_names_free);
    namer->finder =
        OWN(namer, variable_finder_new(namer->names, setup, is_cancelled), variable_finder_free);
    namer->addresses = OWN(namer, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    namer->ids = OWN(namer, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    namer->hashes = OWN(namer, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    return namer;
}

static void name_code(const struct chunk_namer *namer, struct chunk *chunk, uint32_t address) {
    if (!g_hash_table_add(namer->addresses, GUINT_TO_POINTER(address)))
        return;
    const struct line *line = lines_at(program_lines(namer->names->program), address);
    struct code_name name = {
        address, line ? line->number : 0,
        OWN(chunk, name_of_blamed_function(namer->names, address), g_free),
        OWN(chunk, g_strdup(line ? name_of_file(namer->names, line) : NULL), g_free)};
    if (name.function || name.file)
        g_array_append_val(chunk->code_names, name);
}

static uint64_t hash_of(const struct chunk_namer *namer, const char *text) {
    uint64_t hash = GPOINTER_TO_SIZE(g_hash_table_lookup(namer->hashes, text));
    if (hash || !text)
        return hash;
    for (const char *next = text; *next; next++)
        hash = scramble(hash + (uint8_t)*next);
    g_hash_table_insert(namer->hashes, (void *)text, GSIZE_TO_POINTER(hash));
    return hash;
}

static void add_variables(struct chunk *chunk, uint64_t id, const char *const names[WORD_BYTES]) {
    for (unsigned byte = 0, done = 0; byte < WORD_BYTES; byte++) {
        if (!names[byte] || done >> byte & 1)
            continue;
        unsigned bytes = 0;
        for (unsigned other = byte; other < WORD_BYTES; other++)
            bytes |= (unsigned)(names[other] == names[byte]) << other;
        struct variable_name name = {id, bytes, OWN(chunk, g_strdup(names[byte]), g_free)};
        g_array_append_val(chunk->variable_names, name);
        done |= bytes;
    }
}

// The bytes that the site lacks take the name of its first, so most words have just one.
static uint64_t name_variables(const struct chunk_namer *namer, struct chunk *chunk,
                               const struct site *site) {
    const char *first = variable_finder_name(namer->finder, site, site->first_bit);
    const char *names[WORD_BYTES] = {first, first, first, first};
    unsigned end =
        !site_holds_memory(site) ? 0 : MIN((unsigned)site->first_bit + site->bits, 8U * WORD_BYTES);
    uint64_t hash = hash_of(namer, first);
    for (unsigned byte = site->first_bit / 8 + 1; 8 * byte < end; byte++) {
        names[byte] = variable_finder_name(namer->finder, site, 8 * byte);
        if (names[byte] != first)
            hash = scramble(scramble(hash + byte) + hash_of(namer, names[byte]));
    }
    uint64_t id = hash >> (64 - ID_BITS);
    if (id && g_hash_table_add(namer->ids, GSIZE_TO_POINTER(id)))
        add_variables(chunk, id, names);
    return id;
}

void chunk_namer_run(struct chunk_namer *namer, struct chunk *chunk) {
    for (unsigned i = 0; i < chunk->sites->len; i++) {
        struct site *site = &g_array_index(chunk->sites, struct site, i);
        site->variable = name_variables(namer, chunk, site);
        if (namer->blames_pc)
            name_code(namer, chunk, site->pc);
    }
    for (unsigned i = 0; i < chunk->blames->len; i++)
        name_code(namer, chunk, g_array_index(chunk->blames, struct blame, i).address);
}
