#include "inject/sources/source_search.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { SOURCE_BYTE_LIMIT = 8 << 20 };

static bool is_source(const char *path) {
    struct stat file;
    return g_regex_match_simple(LINES_SOURCE_SUFFIX "\\z", path, G_REGEX_RAW | G_REGEX_CASELESS,
                                0) &&
           stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0 &&
           file.st_size <= SOURCE_BYTE_LIMIT;
}

// The file's real path must begin with `prefix`.
static void add_if_source(GPtrArray *found, const char *folder, const char *name,
                          const char *prefix) {
    g_autofree char *joined = g_build_filename(folder, name, NULL);
    g_autofree char *path = realpath(joined, NULL);
    if (path && g_str_has_prefix(path, prefix) && is_source(path))
        g_ptr_array_add(found, g_steal_pointer(&path));
}

static char *path_of(const struct line *line) {
    bool has_folder = line->folder && !g_path_is_absolute(line->path);
    return g_strdelimit(g_build_filename(has_folder ? line->folder : "", line->path, NULL), "\\",
                        '/');
}

static void add_relative(GPtrArray *found, const struct program *program, const char *path) {
    g_autofree char *folder = g_canonicalize_filename(program_as_linked(program)->path, NULL);
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        add_if_source(found, folder, path, "");
    }
    add_if_source(found, ".", path, "");
}

GPtrArray *search_as_compiled(const struct program *program, const struct line *line) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = path_of(line);
    if (g_path_is_absolute(path))
        add_if_source(found, "/", path, "");
    else
        add_relative(found, program, path);
    if (!g_path_is_absolute(line->path))
        add_relative(found, program, line->path);
    // A `.file` directive in assembly replaces the path by a bare name, so the folder is lost.
    if (g_regex_match_simple("\\.(s|sx|asm)\\z", path, G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
        g_autofree char *folder = g_path_get_dirname(program_as_linked(program)->path);
        add_if_source(found, folder, lines_file_name(path), "");
    }
    return found;
}

// A moved tree keeps the end of each path, so the longest end comes first.
GPtrArray *search_source_folders(struct setting_list folders, const struct line *line) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = path_of(line);
    for (unsigned i = 0; i < folders.count; i++) {
        g_autofree char *folder = realpath(folders.items[i]->text, NULL);
        g_autofree char *prefix = folder ? g_build_filename(folder, "/", NULL) : NULL;
        for (const char *end = path; folder && end && *end; end = strchr(end + 1, '/'))
            add_if_source(found, folder, end, prefix);
    }
    return found;
}
