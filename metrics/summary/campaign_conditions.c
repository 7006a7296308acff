// The conditions under which a campaign's results hold: its board, targets and outputs, its golden
// run, and what it leaves out.
#include "metrics/summary/tables.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"

enum { MOST_SHOWN = 8 };

// Falls back on the option of that name if the campaign has no such fact.
static const char *fact_or_option(const struct stored_campaign *campaign,
                                  const struct option_spec *option) {
    const char *fact = key_values_last(campaign->text_facts, option->name);
    return fact ? fact : setting_text(config_last(campaign->config, option));
}

// A campaign of format 1 records its outputs only as the details of its value failures.
static GPtrArray *list_outputs(const struct stored_campaign *campaign) {
    GPtrArray *names = key_values_all(campaign->text_facts, "output");
    for (unsigned i = 0;
         !key_values_last(campaign->text_facts, "board") && i < campaign->kind_count; i++) {
        const struct verdict_kind *kind = &campaign->kinds[i];
        if (kind->outcome == OUTCOME_VF && kind->detail &&
            (!g_str_equal(kind->detail, "@environment") ||
             campaign->config->experiment.loops.environments.count))
            g_ptr_array_add(names, (char *)kind->detail);
    }
    return names;
}

// Frees the list. Returns NULL if it is empty.
static char *join(GPtrArray *list, unsigned most) {
    g_autoptr(GPtrArray) names = list;
    if (names->len > most) {
        g_ptr_array_set_size(names, (int)most);
        g_ptr_array_add(names, "...");
    }
    return names->len ? text_join(names, ", ") : NULL;
}

static char *describe_golden_run(const struct stored_campaign *campaign) {
    const char *end = key_values_last(campaign->text_facts, "golden_end");
    const char *status = key_values_last(campaign->text_facts, "golden_status");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s instructions, %s cycles", GROUPED(campaign->facts.instructions),
                    GROUPED(campaign->facts.cycles));
    if (status)
        g_string_append_printf(text, "; exited with status %s", status);
    else if (end)
        g_string_append_printf(text, "; ended by `%s`", end);
    return g_string_free(text, false);
}

// Returns NULL if the campaign did not record this.
static char *describe_unstruck(const struct key_values *facts) {
    uint64_t code, data;
    if (!key_values_number(facts, "unstruck_code_bytes", &code) ||
        !key_values_number(facts, "unstruck_data_bytes", &data))
        return NULL;
    g_autofree char *symbols = join(key_values_all(facts, "unstruck_data"), MOST_SHOWN);
    g_autofree char *registers = join(key_values_all(facts, "unstruck_register"), MOST_SHOWN);
    g_autoptr(GString) text = g_string_new(NULL);
    if (code)
        g_string_append_printf(text, "; %s bytes of code", GROUPED(code));
    if (data)
        g_string_append_printf(text, "; %s byte%s of constants or data", GROUPED(data),
                               plural(data));
    if (symbols)
        g_string_append_printf(text, " (%s)", symbols);
    if (registers)
        g_string_append_printf(text, "; registers (%s)", registers);
    return g_strdup(text->len ? text->str + strlen("; ") : "nothing");
}

// Takes ownership of the text, which is NULL if there is nothing to say.
static void add_line(struct key_values *lines, const char *label, char *text) {
    if (text)
        key_values_add(lines, label, text);
    g_free(text);
}

struct key_values *conditions_describe(const struct stored_campaign *campaign) {
    const struct key_values *facts = campaign->text_facts;
    struct key_values *lines = key_values_new();
    add_line(lines, "Board", g_strdup(fact_or_option(campaign, OPTION(experiment.system.boards))));
    add_line(lines, "Protection", join(key_values_all(facts, "protection"), UINT_MAX));
    add_line(lines, "Targets",
             g_strdup(fact_or_option(campaign, OPTION(experiment.faults.targets))));
    add_line(lines, "Outputs", join(list_outputs(campaign), UINT_MAX));
    add_line(lines, "Golden run", describe_golden_run(campaign));
    add_line(lines, "Read but not struck", describe_unstruck(facts));
    add_line(lines, "Used but not modelled", join(key_values_all(facts, "unmodelled"), UINT_MAX));
    add_line(lines, "Left wrong by some NI faults, and covered by no output",
             join(key_values_all(facts, "uncovered"), UINT_MAX));
    if (campaign->model_version != MODEL_VERSION)
        add_line(lines, "Rules",
                 g_strdup_printf("those of model version %u, not today's %d; outcomes may differ",
                                 campaign->model_version, MODEL_VERSION));
    return lines;
}

// Frees the list.
static void add_list(struct table *table, GPtrArray *list) {
    table_json(table, text_list_json(list));
    g_ptr_array_unref(list);
}

static void add_number(struct table *table, const struct key_values *facts, const char *key) {
    const char *text = key_values_last(facts, key);
    table_fixed(table, text ? (double)g_ascii_strtoll(text, NULL, 10) : NAN, 0);
}

void conditions_add_cells(struct table *table, const struct stored_campaign *campaign) {
    const struct key_values *facts = campaign->text_facts;
    table_text(table, fact_or_option(campaign, OPTION(experiment.system.boards)));
    table_text(table, fact_or_option(campaign, OPTION(experiment.faults.targets)));
    add_list(table, list_outputs(campaign));
    table_text(table, key_values_last(facts, "golden_end"));
    add_number(table, facts, "golden_status");
    add_number(table, facts, "unstruck_code_bytes");
    add_number(table, facts, "unstruck_data_bytes");
    add_list(table, key_values_all(facts, "unmodelled"));
    add_list(table, key_values_all(facts, "uncovered"));
    table_number(table, campaign->facts.cycles);
    table_number(table, campaign->facts.instructions);
    table_labels(table, campaign->labels);
}
