#include "cli/summary/commands.h"

#include <inttypes.h>

#include "cli/escape.h"

static void add_option(GString *command, const char *name, const char *text) {
    g_autofree char *flag = g_strconcat("--", name, NULL);
    escape_shell(g_string_append_c(command, ' '), flag);
    if (*text || g_str_equal(name, "arg"))
        escape_shell(g_string_append_c(command, ' '), text);
}

// Of a library, the database has only the hash.
static void add_stored(GString *command, const struct option_value *option) {
    g_autofree char *library =
        g_str_equal(option->name, "environment")
            ? g_strconcat("LIBRARY", option->text + strcspn(option->text, ":"), NULL)
            : NULL;
    add_option(command, option->name, library ? library : option->text);
}

char *commands_replay_start(const struct tally *tally) {
    GString *command = g_string_new("flipsim replay ");
    escape_shell(command, tally->database);
    return g_string_free(g_string_append_c(command, ' '), false);
}

char *commands_replay_end(const struct tally *tally) {
    const GPtrArray *options = tally->campaign->settings->values;
    GString *command = g_string_new(NULL);
    add_option(command, "campaign", tally->campaign->name);
    for (unsigned i = 0; i < options->len; i++)
        if (g_str_equal(((struct option_value *)options->pdata[i])->name, "environment"))
            add_stored(command, options->pdata[i]);
    return g_string_free(command, false);
}

char *commands_replay(const struct tally *tally, uint64_t id) {
    if (!id)
        return NULL;
    g_autofree char *start = commands_replay_start(tally);
    g_autofree char *end = commands_replay_end(tally);
    return g_strdup_printf("%s%" PRIu64 "%s", start, id, end);
}

char *commands_campaign(const struct tally *tally) {
    const struct stored_campaign *campaign = tally->campaign;
    const GPtrArray *options = campaign->settings->values;
    GString *command = g_string_new("flipsim campaign ");
    escape_shell(command, options_text(campaign->settings, "program"));
    for (unsigned i = 0; i < options->len; i++)
        if (!g_str_equal(((struct option_value *)options->pdata[i])->name, "program"))
            add_stored(command, options->pdata[i]);
    for (unsigned i = 0; i < campaign->labels->len; i++)
        add_option(command, "label", campaign->labels->pdata[i]);
    add_option(command, "name", campaign->name);
    add_option(command, "db", tally->database);
    return g_string_free(command, false);
}
