#include "inject/config/options.h"

#include "base/yaml.h"

const struct option_spec *option_named(const struct option_spec *const *groups, const char *name) {
    for (; *groups; groups++)
        for (const struct option_spec *option = *groups; option->name; option++)
            if (yaml_same_word(option->name, name))
                return option;
    return NULL;
}

const struct option_spec *campaign_option_named(const char *name) {
    const struct option_spec *program = all_options[0];
    return yaml_same_word(program->name, name) ? program : option_named(campaign_options, name);
}

const struct option_spec *option_at(size_t offset) {
    for (const struct option_spec *const *group = all_options; *group; group++)
        for (const struct option_spec *option = *group; option->name; option++)
            if (option->offset == offset)
                return option;
    g_assert_not_reached();
}

bool option_is_among(const struct option_spec *option, const struct option_spec *const *options) {
    while (*options && (*options)->offset != option->offset)
        options++;
    return *options != NULL;
}

// A switch that changes no result, such as --yes, is advised as a flag even for a file.
static bool is_advised_as_key(const char *name) {
    const struct option_spec *option = campaign_option_named(name);
    return option && (option->argument || option->role != ROLE_NONE);
}

// The option that the text begins with, in backquotes; or NULL.
static const struct option_spec *option_in_quotes(const char *text) {
    size_t length = *text == '`' ? strspn(text + 1, G_CSET_a_2_z "-") : 0;
    g_autofree char *name = length && text[length + 1] == '`' ? g_strndup(text + 1, length) : NULL;
    return name ? option_named(all_options, name) : NULL;
}

const struct option_spec *option_first_in(const char *message) {
    for (; *message; message++)
        if (option_in_quotes(message))
            return option_in_quotes(message);
    return NULL;
}

static char *render(const char *message, bool prefers_keys) {
    if (!message)
        return NULL;
    GString *text = g_string_new(NULL);
    while (*message) {
        const struct option_spec *option = option_in_quotes(message);
        if (option) {
            const char *name = option->name;
            g_string_append_printf(text, prefers_keys && is_advised_as_key(name) ? "`%s:`" : "--%s",
                                   name);
            message += strlen(name) + 2;
        } else {
            g_string_append_c(text, *message++);
        }
    }
    return g_string_free(text, false);
}

char *options_render_flags(const char *message) {
    return render(message, false);
}

char *options_render_error(const GError *error) {
    return render(error->message, error_is_in_file(error));
}
