#include "metrics/compare/caveats.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "inject/config/identity.h"
#include "metrics/compare/data_moved_off_targets.h"
#include "metrics/tally/report_figures.h"

struct pair {
    const struct tally *const *tallies;
    const struct stored_campaign *before, *after;
    GArray *caveats;
};

G_GNUC_PRINTF(3, 4)
static void add(const struct pair *pair, struct caveat caveat, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    caveat.text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_val(pair->caveats, caveat);
}

static const struct caveat any_change = {.may_lower = INFINITY, .may_raise = INFINITY};
static const struct caveat no_change = {0};

static const struct config *config_of(const struct pair *pair, enum side side) {
    return pair->tallies[side]->symboliser->config;
}

static bool has_option(const struct pair *pair, const struct option_spec *option) {
    return config_last(config_of(pair, SIDE_BEFORE), option) ||
           config_last(config_of(pair, SIDE_AFTER), option);
}

// Returns false if either campaign is too old to have the fact.
static bool read_fact(const struct pair *pair, const char *key, const char *values[SIDE_COUNT]) {
    values[SIDE_BEFORE] = key_values_last(pair->before->text_facts, key);
    values[SIDE_AFTER] = key_values_last(pair->after->text_facts, key);
    return values[SIDE_BEFORE] && values[SIDE_AFTER];
}

static bool option_differs(const struct pair *pair, const struct option_spec *option) {
    return !config_agrees(config_of(pair, SIDE_BEFORE), config_of(pair, SIDE_AFTER), option);
}

static void check_platform(const struct pair *pair) {
    const char *cores[SIDE_COUNT], *boards[SIDE_COUNT];
    unsigned found = pair->caveats->len;
    if (!read_fact(pair, "core", cores))
        for (enum side side = 0; side < SIDE_COUNT; side++)
            cores[side] = pair->tallies[side]->symboliser->program->arch->name;
    if (!g_str_equal(cores[SIDE_BEFORE], cores[SIDE_AFTER]))
        add(pair, any_change, "the cores differ (%s and %s)", cores[SIDE_BEFORE],
            cores[SIDE_AFTER]);
    if (pair->before->facts.clock_hz != pair->after->facts.clock_hz)
        add(pair, any_change, "the clocks differ (%g MHz and %g MHz)",
            (double)pair->before->facts.clock_hz / 1e6, (double)pair->after->facts.clock_hz / 1e6);
    if (pair->caveats->len > found || !option_differs(pair, OPTION(experiment.system.boards)))
        return;
    // The two programs may have different default boards, so the stored names decide.
    const struct setting *before =
        settings_last(config_of(pair, SIDE_BEFORE)->experiment.system.boards);
    const struct setting *after =
        settings_last(config_of(pair, SIDE_AFTER)->experiment.system.boards);
    if ((before && before->file) || (after && after->file) || !read_fact(pair, "board", boards) ||
        !g_str_equal(boards[SIDE_BEFORE], boards[SIDE_AFTER]))
        add(pair, any_change, "the boards differ");
}

static void check_model_version(const struct pair *pair) {
    if (pair->before->model_version != pair->after->model_version)
        add(pair, (struct caveat){.may_lower = INFINITY, INFINITY, REMEDY_SAME_MODEL},
            "they were judged under different model versions (%u and %u)",
            pair->before->model_version, pair->after->model_version);
}

// Returns the items that `others` lacks, with commas between. The caller frees the text.
static char *list_missing(const GPtrArray *items, GPtrArray *others) {
    GString *missing = g_string_new(NULL);
    for (unsigned i = 0; i < items->len; i++)
        if (!g_ptr_array_find_with_equal_func(others, items->pdata[i], g_str_equal, NULL))
            text_append_item(missing, ", ", items->pdata[i]);
    return g_string_free(missing, false);
}

// More targets, outputs or scope can only add failures, so a gain in spite of them stands.
static void check_lists(const struct pair *pair, const char *what, GPtrArray *before,
                        GPtrArray *after) {
    g_autofree char *lost = list_missing(before, after);
    g_autofree char *gained = list_missing(after, before);
    if (*lost || *gained)
        add(pair,
            (struct caveat){.may_lower = *lost ? INFINITY : 0, .may_raise = *gained ? INFINITY : 0},
            "the %s differ (%s%s%s%s%s)", what, *lost ? "only before: " : "", lost,
            *lost && *gained ? "; " : "", *gained ? "only after: " : "", gained);
}

