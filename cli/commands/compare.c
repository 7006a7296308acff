// Works out which campaigns the arguments name, and compares two of them or many pairs.
#include "base/number.h"
#include "cli/command.h"
#include "metrics/compare/comparison_plots.h"
#include "metrics/compare/conclusion.h"
#include "metrics/compare/regression_gate.h"
#include "metrics/compare/study_tables.h"
#include "metrics/report/output_files.h"

// The campaigns that the arguments name for each side.
struct choice {
    struct store *stores[SIDE_COUNT];
    const char *patterns[SIDE_COUNT];
    char **names[SIDE_COUNT];
    bool is_one_list; // A single pattern is to match both campaigns.
};
DEFINE_OBJECT(choice)

static struct choice *choice_new(const struct invocation *invocation, GError **error) {
    const char *const *words = invocation->arguments;
    unsigned word_count = g_strv_length((char **)words);
    g_autoptr(GPtrArray) patterns = settings_texts(invocation->config->campaigns);
    for (unsigned i = 1; word_count > SIDE_COUNT && i < word_count; i++)
        g_ptr_array_add(patterns, (char *)words[i]);
    if (patterns->len > SIDE_COUNT) {
        error_set(error, ERROR_BAD_INPUT,
                  "that names over two campaigns; give RESULTS.db BEFORE AFTER, or BEFORE.db "
                  "AFTER.db, and put globs in quotes");
        return NULL;
    }
    OWNED(choice)
    choice = OBJECT_NEW(choice, .is_one_list = word_count == 1 && patterns->len < SIDE_COUNT);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct store *store =
            side == SIDE_AFTER && word_count != SIDE_COUNT
                ? choice->stores[SIDE_BEFORE]
                : OWN(choice, store_open(words[side], STORE_READ, error), store_free);
        const char *pattern = patterns->len ? patterns->pdata[MIN(side, patterns->len - 1)] : NULL;
        choice->stores[side] = store;
        choice->patterns[side] = pattern ? pattern : "*";
        choice->names[side] =
            store ? OWN(choice, reader_names(store, pattern, error), g_strfreev) : NULL;
        if (!choice->names[side])
            return NULL;
    }
    return g_steal_pointer(&choice);
}

static bool is_glob(const struct choice *choice, enum side side) {
    return !g_str_equal(choice->patterns[side], choice->names[side][0]) || choice->names[side][1];
}

static bool has_many_pairs(const struct choice *choice) {
    return !choice->is_one_list && is_glob(choice, SIDE_BEFORE) && is_glob(choice, SIDE_AFTER) &&
           (choice->names[SIDE_BEFORE][1] || choice->names[SIDE_AFTER][1]);
}

static bool check_count(const struct choice *choice, enum side side, GError **error) {
    const char *remedy = "name two, as in --campaign BEFORE --campaign AFTER";
    char **names = choice->names[side];
    if (g_strv_length(names) == (choice->is_one_list ? SIDE_COUNT : 1))
        return true;
    if (!names[1])
        return refuse(error, "there is only campaign '%s' to compare; add a second file, or %s",
                      names[0], remedy);
    return refuse(error,
                  "%u campaigns of %s could be meant, such as %s and %s; %s, or pair them with "
                  "--across LABEL or two globs",
                  g_strv_length(names), store_path(choice->stores[side]), names[0], names[1],
                  remedy);
}

static struct tally *count_side(const struct choice *choice, enum side side, GError **error) {
    return tally_campaign(choice->stores[side], choice->names[side][choice->is_one_list ? side : 0],
                          grouping_named("function"), error);
}

// A number without its sign could be a share or a percentage.
static bool read_allowance(void *allowance, struct setting *setting, GError **error) {
    return (g_str_has_suffix(setting->text, "%") &&
            number_parse_share(setting->text, 0, G_MAXFLOAT, allowance)) ||
           refuse(error, "give a percentage like 5%%");
}

static bool check_gate(const struct config *config, GError **error) {
    const struct setting *of_gate =
        FIRST_GIVEN(config->report.allowance,
                    config->format.value == CHOICE_JUNIT ? config->format.given : NULL);
    return (config->report.fail_if_worse ||
            setting_forbid(of_gate, "it belongs to the gate; add `fail-if-worse`", error)) &&
           setting_resolve(config->report.allowance, read_allowance, &(double){0}, error);
}

