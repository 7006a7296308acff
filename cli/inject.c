#include <inttypes.h>

#include "cli/explanation.h"
#include "cli/readings.h"
#include "cli/shared_options.h"
#include "inject/campaign.h"

static const struct option_spec own_options[] = {
    {"at", "WHEN", "Strike just before this instruction: a count, a time, a symbol or loop#5"},
    {"flip", "LOCATION:BIT",
     "A register, an address or SYMBOL+OFFSET, and its bit; 0 is the least significant. Repeat it "
     "for a multiple fault"},
    {"seed", "S", "Of what the model leaves to chance (default: 1)"},
    {"targets", "LIST", "Those of the campaign whose id and weight to give"},
    {"name", "NAME", "That campaign's name (default: the file's stem)"},
    {0},
};

static void add_number_or_null(struct table *table, bool has_number, uint64_t number) {
    if (has_number)
        table_number(table, number);
    else
        table_text(table, NULL);
}

static bool is_one_bit(const struct site *site) {
    return site->strike_count == 0 ||
           (site->strike_count == 1 && __builtin_popcount(site->strikes[0].bits) == 1 &&
            site->strikes[0].duration == 0);
}

// As the view `flips` gives them. The caller frees it.
static char *flips_json(const struct site *site) {
    GString *out = g_string_new("[");
    for (unsigned i = 0; i < site->strike_count; i++) {
        const struct strike *strike = &site->strikes[i];
        g_autofree char *duration = strike->duration == NEVER
                                        ? g_strdup("null")
                                        : g_strdup_printf("%" PRIu64, strike->duration);
        for (uint32_t bits = strike->bits; bits; bits &= bits - 1)
            g_string_append_printf(out,
                                   "%s{\"part\": %u, \"time\": %" PRIu64 ", \"pc\": %u, "
                                   "\"location\": \"%s\", \"bit\": %d, \"duration\": %s}",
                                   out->len > 1 ? ", " : "", i + 1, strike->time, strike->pc,
                                   strike->location.text, strike->bit_offset + __builtin_ctz(bits),
                                   duration);
    }
    return g_string_free(g_string_append_c(out, ']'), false);
}

static void print_record(const struct experiment *experiment, const struct rig *rig,
                         const struct invocation *invocation) {
    const struct site *site = &experiment->site;
    g_autoptr(GArray) readings =
        readings_of_run(rig->criteria->observer, experiment->journal, experiment->verdict.notes);
    bool has_lists = !is_one_bit(site) || readings->len > 0;
    const struct column columns[] = {
        {.name = "campaign"},       {.name = "id"},
        {.name = "time"},           {.name = "pc"},
        {.name = "location"},       {.name = "bit"},
        {.name = "weight"},         {.name = "outcome"},
        {.name = "detail"},         {.name = "latency"},
        {.name = "latency_cycles"}, {.name = has_lists ? "flips" : NULL},
        {.name = "observations"},   {0},
    };
    bool is_detected = outcome_is_detection(experiment->kind.outcome);
    g_autofree char *name = campaign_name(invocation->options);
    OWNED(table) table = table_new(invocation->format, TABLE_RECORD, columns);
    table_text(table, name);
    add_number_or_null(table, site->id != 0, site->id);
    table_number(table, site->time);
    table_word(table, site->pc);
    table_text(table, site_location(site).text);
    table_number(table, site->first_bit);
    table_number(table, site->weight);
    table_text(table, outcome_name(experiment->kind.outcome));
    table_text(table, experiment->kind.detail);
    add_number_or_null(table, is_detected, experiment->verdict.time - site->time);
    add_number_or_null(table, is_detected, experiment->verdict.cycle - site->cycle);
    if (has_lists) {
        g_autofree char *flips = flips_json(site);
        g_autofree char *observations = readings_json(readings, true);
        table_json(table, flips);
        table_json(table, observations);
    }
    table_finish(table);
}

static bool inject(const struct invocation *invocation, GError **error) {
    struct options *options = invocation->options;
    options_add(options, "program", invocation->arguments[0]);
    OWNED(rig) rig = rig_new(options, error);
    OWNED(experiment)
    experiment =
        rig && rig_check_judgeable(rig, error) ? experiment_run_named(rig, options, error) : NULL;
    if (!experiment)
        return false;
    warn_of_board(rig->system->board);
    if (invocation->format == FORMAT_TEXT)
        explanation_print(experiment, rig);
    else
        print_record(experiment, rig, invocation);
    return true;
}

const struct command inject_command = {
    .name = "inject",
    .arguments = "PROGRAM.elf",
    .summary = "Inject one fault, and explain what comes of it",
    .groups = {own_options, model_options, machine_options, judging_options, loop_options},
    .run = inject,
};
