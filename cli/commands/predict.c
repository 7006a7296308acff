// `flipsim predict` predicts the outcomes of a new input.
#include "cli/command.h"
#include "metrics/predict/results/results.h"
#include "metrics/report/output_files.h"

static bool check_base(const struct config *config, GError **error) {
    const struct setting *unused =
        FIRST_GIVEN(settings_last(config->campaigns), settings_last(config->predict.metrics),
                    config->predict.map, config->predict.linear);
    if (!config->predict.base || (!unused && !config->predict.validate))
        return true;
    return refuse(error,
                  "--base predicts from one campaign, and --%s is about several; leave one "
                  "of the two out",
                  unused ? unused->label : "validate");
}

static bool check_description(const struct config *config, GError **error) {
    const struct setting *unused = FIRST_GIVEN(config->predict.method, config->predict.linear);
    if (!unused && !config->predict.validate && !config->predict.leave_out)
        return true;
    return refuse(error,
                  "--table %s describes the bases and predicts nothing; leave it or --%s out",
                  config->table->text,
                  unused                     ? unused->label
                  : config->predict.validate ? "validate"
                                             : "leave-out");
}

static bool check_combination(const struct config *config, GError **error) {
    const struct setting *input = predict_first_input(config), *method = config->predict.method;
    if (predict_describes_bases(config))
        return check_description(config, error);
    if (config->predict.validate) {
        const struct setting *unused = FIRST_GIVEN(method, input);
        return !unused || refuse(error,
                                 "--validate tries every method on the stored inputs; leave it or "
                                 "--%s out",
                                 unused->label);
    }
    if (config->predict.leave_out)
        return refuse(error, "--leave-out belongs to a validation; add --validate");
    if (config->predict.linear) {
        const struct setting *unused =
            method && g_ascii_strcasecmp(method->text, "linear") != 0
                ? method
                : FIRST_GIVEN(config->predict.map, settings_last(config->predict.metrics));
        return !unused ||
               refuse(error, "a line has no use for --%s; leave it or --linear out", unused->label);
    }
    return input || config->experiment.system.program ||
           refuse(error, "say what to predict: a program with its --set options, --linear LABEL "
                         "or --validate");
}

// The argument is the program if --db is given, and otherwise the database.
static bool read_files(const struct invocation *invocation, const char **database, GError **error) {
    const char *argument = invocation->arguments[0];
    *database = invocation->config->database;
    if (*database && argument)
        config_set(invocation->config, OPTION(experiment.system.program), argument, NULL);
    else if (!*database && argument && !g_str_has_suffix(argument, ".elf"))
        *database = argument;
    return *database || refuse(error, "name the campaigns to predict from, with --db BASES.db");
}

bool predict_command(const struct invocation *invocation, GError **error) {
    const struct config *config = invocation->config;
    const char *database;
    if (!read_files(invocation, &database, error) || !check_base(config, error) ||
        !check_combination(config, error) || !output_check_plot(config->plot, error) ||
        !output_check_plot(config->predict.map, error))
        return false;
    OWNED(store) store = store_open(database, STORE_READ, error);
    struct result_plots plots = {0};
    bool is_done = store &&
                   predict_print(TERMINAL(invocation->format), store, config, &plots, error) &&
                   output_save_plot(plots.map, config->predict.map, error) &&
                   output_save_plot(plots.result, config->plot, error);
    plot_free(plots.map);
    plot_free(plots.result);
    return is_done;
}
