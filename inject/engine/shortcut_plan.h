// Decides, once for a campaign, which shortcuts its engine uses, and records why. Every shortcut is
// exact only under some conditions, and this is where those are checked. Threads share the plan.
#ifndef INJECT_ENGINE_SHORTCUT_PLAN_H
#define INJECT_ENGINE_SHORTCUT_PLAN_H

#include "inject/experiment/machine_runner.h"
#include "inject/model/engine_config.h"
#include "sim/differential/golden_trace.h"
#include "sim/simd/lanes.h"

// Each comes after those that it needs.
enum shortcut {
    SHORTCUT_INTERPRETERS,
    SHORTCUT_TRANSLATION,
    SHORTCUT_MERGING,
    SHORTCUT_CRASH_SHARING,
    SHORTCUT_EARLY_VERDICTS,
    SHORTCUT_DIFFERENTIAL,
    SHORTCUT_CONCURRENT_SIM,
    SHORTCUT_TIME_OFFSETS,
    SHORTCUT_REJOINING,
    SHORTCUT_LANES,
    SHORTCUT_LOOPS,
    SHORTCUT_HANG_PROOFS,
    SHORTCUT_WAITS,
    SHORTCUT_PROTECTED_WORDS,
    SHORTCUT_COUNT
};

struct engine_settings {
    enum engine_kind kind;
    enum vector_width width;
    bool is_off[SHORTCUT_COUNT];
};

bool engine_settings_read(const struct engine_config *config, struct engine_settings *settings,
                          GError **error);

struct engine_plan {
    const struct experiment_setup *setup;
    enum engine_kind kind;
    enum vector_width width;
    struct decision {
        bool is_on;
        const char *reason;
    } decisions[SHORTCUT_COUNT];
    struct runner runner; // With the accelerators that were chosen.
    struct golden_trace *trace;
};

struct engine_plan *engine_plan_new(const struct experiment_setup *setup,
                                    const struct engine_settings *settings);
DEFINE_OBJECT(engine_plan)

static inline bool plan_uses(const struct engine_plan *plan, enum shortcut shortcut) {
    return plan->decisions[shortcut].is_on;
}

const char *shortcut_name(enum shortcut shortcut);
// Returns a line for each shortcut: its name, on or off, and the reason. The caller frees it.
char *engine_plan_describe(const struct engine_plan *plan);

#endif
