// One experiment, told to a person: the fault, how the run went, and why it has its outcome.
#ifndef CLI_EXPLANATION_H
#define CLI_EXPLANATION_H

#include "inject/experiment.h"

void explanation_print(const struct experiment *experiment, const struct rig *rig);

#endif