static GPtrArray *list_targets(const struct symboliser *symboliser) {
    GPtrArray *targets = g_ptr_array_new_null_terminated(1, g_free, true);
    const char *given = setting_text(settings_last(symboliser->config->experiment.faults.targets));
    g_auto(GStrv) names = g_strsplit(given ? given : "gpr,fpr,pc,mem", ",", 0);
    for (char **name = names; *name; name++)
        if (**name)
            g_ptr_array_add(targets, g_strdup(*name));
    const struct arch *arch = symboliser->program->arch;
    for (size_t i = 0; !given && i < arch->register_count; i++)
        if (arch->registers[i].group == REGISTERS_USER)
            g_ptr_array_add(targets, g_strdup(arch->registers[i].name));
    return targets;
}

static void check_targets(const struct pair *pair) {
    g_autoptr(GPtrArray) before = list_targets(pair->tallies[SIDE_BEFORE]->symboliser);
    g_autoptr(GPtrArray) after = list_targets(pair->tallies[SIDE_AFTER]->symboliser);
    if (option_differs(pair, OPTION(experiment.faults.targets)))
        check_lists(pair, "targets", before, after);
}

// A configuration that judges both programs on each of the default outputs that both have. NULL if
// that leaves out one of the first program's.
static struct config *outputs_in_common(const struct pair *pair, GPtrArray *before,
                                        GPtrArray *after) {
    OWNED(config) common = config_new();
    for (unsigned i = 0; i < before->len + after->len; i++) {
        bool is_before = i < before->len;
        const char *name = is_before ? before->pdata[i] : after->pdata[i - before->len];
        if (!is_before && g_ptr_array_find_with_equal_func(before, name, g_str_equal, NULL))
            continue;
        bool is_in_both =
            name[0] == '@' ||
            (program_find_symbol(pair->tallies[SIDE_BEFORE]->symboliser->program, name, NULL) &&
             program_find_symbol(pair->tallies[SIDE_AFTER]->symboliser->program, name, NULL));
        if (!is_in_both && is_before)
            return NULL;
        if (is_in_both)
            config_set(common, OPTION(experiment.criteria.outputs), name, NULL);
    }
    return g_steal_pointer(&common);
}

static GPtrArray *list_outputs(const struct symboliser *symboliser, bool are_stored) {
    return are_stored ? key_values_all(symboliser->campaign->text_facts, "output")
                      : settings_texts(symboliser->config->experiment.criteria.outputs);
}

// The default outputs follow from the program, so they can differ under the same options.
static void check_outputs(const struct pair *pair) {
    const char *known[SIDE_COUNT];
    bool are_stored = read_fact(pair, "output", known);
    g_autoptr(GPtrArray) before = list_outputs(pair->tallies[SIDE_BEFORE]->symboliser, are_stored);
    g_autoptr(GPtrArray) after = list_outputs(pair->tallies[SIDE_AFTER]->symboliser, are_stored);
    if (before->len == 0)
        g_ptr_array_add(before, "the default");
    if (after->len == 0)
        g_ptr_array_add(after, "the default");
    unsigned found = pair->caveats->len;
    check_lists(pair, "outputs", before, after);
    if (pair->caveats->len == found || !are_stored ||
        has_option(pair, OPTION(experiment.criteria.outputs)))
        return;
    struct caveat *caveat = &g_array_index(pair->caveats, struct caveat, found);
    caveat->changes = outputs_in_common(pair, before, after);
    caveat->remedy = caveat->changes ? REMEDY_OUTPUTS : REMEDY_NONE;
}

static GPtrArray *list_scope(const struct config *config) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < config->settings->len; i++) {
        const struct setting *setting = config->settings->pdata[i];
        if (setting_is_of(setting, OPTION(experiment.scope.inside)) ||
            setting_is_of(setting, OPTION(experiment.scope.under)))
            g_ptr_array_add(parts, g_strdup_printf("`%s` %s", setting->label, setting->text));
    }
    if (parts->len == 0)
        g_ptr_array_add(parts, g_strdup("all code"));
    return parts;
}

static void check_scope(const struct pair *pair) {
    g_autoptr(GPtrArray) before = list_scope(config_of(pair, SIDE_BEFORE));
    g_autoptr(GPtrArray) after = list_scope(config_of(pair, SIDE_AFTER));
    if (option_differs(pair, OPTION(experiment.scope.inside)) ||
        option_differs(pair, OPTION(experiment.scope.under)))
        check_lists(pair, "scopes", before, after);
}

