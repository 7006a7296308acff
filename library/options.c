#include "library/options.h"

#include "base/closest_name.h"
#include "base/shell_quote.h"
#include "inject/config/files/campaign_writer.h"
#include "inject/observe/environment_plugin.h"
#include "metrics/render/format_choice.h"

static const struct {
    const char *name;
    const struct option_spec *const *groups;
} commands[] = {
    [FLIPSIM_RUN] = {"run", run_options},
    [FLIPSIM_INJECT] = {"inject", inject_options},
    [FLIPSIM_CAMPAIGN] = {"campaign", campaign_options},
    [FLIPSIM_REPORT] = {"report", report_options},
    [FLIPSIM_REPLAY] = {"replay", replay_options},
};

// These wait for a debugger, start other programs, or print on the side.
static bool needs_front_end(enum flipsim_command command, const struct option_spec *option) {
    return option->offset - offsetof(struct config, debug) < sizeof(struct debug_config) ||
           option_is_among(option, OPTIONS(OPTION(cluster.slurm_shards), OPTION(cluster.sbatch),
                                           OPTION(explains))) ||
           (command == FLIPSIM_RUN && option_is_among(option, OPTIONS(OPTION(format))));
}

static enum flipsim_option_type type_of(const struct option_spec *option) {
    return !option->argument                                         ? FLIPSIM_SWITCH
           : option->type == OPTION_NUMBER && !option->word_for_most ? FLIPSIM_COUNT
           : option->type == OPTION_SHARE                            ? FLIPSIM_SHARE
           : option->type == OPTION_CHOICE                           ? FLIPSIM_CHOICE
                                                                     : FLIPSIM_TEXT;
}

static void describe_all(struct flipsim_options *options) {
    const struct option_spec *const *groups = commands[options->command].groups;
    for (const struct option_spec *const *group = groups; *group; group++) {
        for (const struct option_spec *spec = *group; spec->name; spec++) {
            if (spec != option_named(groups, spec->name) || needs_front_end(options->command, spec))
                continue;
            struct flipsim_option option = {
                spec->name,
                spec->help,
                spec->argument,
                spec->default_text,
                spec->type == OPTION_CHOICE ? spec->choices : NULL,
                type_of(spec),
                spec->repeats,
                spec->takes_map,
            };
            g_array_append_val(options->described, option);
        }
    }
}

struct flipsim_options *options_from_config(enum flipsim_command command,
                                            const struct config *config,
                                            const struct front_end *front_end) {
    struct flipsim_options *options = OBJECT_NEW(flipsim_options, command, .front_end = front_end);
    options->environments = OWN_LIST(options, object_free);
    options->config = OWN(options, config ? config_copy(config) : config_new(), config_free);
    options->described = OWN_ARRAY(options, struct flipsim_option);
    if (!front_end)
        describe_all(options);
    return options;
}

struct flipsim_options *flipsim_options_new(enum flipsim_command command) {
    return command < G_N_ELEMENTS(commands) ? options_from_config(command, NULL, NULL) : NULL;
}

void flipsim_options_free(struct flipsim_options *options) {
    object_free(options);
}

struct flipsim_options *options_for_call(const struct flipsim_options *given,
                                         enum flipsim_command command, GError **error) {
    if (!given)
        return flipsim_options_new(command);
    if (given->command != command) {
        error_set(error, ERROR_BAD_INPUT, "these are options of %s; give those of %s",
                  commands[given->command].name, commands[command].name);
        return NULL;
    }
    struct flipsim_options *options = options_from_config(command, given->config, given->front_end);
    options->warn = given->warn;
    options->warn_context = given->warn_context;
    for (unsigned i = 0; i < given->environments->len; i++)
        g_ptr_array_add(options->environments, object_ref(given->environments->pdata[i]));
    return options;
}

const struct flipsim_option *flipsim_options_describe(const struct flipsim_options *options,
                                                      size_t index) {
    const GArray *described = options->described;
    return index < described->len ? &g_array_index(described, struct flipsim_option, index) : NULL;
}

static const struct option_spec *find_option(const struct flipsim_options *options,
                                             const char *name, GError **error) {
    const char *command = commands[options->command].name;
    const struct option_spec *option = option_named(commands[options->command].groups, name);
    if (option && !needs_front_end(options->command, option))
        return option;
    struct suggestion nearest = {.typed = name};
    for (size_t i = 0; flipsim_options_describe(options, i); i++)
        suggest(&nearest, flipsim_options_describe(options, i)->name);
    if (option)
        error_set(error, ERROR_BAD_INPUT, "`%s` is only for the command, flipsim %s", option->name,
                  command);
    else if (nearest.best)
        error_set(error, ERROR_BAD_INPUT, "%s has no option '%s'; did you mean `%s`?", command,
                  name, nearest.best);
    else
        error_set(error, ERROR_BAD_INPUT, "%s has no option '%s'", command, name);
    return NULL;
}

