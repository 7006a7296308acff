#include "sim/step/triggers.h"

#include "sim/bus/output_comparator.h"

static void apply_patches(struct machine *machine) {
    const GArray *patches = machine->system->late_patches;
    for (unsigned i = 0; i < patches->len; i++) {
        const struct patch *patch = &g_array_index(patches, struct patch, i);
        machine_write(machine, patch->span, patch->bytes);
    }
}

static void reach_until(struct machine *machine, const struct trigger *trigger) {
    if (trigger->when.limit.cycles == NEVER) {
        machine_end(machine, END_UNTIL, 0);
    } else {
        machine->state->flags |= STATE_OVERTIME;
        streams_end_if_caught_up(machine);
    }
}

void trigger_act(struct machine *machine, const struct trigger *trigger) {
    unsigned status = machine->system->core->arch->first_argument;
    switch (trigger->action) {
    case ACTION_EXIT:
        machine_end(machine, END_EXIT, machine_read_bits(machine, status, UINT32_MAX));
        break;
    case ACTION_FINISH:
        machine_end(machine, END_EXIT, 0);
        break;
    case ACTION_UNTIL:
        reach_until(machine, trigger);
        break;
    case ACTION_DETECTED:
        machine_end_detected(machine, trigger->when.address);
        break;
    case ACTION_CORRECTED:
        machine->state->flags |= STATE_CORRECTED;
        break;
    case ACTION_TIMEOUT:
        machine_end(machine, END_TIMEOUT, 0);
        break;
    case ACTION_SET:
        apply_patches(machine);
        break;
    case ACTION_HOOK:
        g_assert(trigger->hook);
        machine_read_steady_clock(machine, CLOCK_OTHER, NEVER);
        trigger->hook->call(trigger->hook, machine);
        break;
    }
}
