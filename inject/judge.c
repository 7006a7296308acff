#include "inject/judge.h"

#include "sim/changes.h"
#include "sim/stream.h"

// After these come a value failure for each output, then a detection for each exception.
enum { KIND_MASKED, KIND_LATENT, KIND_CORRECTED, KIND_DETECTED, KIND_TIMEOUT, KIND_FIRST_OUTPUT };

_Static_assert(KIND_FIRST_OUTPUT + OUTPUT_LIMIT + EXCEPTION_LIMIT <= VERDICT_KIND_LIMIT,
               "every kind has a number");

static unsigned kind_of_exception(const struct rig *rig, unsigned exception) {
    return KIND_FIRST_OUTPUT + rig->criteria->outputs->len + exception - 1;
}

unsigned judge_list_kinds(const struct rig *rig, struct verdict_kind kinds[VERDICT_KIND_LIMIT]) {
    const GArray *outputs = rig->criteria->outputs;
    const struct arch *arch = rig->system->core->arch;
    kinds[KIND_MASKED] = (struct verdict_kind){OUTCOME_NI, "masked"};
    kinds[KIND_LATENT] = (struct verdict_kind){OUTCOME_NI, "latent"};
    kinds[KIND_CORRECTED] = (struct verdict_kind){OUTCOME_CSW, NULL};
    kinds[KIND_DETECTED] = (struct verdict_kind){OUTCOME_DSW, NULL};
    kinds[KIND_TIMEOUT] = (struct verdict_kind){OUTCOME_TO, NULL};
    for (unsigned i = 0; i < outputs->len; i++)
        kinds[KIND_FIRST_OUTPUT + i] =
            (struct verdict_kind){OUTCOME_VF, g_array_index(outputs, struct output, i).name};
    for (unsigned exception = 1; exception < arch->exception_count; exception++)
        kinds[kind_of_exception(rig, exception)] =
            (struct verdict_kind){OUTCOME_DHW, arch->exception_names[exception]};
    return kind_of_exception(rig, arch->exception_count);
}

static bool is_right(const struct rig *rig, const struct output *output,
                     const struct machine *machine) {
    const struct state *state = machine->state;
    switch (output->kind) {
    case OUTPUT_DATA:
        return probes_match(output->probes, machine);
    case OUTPUT_STREAM:
        return stream_is_as_expected(machine, output->stream);
    case OUTPUT_STATUS:
        return rig->end->end == END_EXIT
                   ? state->end == END_EXIT && state->end_detail == rig->end->end_detail
                   : state->end != END_EXIT;
    }
    g_assert_not_reached();
}

static struct verdict verdict_of(unsigned kind) {
    return (struct verdict){.kind = (uint8_t)kind};
}

static struct verdict detection(unsigned kind, const struct state *state) {
    return (struct verdict){(uint8_t)kind, state->time, state->cycles};
}

static bool was_corrected(const struct rig *rig, const struct machine *machine) {
    return (machine->state->flags & STATE_CORRECTED) ||
           conditions_hold(rig->criteria->corrected, machine);
}

struct verdict judge(const struct rig *rig, const struct machine *machine) {
    const struct state *state = machine->state;
    const GArray *outputs = rig->criteria->outputs;
    if (state->end == END_EXCEPTION)
        return detection(kind_of_exception(rig, state->end_detail), state);
    if (state->end == END_DETECTED || state->end == END_SIGNAL ||
        conditions_hold(rig->criteria->detected, machine))
        return detection(KIND_DETECTED, state);
    if (state->end == RUNNING || state->end == END_TIMEOUT)
        return verdict_of(KIND_TIMEOUT);
    for (unsigned i = 0; i < outputs->len; i++)
        if (!is_right(rig, &g_array_index(outputs, struct output, i), machine))
            return verdict_of(KIND_FIRST_OUTPUT + i);
    if (was_corrected(rig, machine))
        return verdict_of(KIND_CORRECTED);
    return verdict_of(machine_has_data_of(machine, rig->golden->machine) ? KIND_MASKED
                                                                         : KIND_LATENT);
}

struct verdict judge_after_running(const struct rig *rig, struct machine *machine) {
    machine_finish(machine, rig->timeout);
    return judge(rig, machine);
}

struct verdict judge_golden(const struct rig *rig) {
    return verdict_of(was_corrected(rig, rig->golden->machine) ? KIND_CORRECTED : KIND_MASKED);
}
