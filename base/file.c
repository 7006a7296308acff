#include "base/file.h"

#include "base/defer_signals.h"
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { INPUT_FILE_LIMIT = 512 << 20 };

static bool check_size(const char *path, uint64_t size, GError **error) {
    return size <= INPUT_FILE_LIMIT ||
           refuse(error, "%s is larger than %d MB, the limit for an input file; check the path",
                  path, INPUT_FILE_LIMIT >> 20);
}

// Reads in pieces, so that a pipe works and an endless file is refused.
static bool read_stream(FILE *stream, const char *path, GByteArray *contents, GError **error) {
    uint8_t piece[1 << 16];
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && !check_size(path, (uint64_t)status.st_size, error))
        return false;
    while (!feof(stream) && !ferror(stream)) {
        size_t count = fread(piece, 1, sizeof piece, stream);
        if (!check_size(path, contents->len + count, error))
            return false;
        g_byte_array_append(contents, piece, (unsigned)count);
    }
    return !ferror(stream) ||
           refuse(error, "cannot read %s: %s; check the path", path, g_strerror(errno));
}

// They hold for the whole process, and are set before it has other threads.
static GPtrArray *allowed_paths;
static char *withheld_path;

void file_confine(const char *const *paths, const char *withheld) {
    allowed_paths = g_ptr_array_new_with_free_func(free);
    withheld_path = g_strdup(withheld);
    for (; *paths; paths++) {
        char *real = realpath(*paths, NULL);
        if (real)
            g_ptr_array_add(allowed_paths, real);
    }
}

static bool is_within_confines(const char *real) {
    g_autofree char *own = g_build_filename(real, "/", NULL);
    for (unsigned i = 0; i < allowed_paths->len; i++) {
        g_autofree char *prefix = g_build_filename(allowed_paths->pdata[i], "/", NULL);
        if (g_str_has_prefix(own, prefix))
            return true;
    }
    return false;
}

// A missing file is judged by its nearest folder, so the answer does not tell what exists outside.
bool file_check_confines(const char *path, GError **error) {
    if (!allowed_paths)
        return true;
    g_autofree char *existing = g_strdup(*path ? path : ".");
    g_autofree char *real = NULL;
    while (!(real = realpath(existing, NULL)) && !g_str_equal(existing, ".")) {
        g_autofree char *missing = existing;
        existing = g_path_get_dirname(missing);
    }
    if (!real || !is_within_confines(real))
        return refuse(error, "%s is outside the folder that flipsim was started in; copy it there",
                      path);
    return !files_are_same(path, withheld_path) ||
           refuse(error, "%s is the open database; name another file", path);
}

GBytes *file_read(const char *path, GError **error) {
    if (!file_check_confines(path, error))
        return NULL;
    // Reading a named pipe could wait for ever.
    if (allowed_paths && g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_BAD_INPUT, "%s is not a plain file; check the path", path);
        return NULL;
    }
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        error_set(error, ERROR_BAD_INPUT, "cannot open %s: %s; check the path", path,
                  g_strerror(errno));
        return NULL;
    }
    g_autoptr(GByteArray) contents = g_byte_array_new();
    bool is_read = read_stream(stream, path, contents, error);
    (void)fclose(stream);
    return is_read ? g_byte_array_free_to_bytes(g_steal_pointer(&contents)) : NULL;
}

bool file_write(const char *path, const char *text, GError **error) {
    g_autoptr(GError) cause = NULL;
    sigset_t mask = signals_defer();
    bool is_written = g_file_set_contents(path, text, -1, &cause);
    signals_resume(&mask);
    if (is_written)
        return true;
    // GLib's message names its temporary file, so only the reason at the end is kept.
    error_set(error, cause->code == G_FILE_ERROR_NOENT ? ERROR_BAD_INPUT : ERROR_JOB_FAILED,
              "cannot write %s: %s; check its folder", path, strrchr(cause->message, ':') + 2);
    return false;
}

char *file_stem(const char *path) {
    char *stem = g_path_get_basename(path);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

// A link in the last component is not resolved, because the name's extension may say what format
// the file has.
char *file_absolute(const char *folder, const char *path) {
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *joined = g_build_filename(folder ? folder : ".", path, NULL);
    g_autofree char *parent = g_path_get_dirname(joined);
    g_autofree char *name = g_path_get_basename(joined);
    g_autofree char *real = realpath(parent, NULL);
    return real ? g_build_filename(real, name, NULL) : g_canonicalize_filename(joined, NULL);
}

bool file_holds(const char *path, GBytes *contents) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size != g_bytes_get_size(contents))
        return false;
    g_autoptr(GBytes) file = file_read(path, NULL);
    return file && g_bytes_equal(file, contents);
}

bool files_are_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *file_program_folder(void) {
    Dl_info info;
    const struct link_map *module = NULL;
    dladdr1((void *)file_program_folder, &info, (void **)&module, RTLD_DL_LINKMAP);
    // Only a shared library has a name there.
    g_autofree char *path =
        realpath(module && *module->l_name ? module->l_name : "/proc/self/exe", NULL);
    return g_path_get_dirname(path ? path : "");
}

char *file_module_path(const char *name) {
    g_autofree char *folder = file_program_folder();
    g_autofree char *built = g_build_filename(folder, name, NULL);
    return g_file_test(built, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&built)
               : g_build_filename(folder, "../lib/flipsim", name, NULL);
}
