// Which task runs when, by the variable that --task-id names.
#ifndef INJECT_ANALYSIS_TASKS_H
#define INJECT_ANALYSIS_TASKS_H

#include "inject/results.h"
#include "inject/rig.h"

// An array of struct task_switch, which is empty without the option.
GArray *tasks_follow(const struct rig *rig, const struct options *options, GError **error);

#endif
