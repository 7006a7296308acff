#include "inject/experiment.h"

#include "base/number.h"
#include "inject/analysis/sites.h"
#include "inject/fault.h"
#include "inject/flip.h"
#include "inject/judge.h"
#include "sim/stream.h"
#include "sim/tracer.h"

struct request {
    const struct rig *rig;
    uint64_t time;
    struct flip flip;
};

static bool read_moment(void *context, struct option_value *option, GError **error) {
    struct request *request = context;
    const struct rig *rig = request->rig;
    struct when when;
    if (!when_parse(rig->system->program, rig->system->board, option->text, &when, error))
        return false;
    return golden_time_of(rig->system, when, limit_at_time(rig->end->time), &request->time) ||
           refuse(error,
                  "the golden run ends before that, after %s instructions and %s cycles; "
                  "`flipsim trace` shows its moments",
                  GROUPED(rig->end->time), GROUPED(rig->end->cycles));
}

static bool read_flip(void *context, struct option_value *option, GError **error) {
    struct request *request = context;
    return flip_parse(request->rig->system, option->text, &request->flip, error);
}

static unsigned count_options(const struct options *options, const char *name) {
    unsigned count = 0;
    for (unsigned i = 0; i < options->values->len; i++)
        count += g_str_equal(((const struct option_value *)options->values->pdata[i])->name, name);
    return count;
}

static bool read_request(struct request *request, const struct options *options, GError **error) {
    if (count_options(options, "at") != 1 || count_options(options, "flip") != 1)
        return refuse(
            error, "give one --at WHEN and one --flip LOCATION:BIT, such as --at 100 --flip r9:3");
    return options_last(options, "at", read_moment, request, error) &&
           options_last(options, "flip", read_flip, request, error);
}

static enum fate fate_in_step(const struct tracer *tracer, struct flip flip) {
    for (unsigned i = 0; i < tracer->use_count; i++) {
        const struct use *use = &tracer->uses[i];
        if (use->place == flip.place && (use->is_fetched || use->read >> flip.bit & 1))
            return FATE_READ;
        if (use->place == flip.place && use->written >> flip.bit & 1)
            return FATE_OVERWRITTEN;
    }
    return FATE_UNUSED;
}

static void find_fate(struct experiment *experiment, const struct request *request) {
    OWNED(machine) machine = rig_machine(request->rig);
    machine_run(machine, limit_at_time(request->time));
    OWNED(tracer) tracer = tracer_new(machine);
    experiment->fate = FATE_UNUSED;
    for (bool is_running = true; is_running && experiment->fate == FATE_UNUSED;) {
        is_running = tracer_step(tracer);
        if (!is_running)
            criteria_read_all(request->rig->criteria, machine);
        experiment->fate = is_running && request->flip.place == PLACE_PC
                               ? FATE_READ
                               : fate_in_step(tracer, request->flip);
        experiment->fate_time = tracer->time;
        experiment->fate_pc = tracer->pc;
    }
}

static bool find_site(struct experiment *experiment, const struct request *request,
                      const struct options *options, GError **error) {
    OWNED(sites) sites = sites_new(request->rig, options, error);
    if (!sites)
        return false;
    struct site site;
    while (experiment->fate == FATE_READ && sites_next(sites, &site) &&
           site.time <= experiment->fate_time) {
        unsigned index = request->flip.bit - site.first_bit;
        if (site.time == experiment->fate_time && site.place == request->flip.place &&
            index < site.bits) {
            experiment->site.weight = site.weight;
            experiment->site.id = site.time == request->time ? site.id + index : 0;
        }
    }
    return true;
}

static void run_faulty(struct experiment *experiment, const struct request *request) {
    const struct rig *rig = request->rig;
    struct machine *machine = experiment->machine = rig_machine(rig);
    experiment->streams = streams_record(machine);
    machine_run(machine, limit_at_time(request->time));
    experiment->site = (struct site){
        .time = request->time,
        .cycle = machine->state->cycles,
        .pc = machine->state->pc,
        .place = request->flip.place,
        .first_bit = (uint8_t)request->flip.bit,
        .bits = 1,
    };
    struct change change = fault_change(machine, &experiment->site, 0);
    experiment->before = machine_get(machine, change.place);
    experiment->after = change.value;
    machine_put(machine, change.place, change.value);
    experiment->verdict = judge_after_running(rig, machine);
    struct verdict_kind kinds[VERDICT_KIND_LIMIT];
    judge_list_kinds(rig, kinds);
    experiment->kind = kinds[experiment->verdict.kind];
    site_name_place(&experiment->site, rig->system);
}

struct experiment *experiment_run(const struct rig *rig, const struct options *options,
                                  GError **error) {
    struct request request = {.rig = rig};
    if (!read_request(&request, options, error))
        return NULL;
    OWNED(experiment) experiment = g_new0(struct experiment, 1);
    run_faulty(experiment, &request);
    find_fate(experiment, &request);
    return find_site(experiment, &request, options, error) ? g_steal_pointer(&experiment) : NULL;
}

void experiment_free(struct experiment *experiment) {
    if (!experiment)
        return;
    machine_free(experiment->machine);
    g_ptr_array_unref(experiment->streams);
    g_free(experiment);
}
