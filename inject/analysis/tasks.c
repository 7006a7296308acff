#include "inject/analysis/tasks.h"

#include "base/number.h"

enum { SWITCH_LIMIT = 4000000 };

struct following {
    const struct rig *rig;
    GArray *switches;
};

static bool follow(void *context, struct option_value *option, GError **error) {
    const struct following *following = context;
    GArray *switches = following->switches;
    struct quantity variable;
    if (!quantity_parse(following->rig->system, option->text, &variable, error))
        return false;
    if (variable.count != 1 || variable.info)
        return refuse(error, "name a variable of 1, 2 or 4 bytes, such as OSPrioCur");
    OWNED(machine) machine = rig_machine(following->rig);
    const struct map *map = &machine->system->map;
    for (uint32_t byte = 0; byte < variable.type.bytes; byte++)
        machine->lines[map_place(map, variable.address + byte) / LINE_WORDS] |= LINE_WATCHED;
    for (; machine->state->end == RUNNING;
         machine_run_through_step(machine, limit_at_time(NEVER))) {
        struct task_switch now = {machine->state->time,
                                  (uint32_t)quantity_read_bits(&variable, machine, 0)};
        if (switches->len == 0 ||
            g_array_index(switches, struct task_switch, switches->len - 1).task != now.task)
            g_array_append_val(switches, now);
        if (switches->len > SWITCH_LIMIT)
            return refuse(error, "it changes more than %s times; end the run sooner with --until",
                          GROUPED(SWITCH_LIMIT));
    }
    return true;
}

GArray *tasks_follow(const struct rig *rig, const struct options *options, GError **error) {
    g_autoptr(GArray) switches = g_array_new(false, false, sizeof(struct task_switch));
    return options_last(options, "task-id", follow, &(struct following){rig, switches}, error)
               ? g_steal_pointer(&switches)
               : NULL;
}
