#include "inject/config/files/campaign_writer.h"

#include "inject/config/files/campaign_set.h"

static bool is_plain(const char *text) {
    return (g_ascii_isalnum(*text) || *text == '/') && g_ascii_strcasecmp(text, "null") != 0 &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./=%+-")];
}

static void append_scalar(GString *yaml, const char *text) {
    if (is_plain(text)) {
        g_string_append(yaml, text);
        return;
    }
    g_string_append_c(yaml, '"');
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        if (letter == '"' || letter == '\\')
            g_string_append_c(yaml, '\\');
        if (letter == ' ' || g_unichar_isgraph(letter))
            g_string_append_unichar(yaml, letter);
        else
            g_string_append_printf(yaml, "\\U%08x", letter);
    }
    g_string_append_c(yaml, '"');
}

static void append_entry(GString *yaml, const struct config *config,
                         const struct option_spec *option) {
    g_autoptr(GPtrArray) values = config_values(config, option);
    g_string_append_printf(yaml, "%s: %s", option->name, values->len > 1 ? "[" : "");
    for (unsigned i = 0; i < values->len; i++) {
        g_string_append(yaml, i ? ", " : "");
        append_scalar(yaml, option->argument ? setting_text(values->pdata[i]) : "true");
    }
    g_string_append(yaml, values->len > 1 ? "]\n" : "\n");
}

char *campaign_file_text(const struct config *command_line, const char *program, GError **error) {
    OWNED(campaign_set) set = campaign_set_new(command_line, program, error);
    if (!set)
        return NULL;
    struct config *config = set->campaigns->pdata[0];
    if (set->is_file || config->experiment.system.program->is_stored) {
        error_set(error, ERROR_BAD_INPUT, "%s is not a program's file; name one", program);
        return NULL;
    }
    // Otherwise the campaign would be named after the file.
    config_set(config, OPTION(name), set->names->pdata[0], NULL);
    g_autoptr(GString) yaml = g_string_new(NULL);
    for (unsigned i = 0; i < config->settings->len; i++) {
        const struct setting *setting = config->settings->pdata[i];
        if (!g_utf8_validate(setting->text, -1, NULL)) {
            setting_forbid(setting, "a campaign file can only hold UTF-8", error);
            return NULL;
        }
        if (setting == config_last(config, setting->option) &&
            setting->option->role != ROLE_PROGRAM)
            append_entry(yaml, config, setting->option);
    }
    GString *whole = g_string_new(NULL);
    append_entry(whole, config, OPTION(experiment.system.program));
    return g_string_free(g_string_append(whole, yaml->str), false);
}
