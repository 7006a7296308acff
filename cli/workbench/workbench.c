#include "cli/workbench/workbench.h"

#include "base/file.h"
#include "inject/observe/environment_plugin.h"
#include "sim/compiler/toolchain.h"

#define DEFAULT_DATABASE "results.db"

static char *library_of(const struct setting *environment) {
    return g_strndup(environment->text, strcspn(environment->text, ":"));
}

static bool check_library(void *context G_GNUC_UNUSED, struct setting *setting, GError **error) {
    g_autofree char *library = library_of(setting);
    return environment_is_bundled(library) || g_file_test(library, G_FILE_TEST_IS_REGULAR) ||
           refuse(error, "there is no such file; give a library's path");
}

// A library may take its argument for a path, so that too must come from the command line.
static bool check_named(void *context, struct setting *setting, GError **error) {
    const struct setting_list *named = context;
    g_autofree char *library = library_of(setting);
    for (unsigned i = 0; i < named->count; i++) {
        g_autofree char *own = library_of(named->items[i]);
        if (files_are_same(own, library) &&
            g_str_equal(named->items[i]->text + strlen(own), setting->text + strlen(library)))
            return true;
    }
    return environment_is_bundled(library) ||
           refuse(error, "the workbench loads only what its command line names; start flipsim "
                         "serve again with this `environment`");
}

bool workbench_check_environments(const struct workbench *workbench, const struct config *config,
                                  GError **error) {
    struct setting_list named = workbench->config->experiment.loops.environments;
    return settings_resolve(config->experiment.loops.environments, check_named, &named, error);
}

// A link could lead out of the folder.
static bool check_database(const char *path, bool is_named, GError **error) {
    if (!is_named && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return refuse(error, "%s is a symbolic link; to follow it, name it with `db`", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (store_is_blank(path))
        return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
               refuse(error, "there is no folder %s; check the path of `db`", folder);
    OWNED(store) store = store_open(path, STORE_READ, error);
    return store != NULL;
}

struct workbench *workbench_new(struct config *config, const char *program, GError **error) {
    const char *database = config->database ? config->database : DEFAULT_DATABASE;
    g_autoptr(GBytes) file = program ? file_read(program, error) : NULL;
    if ((program && !file) || !check_database(database, config->database != NULL, error) ||
        !settings_resolve(config->experiment.loops.environments, check_library, NULL, error))
        return NULL;
    struct workbench *workbench = g_new0(struct workbench, 1);
    workbench->config = config;
    workbench->database = database;
    workbench->program = program;
    g_autofree char *bundled = toolchain_find_sources(NULL);
    workbench->examples = toolchain_find_examples();
    g_autofree char *runtime = bundled ? g_build_filename(bundled, "runtime", NULL) : NULL;
    file_confine(NAMES(".", program ? program : ".", workbench->examples, runtime), database);
    for (const char *const *folder = NAMES(".", workbench->examples); *folder; folder++)
        config_set(config, OPTION(report.sources), *folder, NULL);
    workbench->source_folders = config->report.sources;
    workbench->cache = campaign_cache_new(database, workbench->source_folders);
    workbench->queue = campaign_queue_new(database);
    return workbench;
}

void workbench_close(struct workbench *workbench) {
    g_mutex_lock(&workbench->storing);
    campaign_queue_close(workbench->queue);
}