// Takes either a comparison or a study.
static bool apply_gate(const struct config *config, const struct comparison *comparison,
                       const struct study *study, GError **error) {
    if (!config->report.fail_if_worse)
        return true;
    double allowance = 0;
    setting_resolve(config->report.allowance, read_allowance, &allowance, NULL);
    OWNED(gate_log) log = gate_log_new();
    if (study)
        regression_check_study(study, allowance, log);
    else
        regression_check_pair(comparison, allowance, log);
    if (config->format.value == CHOICE_JUNIT)
        gate_log_print_junit(TERMINAL(CHOICE_JUNIT), log, "flipsim compare");
    return gate_log_conclude(log, error);
}

static bool compare_two(const struct invocation *invocation, const struct choice *choice,
                        GError **error) {
    const struct config *config = invocation->config;
    if (!check_count(choice, SIDE_BEFORE, error) || !check_count(choice, SIDE_AFTER, error) ||
        !setting_forbid(config->table, "it is for many pairs, from --across or two globs", error))
        return false;
    OWNED(tally) before = count_side(choice, SIDE_BEFORE, error);
    OWNED(tally) after = before ? count_side(choice, SIDE_AFTER, error) : NULL;
    if (!after)
        return false;
    struct real_setting confidence = config->experiment.faults.confidence;
    before->confidence = after->confidence =
        confidence.given ? confidence.value : before->confidence;
    OWNED(comparison) comparison = comparison_new(before, after, error);
    if (!comparison)
        return false;
    unsigned top = (unsigned)config->report.top.value;
    if (invocation->format != CHOICE_JUNIT)
        comparison_print(TERMINAL(invocation->format), comparison, top);
    OWNED(plot) plot = config->plot ? comparison_plot(comparison, top) : NULL;
    return output_save_plot(plot, config->plot, error) &&
           apply_gate(config, comparison, NULL, error);
}

static bool compare_pairs(const struct invocation *invocation, const struct pairing *pairing,
                          GError **error) {
    const struct config *config = invocation->config;
    struct real_setting confidence = config->experiment.faults.confidence;
    enum study_table table;
    if (!study_table_read(config->table, &table, error) ||
        !setting_forbid(config->report.top.given,
                        "functions are listed for a single pair; name its two campaigns", error))
        return false;
    OWNED(study) study = study_new(pairing, confidence.given ? confidence.value : 0, error);
    if (!study)
        return false;
    if (invocation->format != CHOICE_JUNIT)
        study_print(TERMINAL(invocation->format), study, table);
    OWNED(plot) plot = config->plot ? study_plot(study) : NULL;
    return output_save_plot(plot, config->plot, error) && apply_gate(config, NULL, study, error);
}

static bool compare_across(const struct invocation *invocation, GError **error) {
    const struct config *config = invocation->config;
    if (invocation->arguments[1])
        return refuse(error, "--across pairs the campaigns of one file; choose among them with "
                             "--campaign, or join files with flipsim merge");
    OWNED(store) store = store_open(invocation->arguments[0], STORE_READ, error);
    g_auto(GStrv) names = store ? reader_chosen_names(store, config->campaigns, error) : NULL;
    OWNED(pairing)
    pairing = names ? pairing_across(store, (const char *const *)names, config->report.across,
                                     config->report.baseline, error)
                    : NULL;
    return pairing && compare_pairs(invocation, pairing, error);
}

bool compare_command(const struct invocation *invocation, GError **error) {
    const struct config *config = invocation->config;
    if (!check_gate(config, error) || !output_check_plot(config->plot, error) ||
        !output_check_folder(config->plot, error))
        return false;
    if (config->report.across)
        return compare_across(invocation, error);
    if (config->report.baseline)
        return refuse(error, "--baseline is a value of a label; name that with --across LABEL");
    OWNED(choice) choice = choice_new(invocation, error);
    if (!choice || !has_many_pairs(choice))
        return choice && compare_two(invocation, choice, error);
    OWNED(pairing) pairing = pairing_by_globs(choice->stores, choice->patterns, error);
    return pairing && compare_pairs(invocation, pairing, error);
}
