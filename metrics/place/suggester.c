#include "metrics/place/suggester.h"

#include <dlfcn.h>

#include "base/file.h"
#include "metrics/place/build/switch_headers.h"

static bool check_source(const char *path, GBytes *file, GError **error) {
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    if (size > SOURCE_BYTE_LIMIT)
        return refuse(error, "%s is larger than %d MB; split it", path, SOURCE_BYTE_LIMIT >> 20);
    return size == 0 || !memchr(bytes, 0, size) ||
           refuse(error, "%s is binary or UTF-16; name C source that is saved as UTF-8", path);
}

static bool load(__typeof__(suggest_candidates) **function, GError **error) {
    g_autofree char *path = file_module_path("suggest.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return give_up(error, "this flipsim was built without libclang, which `suggest` needs; "
                              "install libclang-dev and run cmake again, or run ./dev build");
    void *module = dlopen(path, RTLD_NOW);
    *function = module ? dlsym(module, "suggest_candidates") : NULL;
    return *function || give_up(error, "`suggest` needs libclang (%s); install it", dlerror());
}

static bool read_flags(void *flags, struct setting *setting, GError **error) {
    g_auto(GStrv) words = NULL;
    if (setting->text[strspn(setting->text, " \t\n")] &&
        !g_shell_parse_argv(setting->text, NULL, &words, NULL))
        return refuse(error, "a quote is not closed; write the flags as in a shell");
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(flags, g_strdup(*word));
    return true;
}

char *suggester_annotate(const char *path, struct setting_list cflags, bool adds_self_checking,
                         unsigned *count, GError **error) {
    g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) file =
        settings_resolve(cflags, read_flags, flags, error) ? file_read(path, error) : NULL;
    __typeof__(suggest_candidates) *function;
    if (!file || !check_source(path, file, error) || !load(&function, error))
        return NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    g_autofree char *text = g_strndup(size ? bytes : "", size);
    return function(
        &(struct suggest_request){path, text, flags, assert_header_text, adds_self_checking}, count,
        error);
}
