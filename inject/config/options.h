// The description of every option. Parsing, `--help`, the man pages, completion, campaign files and
// a campaign's identity all come from the one table in option_table.c.
//
// To add an option, give it a row there and a field in struct config, and use the field.
#ifndef INJECT_CONFIG_OPTIONS_H
#define INJECT_CONFIG_OPTIONS_H

#include "base/user_setting.h"

enum option_type {
    // These are parsed at once, into a field of the type shown.
    OPTION_SWITCH,  // bool
    OPTION_STRING,  // const char *
    OPTION_NUMBER,  // struct number_setting
    OPTION_SHARE,   // struct real_setting
    OPTION_SECONDS, // struct real_setting
    OPTION_CHOICE,  // struct choice_setting

    // The others stay a `struct setting *` or a `struct setting_list`, for a lower layer to
    // resolve. Their types say which texts mean the same. From OPTION_MOMENT to OPTION_TARGETS,
    // letter case and spaces do not matter in keywords and amounts.
    OPTION_MOMENT,    // 5000, 20ms, main or loop#5
    OPTION_LENGTH,    // 20us or 100, or a range of such
    OPTION_TIMEOUT,   // 10x, or a moment
    OPTION_TRIGGER,   // read, at:WHEN or U(A,B)
    OPTION_SPAN,      // MOMENT..MOMENT
    OPTION_OUTPUT,    // A location, or @console and the like
    OPTION_TARGETS,   // gpr,pc,buffer
    OPTION_LOCATION,  // A register, a symbol, an address or a range
    OPTION_CONDITION, // LOCATION, LOCATION=VALUE or LOCATION!=VALUE
    OPTION_PATCH,     // LOCATION=VALUE or LOCATION=@FILE
    OPTION_FEED,      // FILE, LOCATION=FILE or LOCATION=COLUMN@FILE
    OPTION_BOARD,     // A name or a path
    OPTION_LIBRARY,   // A name or a path, and perhaps :ARGUMENT
    OPTION_FILE,      // A path, whose contents count
    OPTION_TEXT,      // Anything, which counts letter by letter
};

// What an option decides. All roles but the first are part of a campaign's identity.
enum option_role {
    ROLE_NONE, // It changes no row.
    ROLE_PROGRAM,
    ROLE_LOADING,    // How the program's file is loaded. It goes wherever the program does.
    ROLE_INPUT,      // What the program works on.
    ROLE_EXPERIMENT, // The machine, the scope, or how a run is judged.
    ROLE_MODEL,      // What is struck, when and how.
    ROLE_SAMPLE,     // Which of those faults are run, or how they are grouped.
};

struct option_spec {
    const char *name;
    const char *argument; // As the help shows it. NULL for a switch.
    const char *help;
    const char *default_text; // NULL if there is no default, or if it depends on other things.

    size_t offset, size; // Of its field in struct config.
    enum option_type type;
    enum option_role role;

    uint64_t least, most;
    const char *word_for_most;
    double least_share, most_share;
    // It ends with NULL. For a type that is resolved later, the choices are only its keywords.
    const char *const *choices;
    // In the order of the choices. A text that starts with one stands for that choice.
    const char *const *synonyms;

    // How a campaign file treats it.
    const char *rival;  // An override with either of the two options drops the other.
    bool takes_map;     // Its values are NAME=VALUE.
    bool merges;        // An override replaces only the value with the same NAME.
    bool is_whole_file; // No campaign has its own.

    bool repeats;
    bool is_unordered; // The order of its values means nothing.
};

// The options of each command, as groups in the order of its help. A list of groups ends with NULL,
// and a group with a zeroed row. Where two rows have one name, the first hides the second.
typedef const struct option_spec *const option_groups[];
extern option_groups run_options, board_options, trace_options, faults_options, inject_options,
    campaign_options, report_options, compare_options, replay_options, merge_options,
    metrics_options, predict_options, place_options, cc_options, serve_options, all_options;

// NULL if the groups have no such option. Letter case does not matter, and `_` may stand for `-`.
const struct option_spec *option_named(const struct option_spec *const *groups, const char *name);
// An option of `campaign` or the program, by its name in a campaign file or a database; or NULL.
const struct option_spec *campaign_option_named(const char *name);
// Use OPTION of config.h. Of the rows that fill the field, it gives the one for campaigns.
const struct option_spec *option_at(size_t offset);

// A list of options that ends with NULL.
#define OPTIONS(...) ((const struct option_spec *const[]){__VA_ARGS__, NULL})
bool option_is_among(const struct option_spec *option, const struct option_spec *const *options);

static inline bool option_is_of_program(const struct option_spec *option) {
    return option->role == ROLE_PROGRAM || option->role == ROLE_LOADING;
}

// Commands may describe one option in several rows, which then have the same field.
static inline bool setting_is_of(const struct setting *setting, const struct option_spec *option) {
    return setting->option->offset == option->offset;
}

// The first option that a message refers to, or NULL.
const struct option_spec *option_first_in(const char *message);
// Writes each setting that a message refers to as its flag: "raise `limit`" becomes "raise
// --limit". The caller frees the result, which is NULL if the message is.
char *options_render_flags(const char *message);
// The same, but an error at a line of a campaign file gets that file's keys, as in "raise
// `limit:`".
char *options_render_error(const GError *error);

#endif
