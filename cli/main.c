// Chooses the command, reads its options, and turns its failure into a message and an exit status.
#include <argp.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "base/suggest.h"
#include "cli/shared_options.h"

static const struct command *const commands[] = {
    &run_command,      &trace_command,   &faults_command,  &inject_command,
    &campaign_command, &report_command,  &compare_command, &replay_command,
    &merge_command,    &metrics_command, &predict_command, &place_command,
};

static const struct option_spec format_option = {"format", "FORMAT",
                                                 "text, csv or json (default: text)"};

// Keys past the characters have no short form.
enum { FIRST_KEY = 256 };

struct parsing {
    const struct command *command;
    GArray *known; // Of struct argp_option, with keys in order.
    struct options *options;
    GPtrArray *arguments;
};

static void print_overview(FILE *stream) {
    fputs(
        "Usage: flipsim COMMAND [OPTION...] FILE\n"
        "Simulate a PowerPC MPC565 or Nios II program, and find the bit flips that corrupt it.\n\n",
        stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`flipsim COMMAND --help` lists a command's options; `flipsim --version` gives the "
          "version.\n",
          stream);
}

static const struct command *find_command(const char *name, GError **error) {
    struct suggestion nearest = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i]->name))
            return commands[i];
        suggest(&nearest, commands[i]->name);
    }
    if (nearest.best)
        error_set(error, ERROR_BAD_INPUT, "there is no command '%s'; did you mean %s?", name,
                  nearest.best);
    else
        error_set(error, ERROR_BAD_INPUT, "there is no command '%s'; flipsim --help lists them",
                  name);
    return NULL;
}

static void add_known(GArray *known, const struct option_spec *spec, int group) {
    struct argp_option option = {
        spec->name, FIRST_KEY + (int)known->len, spec->argument, 0, spec->help, group};
    g_array_append_val(known, option);
}

static GArray *list_options(const struct command *command) {
    GArray *known = g_array_new(true, true, sizeof(struct argp_option));
    for (int group = 0; group < COMMAND_GROUP_LIMIT && command->groups[group]; group++)
        for (const struct option_spec *spec = command->groups[group]; spec->name; spec++)
            add_known(known, spec, group + 1);
    add_known(known, &format_option, COMMAND_GROUP_LIMIT + 1);
    return known;
}

static error_t take_word(int key, char *text, struct argp_state *state) {
    struct parsing *parsing = state->input;
    if (key == ARGP_KEY_ARG) {
        g_ptr_array_add(parsing->arguments, text);
        return 0;
    }
    if (key < FIRST_KEY || key >= FIRST_KEY + (int)parsing->known->len)
        return ARGP_ERR_UNKNOWN;
    const struct argp_option *option =
        &g_array_index(parsing->known, struct argp_option, key - FIRST_KEY);
    options_add(parsing->options, option->name, text ? text : "");
    return 0;
}

static bool check_arguments(const struct command *command, const GPtrArray *arguments,
                            GError **error) {
    if (arguments->len == 0 && command->arguments[0] != '[')
        return refuse(error, "name a file: flipsim %s %s", command->name, command->arguments);
    if (arguments->len > 1 && !g_str_has_suffix(command->arguments, "..."))
        return refuse(error, "'%s' is one argument too many: flipsim %s %s",
                      (char *)arguments->pdata[1], command->name, command->arguments);
    return true;
}

// argv[0] is the command's name.
static bool run_with_words(const struct command *command, int argc, char **argv, GError **error) {
    g_autoptr(GArray) known = list_options(command);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autofree char *title = g_strconcat("flipsim ", command->name, NULL);
    OWNED(options) options = options_new();
    struct parsing parsing = {command, known, options, arguments};
    struct argp argp = {.options = &g_array_index(known, struct argp_option, 0),
                        .parser = take_word,
                        .args_doc = command->arguments,
                        .doc = command->summary};
    argv[0] = title;
    argp_err_exit_status = ERROR_BAD_INPUT;
    argp_parse(&argp, argc, argv, 0, NULL, &parsing);
    enum format format;
    if (!check_arguments(command, arguments, error) || !format_read(options, &format, error))
        return false;
    struct invocation invocation = {options, (const char *const *)arguments->pdata, format};
    return command->run(&invocation, error);
}

static bool dispatch(int argc, char **argv, GError **error) {
    if (g_str_equal(argv[0], "--version") || g_str_equal(argv[0], "-V")) {
        puts("flipsim " FLIPSIM_VERSION);
        return true;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "-?", "help", NULL}, argv[0])) {
        if (argc == 1) {
            print_overview(stdout);
            return true;
        }
        argv = (char *[]){argv[1], "--help", NULL};
        const struct command *command = find_command(argv[0], error);
        return command && run_with_words(command, 2, argv, error);
    }
    const struct command *command = find_command(argv[0], error);
    return command && run_with_words(command, argc, argv, error);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return ERROR_BAD_INPUT;
    }
    // A file that passes its size limit is then an error like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    bool is_done = dispatch(argc - 1, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
        is_done = give_up(&error, "cannot write the output: %s", g_strerror(errno));
    if (!error)
        return is_done ? 0 : ERROR_JOB_FAILED;
    g_autofree char *message = printable(error->message);
    fprintf(stderr, "flipsim: %s\n", message);
    return error->code;
}