// These options are part of a fix, only choose a sample, do not affect weighted counts, or have a
// check of their own.
static bool is_exempt(const struct option_spec *option) {
    return option_is_of_program(option) || option->role == ROLE_SAMPLE ||
           option_is_among(
               option,
               OPTIONS(OPTION(experiment.criteria.detected), OPTION(experiment.criteria.corrected),
                       OPTION(experiment.criteria.lockstep), OPTION(experiment.system.protections),
                       OPTION(experiment.faults.sampling),
                       OPTION(experiment.faults.whole_registers), OPTION(experiment.system.boards),
                       OPTION(experiment.faults.targets), OPTION(experiment.criteria.outputs),
                       OPTION(experiment.scope.inside), OPTION(experiment.scope.under)));
}

static bool is_input(const struct option_spec *option) {
    return option_is_among(
        option, OPTIONS(OPTION(experiment.system.patches), OPTION(experiment.system.patch_moment),
                        OPTION(experiment.system.input), OPTION(experiment.system.arguments),
                        OPTION(experiment.loops.feeds), OPTION(experiment.loops.environments)));
}

// Faults before each read, with their weights, stand for faults at all times.
static bool are_triggers_comparable(const struct pair *pair) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct setting *trigger = config_of(pair, side)->experiment.faults.trigger;
        if (trigger && !g_strv_contains(NAMES("read", "time"), trigger->text))
            return false;
    }
    return true;
}

static void check_other_options(const struct pair *pair) {
    g_autoptr(GString) input_names = g_string_new(NULL), other_names = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const GPtrArray *settings = config_of(pair, side)->settings;
        for (unsigned i = 0; i < settings->len; i++) {
            const struct option_spec *option = ((const struct setting *)settings->pdata[i])->option;
            GString *names = is_input(option) ? input_names : other_names;
            if (option->role != ROLE_NONE && g_hash_table_add(seen, (void *)option) &&
                !is_exempt(option) &&
                !(option->type == OPTION_TRIGGER && are_triggers_comparable(pair)) &&
                option_differs(pair, option))
                g_string_append_printf(names, "%s`%s`", names->len ? ", " : "", option->name);
        }
    }
    // With one program, its input is the change under test.
    if (input_names->len)
        add(pair, option_differs(pair, OPTION(experiment.system.program)) ? any_change : no_change,
            "the inputs differ (%s)", input_names->str);
    if (other_names->len)
        add(pair, any_change, "the campaigns differ in %s", other_names->str);
}

// A fix may change how long a run is, but not the way in which it ends.
static void check_ending(const struct pair *pair) {
    const char *ends[SIDE_COUNT];
    if (read_fact(pair, "golden_end", ends) && !g_str_equal(ends[SIDE_BEFORE], ends[SIDE_AFTER]))
        add(pair, any_change, "the golden runs end differently (%s; %s)", ends[SIDE_BEFORE],
            ends[SIDE_AFTER]);
}

static struct config *targets_with(const struct symboliser *symboliser, const char *more) {
    g_autoptr(GPtrArray) targets = list_targets(symboliser);
    g_ptr_array_add(targets, g_strdup(more));
    g_autofree char *list = g_strjoinv(",", (char **)targets->pdata);
    struct config *config = config_new();
    config_set(config, OPTION(experiment.faults.targets), list, NULL);
    return config;
}

// At worst, each bit that moved was a value failure at each cycle.
static void check_moved_data(const struct pair *pair, enum side from) {
    const struct symboliser *symboliser = pair->tallies[from]->symboliser;
    struct moved_data moved = moved_data_find(symboliser, pair->tallies[!from]->symboliser);
    g_autofree char *names = moved.names;
    double most = 8.0 * (double)moved.bytes * (double)symboliser->campaign->facts.scope_cycles;
    if (moved.bytes)
        add(pair,
            (struct caveat){.may_lower = from == SIDE_BEFORE ? most : 0,
                            .may_raise = from == SIDE_AFTER ? most : 0,
                            .remedy = names ? REMEDY_TARGETS : REMEDY_NONE,
                            .changes = names ? targets_with(symboliser, names) : NULL},
            "%s bytes of data moved %s the targets%s%s%s", GROUPED(moved.bytes),
            from == SIDE_BEFORE ? "out of" : "into", names ? " (" : "", names ? names : "",
            names ? ")" : "");
    if (moved.other_unstruck && from == SIDE_BEFORE)
        add(pair, no_change, "%s more bytes of data lie outside the targets",
            GROUPED(moved.other_unstruck));
}

