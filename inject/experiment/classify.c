#include "inject/experiment/classify.h"

#include "inject/experiment/output_monitor.h"
#include "sim/bus/output_comparator.h"
#include "sim/interp/executor.h"
#include "sim/machine/codewords.h"
#include "sim/machine/host_calls.h"
#include "sim/machine/state_diff.h"

// After these come a value failure for each output and each log, then a detection for each
// exception, and then those by parity and by an ECC if the board has either.
enum {
    KIND_MASKED,
    KIND_LATENT,
    KIND_CORRECTED,
    KIND_DETECTED,
    KIND_TIMEOUT,
    KIND_MISMATCH,
    KIND_RULED_OUT,
    KIND_FIRST_OUTPUT
};

_Static_assert(KIND_FIRST_OUTPUT + OUTPUT_LIMIT + LOG_LIMIT + EXCEPTION_LIMIT + ECC_SECDED <=
                   VERDICT_KIND_LIMIT,
               "every kind has a number");

static unsigned kind_of_log(const struct experiment_setup *setup, unsigned log) {
    return KIND_FIRST_OUTPUT + setup->criteria->outputs->len + log;
}

static unsigned kind_of_exception(const struct experiment_setup *setup, unsigned exception) {
    return kind_of_log(setup, setup->criteria->observer->logs->len) + exception - 1;
}

// Where software can detect in several ways, each sign has a kind, as far as there is room. These
// come last.
static void list_detector_kinds(struct experiment_setup *setup) {
    const GArray *detectors = setup->criteria->detectors;
    const struct host *host = setup->system->board->host;
    bool has_several = detectors->len > 1 || (host && host->can_abort) ||
                       observer_has_judge(setup->criteria->observer);
    setup->first_detector_kind = setup->kind_count;
    for (unsigned i = 0;
         has_several && i < detectors->len && setup->kind_count < VERDICT_KIND_LIMIT; i++)
        setup->kinds[setup->kind_count++] = (struct verdict_kind){
            .outcome = OUTCOME_DSW,
            .detail = g_array_index(detectors, struct software_detector, i).name};
}

static unsigned kind_of_detector(const struct experiment_setup *setup,
                                 const struct machine *machine) {
    unsigned named = setup->kind_count - setup->first_detector_kind;
    int detector = named ? criteria_find_detector(setup->criteria, machine) : -1;
    return (unsigned)detector < named ? setup->first_detector_kind + (unsigned)detector
                                      : KIND_DETECTED;
}

static unsigned kind_of_code(const struct experiment_setup *setup, enum ecc_code code) {
    return kind_of_exception(setup, setup->system->core->arch->exception_count) + code - ECC_PARITY;
}

void list_verdict_kinds(struct experiment_setup *setup) {
    struct verdict_kind *kinds = setup->kinds;
    const GArray *outputs = setup->criteria->outputs;
    const GArray *logs = setup->criteria->observer->logs;
    const struct arch *arch = setup->system->core->arch;
    kinds[KIND_MASKED] = (struct verdict_kind){OUTCOME_NI, "masked"};
    kinds[KIND_LATENT] = (struct verdict_kind){OUTCOME_NI, "latent"};
    kinds[KIND_CORRECTED] = (struct verdict_kind){OUTCOME_CSW, NULL};
    kinds[KIND_DETECTED] = (struct verdict_kind){OUTCOME_DSW, NULL};
    kinds[KIND_TIMEOUT] = (struct verdict_kind){OUTCOME_TO, NULL};
    kinds[KIND_MISMATCH] = (struct verdict_kind){OUTCOME_DHW, "lockstep"};
    kinds[KIND_RULED_OUT] = (struct verdict_kind){OUTCOME_VF, "@environment"};
    for (unsigned i = 0; i < outputs->len; i++)
        kinds[KIND_FIRST_OUTPUT + i] =
            (struct verdict_kind){OUTCOME_VF, g_array_index(outputs, struct output, i).name};
    for (unsigned i = 0; i < logs->len; i++)
        kinds[kind_of_log(setup, i)] =
            (struct verdict_kind){OUTCOME_VF, g_array_index(logs, struct log, i).name};
    for (unsigned exception = 1; exception < arch->exception_count; exception++)
        kinds[kind_of_exception(setup, exception)] =
            (struct verdict_kind){exception_is_unmodelled(exception) ? OUTCOME_VF : OUTCOME_DHW,
                                  arch->exception_names[exception]};
    setup->kind_count = kind_of_exception(setup, arch->exception_count);
    if (setup->system->map.has_protection) {
        kinds[setup->kind_count++] = (struct verdict_kind){OUTCOME_DHW, "parity"};
        kinds[setup->kind_count++] = (struct verdict_kind){OUTCOME_DHW, "ecc"};
    }
    list_detector_kinds(setup);
}

