#include "inject/sources/verified_sources.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "inject/sources/source_match.h"
#include "inject/sources/source_search.h"
#include "sim/compiler/toolchain.h"

// A checkout or a copy of a folder writes a program and its sources at nearly one time, in any
// order.
enum { COPY_MICROSECONDS = G_USEC_PER_SEC };

// Why a campaign has no hash for a file.
enum reason { REASON_MISSING, REASON_EDITED, REASON_NEWER, REASON_UNKNOWN, REASON_COUNT };

// The workbench shows these notes too, and it has no such option.
#define ASK_FOR_FOLDER \
    "flipsim report shows it if `source` names a folder with the version that was compiled."

static const struct {
    const char *word, *note;
} reasons[REASON_COUNT] = {
    [REASON_MISSING] = {"missing",
                        "is not shown, as it was not found when the campaign ran. " ASK_FOR_FOLDER},
    [REASON_EDITED] = {"edited", "is not shown, as it changed between compiling and the campaign. "
                                 "Rebuild the program, and run the campaign again."},
    [REASON_NEWER] = {"newer", "is not shown, as it was newer than the program when the campaign "
                               "ran, and so may have changed. " ASK_FOR_FOLDER},
    [REASON_UNKNOWN] = {"unknown", "is not shown, as nothing in it shows that it is this program's "
                                   "source. " ASK_FOR_FOLDER},
};

struct sources {
    const struct program *program;
    const struct key_values *facts;
    struct setting_list folders;
    struct source_matcher *matcher; // NULL until a file without a hash needs it.
};

static int64_t modification_time(const char *path) {
    struct stat file;
    return stat(path, &file) == 0
               ? file.st_mtim.tv_sec * (int64_t)G_USEC_PER_SEC + file.st_mtim.tv_nsec / 1000
               : INT64_MAX / 2;
}

// The bundled programs come with the sources that they were built from, and a pull or an
// installation dates those in any order.
static bool is_bundled(const char *path) {
    g_autofree char *folder = toolchain_find_examples();
    g_autofree char *real = realpath(path, NULL);
    return folder && real && g_str_has_prefix(real, folder) && real[strlen(folder)] == '/';
}

// `flipsim place` builds the program elsewhere, and the file at its path is then an older one.
static int64_t time_of_build(const struct program *program) {
    const struct program *linked = program_as_linked(program);
    return file_holds(linked->path, linked->file) && !is_bundled(linked->path)
               ? modification_time(linked->path)
               : g_get_real_time();
}

// Returns REASON_COUNT if there is no reason to doubt the file.
static enum reason find_doubt(enum match match, int64_t newer_by) {
    if (match == MATCH_CERTAIN)
        return REASON_COUNT;
    if (match == MATCH_NONE || (match == MATCH_MOSTLY && newer_by > 0))
        return REASON_EDITED;
    if (match == MATCH_UNKNOWN)
        return REASON_UNKNOWN;
    return newer_by > COPY_MICROSECONDS ? REASON_NEWER : REASON_COUNT;
}

// The hash, or the word for why there is none. The caller frees it.
static char *describe_file(const struct program *program, const struct source_matcher *matcher,
                           const struct line *line, int64_t built) {
    g_autoptr(GPtrArray) paths = search_as_compiled(program, line);
    g_autoptr(GBytes) text = paths->len ? file_read(paths->pdata[0], NULL) : NULL;
    enum reason reason = text ? find_doubt(source_match(matcher, line->path, text),
                                           modification_time(paths->pdata[0]) - built)
                              : REASON_MISSING;
    return reason == REASON_COUNT ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text)
                                  : g_strdup(reasons[reason].word);
}

// Every file gets a fact, so that the facts of shards line up wherever those ran.
static struct key_values *describe_files(const struct program *program) {
    struct key_values *facts = key_values_new();
    const struct lines *lines = program_lines(program);
    OWNED(source_matcher) matcher = source_matcher_new(program);
    int64_t built = time_of_build(program);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < lines->runs->len; i++) {
        const struct line *line = &g_array_index(lines->runs, struct line, i);
        if (!g_hash_table_add(seen, (void *)line->path))
            continue;
        g_autofree char *state = describe_file(program, matcher, line, built);
        g_autofree char *fact = g_strconcat(state, " ", line->path, NULL);
        key_values_add(facts, SOURCE_FACT, fact);
    }
    return facts;
}

