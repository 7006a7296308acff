// Lists the programs that can be opened.
#include <elf.h>

#include "base/file.h"
#include "cli/workbench/workbench.h"
#include "metrics/render/escape.h"

enum { VISITED_LIMIT = 50000, PROGRAM_LIMIT = 1000 };

// Every core is of 32 bits, which leaves out the host's own programs.
static bool is_executable(const char *path) {
    Elf32_Ehdr header;
    FILE *stream = file_check_confines(path, NULL) ? fopen(path, "rb") : NULL;
    bool is_read = stream && fread(&header, sizeof header, 1, stream) == 1;
    if (stream)
        (void)fclose(stream);
    return is_read && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_ident[EI_CLASS] == ELFCLASS32 &&
           (header.e_type == ET_EXEC || header.e_type == GUINT16_SWAP_LE_BE(ET_EXEC));
}

static bool is_program(const char *path, const char *name) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    if (g_regex_match_simple("\\.(srec|s19|s28|s37|mot|hex|ihex)\\z", name,
                             G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return file_check_confines(path, NULL);
    return (!strchr(name, '.') || file_has_extension(name, "elf") ||
            file_has_extension(name, "out") || file_has_extension(name, "axf")) &&
           is_executable(path);
}

static int compare_paths(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

// Nearer folders come first, in case there are too many. `top` is empty for the current folder.
static GPtrArray *find_programs(const char *top, bool *is_cut) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(top));
    unsigned visited = 0;
    for (unsigned i = 0; i < folders->len && !*is_cut; i++) {
        const char *folder = folders->pdata[i];
        g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
        for (const char *name; entries && !*is_cut && (name = g_dir_read_name(entries));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            *is_cut = ++visited == VISITED_LIMIT || found->len == PROGRAM_LIMIT;
            if (name[0] == '.')
                continue;
            if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                g_ptr_array_add(folders, g_steal_pointer(&path));
            else if (is_program(path, name))
                g_ptr_array_add(found, g_steal_pointer(&path));
        }
    }
    g_ptr_array_sort(found, compare_paths);
    return found;
}

static json_t *examples_json(const char *folder) {
    json_t *list = json_array();
    g_autoptr(GPtrArray) paths = folder ? find_programs(folder, &(bool){false}) : NULL;
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autofree char *name = file_stem(paths->pdata[i]);
        g_autofree char *parent = g_path_get_dirname(paths->pdata[i]);
        json_array_append_new(list, json_pack("{so so so}", "path", text_json(paths->pdata[i]),
                                              "name", text_json(name), "board",
                                              text_json(lines_file_name(parent))));
    }
    return list;
}

json_t *files_endpoint(struct workbench *workbench, const json_t *parameters G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED) {
    bool is_cut = false;
    g_autoptr(GPtrArray) programs = find_programs("", &is_cut);
    return json_pack("{so so sb}", "programs", text_list_json(programs), "examples",
                     examples_json(workbench->examples), "isCut", is_cut);
}
