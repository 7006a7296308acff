#include "inject/campaign/stored_paths.h"

#include "base/file.h"
#include "inject/config/identity.h"
#include "inject/observe/environment_plugin.h"

#define FOLDER_FACT "folder"
#define LIBRARY_FACT "library"

void origin_record(struct setting_list settings, struct key_values *facts) {
    g_autofree char *folder = g_get_current_dir();
    key_values_add(facts, FOLDER_FACT, folder);
    g_autoptr(GPtrArray) environments = settings_texts(settings);
    for (unsigned i = 0; i < environments->len; i++) {
        g_autofree char *name =
            g_strndup(environments->pdata[i], strcspn(environments->pdata[i], ":"));
        g_autofree char *path = environment_is_bundled(name) || settings.items[i]->hosted
                                    ? NULL
                                    : file_absolute(NULL, name);
        // A colon would end the library's name.
        key_values_add(facts, LIBRARY_FACT, path && !strchr(path, ':') ? path : name);
    }
}

// Format 1 does not have the folder, which is then most likely this one or the database's.
char *origin_path(const struct stored_campaign *campaign, const char *database, const char *path) {
    const char *folder = key_values_last(campaign->text_facts, FOLDER_FACT);
    if (folder || g_file_test(path, G_FILE_TEST_EXISTS))
        return file_absolute(folder, path);
    g_autofree char *beside = g_path_get_dirname(database);
    return file_absolute(beside, path);
}

// NULL if it is unknown. Format 1 has only hashes, which change with each build of flipsim, so
// there the bundled ones are recognised by what they observe.
static const char *library_of(const struct stored_campaign *campaign, unsigned index) {
    g_autoptr(GPtrArray) libraries = key_values_all(campaign->text_facts, LIBRARY_FACT);
    if (index < libraries->len)
        return libraries->pdata[index];
    g_autoptr(GPtrArray) bundled = g_ptr_array_new();
    for (unsigned i = 0; i < campaign->observations->len; i++) {
        const char *name = environment_bundled_observing(campaign->observations->pdata[i]);
        if (name)
            g_ptr_array_add(bundled, (char *)name);
    }
    bool are_all_bundled = bundled->len == campaign->config->experiment.loops.environments.count;
    return are_all_bundled ? bundled->pdata[index] : NULL;
}

char *origin_required_hash(const struct stored_campaign *campaign, unsigned index,
                           const char *given) {
    g_autofree char *name = g_strndup(given, strcspn(given, ":"));
    const char *library = library_of(campaign, index);
    if (library && environment_is_bundled(name) && g_ascii_strcasecmp(library, name) == 0)
        return NULL;
    g_autoptr(GPtrArray) environments =
        settings_texts(campaign->config->experiment.loops.environments);
    const char *hash = environments->pdata[index];
    hash += g_str_has_prefix(hash, LIBRARY_HASH_PREFIX) ? strlen(LIBRARY_HASH_PREFIX) : 0;
    return g_strndup(hash, strcspn(hash, ":"));
}

void origin_add_environments(const struct stored_campaign *campaign, struct config *config) {
    struct setting_list environments = campaign->config->experiment.loops.environments;
    for (unsigned i = 0; i < environments.count; i++) {
        const char *stored = environments.items[i]->text;
        const char *library = library_of(campaign, i);
        g_autofree char *value =
            g_strconcat(library ? library : "LIBRARY", stored + strcspn(stored, ":"), NULL);
        config_set(config, OPTION(experiment.loops.environments), value, NULL);
    }
}
