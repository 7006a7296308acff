#include "inject/gdb/run_control.h"

#include "isa/cpu/gdb_view.h"
#include "sim/machine/cache_contents.h"

enum { STEPPED_SLICE = 1 << 16, FREE_SLICE = 1 << 20 };

struct run_control {
    struct watcher watcher; // First, so that its calls can find the rest.
    struct reversible_run *run;
    GArray *breakpoints, *watchpoints;
    struct stop hit; // In the last step.
};

static void note_bytes(struct run_control *control, enum access_kind kind, struct span accessed) {
    const struct map *map = &control->run->machine->system->map;
    enum point_type ignored_type = kind == ACCESS_WRITE ? POINT_READ : POINT_WRITE;
    accessed.address = map_resolve(map, accessed.address & map->board->address_mask);
    for (unsigned i = 0; i < control->watchpoints->len; i++) {
        struct point point = g_array_index(control->watchpoints, struct point, i);
        struct span watched = {map_resolve(map, point.span.address & map->board->address_mask),
                               point.span.size};
        bool begins_inside = span_holds(watched, accessed.address);
        if (point.type == ignored_type || !(begins_inside || span_holds(accessed, watched.address)))
            continue;
        point.span.address += begins_inside ? accessed.address - watched.address : 0;
        control->hit = (struct stop){STOP_WATCH, point};
    }
}

// Host calls and environments make no bus transfers, so accesses to memory are watched too.
static void note_access(struct watcher *watcher, enum access_kind kind, uint32_t slot,
                        uint32_t bits) {
    struct run_control *control = (struct run_control *)watcher;
    const struct map *map = &control->run->machine->system->map;
    if (kind == ACCESS_FETCH || !map_is_memory_slot(map, slot))
        return;
    uint32_t address = map_address(map, slot);
    for (uint32_t byte = 0; byte < 4; byte++)
        if (bits >> map_shift(map, address + byte, 1) & 0xFF)
            note_bytes(control, kind, (struct span){address + byte, 1});
}

// Accesses to devices appear only as bus transfers.
static void note_transfer(struct watcher *watcher, enum access_kind kind, uint32_t address,
                          unsigned bytes, uint32_t value G_GNUC_UNUSED) {
    note_bytes((struct run_control *)watcher, kind, (struct span){address, bytes});
}

struct run_control *run_control_new(struct reversible_run *run) {
    struct run_control *control = OBJECT_NEW(run_control);
    control->watcher = (struct watcher){.access = note_access, .transfer = note_transfer};
    control->run = run;
    control->breakpoints = OWN_ARRAY(control, struct point);
    control->watchpoints = OWN_ARRAY(control, struct point);
    return control;
}

static GArray *list_for(const struct run_control *control, struct point point) {
    return point.type < POINT_WRITE ? control->breakpoints : control->watchpoints;
}

void run_control_remove(struct run_control *control, struct point point) {
    GArray *points = list_for(control, point);
    for (unsigned i = points->len; i-- > 0;) {
        const struct point *other = &g_array_index(points, struct point, i);
        if (other->type == point.type && other->span.address == point.span.address &&
            other->span.size == point.span.size)
            g_array_remove_index_fast(points, i);
    }
}

bool run_control_insert(struct run_control *control, struct point point) {
    GArray *points = list_for(control, point);
    run_control_remove(control, point);
    return points->len < POINT_LIMIT && g_array_append_val(points, point);
}

static bool has_points(const struct run_control *control) {
    return control->breakpoints->len > 0 || control->watchpoints->len > 0;
}

static bool is_at_breakpoint(const struct run_control *control) {
    uint32_t pc = control->run->machine->state->pc;
    for (unsigned i = 0; i < control->breakpoints->len; i++)
        if (g_array_index(control->breakpoints, struct point, i).span.address == pc)
            return true;
    return false;
}

static bool stops_before_access(const struct run_control *control) {
    return control->run->machine->system->core->arch->gdb->stops_before_access;
}

// A fault counts as a write of the instruction before it, so that a watchpoint finds it.
static void step_watched(struct run_control *control) {
    struct reversible_run *run = control->run;
    struct machine *machine = run->machine;
    unsigned parts = run->fault ? site_part_count(run->fault) : 0;
    uint32_t before[FORCE_LIMIT];
    for (unsigned i = 0; i < parts; i++)
        before[i] = machine_get(machine, site_part(run->fault, i).slot);
    machine->watcher = &control->watcher;
    reversible_run_advance(run, reversible_run_now(run) + 1);
    machine->watcher = NULL;
    for (unsigned i = 0; i < parts; i++) {
        uint32_t slot = site_part(run->fault, i).slot;
        uint32_t changed = before[i] ^ machine_get(machine, slot);
        struct cache_cell cell = map_cache_cell(&machine->system->map, slot);
        if (cell.cache && cell.cache->kind == DCACHE && cell.part == CACHE_DATA)
            slot = cache_held_slot(machine, cell);
        note_access(&control->watcher, ACCESS_WRITE, slot, changed);
    }
}

// Tells whether a watchpoint was hit.
static bool step(struct run_control *control) {
    control->hit.cause = STOP_NONE;
    if (control->watchpoints->len)
        step_watched(control);
    else
        reversible_run_advance(control->run, reversible_run_now(control->run) + 1);
    return control->hit.cause != STOP_NONE;
}

static struct stop step_forward(struct run_control *control) {
    struct reversible_run *run = control->run;
    unsigned printed = run->console->len;
    if (!step(control) || reversible_run_has_ended(run))
        return (struct stop){reversible_run_has_ended(run) ? STOP_AT_END : STOP_NONE, {0}};
    if (stops_before_access(control)) {
        g_byte_array_set_size(run->console, printed);
        reversible_run_rewind(run, reversible_run_now(run) - 1);
    }
    return control->hit;
}

struct stop run_control_go_forward(struct run_control *control, bool is_step) {
    struct reversible_run *run = control->run;
    struct stop stop = {STOP_NONE, {0}};
    if (is_step)
        return step_forward(control);
    if (!has_points(control)) {
        reversible_run_advance(run, reversible_run_now(run) + FREE_SLICE);
        stop.cause = reversible_run_has_ended(run) ? STOP_AT_END : STOP_NONE;
        return stop;
    }
    for (unsigned i = 0; i < STEPPED_SLICE && stop.cause == STOP_NONE; i++)
        stop = is_at_breakpoint(control) && !reversible_run_has_ended(run)
                   ? (struct stop){STOP_BREAK, {0}}
                   : step_forward(control);
    return stop;
}

// Runs through the slice before the present, and returns to the last stop in it.
struct stop run_control_go_back(struct run_control *control, bool is_step) {
    struct reversible_run *run = control->run;
    uint64_t end = reversible_run_now(run);
    uint64_t start = end - MIN(end, is_step ? 1 : has_points(control) ? STEPPED_SLICE : end);
    uint64_t stop_time = start;
    struct stop stop = {end == 0 ? STOP_AT_START : STOP_NONE, {0}};
    reversible_run_rewind(run, start);
    if (!has_points(control))
        return stop;
    for (uint64_t time = start; time < end; time++) {
        if (!is_step && is_at_breakpoint(control)) {
            stop = (struct stop){STOP_BREAK, {0}};
            stop_time = time;
        }
        // As when going forward, the step that ends the run hits no watchpoint.
        if (step(control) && !reversible_run_has_ended(run)) {
            stop = control->hit;
            stop_time = time + stops_before_access(control);
        }
    }
    g_byte_array_set_size(run->console, 0);
    reversible_run_rewind(run, stop_time);
    return stop;
}
