#include "cli/files/keys.h"

#define IS_AMONG(name, ...) g_strv_contains(NAMES(__VA_ARGS__), name)

static void add_key(GArray *keys, const char *name, bool is_switch) {
    struct key key = {.name = name, .is_switch = is_switch};
    key.merges = IS_AMONG(name, "set", "label");
    key.takes_map =
        key.merges || IS_AMONG(name, "stub", "detected", "corrected", "tolerance", "sbatch");
    key.repeats = key.takes_map ||
                  IS_AMONG(name, "board", "until", "arg", "output", "cut", "in", "not-in", "under",
                           "during", "targets", "log", "environment", "without", "campaign");
    key.is_whole_file = IS_AMONG(name, "db", "campaign", "format", "shard", "slurm", "sbatch");
    g_array_append_val(keys, key);
}

GArray *keys_of_command(const struct command *command) {
    GArray *keys = g_array_new(true, true, sizeof(struct key));
    add_key(keys, "program", false);
    for (int group = 0; group < COMMAND_GROUP_LIMIT && command->groups[group]; group++)
        for (const struct option_spec *spec = command->groups[group]; spec->name; spec++)
            add_key(keys, spec->name, !spec->argument);
    add_key(keys, "format", false);
    return keys;
}

const struct key *keys_find(const GArray *keys, const char *typed) {
    for (const struct key *key = &g_array_index(keys, struct key, 0); key->name; key++)
        if (yaml_same_word(key->name, typed))
            return key;
    return NULL;
}

bool key_find_path(const char *key, const char *text, size_t *start, size_t *end) {
    *start = 0;
    *end = g_str_equal(key, "environment") ? strcspn(text, ":") : strlen(text);
    if (g_str_equal(key, "set")) {
        *start = strcspn(text, "=") + strlen("=@");
        return *start < *end && text[*start - 1] == '@';
    }
    // A bare word names a board or an environment that comes with flipsim.
    if (IS_AMONG(key, "board", "environment"))
        return strcspn(text, "./") < *end;
    return *text && IS_AMONG(key, "program", "db", "input", "from");
}

// The path as it reads from the working folder.
static void rebase_path(const char *key, GString *text, const char *file) {
    g_autofree char *folder = g_path_get_dirname(file);
    size_t start, end;
    if (!key_find_path(key, text->str, &start, &end) || text->str[start] == '/')
        return;
    if (g_str_has_prefix(text->str + start, "~/")) {
        g_string_erase(text, (gssize)start, 1);
        g_string_insert(text, (gssize)start, g_get_home_dir());
    } else if (!g_str_equal(folder, ".")) {
        g_string_insert_c(text, (gssize)start, '/');
        g_string_insert(text, (gssize)start, folder);
    }
}

static bool have_same_name(const char *a, const char *b) {
    size_t length = strcspn(a, "=");
    return length == strcspn(b, "=") && strncmp(a, b, length) == 0;
}

const struct option_value *key_value(const struct key *key, const char *name,
                                     const struct options *options) {
    for (unsigned i = options->values->len; i-- > 0;) {
        const struct option_value *option = options->values->pdata[i];
        if (g_str_equal(option->name, key->name) && (!name || have_same_name(option->text, name)))
            return option;
    }
    return NULL;
}

// A value that merges keeps the place of the one that it replaces, as patches apply in order.
static void put(const struct key *key, struct options *options, const struct option_value *option) {
    const struct option_value *earlier = key->merges ? key_value(key, option->text, options) : NULL;
    unsigned index;
    options_add_copy(options, option);
    if (earlier && g_ptr_array_find(options->values, earlier, &index))
        g_ptr_array_remove_index_fast(options->values, index);
}

static void put_text(const struct key *key, const struct yaml *node, const char *text,
                     struct options *options) {
    g_autofree char *origin = g_strdup_printf("%s:%u", node->path, node->line);
    g_autofree char *name = g_strdup(key->name);
    g_autoptr(GString) value = g_string_new(text);
    rebase_path(key->name, value, node->path);
    put(key, options, &(struct option_value){.name = name, .text = value->str, .origin = origin});
}

