// A command's whole configuration, as typed fields. Command lines, campaign files and stored
// campaigns all become one through the option table, and each layer is handed its own part.
//
//     OWNED(config) config = config_new();
//     config_set(config, OPTION(experiment.system.program), "a.elf", NULL);
//     if (config_set(config, campaign_option_named("samples"), "0x100", error))
//         setup = experiment_setup_new(&config->experiment, error);
//
// Change the fields only through these functions, which keep `settings` in step with them.
#ifndef INJECT_CONFIG_CONFIG_H
#define INJECT_CONFIG_CONFIG_H

#include "base/scoped_pointer.h"
#include "inject/config/options.h"
#include "inject/model/engine_config.h"
#include "inject/model/experiment_config.h"

enum { REPLAY_LIMIT = 1000000 };
enum replay_level { LEVEL_RESULT, LEVEL_TRACE, LEVEL_STATE };

struct cluster_config {
    struct setting *shard;
    struct number_setting slurm_shards;
    struct setting_list sbatch;
};

// Both ends of the GDB protocol: serving a debugger, and injecting into a remote target.
struct debug_config {
    struct real_setting wait, hang; // In seconds.
    struct setting *port, *remote, *reset, *console;
    struct setting_list crashes;
};

struct replay_config {
    struct choice_setting level;
    struct number_setting before, samples;
};

struct report_config {
    struct setting *html, *by;
    struct number_setting top;
    struct setting_list sources, fail_above;

    struct setting *pool, *equally, *cross;
    struct setting_list where, joins;

    struct setting_list rates;
    struct setting *ftti;

    struct setting *across, *baseline, *fail_if_worse, *allowance;
};

struct predict_config {
    struct setting *method, *linear, *outcome, *map, *base;
    struct setting_list metrics;
    const char *leave_out;
    bool validate;
};

struct place_config {
    const char *build;
    struct setting_list budgets, mto, deadlines, cases, consoles, methods, cflags;
    struct setting_list ranges, given;
    struct number_setting draws;
    struct setting *selection, *profile;
    bool only_candidates, suggest, adds_self_checking;
};

struct compile_config {
    bool sets_up, prints_flags, prints_compiler;
};

struct config {
    GPtrArray *settings; // Of struct setting: all that were given, in order. The fields point here.

    struct experiment_config experiment;
    struct engine_config engine;
    struct cluster_config cluster;
    struct debug_config debug;
    struct replay_config replay;
    struct report_config report;
    struct predict_config predict;
    struct place_config place;
    struct compile_config compile;

    const char *database;
    struct setting *name, *table, *plot;
    struct setting_list campaigns; // Names or globs.
    struct setting_list labels, metrics, source_records;
    struct number_setting port;   // Of the workbench.
    struct choice_setting format; // An enum format.
    bool replace, explains, is_confirmed, allows_gaps, lists_faults, shows_registers;
};

// The option that fills a field of struct config.
#define OPTION(field) option_at(offsetof(struct config, field))

// Every field has its default.
struct config *config_new(void);
struct config *config_copy(const struct config *config);
void config_free(struct config *config);
DEFINE_OWNED(config)

// Parses a copy of the setting into the field of its option. A repeatable option gains a value, and
// any other loses its earlier one. The result is the copy, or NULL if the text is refused.
struct setting *config_add(struct config *config, const struct setting *setting, GError **error);
// The same for a value that has no origin and no file yet.
struct setting *config_set(struct config *config, const struct option_spec *option,
                           const char *text, GError **error);
// The same for a number. One that is out of the option's range is ignored.
void config_set_number(struct config *config, const struct option_spec *option, uint64_t number);
// Puts a copy of the setting in the place of another value of the same repeatable option.
void config_replace(struct config *config, struct setting *earlier, const struct setting *setting);
// Gives the option its default again.
void config_unset(struct config *config, const struct option_spec *option);
// Copies the program and how it is loaded, except for what `config` already says.
void config_take_program(struct config *config, const struct config *source);

// The option's values, which stay the configuration's. The caller frees the array.
GPtrArray *config_values(const struct config *config, const struct option_spec *option);
// The last of them, or NULL.
struct setting *config_last(const struct config *config, const struct option_spec *option);

// The name that was given, or else the stem of the program's file. The caller frees it.
char *config_campaign_name(const struct config *config);

// The flags and values that give this configuration on a command line, unquoted, and without the
// program, which is an operand. Free them with g_strfreev.
char **config_words(const struct config *config);
// The same for a shell, each after a space. The caller frees the result.
char *config_shell_words(const struct config *config);

#endif