struct source_records {
    pthread_mutex_t lock;
    GHashTable *facts; // By the path of the program.
};

struct source_records *source_records_new(void) {
    struct source_records *records = OBJECT_NEW(source_records, .lock = PTHREAD_MUTEX_INITIALIZER);
    records->facts = OWN_TABLE(records, key_values_free);
    return records;
}

void sources_record(struct source_records *shared, const struct program *program,
                    struct key_values *facts) {
    OWNED(source_records) records = shared ? object_ref(shared) : source_records_new();
    const char *path = program_as_linked(program)->path;
    pthread_mutex_lock(&records->lock);
    struct key_values *known = g_hash_table_lookup(records->facts, path);
    if (!known)
        g_hash_table_insert(records->facts, g_strdup(path), known = describe_files(program));
    pthread_mutex_unlock(&records->lock);
    for (unsigned i = 0; i < known->values->len; i++)
        key_values_add(facts, SOURCE_FACT, known->values->pdata[i]);
}

struct sources *sources_new(const struct program *program, const struct key_values *facts,
                            struct setting_list folders) {
    struct sources *sources = OBJECT_NEW(sources, program, facts, folders, NULL);
    OWN_FIELD(sources, sources->matcher, source_matcher_free);
    return sources;
}

// What describe_file gave, or NULL. The caller frees it.
static char *recorded_state(const struct sources *sources, const char *path) {
    g_autoptr(GPtrArray) facts = key_values_all(sources->facts, SOURCE_FACT);
    for (unsigned i = 0; i < facts->len; i++) {
        const char *fact = facts->pdata[i], *space = strchr(fact, ' ');
        if (space && g_str_equal(space + 1, path))
            return g_strndup(fact, (size_t)(space - fact));
    }
    return NULL;
}

static char **read_by_hash(const struct sources *sources, const struct line *line, const char *hash,
                           const char **note) {
    g_autoptr(GPtrArray) paths = search_source_folders(sources->folders, line);
    g_ptr_array_extend_and_steal(paths, search_as_compiled(sources->program, line));
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) text = file_read(paths->pdata[i], NULL);
        g_autofree char *own = text ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text) : NULL;
        if (g_strcmp0(own, hash) == 0)
            return source_split_lines(text);
    }
    *note = paths->len ? "has changed since the campaign, and so is not shown. " ASK_FOR_FOLDER
                       : "was not found. " ASK_FOR_FOLDER;
    return NULL;
}

// It leaves `*note` alone if the folders have no such file.
static char **read_without_hash(struct sources *sources, const struct line *line,
                                const char **note) {
    g_autoptr(GPtrArray) paths = search_source_folders(sources->folders, line);
    if (paths->len && !sources->matcher)
        sources->matcher = source_matcher_new(sources->program);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(GBytes) text = file_read(paths->pdata[i], NULL);
        enum match match = text ? source_match(sources->matcher, line->path, text) : MATCH_NONE;
        *note = match == MATCH_CERTAIN ? NULL
                : match == MATCH_NONE
                    ? "has changed since it was compiled, and so is not shown."
                    : "may have changed since it was compiled, as the campaign has no hash of it.";
        if (match != MATCH_NONE)
            return source_split_lines(text);
    }
    return NULL;
}

char **sources_read(struct sources *sources, const struct line *line, const char **note) {
    g_autofree char *state = recorded_state(sources, line->path);
    *note = state ? NULL : "is not shown, as the campaign has no hash of it. " ASK_FOR_FOLDER;
    for (enum reason reason = 0; state && reason < REASON_COUNT; reason++)
        if (g_str_equal(state, reasons[reason].word))
            *note = reasons[reason].note;
    return *note ? read_without_hash(sources, line, note)
                 : read_by_hash(sources, line, state, note);
}
