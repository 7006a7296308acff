#include "cli/page/sources.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { SOURCE_LIMIT = 8 << 20 };

// Negative for what is no plain file.
static off_t size_of(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) ? file.st_size : -1;
}

// Old sources are often in a Windows code page, but only in their comments.
static char **split_lines(const char *bytes, size_t size) {
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    const char *mark = "\xEF\xBB\xBF";
    return g_regex_split_simple(
        "\r\n|\r|\n", text + (g_str_has_prefix(text, mark) ? strlen(mark) : 0), G_REGEX_RAW, 0);
}

static char **read_source(const char *folder, const char *name) {
    g_autofree char *joined = g_build_filename(folder, name, NULL);
    g_autofree char *path = realpath(joined, NULL);
    g_autofree char *bytes = NULL;
    size_t size;
    bool is_read =
        path &&
        g_regex_match_simple(LINES_SOURCE_SUFFIX "\\z", path, G_REGEX_RAW | G_REGEX_CASELESS, 0) &&
        size_of(path) > 0 && size_of(path) <= SOURCE_LIMIT &&
        g_file_get_contents(path, &bytes, &size, NULL);
    return is_read ? split_lines(bytes, size) : NULL;
}

// A moved tree keeps the end of each path, so the longest end that is there wins.
static char **read_moved(const char *folder, const char *path) {
    char **lines = NULL;
    for (const char *end = path; end && !lines; end = strchr(end + 1, '/'))
        lines = read_source(folder, end);
    return lines;
}

// A relative path starts here, or in some folder above the program.
static char **read_relative(const struct program *program, const char *path) {
    char **lines = read_source(".", path);
    g_autofree char *folder = g_canonicalize_filename(program->path, NULL);
    for (char *slash; !lines && (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        lines = read_source(folder, path);
    }
    return lines;
}

char **sources_read(const struct options *options, const struct program *program,
                    const struct line *line) {
    bool has_folder = line->folder && !g_path_is_absolute(line->path);
    g_autofree char *path = g_build_filename(has_folder ? line->folder : "", line->path, NULL);
    g_strdelimit(path, "\\", '/');
    char **lines = NULL;
    for (unsigned i = 0; i < options->values->len && !lines; i++) {
        const struct option_value *option = options->values->pdata[i];
        if (g_str_equal(option->name, "source"))
            lines = read_moved(option->text, path);
    }
    if (lines || g_path_is_absolute(path))
        return lines ? lines : read_source("/", path);
    lines = read_relative(program, path);
    return lines ? lines : read_relative(program, line->path);
}

bool sources_were_rebuilt(const struct program *program) {
    size_t size;
    const void *stored = g_bytes_get_data(program->file, &size);
    off_t size_now = size_of(program->path);
    if (size_now != (off_t)size)
        return size_now > 0;
    g_autofree char *bytes = NULL;
    size_t read;
    return g_file_get_contents(program->path, &bytes, &read, NULL) &&
           (read != size || memcmp(bytes, stored, size) != 0);
}
