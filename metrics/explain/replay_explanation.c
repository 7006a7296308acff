// Explains a stored fault: where it struck, and how its error propagated.
#include "base/number.h"
#include "inject/blame/blamed_address.h"
#include "inject/replay/propagation.h"
#include "metrics/explain/explanation.h"
#include "metrics/explain/replay.h"
#include "sim/elf/line_table.h"
#include "sim/trace/end_description.h"

enum { SHOWN_CORRUPTIONS = 16 };

struct analysis {
    const struct replay *replay;
    const struct experiment *experiment;
    const struct propagation *propagation;
    const struct lines *lines;
};

static const struct corruption *corruption_number(const struct analysis *analysis, unsigned index) {
    return &g_array_index(analysis->propagation->corruptions, struct corruption, index);
}

// Returns the source line, or without one the function. The caller frees it.
static char *describe_source(const struct analysis *analysis, uint32_t pc) {
    char *line = lines_describe(analysis->lines, pc);
    return line ? line : program_describe(analysis->replay->setup->system->program, pc);
}

// The caller frees it.
static char *describe_pc(const struct analysis *analysis, uint32_t pc) {
    g_autofree char *code = program_describe(analysis->replay->setup->system->program, pc);
    g_autofree char *line = lines_describe(analysis->lines, pc);
    return g_strjoin(", ", code, line, NULL);
}

static void print_source(const struct printer *out, const struct analysis *analysis) {
    g_autofree char *line = lines_describe(analysis->lines, analysis->experiment->site.pc);
    g_autofree char *variable = variable_describe(&analysis->propagation->struck);
    if (analysis->lines->runs->len == 0)
        print_labelled(out, "Source", "unknown; build with -g for lines and local variables");
    else if (line && variable)
        print_labelled(out, "Source", "%s, where that holds %s", line, variable);
    else if (line)
        print_labelled(out, "Source", "%s", line);
}

// Rankings list the fault under its blamed address, so the explanation names that too.
static void print_blame(const struct printer *out, const struct analysis *analysis) {
    const struct experiment *experiment = analysis->experiment;
    uint32_t address;
    if (!blame_of_fault(analysis->replay->setup, &experiment->site, experiment->kind.outcome,
                        &address) ||
        address == experiment->site.pc)
        return;
    printer_write(out, "Blame", describe_pc(analysis, address));
}

static void print_corruptions(const struct printer *out, const struct analysis *analysis) {
    unsigned count = analysis->propagation->corruptions->len;
    if (!count) {
        print_labelled(out, "Spread", "to no other register or word");
        return;
    }
    print_labelled_message(
        out, "Spread", "to %s %s%s", GROUPED(count), count == 1 ? "place" : "places",
        count > SHOWN_CORRUPTIONS ? "; these come first, and `format` json gives all" : "");
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i < MIN(count, SHOWN_CORRUPTIONS); i++) {
        const struct corruption *corruption = corruption_number(analysis, i);

        table_count(table_row(table, "         time"), corruption->time);
        table_take_text(table_field(table, "source"), describe_source(analysis, corruption->pc));
        table_text(table_field(table, "location"), corruption->location.text);
        table_word(table_field(table, "value"), corruption->value);
        table_word(table_field(table, "golden"), corruption->golden);
        table_take_text(table_field(table, "variable"), variable_describe(&corruption->variable));
    }
    table_finish(table);
}

static void print_path(const struct printer *out, const struct analysis *analysis) {
    const struct propagation *propagation = analysis->propagation;
    g_autofree char *code = describe_code(analysis->replay->setup->system, propagation->pc);
    struct number_text time =
        number_grouped(propagation->next_time - (propagation->end == PROPAGATION_BRANCHES));
    if (propagation->end == PROPAGATION_FADES)
        print_labelled(out, "Path",
                       "the golden run's; no register or word is wrong by instruction %s",
                       time.text);
    else if (propagation->end == PROPAGATION_STAYS)
        print_labelled(out, "Path", "the golden run's, until this run ends");
    else if (propagation->end == PROPAGATION_GOES_ON)
        print_labelled(out, "Path", "the golden run's as far as it was followed, to instruction %s",
                       time.text);
    else if (propagation->end == PROPAGATION_JUMPS)
        print_labelled(out, "Path", "leaves the golden run's before instruction %s", time.text);
    else
        print_labelled(out, "Path", "leaves the golden run's after instruction %s, at %s",
                       time.text, code);
    if (!propagation_diverges(propagation))
        return;
    printer_write(out, "  to", describe_pc(analysis, propagation->next_pc));
    printer_write(out, "  not", describe_pc(analysis, propagation->golden_next_pc));
}

