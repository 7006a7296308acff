#include "inject/golden/golden_access_cursor.h"

#include "sim/interp/executor.h"
#include "sim/trace/run_until_watched.h"

enum { INSTRUCTIONS_BETWEEN_CANCEL_CHECKS = 1 << 20 };

struct golden_cursor *golden_cursor_new(const struct experiment_setup *setup,
                                        const atomic_bool *is_cancelled) {
    struct golden_cursor *cursor =
        OBJECT_NEW(golden_cursor, .setup = setup, .is_cancelled = is_cancelled);
    cursor->machine = OWN(cursor, experiment_machine_new(setup), machine_free);
    cursor->tracer = OWN(cursor, tracer_new(cursor->machine), tracer_free);
    cursor->bits = OWN(cursor, g_new0(uint32_t, setup->system->map.slot_count), g_free);
    cursor->machine->watcher = NULL;
    cursor->machine->watches_caches = true;
    return cursor;
}

void golden_cursor_seek(struct golden_cursor *cursor, uint64_t time) {
    // The checkpoint is never saved, so it stays at the start of the run.
    if (cursor->has_ended || cursor->machine->state->time > time)
        machine_restore(cursor->machine, CHECKPOINT_OUTER);
    cursor->has_ended = false;
    machine_run(cursor->machine, limit_at_time(MIN(time, cursor->setup->end->time)));
}

void golden_cursor_step(struct golden_cursor *cursor) {
    cursor->machine->watcher = &cursor->tracer->watcher;
    cursor->has_ended = !tracer_step(cursor->tracer);
    if (cursor->has_ended)
        criteria_read_all(cursor->setup->criteria, cursor->machine);
    cursor->machine->watcher = NULL;
}

bool golden_cursor_next(struct golden_cursor *cursor, uint64_t end) {
    const struct state *state = cursor->machine->state;
    if (cursor->has_ended || state->time >= end || (cursor->is_cancelled && *cursor->is_cancelled))
        return false;
    if (state->end == RUNNING)
        run_until_watched(
            cursor->machine, cursor->bits,
            limit_at_time(MIN(end - 1, state->time + INSTRUCTIONS_BETWEEN_CANCEL_CHECKS)));
    golden_cursor_step(cursor);
    return true;
}