bool output_is_right(const struct experiment_setup *setup, const struct output *output,
                     const struct machine *machine) {
    const struct state *state = machine->state;
    switch (output->kind) {
    case OUTPUT_DATA:
        return probes_match(output->probes, machine);
    case OUTPUT_STREAM:
        return stream_is_as_expected(machine, output->stream);
    case OUTPUT_STATUS:
        return setup->end->end == END_EXIT
                   ? state->end == END_EXIT && state->end_detail == setup->end->end_detail
                   : state->end != END_EXIT;
    }
    g_assert_not_reached();
}

static bool has_timed_out(const struct state *state) {
    return state->end == RUNNING || state->end == END_TIMEOUT;
}

// Returns KIND_MASKED if nothing detected the fault. In lockstep, stores that are missing at the
// end are a mismatch too, and so are wrong ones that a write-back cache still holds.
static unsigned kind_of_detection(const struct experiment_setup *setup,
                                  const struct machine *machine) {
    const struct state *state = machine->state;
    unsigned lockstep = setup->criteria->lockstep;
    if (state->end == END_EXCEPTION)
        return kind_of_exception(setup, state->end_detail);
    if (state->end == END_BAD_WORD)
        return kind_of_code(setup, state->end_detail);
    if (state->end == END_MISMATCH)
        return KIND_MISMATCH;
    if (state->end == END_DETECTED || state->end == END_SIGNAL ||
        conditions_hold(setup->criteria->detected, machine))
        return KIND_DETECTED;
    return lockstep && !has_timed_out(state) &&
                   (!stream_is_as_expected(machine, lockstep) ||
                    !cache_write_backs_match(machine, setup->golden->machine))
               ? KIND_MISMATCH
               : KIND_MASKED;
}

static unsigned kind_of_result(const struct experiment_setup *setup, const struct machine *machine,
                               const struct findings *findings) {
    const GArray *outputs = setup->criteria->outputs;
    if (findings->ruling == FLIPSIM_FAILED)
        return KIND_RULED_OUT;
    if (findings->ruling != FLIPSIM_ACCEPTED) {
        for (unsigned i = 0; i < outputs->len; i++)
            if (!output_is_right(setup, &g_array_index(outputs, struct output, i), machine))
                return KIND_FIRST_OUTPUT + i;
        if (findings->wrong_logs)
            return kind_of_log(setup, (unsigned)__builtin_ctz(findings->wrong_logs));
    }
    if (run_was_corrected(setup, machine))
        return KIND_CORRECTED;
    bool has_bad_word = machine->state->flags & (STATE_HAS_CODEWORDS | STATE_HAS_BAD_CELL);
    return !has_bad_word && machine_has_data_of(machine, setup->golden->machine) ? KIND_MASKED
                                                                                 : KIND_LATENT;
}

// Returns KIND_MASKED if no wrong output had been sent. Output that is merely incomplete is not
// wrong.
static unsigned kind_of_sent_output(const struct experiment_setup *setup,
                                    const struct machine *machine, const struct findings *findings,
                                    bool ignores_messages) {
    if (findings->has_plant_failed)
        return KIND_RULED_OUT;
    if (findings->ruling == FLIPSIM_ACCEPTED)
        return KIND_MASKED;
    for (unsigned i = 0; i < setup->criteria->outputs->len; i++) {
        const struct output *output = criteria_output(setup->criteria, i);
        if (output_was_sent_wrong(output, machine) &&
            (!ignores_messages || stream_has_wrong_byte(machine, output->stream)))
            return KIND_FIRST_OUTPUT + i;
    }
    return findings->wrong_logs_in_loops
               ? kind_of_log(setup, (unsigned)__builtin_ctz(findings->wrong_logs_in_loops))
               : KIND_MASKED;
}