static struct setting *set_option(struct flipsim_options *options, const char *name,
                                  const char *value, GError **error) {
    const struct option_spec *option = find_option(options, name, error);
    if (!option)
        return NULL;
    if (!option->argument == !value)
        return config_set(options->config, option, value ? value : "", error);
    if (value)
        error_set(error, ERROR_BAD_INPUT, "`%s` is a switch, and takes no value", option->name);
    else
        error_set(error, ERROR_BAD_INPUT, "`%s` needs a value: %s", option->name, option->argument);
    return NULL;
}

bool flipsim_options_set(struct flipsim_options *options, const char *name, const char *value,
                         struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    return set_option(options, name, value, &cause) || error_publish(cause, error);
}

bool flipsim_options_add_environment(struct flipsim_options *options, const char *name,
                                     const char *identity,
                                     const struct flipsim_environment *environment, void *context,
                                     struct flipsim_error **error) {
    g_autoptr(GError) cause = NULL;
    // A colon would begin an argument.
    g_autofree char *text = g_strdelimit(g_strconcat("<", name, ">", NULL), ":", '_');
    struct setting *setting = set_option(options, "environment", text, &cause);
    if (!setting)
        return error_publish(cause, error);
    struct hosted_environment *hosted =
        OBJECT_NEW(hosted_environment, *environment, .context = context);
    hosted->digest =
        OWN(hosted, g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1), g_free);
    g_ptr_array_add(options->environments, hosted);
    setting->hosted = hosted;
    return true;
}

void flipsim_environment_fail(struct flipsim_target *target, const char *message) {
    environment_fail(target, message);
}

void flipsim_options_on_warning(struct flipsim_options *options,
                                void (*warn)(void *context, const char *message), void *context) {
    options->warn = warn;
    options->warn_context = context;
}

static bool check_writable(const struct flipsim_options *options, struct flipsim_error **error) {
    return options->environments->len == 0 ||
           error_publish_refusal(error, "an `environment` of the calling program cannot be written "
                                        "down; build it as a library");
}

char *flipsim_options_as_command(const struct flipsim_options *options, const char *operand,
                                 struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    if (!check_writable(options, error))
        return NULL;
    g_autofree char *path = g_strconcat(operand[0] == '-' ? "./" : "", operand, NULL);
    g_autofree char *word = shell_word(path);
    g_autofree char *flags = config_shell_words(options->config);
    return g_strconcat("flipsim ", commands[options->command].name, " ", word, flags, NULL);
}

char *flipsim_options_as_yaml(const struct flipsim_options *options, const char *program,
                              struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    if (!check_writable(options, error))
        return NULL;
    OWNED(flipsim_options) own = options_for_call(options, FLIPSIM_CAMPAIGN, &cause);
    char *text = own ? campaign_file_text(own->config, program, &cause) : NULL;
    if (!text)
        error_publish(cause, error);
    return text;
}

static ssize_t drop_bytes(void *cookie G_GNUC_UNUSED, const char *bytes G_GNUC_UNUSED,
                          size_t size) {
    return (ssize_t)size;
}

static void close_stream(FILE *stream) {
    (void)fclose(stream);
}

struct kept_printer {
    struct printer printer;
    struct markup markup;
};

static void pass_warning(void *context, const char *warning) {
    const struct flipsim_options *options = context;
    if (options->warn)
        options->warn(options->warn_context, warning);
}

const struct printer *options_printer(struct flipsim_options *options, FILE *stream,
                                      unsigned format) {
    struct kept_printer *kept = OWN(options, g_new0(struct kept_printer, 1), g_free);
    kept->printer = options->front_end ? *options->front_end->messages
                                       : (struct printer){.warn = pass_warning,
                                                          .context = options,
                                                          .name_settings = options_render_flags};
    kept->printer.stream =
        stream ? stream
               : OWN(options, fopencookie(NULL, "w", (cookie_io_functions_t){.write = drop_bytes}),
                     close_stream);
    return printer_choose_format(&kept->printer, &kept->markup, format);
}

void options_warn_of_board(struct flipsim_options *options, const struct board *board) {
    struct printer plain = {.warn = pass_warning, .context = options};
    print_and_clear_warnings(options->front_end ? options->front_end->messages : &plain,
                             board->warnings);
}