static void print_text(const struct printer *out, const struct analysis *analysis) {
    const struct experiment_setup *setup = analysis->replay->setup;
    print_labelled(out, "Fault", "%" PRIu64 " of campaign %s", analysis->experiment->site.id,
                   analysis->replay->campaign->name);
    explanation_print_fault(out, analysis->experiment, setup);
    print_source(out, analysis);
    print_blame(out, analysis);
    if (analysis->propagation->end != PROPAGATION_JUMPS || analysis->propagation->corruptions->len)
        print_corruptions(out, analysis);
    print_path(out, analysis);
    explanation_print_result(out, analysis->experiment, setup);
}

static json_t *corruptions_json(const struct analysis *analysis) {
    json_t *list = json_array();
    for (unsigned i = 0; i < analysis->propagation->corruptions->len; i++) {
        const struct corruption *corruption = corruption_number(analysis, i);
        g_autofree char *variable = variable_describe(&corruption->variable);
        g_autofree char *line = lines_describe(analysis->lines, corruption->pc);
        json_array_append_new(
            list,
            json_pack("{sI sI ss sI sI so so}", "time", (json_int_t)corruption->time, "pc",
                      (json_int_t)corruption->pc, "location", corruption->location.text, "value",
                      (json_int_t)corruption->value, "golden", (json_int_t)corruption->golden,
                      "variable", text_json(variable), "line", text_json(line)));
    }
    return list;
}

// `path_time` is the first instruction at which `path` is true.
static void add_path(struct table *table, const struct propagation *propagation) {
    static const char *const names[] = {[PROPAGATION_FADES] = "recovers",
                                        [PROPAGATION_BRANCHES] = "diverges",
                                        [PROPAGATION_JUMPS] = "diverges",
                                        [PROPAGATION_STAYS] = "same",
                                        [PROPAGATION_GOES_ON] = "unknown"};
    table_text(table_field(table, "path"), names[propagation->end]);
    table_number_if(table_field(table, "path_time"), propagation->end != PROPAGATION_STAYS,
                    propagation->next_time);
    table_word_if(table_field(table, "path_pc"), propagation_diverges(propagation),
                  propagation->next_pc);
    table_word_if(table_field(table, "golden_pc"), propagation_diverges(propagation),
                  propagation->golden_next_pc);
}

static void print_record(const struct printer *out, const struct analysis *analysis) {
    const struct experiment *experiment = analysis->experiment;
    const struct state *end = experiment->machine->state;
    struct table *table = experiment_record_begin(out, analysis->replay->campaign->name, experiment,
                                                  analysis->replay->setup);
    table_word(table_field(table, "before"), experiment->before);
    table_word(table_field(table, "after"), experiment->after);
    table_take_text(table_field(table, "variable"),
                    variable_describe(&analysis->propagation->struck));
    table_take_text(table_field(table, "line"),
                    lines_describe(analysis->lines, experiment->site.pc));
    add_path(table, analysis->propagation);
    table_text(table_field(table, "end"), ending_name(end->end));
    table_number(table_field(table, "instructions"), end->time);
    table_json(table_field(table, "spread"), corruptions_json(analysis));
    table_finish(table);
}

void replay_print_explanation(const struct printer *out, const struct replay *replay,
                              const struct experiment *experiment) {
    OWNED(propagation) propagation = propagation_follow(replay->setup, &experiment->site);
    replay_print_propagation(out, replay, experiment, propagation);
}

void replay_print_propagation(const struct printer *out, const struct replay *replay,
                              const struct experiment *experiment,
                              const struct propagation *propagation) {
    const struct lines *lines = program_lines(replay->setup->system->program);
    struct analysis analysis = {replay, experiment, propagation, lines};
    if (out->format == FORMAT_TEXT)
        print_text(out, &analysis);
    else
        print_record(out, &analysis);
}
