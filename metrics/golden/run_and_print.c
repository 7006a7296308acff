#include "metrics/golden/run_and_print.h"

#include <math.h>

#include "base/number.h"
#include "inject/experiment/golden_checks.h"
#include "inject/model/experiment_system.h"
#include "metrics/golden/format_observations.h"
#include "sim/diagnosis/failed_run_diagnosis.h"
#include "sim/trace/end_description.h"

struct run *run_new(const struct experiment_config *config, GError **error) {
    OWNED(run) run = OBJECT_NEW(run, .config = &config->system);
    struct system *system = OWN(run, experiment_system_new(config, error), system_free);
    run->criteria = OWN(run, system ? criteria_new(system, config, error) : NULL, criteria_free);
    if (!run->criteria)
        return NULL;
    run->devices = OWN(run, device_log_new(system), device_log_free);
    run->golden = OWN(run, golden_new(system, config->limit, error), golden_free);
    return run->golden ? g_steal_pointer(&run) : NULL;
}

bool run_to_end(const struct printer *out, struct run *run, GError **error) {
    struct golden *golden = run->golden;
    GByteArray *console = golden->streams->pdata[STREAM_CONSOLE];
    do {
        if (!golden_run_slice(golden, error))
            return false;
        device_log_take(run->devices, golden->streams);
        if (out->format != FORMAT_TEXT)
            continue;
        if (console->len) {
            print_bytes(out, console->data, console->len);
            run->is_line_open = console->data[console->len - 1] != '\n';
            g_byte_array_set_size(console, 0);
        }
        device_log_print_ports(out, run->devices, !golden_is_running(golden), &run->is_line_open);
        (void)fflush(out->stream);
    } while (golden_is_running(golden) && !ferror(out->stream));
    return !ferror(out->stream);
}

// Returns NULL if the run has not produced that output. The caller frees the text.
static char *output_hex(const struct output *output, struct machine *machine) {
    g_autoptr(GBytes) bytes = output_bytes(output, machine);
    if (!bytes)
        return NULL;
    size_t size;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    GString *hex = g_string_sized_new(2 * size);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", data[i]);
    return g_string_free(hex, false);
}

// JSON nests the outputs and observations.
static void add_json_fields(struct table *table, const struct run *run, const GArray *values) {
    device_log_add_ports(table, run->devices);
    char **unmodelled = (char **)run->golden->machine->unmodelled_parts->pdata;
    json_auto_t *names = json_array();
    for (char **name = unmodelled; *name; name++)
        json_array_append_new(names, text_json(*name));
    if (*unmodelled)
        table_json(table_field(table, "unmodelled_peripherals"), json_incref(names));
    json_t *outputs = json_object();
    for (unsigned i = 0; i < run->criteria->outputs->len; i++) {
        const struct output *output = criteria_output(run->criteria, i);
        g_autofree char *name = g_utf8_make_valid(output->name, -1);
        g_autofree char *hex = output_hex(output, run->golden->machine);
        if (hex)
            json_object_set_new(outputs, name, json_string(hex));
    }
    table_json(table_field(table, "outputs"), outputs);
    if (values->len)
        observed_add_json(table_field(table, "observations"), values, false);
}

// CSV has a column for each output and observation.
static void add_csv_fields(struct table *table, const struct run *run, const GArray *values) {
    for (unsigned i = 0; i < run->criteria->outputs->len; i++) {
        const struct output *output = criteria_output(run->criteria, i);
        table_take_text(table_field(table, output->name), output_hex(output, run->golden->machine));
    }
    for (unsigned i = 0; i < values->len; i++) {
        const struct observation *seen = &g_array_index(values, struct observation, i);
        table_literal(table_field(table, seen->item->name),
                      observed_text(seen->item, seen->value).text);
    }
    device_log_add_ports(table, run->devices);
}

static void print_record(const struct printer *out, const struct run *run, const GArray *values) {
    const struct state *state = run->golden->machine->state;
    const GByteArray *console = run->golden->streams->pdata[STREAM_CONSOLE];
    struct table *table = table_new(out, TABLE_RECORD);
    table_text(table_field(table, "end"), ending_name(state->end));
    table_amount(table_field(table, "status"),
                 state->end == END_EXIT ? (long double)(int32_t)state->end_detail : NAN);
    table_number(table_field(table, "instructions"), state->time);
    table_number(table_field(table, "cycles"), state->cycles);
    table_take_text(
        table_field(table, "console"),
        g_utf8_make_valid(console->len ? (const char *)console->data : "", console->len));
    (out->format == FORMAT_JSON ? add_json_fields : add_csv_fields)(table, run, values);
    table_finish(table);
}

