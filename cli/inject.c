#include <stdio.h>

#include "base/number.h"
#include "cli/shared_options.h"
#include "inject/campaign.h"
#include "inject/experiment.h"
#include "sim/ending.h"

enum { SHOWN_BYTES = 32 };

static const struct option_spec own_options[] = {
    {"at", "WHEN", "Flip just before this instruction: a count, a time, a symbol or loop#5"},
    {"flip", "LOCATION:BIT",
     "A register, an address or SYMBOL+OFFSET, and its bit; 0 is the least significant"},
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

static void print_record(const struct experiment *experiment, const struct invocation *invocation) {
    static const struct column columns[] = {
        {.name = "campaign"}, {.name = "id"},      {.name = "time"},           {.name = "pc"},
        {.name = "location"}, {.name = "bit"},     {.name = "weight"},         {.name = "outcome"},
        {.name = "detail"},   {.name = "latency"}, {.name = "latency_cycles"}, {0},
    };
    const struct site *site = &experiment->site;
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
    table_finish(table);
}

static char *describe_code(const struct system *system, uint32_t pc) {
    g_autofree char *where = program_describe(system->program, pc);
    char text[DISASSEMBLY_SIZE];
    uint32_t word;
    if (!program_word_at(system->program, pc, &word))
        return g_steal_pointer(&where);
    system->core->arch->disassemble(word, pc, text);
    return g_strdup_printf("%s: %s", where, text);
}

static void tell_flip(const struct experiment *experiment, const struct system *system) {
    const struct site *site = &experiment->site;
    g_autofree char *location = site->register_name
                                    ? g_strdup(site->register_name)
                                    : program_describe(system->program, site->address);
    g_autofree char *code = describe_code(system, site->pc);
    print_labelled("Flip", "bit %u of %s, from 0x%08x to 0x%08x", site->first_bit, location,
                   experiment->before, experiment->after);
    print_labelled("Before", "instruction %s, at %s", GROUPED(site->time), code);
}

static void tell_fate(const struct experiment *experiment, const struct rig *rig) {
    g_autofree char *code = describe_code(rig->system, experiment->fate_pc);
    const char *verb = experiment->fate == FATE_READ ? "read" : "overwritten";
    if (experiment->fate == FATE_UNUSED)
        print_labelled("Then", "never read or overwritten");
    else if (experiment->fate_time == rig->end->time)
        print_labelled("Then", "%s at the end of the run", verb);
    else if (experiment->fate_time == experiment->site.time)
        print_labelled("Then", "%s by that instruction", verb);
    else
        print_labelled("Then", "%s by instruction %s, at %s", verb, GROUPED(experiment->fate_time),
                       code);
}

static void tell_end(const struct experiment *experiment, const struct rig *rig) {
    const struct machine *machine = experiment->machine;
    const struct state *state = machine->state;
    g_autofree char *how = NULL;
    g_autofree char *pc = program_describe(rig->system->program, state->pc);
    if (state->end == END_EXCEPTION)
        how = ending_describe_exception(machine);
    else if (state->end == END_EXIT)
        how = g_strdup_printf("exit with status %d", (int32_t)state->end_detail);
    else
        how = g_strdup_printf("%s at PC %s", ending_name(state->end), pc);
    print_labelled("End", "%s, after %s instructions (%s without the fault)", how,
                   GROUPED(state->time), GROUPED(rig->end->time));
}

// From `first` on; the console as text, and the rest in hexadecimal.
static char *show_bytes(GBytes *bytes, size_t first, bool is_text) {
    if (!bytes)
        return g_strdup("absent");
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    GString *shown = g_string_new(first ? "..." : "");
    for (size_t i = first; i < MIN(size, first + SHOWN_BYTES); i++) {
        if (is_text && g_ascii_isprint(data[i]))
            g_string_append_c(shown, (char)data[i]);
        else if (is_text && data[i] == '\n')
            g_string_append(shown, "\\n");
        else
            g_string_append_printf(shown, is_text ? "\\x%02x" : "%02x", data[i]);
    }
    g_string_append(shown, size > first + SHOWN_BYTES ? "..." : size ? "" : "nothing");
    return g_string_free(shown, false);
}

static size_t common_length(GBytes *a, GBytes *b) {
    size_t a_size = 0;
    size_t b_size = 0;
    const uint8_t *a_data = a ? g_bytes_get_data(a, &a_size) : NULL;
    const uint8_t *b_data = b ? g_bytes_get_data(b, &b_size) : NULL;
    size_t length = 0;
    while (length < MIN(a_size, b_size) && a_data[length] == b_data[length])
        length++;
    return length;
}

static void tell_wrong_outputs(const struct experiment *experiment, const struct rig *rig) {
    for (unsigned i = 0; i < rig->criteria->outputs->len; i++) {
        const struct output *output = &g_array_index(rig->criteria->outputs, struct output, i);
        g_autoptr(GBytes) actual = output_bytes(output, experiment->machine);
        g_autoptr(GBytes) expected = output_bytes(output, rig->golden->machine);
        if (actual == expected || (actual && expected && g_bytes_equal(actual, expected)))
            continue;
        bool is_text = output->kind == OUTPUT_STREAM && output->stream == STREAM_CONSOLE;
        size_t first = common_length(actual, expected) / (SHOWN_BYTES / 2) * (SHOWN_BYTES / 2);
        g_autofree char *actual_text = show_bytes(actual, first, is_text);
        g_autofree char *expected_text = show_bytes(expected, first, is_text);
        print_labelled("Output", "%s", output->name);
        print_labelled("  is", "%s", actual_text);
        print_labelled("  not", "%s", expected_text);
    }
}

static void tell_outcome(const struct experiment *experiment) {
    static const char *const meanings[OUTCOME_COUNT] = {
        [OUTCOME_NI] = "no impact",
        [OUTCOME_VF] = "value failure, the result is silently wrong",
        [OUTCOME_CSW] = "corrected by software",
        [OUTCOME_DSW] = "detected by software",
        [OUTCOME_DHW] = "detected by hardware",
        [OUTCOME_TO] = "the time-out passed",
    };
    const struct verdict_kind *kind = &experiment->kind;
    g_autofree char *detail = kind->detail ? g_strdup_printf(" (%s)", kind->detail) : g_strdup("");
    print_labelled("Outcome", "%s: %s%s", outcome_name(kind->outcome), meanings[kind->outcome],
                   detail);
    if (outcome_is_detection(kind->outcome))
        print_labelled("Latency", "%s instructions, %s cycles",
                       GROUPED(experiment->verdict.time - experiment->site.time),
                       GROUPED(experiment->verdict.cycle - experiment->site.cycle));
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
    if (invocation->format != FORMAT_TEXT) {
        print_record(experiment, invocation);
        return true;
    }
    tell_flip(experiment, rig->system);
    tell_fate(experiment, rig);
    tell_end(experiment, rig);
    if (experiment->kind.outcome == OUTCOME_VF)
        tell_wrong_outputs(experiment, rig);
    tell_outcome(experiment);
    return true;
}

const struct command inject_command = {
    .name = "inject",
    .arguments = "PROGRAM.elf",
    .summary = "Flip one bit at one moment, and explain what comes of it",
    .groups = {own_options, model_options, machine_options, judging_options, loop_options},
    .run = inject,
};
