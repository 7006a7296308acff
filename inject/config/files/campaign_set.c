#include "inject/config/files/campaign_set.h"

#include <fnmatch.h>

#include "base/closest_name.h"
#include "base/file.h"
#include "inject/config/files/matrix.h"
#include "inject/sources/verified_sources.h"

enum { FILE_LIMIT = 16 << 20 };

static bool is_campaign_file(const char *path) {
    return file_has_extension(path, "yaml") || file_has_extension(path, "yml");
}

static struct yaml *read_root(const char *path, GError **error) {
    g_autoptr(GBytes) file = file_read(path, error);
    if (file && g_bytes_get_size(file) > FILE_LIMIT) {
        error_set(error, ERROR_BAD_INPUT,
                  "%s is over %d MB; move large inputs to files of their own", path,
                  FILE_LIMIT >> 20);
        return NULL;
    }
    OWNED(yaml) root = file ? yaml_parse(path, file, error) : NULL;
    return root && yaml_expect(root, YAML_MAP, error) ? g_steal_pointer(&root) : NULL;
}

// Puts each label's value where the text has {KEY}.
static void substitute_labels(GString *text, const struct config *config) {
    for (unsigned i = 0; i < config->labels.count; i++) {
        const char *label = config->labels.items[i]->text, *equals = strchr(label, '=');
        if (!equals)
            continue;
        g_autofree char *key = g_strdup_printf("{%.*s}", (int)(equals - label), label);
        g_string_replace(text, key, equals + 1, 0);
    }
}

static void substitute_labels_in_paths(struct config *config) {
    for (unsigned i = 0; i < config->settings->len; i++) {
        struct setting *setting = config->settings->pdata[i];
        size_t start, end;
        if (setting->option->is_whole_file || !strchr(setting->text, '{') ||
            !entry_find_path(setting->option, setting->text, &start, &end))
            continue;
        GString *text = g_string_new(setting->text);
        substitute_labels(text, config);
        g_free(setting->text);
        setting->text = g_string_free(text, false);
    }
}

static char *name_of_cell(const struct cell *cell, const char *path, GError **error) {
    const struct setting *given = cell->config->name;
    g_autofree char *stem = file_stem(path);
    g_autoptr(GString) name = g_string_new(given ? given->text : cell->omits_file_stem ? "" : stem);
    bool is_pattern = given && strchr(given->text, '{');
    substitute_labels(name, cell->config);
    if (is_pattern && strchr(name->str, '{')) {
        error_set(error, ERROR_BAD_INPUT, "put the name of an axis or a label in the braces");
        prefix_error_with_setting(given, error);
        return NULL;
    }
    for (unsigned i = 0; !is_pattern && i < cell->words->len; i++)
        g_string_append_printf(name, "%s%s", name->len ? "-" : "", (char *)cell->words->pdata[i]);
    return g_string_free(g_steal_pointer(&name), false);
}

static bool add_cell(struct campaign_set *set, struct cell *cell, GHashTable *taken,
                     GError **error) {
    if (!cell->config->experiment.system.program)
        return yaml_refuse(cell->node, error, "no program is named; add `program: FILE.elf`");
    char *name = name_of_cell(cell, set->path, error);
    if (!name)
        return false;
    g_ptr_array_add(set->names, name);
    if (!g_hash_table_add(taken, name))
        return yaml_refuse(cell->node, error,
                           "two campaigns would be named '%s'; tell them apart with `name:`", name);
    config_set(cell->config, OPTION(name), name, NULL);
    g_ptr_array_add(set->campaigns, g_steal_pointer(&cell->config));
    return true;
}

static bool add_file(struct campaign_set *set, const struct config *command_line, GError **error) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    OWNED(yaml) root = read_root(set->path, error);
    g_autoptr(GPtrArray) cells = root ? matrix_expand(root, command_line, error) : NULL;
    for (unsigned i = 0; cells && i < cells->len; i++) {
        struct cell *cell = cells->pdata[i];
        entries_override(cell->config, command_line);
        substitute_labels_in_paths(cell->config);
        if (!add_cell(set, cell, taken, error))
            return false;
    }
    return cells != NULL;
}

// In RESULTS.db:CAMPAIGN, or NULL. Either part may hold colons of its own.
static const char *find_separator(const char *word) {
    if (g_file_test(word, G_FILE_TEST_EXISTS))
        return NULL;
    for (const char *colon = strchr(word, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *path = g_strndup(word, (size_t)(colon - word));
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return colon;
    }
    return NULL;
}

// The stored campaign's setting with the same option and text, which brings its file; or `given`.
static const struct setting *stored_or_given(const struct config *stored,
                                             const struct setting *given) {
    for (unsigned i = 0; i < stored->settings->len; i++) {
        const struct setting *setting = stored->settings->pdata[i];
        if (setting->file && setting_is_of(setting, given->option) &&
            g_str_equal(setting->text, given->text))
            return setting;
    }
    return given;
}

static struct config *with_stored_program(const struct config *command_line, const char *word,
                                          const char *separator, GError **error) {
    g_autofree char *path = g_strndup(word, (size_t)(separator - word));
    OWNED(store) store = store_open(path, STORE_READ, error);
    OWNED(stored_campaign) campaign = store ? reader_campaign(store, separator + 1, error) : NULL;
    OWNED(config) stored = campaign ? reader_config(store, campaign, error) : NULL;
    if (!stored)
        return NULL;
    struct config *config = config_new();
    for (unsigned i = 0; i < command_line->settings->len; i++)
        config_add(config, stored_or_given(stored, command_line->settings->pdata[i]), NULL);
    config_take_program(config, stored);
    g_autoptr(GPtrArray) records = key_values_all(campaign->text_facts, SOURCE_FACT);
    for (unsigned i = 0; i < records->len; i++)
        config_set(config, OPTION(source_records), records->pdata[i], NULL);
    return config;
}

static bool add_program(struct campaign_set *set, const struct config *command_line,
                        GError **error) {
    const char *path = set->path, *separator = find_separator(path);
    struct config *config = separator ? with_stored_program(command_line, path, separator, error)
                                      : config_copy(command_line);
    if (!config)
        return false;
    if (!separator)
        config_set(config, OPTION(experiment.system.program), path, NULL);
    g_ptr_array_add(set->campaigns, config);
    g_ptr_array_add(set->names, config_campaign_name(config));
    return true;
}

struct selection {
    const struct campaign_set *set;
    bool *is_chosen;
};

static bool refuse_pattern(const struct campaign_set *set, const char *pattern, GError **error) {
    enum { SHOWN = 8 };
    struct suggestion nearest = {.typed = pattern};
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; i < set->names->len; i++) {
        const char *name = set->names->pdata[i];
        suggest(&nearest, name);
        if (i <= SHOWN)
            g_string_append_printf(list, "%s%s", i ? ", " : "", i < SHOWN ? name : "...");
    }
    if (nearest.best)
        return refuse(error, "%s has no such campaign; did you mean %s?", set->path, nearest.best);
    return refuse(error, "%s has no such campaign; choose from %s", set->path, list->str);
}