static void remove_named(struct options *options, const char *name) {
    for (struct option_value *option; (option = options_find(options, name));)
        g_ptr_array_remove(options->values, option);
}

const char *key_rival(const char *name) {
    static const char *const rivals[][2] = {{"samples", "margin"}, {"shard", "slurm"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
        for (size_t side = 0; side < 2; side++)
            if (g_str_equal(name, rivals[i][side]))
                return rivals[i][!side];
    return NULL;
}

static void make_room(const struct key *key, struct options *options) {
    if (!key->merges)
        remove_named(options, key->name);
    if (key_rival(key->name))
        remove_named(options, key_rival(key->name));
}

void keys_override(const GArray *keys, struct options *options, const struct options *later) {
    for (const struct key *key = &g_array_index(keys, struct key, 0); key->name; key++)
        if (options_find(later, key->name))
            make_room(key, options);
    for (unsigned i = 0; i < later->values->len; i++) {
        const struct option_value *option = later->values->pdata[i];
        const struct key *key = keys_find(keys, option->name);
        if (key)
            put(key, options, option);
        else
            options_add_copy(options, option);
    }
}

// YAML takes the command line's {3, 1, 2} for a map without values.
static bool append_words(GString *text, const struct yaml *words, GError **error) {
    g_string_append_c(text, '{');
    for (unsigned i = 0; i < yaml_count(words); i++) {
        const struct yaml *word = yaml_item(words, i);
        if (word->kind != (word->key ? YAML_EMPTY : YAML_TEXT))
            return yaml_refuse(word, error, "give a list of numbers, such as [3, 1, 2]");
        g_string_append_printf(text, "%s%s", i ? "," : "", word->key ? word->key : word->text);
    }
    g_string_append_c(text, '}');
    return true;
}

bool key_apply_pair(const struct key *key, const char *name, const struct yaml *value,
                    struct options *options, GError **error) {
    g_autoptr(GString) text = g_string_new(name);
    if (value->kind == YAML_EMPTY && key->merges)
        return yaml_refuse(value, error, "%s needs a value; write \"\" for empty text", name);
    if (value->kind != YAML_EMPTY)
        g_string_append_printf(text, "=%s", value->text);
    if (value->kind == YAML_LIST || value->kind == YAML_MAP) {
        if (g_str_equal(key->name, "set") ? !append_words(text, value, error)
                                          : !yaml_expect(value, YAML_TEXT, error))
            return false;
    }
    put_text(key, value, text->str, options);
    return true;
}

static bool add_values(const struct key *key, const struct yaml *node, struct options *options,
                       GError **error) {
    if (node->kind == YAML_TEXT) {
        put_text(key, node, node->text, options);
        return true;
    }
    if (node->kind == YAML_EMPTY)
        return yaml_refuse(node, error, "%s needs a value; give one, or remove it", key->name);
    if (!key->repeats)
        return yaml_refuse(node, error, "%s takes one value%s", key->name,
                           key->is_whole_file ? "" : "; to try each of several, use `matrix:`");
    if (node->kind == YAML_MAP && !key->takes_map)
        return yaml_refuse(node, error,
                           "%s takes a value or a list; put no space after a colon within one",
                           key->name);
    for (unsigned i = 0; i < yaml_count(node); i++) {
        const struct yaml *item = yaml_item(node, i);
        if (item->key ? !key_apply_pair(key, item->key, item, options, error)
                      : !add_values(key, item, options, error))
            return false;
    }
    return true;
}

bool key_apply(const struct key *key, const struct yaml *node, struct options *options,
               GError **error) {
    bool is_on = true;
    if (key->is_switch && !yaml_flag(node, &is_on, error))
        return false;
    // No value takes a default back. Without a default it is more likely a value forgotten.
    bool is_withdrawn =
        !is_on || (node->kind == YAML_EMPTY && (!node->key || options_find(options, key->name)));
    if (is_withdrawn) {
        remove_named(options, key->name);
        return true;
    }
    make_room(key, options);
    if (key->is_switch)
        put_text(key, node, "", options);
    return key->is_switch || add_values(key, node, options, error);
}