// Whoever uses the results of a run reads them through the memory's decoder.
static void read_protected_results(const struct experiment_setup *setup, struct machine *machine) {
    const GPtrArray *lists = setup->criteria->probes;
    if (machine->state->end == END_EXIT || machine->state->end == END_UNTIL)
        for (unsigned i = 0; i < lists->len; i++)
            probes_read(lists->pdata[i], machine);
}

// Returns KIND_MASKED for a run that has ended normally.
static unsigned kind_of_end(const struct experiment_setup *setup, struct machine *machine,
                            struct findings *findings) {
    if (G_UNLIKELY(machine_has_codewords(machine)))
        read_protected_results(setup, machine);
    unsigned kind = kind_of_detection(setup, machine);
    *findings = observer_finish(setup->criteria->observer, machine, kind != KIND_MASKED);
    if (G_UNLIKELY(machine_has_codewords(machine))) { // The logs have read memory too.
        kind = kind_of_detection(setup, machine);
        codewords_close(machine);
    }
    if (kind != KIND_MASKED)
        return kind;
    if (findings->ruling == FLIPSIM_DETECTED)
        return KIND_DETECTED;
    return has_timed_out(machine->state) ? KIND_TIMEOUT : KIND_MASKED;
}

unsigned classify_end(const struct experiment_setup *setup, struct machine *machine) {
    struct findings findings;
    return kind_of_end(setup, machine, &findings);
}

static unsigned kind_of_run(const struct experiment_setup *setup, const struct machine *machine,
                            const struct findings *findings, unsigned end) {
    if (end == KIND_MASKED)
        return kind_of_result(setup, machine, findings);
    if (end != KIND_TIMEOUT && output_monitor_forgives(setup->monitor, machine))
        return end;
    unsigned failure = kind_of_sent_output(setup, machine, findings, end == KIND_DETECTED);
    return failure != KIND_MASKED ? failure : end;
}

struct verdict classify(const struct experiment_setup *setup, struct machine *machine) {
    struct findings findings;
    unsigned end = kind_of_end(setup, machine, &findings);
    unsigned kind = kind_of_run(setup, machine, &findings, end);
    if (kind == KIND_DETECTED)
        kind = kind_of_detector(setup, machine);
    const struct state *state = machine->state;
    return (struct verdict){.kind = (uint8_t)kind,
                            .is_hardware_corrected = state->flags & STATE_ECC_CORRECTED,
                            .has_timed_out = state->end == RUNNING,
                            .has_seen_clock = state->flags & STATE_HAS_SEEN_CLOCK,
                            .notes = findings.notes,
                            .wrong_globals = kind == KIND_LATENT && setup->uncovered
                                                 ? uncovered_find_wrong(setup->uncovered, machine)
                                                 : 0,
                            .time = state->time,
                            .cycle = state->cycles};
}

bool classify_early(const struct experiment_setup *setup, const struct machine *golden,
                    const struct change *list, uint32_t count, struct verdict *verdict) {
    uint32_t slot = stream_differs_slot(setup->system, criteria_output(setup->criteria, 0)->stream);
    uint32_t end = 0;
    while (end < count && list[end].slot < MAP_FIRST_SLOT)
        end++;
    if (change_index(list, end, slot) == end)
        return false;
    struct state state = *golden->state;
    for (const struct change *change = list; change < list + end; change++) {
        if (output_monitor_owns_slot(setup->monitor, change->slot))
            return false;
        if (change->slot < STATE_FIXED_WORDS)
            ((uint32_t *)&state)[change->slot] = change->value;
    }
    *verdict = (struct verdict){.kind = KIND_FIRST_OUTPUT,
                                .is_hardware_corrected = state.flags & STATE_ECC_CORRECTED,
                                .has_seen_clock = state.flags & STATE_HAS_SEEN_CLOCK,
                                .time = state.time,
                                .cycle = state.cycles};
    return true;
}

bool verdict_held_earlier(const struct experiment_setup *setup, const struct verdict *verdict) {
    return verdict->kind == KIND_TIMEOUT && setup->criteria->detected->len == 0 &&
           observer_is_idle(setup->criteria->observer);
}

struct verdict run_and_classify(const struct experiment_setup *setup, struct machine *machine) {
    machine_finish(machine, setup->timeout);
    return classify(setup, machine);
}

struct verdict classify_golden(const struct experiment_setup *setup) {
    return (struct verdict){
        .kind = KIND_MASKED, .time = setup->end->time, .cycle = setup->end->cycles};
}