// If the targets are named functions, code can move out of them into another function.
static void check_moved_code(const struct pair *pair) {
    uint64_t before, after;
    uint64_t bits_before = pair->before->facts.target_bits,
             bits_after = pair->after->facts.target_bits;
    if (!key_values_number(pair->before->text_facts, "unstruck_code_bytes", &before) ||
        !key_values_number(pair->after->text_facts, "unstruck_code_bytes", &after) ||
        after <= before || bits_after >= bits_before)
        return;
    uint64_t bytes = MIN(after - before, (bits_before - bits_after) / 8);
    add(pair,
        (struct caveat){.may_lower =
                            8.0 * (double)bytes * (double)pair->before->facts.scope_cycles},
        "%s bytes of code may have moved out of the targets", GROUPED(bytes));
}

static double cycles_outside(const struct stored_campaign *campaign) {
    return (double)campaign->facts.cycles - (double)campaign->facts.scope_cycles;
}

static bool leaves_out_waiting(const struct stored_campaign *campaign, long double busy_cycles) {
    double waiting = (double)(campaign->facts.cycles - busy_cycles);
    return waiting > (double)campaign->facts.cycles / 10 && cycles_outside(campaign) > waiting / 2;
}

// Weights count only the cycles in the scope. In periodic firmware a longer step then seems to
// expose its variables for longer, though they are exposed for the whole period either way.
static void check_time_outside_scope(const struct pair *pair,
                                     const long double busy_cycles[SIDE_COUNT]) {
    double inside =
        (double)pair->after->facts.scope_cycles - (double)pair->before->facts.scope_cycles;
    double outside = cycles_outside(pair->after) - cycles_outside(pair->before);
    bool is_by_code = has_option(pair, OPTION(experiment.scope.inside)) ||
                      has_option(pair, OPTION(experiment.scope.outside)) ||
                      has_option(pair, OPTION(experiment.scope.under));
    bool omits_waiting = leaves_out_waiting(pair->before, busy_cycles[SIDE_BEFORE]) ||
                         leaves_out_waiting(pair->after, busy_cycles[SIDE_AFTER]);
    struct caveat caveat = {.remedy = is_by_code ? REMEDY_WHOLE_RUN : REMEDY_NONE};
    if (is_by_code && omits_waiting) {
        caveat.may_lower = caveat.may_raise = inside || outside ? INFINITY : 0;
        add(pair, caveat,
            "the scope leaves out the time that the program waits, in which its variables are "
            "exposed too, and from which a longer step takes its time");
    } else if (is_by_code && inside * outside < 0 && fabs(outside) >= fabs(inside) / 2) {
        *(outside > 0 ? &caveat.may_lower : &caveat.may_raise) = INFINITY;
        add(pair, caveat, "%s cycles moved %s the scope",
            GROUPED((uint64_t)fmin(fabs(inside), fabs(outside))), outside > 0 ? "out of" : "into");
    } else if (outside > 0 && (is_by_code || has_option(pair, OPTION(experiment.scope.during)))) {
        const struct tally *before = pair->tallies[SIDE_BEFORE];
        caveat.may_lower =
            (double)view_estimate(before, &before->all.outcomes[OUTCOME_VF], VIEW_WEIGHTED).amount *
            outside / (double)pair->before->facts.scope_cycles;
        add(pair, caveat, "%s more cycles pass outside the scope", GROUPED((uint64_t)outside));
    }
}

static void clear_caveat(void *data) {
    struct caveat *caveat = data;
    g_free(caveat->text);
    config_free(caveat->changes);
}

GArray *caveats_find(const struct tally *const tallies[SIDE_COUNT],
                     const long double busy_cycles[SIDE_COUNT]) {
    struct pair pair = {tallies, tallies[SIDE_BEFORE]->campaign, tallies[SIDE_AFTER]->campaign,
                        g_array_new(false, false, sizeof(struct caveat))};
    g_array_set_clear_func(pair.caveats, clear_caveat);
    check_model_version(&pair);
    unsigned found = pair.caveats->len;
    check_platform(&pair);
    check_targets(&pair);
    // With another board or other targets, these checks would only repeat that caveat.
    if (pair.caveats->len == found) {
        check_moved_data(&pair, SIDE_BEFORE);
        check_moved_data(&pair, SIDE_AFTER);
        check_moved_code(&pair);
    }
    check_outputs(&pair);
    check_scope(&pair);
    check_time_outside_scope(&pair, busy_cycles);
    check_other_options(&pair);
    check_ending(&pair);
    return pair.caveats;
}

bool caveat_could_explain(const struct caveat *caveat, long double change) {
    return (change <= 0 && caveat->may_lower > 0 && caveat->may_lower >= -change) ||
           (change >= 0 && caveat->may_raise > 0 && caveat->may_raise >= change);
}