// The caller frees the text, which is empty if the run has used none.
static char *list_unmodelled(const struct run *run) {
    char **names = (char **)run->golden->machine->unmodelled_parts->pdata;
    return g_strjoinv(", ", names);
}

bool run_print_results(const struct printer *out, const struct run *run, GError **error) {
    struct observer *observer = run->criteria->observer;
    if (!observer_end_recording(observer, run->golden->machine, error))
        return false;
    g_autoptr(GArray) values = observations_of_run(observer, NULL, 0);
    if (out->format != FORMAT_JSON && observed_in_loops(values))
        observed_print_loops(out, values);
    else if (out->format != FORMAT_TEXT)
        print_record(out, run, values);
    (void)fflush(out->stream);

    g_autoptr(GError) failure = NULL;
    if (golden_check_end(run->golden, &failure) &&
        golden_check_plausible(run->golden, run->config, &failure) &&
        observer_check_loops(observer, &failure))
        return true;
    // A peripheral that is not modelled may be the cause, so the message names them.
    g_autofree char *unmodelled = list_unmodelled(run);
    if (*unmodelled)
        error_set(error, (enum error_code)failure->code, "%s (unmodelled peripherals used: %s)",
                  failure->message, unmodelled);
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static void append_observations(GString *line, const struct observer *observer,
                                const GArray *values) {
    static const char *const rulings[] = {[FLIPSIM_DETECTED] = "detected an error",
                                          [FLIPSIM_FAILED] = "failed the run",
                                          [FLIPSIM_ACCEPTED] = "accepted the run"};
    for (unsigned i = 0; i < values->len; i++) {
        const struct observation *seen = &g_array_index(values, struct observation, i);
        if (!seen->loop)
            g_string_append_printf(line, "; %s = %s", seen->item->name,
                                   observed_text(seen->item, seen->value).text);
    }
    if (observer->golden_ruling != FLIPSIM_NO_RULING)
        g_string_append_printf(line, "; the environment %s", rulings[observer->golden_ruling]);
}

void run_print_summary(const struct printer *out, const struct run *run) {
    struct machine *machine = run->golden->machine;
    const struct observer *observer = run->criteria->observer;
    const struct state *state = machine->state;
    g_autofree char *unmodelled = list_unmodelled(run);
    if (*unmodelled)
        print_line(out, "Unmodelled peripherals used: %s", unmodelled);
    g_autoptr(GString) line = g_string_new(NULL);
    if (state->end == END_EXIT)
        g_string_printf(line, "Exited with status %d", (int32_t)state->end_detail);
    else
        g_string_assign(line, observer->golden_loops != observer->plan.count ? "Reached `until`"
                              : observer->plan.ends_with_feed                ? "Finished `feed`"
                                                                             : "Finished `loops`");
    g_string_append_printf(line, " after %s instructions and %s cycles (%.6g ms)",
                           GROUPED(state->time), GROUPED(state->cycles),
                           1e3 * (double)state->cycles / (double)machine->system->board->clock_hz);
    for (unsigned i = 0; i < run->criteria->outputs->len; i++) {
        const struct output *output = criteria_output(run->criteria, i);
        if (output->kind == OUTPUT_STATUS ||
            (output->kind == OUTPUT_STREAM && output->stream == STREAM_CONSOLE))
            continue;
        g_autofree char *hex = output_hex(output, machine);
        g_string_append_printf(line, "; %s = %s", output->name, hex ? hex : "");
    }
    device_log_append_counts(run->devices, line);
    g_autoptr(GArray) values = observations_of_run(observer, NULL, 0);
    append_observations(line, observer, values);
    print_message(out, "%s", line->str);
}

void run_warn_of_last_wait(const struct printer *out, const struct run *run) {
    struct machine *machine = run->golden->machine;
    g_autofree char *warning =
        golden_was_cut_short(run->golden) ? diagnose_last_wait(machine) : NULL;
    if (warning)
        print_warning(out, "%s", warning);
}

bool run_has_succeeded(const struct run *run) {
    const struct state *state = run->golden->machine->state;
    return !observer_rejects_golden_run(run->criteria->observer) &&
           (state->end != END_EXIT || state->end_detail == 0);
}
