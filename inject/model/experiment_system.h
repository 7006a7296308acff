// The system that an experiment runs on. Naming a cache as a target has the caches modelled.
#ifndef INJECT_MODEL_EXPERIMENT_SYSTEM_H
#define INJECT_MODEL_EXPERIMENT_SYSTEM_H

#include "inject/model/experiment_config.h"

struct system_config experiment_system_config(const struct experiment_config *config);
struct system *experiment_system_new(const struct experiment_config *config, GError **error);

#endif