// As in a database, an exact name wins over a glob.
static bool choose(void *context, struct setting *setting, GError **error) {
    const struct selection *selection = context;
    GPtrArray *names = selection->set->names;
    unsigned exact = 0;
    bool is_exact = g_ptr_array_find_with_equal_func(names, setting->text, g_str_equal, &exact);
    bool has_match = false;
    for (unsigned i = 0; i < names->len; i++)
        if (is_exact ? i == exact : fnmatch(setting->text, names->pdata[i], 0) == 0)
            has_match = selection->is_chosen[i] = true;
    return has_match || refuse_pattern(selection->set, setting->text, error);
}

static bool drop_unchosen(struct campaign_set *set, GError **error) {
    const struct config *config = set->campaigns->pdata[0];
    if (config->campaigns.count == 0)
        return true;
    g_autofree bool *is_chosen = g_new0(bool, set->names->len);
    if (!settings_resolve(config->campaigns, choose, &(struct selection){set, is_chosen}, error))
        return false;
    for (unsigned i = set->names->len; i-- > 0;) {
        if (is_chosen[i])
            continue;
        g_ptr_array_remove_index(set->names, i);
        g_ptr_array_remove_index(set->campaigns, i);
    }
    return true;
}

struct campaign_set *campaign_set_new(const struct config *command_line, const char *path,
                                      GError **error) {
    OWNED(campaign_set)
    set = OBJECT_NEW(campaign_set, .path = path,
                     .is_file = is_campaign_file(path) && !find_separator(path));
    set->campaigns = OWN_LIST(set, config_free);
    set->names = OWN(set, g_ptr_array_new_null_terminated(1, g_free, true), g_ptr_array_unref);
    set->files = OWN_TABLE(set, NULL);
    set->sources = OWN(set, source_records_new(), source_records_free);
    if (!(set->is_file ? add_file : add_program)(set, command_line, error) ||
        !drop_unchosen(set, error))
        return NULL;
    set->common = set->campaigns->pdata[0];
    return g_steal_pointer(&set);
}

bool campaign_set_is_large(const struct campaign_set *set) {
    return set->campaigns->len > MOST_CAMPAIGNS_IN_FULL;
}

// It gives known files to the settings that lack theirs, and learns those of the others.
static void share_files(struct campaign_set *set, const struct config *config) {
    for (unsigned i = 0; i < config->settings->len; i++) {
        struct setting *setting = config->settings->pdata[i];
        g_autofree char *key = g_strconcat(setting->option->name, " ", setting->text, NULL);
        const struct setting *known = g_hash_table_lookup(set->files, key);
        if (known && !setting->file) {
            setting->file = g_bytes_ref(known->file);
            setting->program = object_ref(known->program);
        } else if (!known && setting->file) {
            g_hash_table_insert(set->files, g_steal_pointer(&key), setting);
        }
    }
}

static struct campaign *plan(struct campaign_set *set, unsigned index, struct planning planning,
                             GError **error) {
    const struct config *config = set->campaigns->pdata[index];
    const char *path = set->common->database;
    bool must_open = !planning.store && path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    OWNED(store) opened = must_open ? store_open(path, STORE_READ, NULL) : NULL;
    planning.store = must_open ? opened : planning.store;
    share_files(set, config);
    struct campaign *campaign = campaign_plan(config, &planning, error);
    share_files(set, config);
    if (!campaign)
        campaign_set_prefix_error(set, index, error);
    return campaign;
}

struct campaign *campaign_set_plan(struct campaign_set *set, unsigned index, struct store *store,
                                   GError **error) {
    return plan(set, index, (struct planning){store, .sources = set->sources}, error);
}

struct campaign *campaign_set_check(struct campaign_set *set, unsigned index, struct store *store,
                                    GError **error) {
    return plan(set, index, (struct planning){store, .is_only_checked = true}, error);
}

bool campaign_set_prefix_error(const struct campaign_set *set, unsigned index, GError **error) {
    const struct config *config = set->campaigns->pdata[index];
    if (!set->is_file || !error || !*error)
        return false;
    if (!error_is_located(*error))
        setting_locate(config->experiment.system.program, error);
    if (set->names->len > 1) {
        g_autofree char *cause = (*error)->message;
        (*error)->message =
            g_strdup_printf("%s (campaign %s)", cause, (char *)set->names->pdata[index]);
    }
    return false;
}
