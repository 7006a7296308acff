#include "metrics/report/output_files.h"

#include "base/file.h"
#include <sys/stat.h>
#include <unistd.h>

bool output_check_plot(const struct setting *path, GError **error) {
    return !path || file_has_extension(path->text, "svg") ||
           setting_forbid(path, "plots are SVG files; give a name that ends in .svg", error);
}

bool output_check_page(const struct setting *path, const char *database, GError **error) {
    struct stat file;
    if (!*path->text)
        return setting_forbid(path, "name the page, such as report.html", error);
    if (g_str_equal(path->text, "-") || stat(path->text, &file) != 0)
        return true;
    if (!S_ISREG(file.st_mode))
        return setting_forbid(
            path, "that is no plain file; name one, or give - for the standard output", error);
    bool is_page = file_has_extension(path->text, "html") || file_has_extension(path->text, "htm");
    return ((is_page || file.st_size == 0) && !files_are_same(path->text, database)) ||
           setting_forbid(path,
                          "the page would overwrite that file; name another, such as report.html",
                          error);
}

bool output_check_folder(const struct setting *path, GError **error) {
    g_autofree char *folder = path ? g_path_get_dirname(path->text) : NULL;
    return !path || access(folder, W_OK) == 0 ||
           refuse(error, "cannot write in %s; check the path", folder) ||
           prefix_error_with_setting(path, error);
}

bool output_save_plot(const struct plot *plot, const struct setting *path, GError **error) {
    g_autofree char *svg = path ? plot_svg(plot) : NULL;
    return !path || file_write(path->text, svg, error);
}
