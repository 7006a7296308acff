#include "inject/analysis/sites.h"

#include "inject/analysis/exposure.h"
#include "inject/analysis/scope.h"
#include "inject/analysis/targets.h"

struct sites {
    const struct rig *rig;
    struct targets *targets;
    struct scope *scope;
    struct machine *machine;
    struct tracer *tracer;
    struct exposure *exposure;
    uint64_t clock; // The cycles inside the scope, to the end of the current step.
    uint64_t population, total_weight;
    bool has_ended;

    // Those of the current step.
    struct site *pending;
    unsigned count, capacity, taken;
};

struct sites *sites_new(const struct rig *rig, const struct options *options, GError **error) {
    OWNED(sites) sites = g_new0(struct sites, 1);
    sites->rig = rig;
    sites->targets = targets_new(rig->system, options, error);
    sites->scope = sites->targets ? scope_new(rig->system, options, error) : NULL;
    if (!sites->scope)
        return NULL;
    sites->machine = rig_machine(rig);
    sites->tracer = tracer_new(sites->machine);
    sites->exposure = exposure_new(&rig->system->map);
    return g_steal_pointer(&sites);
}

void sites_free(struct sites *sites) {
    if (!sites)
        return;
    targets_free(sites->targets);
    scope_free(sites->scope);
    tracer_free(sites->tracer);
    machine_free(sites->machine);
    exposure_free(sites->exposure);
    g_free(sites->pending);
    g_free(sites);
}

static void add_site(struct sites *sites, uint32_t place, struct bit_run run, bool is_per_read) {
    if (sites->count == sites->capacity) {
        sites->capacity = 2 * sites->capacity + 16;
        sites->pending = g_renew(struct site, sites->pending, sites->capacity);
    }
    const struct tracer *tracer = sites->tracer;
    uint64_t weight = sites->clock - run.last_access;
    sites->pending[sites->count++] = (struct site){
        .id = sites->population + 1,
        .time = tracer->time,
        .cycle = tracer->cycle,
        .weight = weight,
        .pc = tracer->pc,
        .place = place,
        .first_bit = (uint8_t)run.first,
        .bits = (uint8_t)run.count,
        .is_per_read = is_per_read,
    };
    sites->population += run.count;
    sites->total_weight += run.count * weight;
}

// A read outside the scope is a site only for the time that its bits spent inside.
static void note_use(struct sites *sites, const struct use *use, bool is_inside) {
    for (uint32_t bits = targets_read_by(sites->targets, use); bits;) {
        struct bit_run run = exposure_first_run(sites->exposure, use->place, bits);
        if (is_inside || run.last_access < sites->clock)
            add_site(sites, use->place, run, is_inside && !sites->has_ended);
        bits &= (uint32_t)(UINT64_MAX << (run.first + run.count));
    }
    exposure_touch(sites->exposure, use->place,
                   use->is_fetched ? UINT32_MAX : use->read | use->written, sites->clock);
}

static void step(struct sites *sites) {
    struct tracer *tracer = sites->tracer;
    bool is_inside = scope_admits(sites->scope, sites->machine->state);
    sites->count = sites->taken = 0;
    sites->has_ended = !tracer_step(tracer);
    if (sites->has_ended) {
        criteria_read_all(sites->rig->criteria, sites->machine);
        is_inside = scope_is_whole_run(sites->scope);
    } else {
        sites->clock += is_inside ? sites->machine->state->cycles - tracer->cycle : 0;
        note_use(sites, &(struct use){.place = PLACE_PC, .read = UINT32_MAX}, is_inside);
    }
    for (unsigned i = 0; i < tracer->use_count; i++)
        note_use(sites, &tracer->uses[i], is_inside);
}

bool sites_next(struct sites *sites, struct site *site) {
    while (sites->taken == sites->count) {
        if (sites->has_ended)
            return false;
        step(sites);
    }
    *site = sites->pending[sites->taken++];
    return true;
}

struct campaign_facts sites_census(struct sites *sites) {
    while (!sites->has_ended)
        step(sites);
    return (struct campaign_facts){
        .instructions = sites->rig->end->time,
        .cycles = sites->rig->end->cycles,
        .clock_hz = sites->rig->system->board->clock_hz,
        .planned = sites->population,
        .population = sites->population,
        .total_weight = sites->total_weight,
        .target_bits = targets_count_bits(sites->targets),
        .scope_cycles = sites->clock,
    };
}

void site_name_place(struct site *site, const struct system *system) {
    if (site->place >= MAP_FIRST_PLACE) {
        site->address = map_address(&system->map, site->place);
        return;
    }
    const struct register_info *info = site->place == PLACE_PC
                                           ? &pc_register
                                           : arch_register_in_slot(system->core->arch, site->place);
    site->register_name = info->name;
    site->first_bit = (uint8_t)(site->first_bit % 32 + 32 * (site->place - info->slot));
}
