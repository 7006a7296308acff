// A moment in a run, as users give it: 5000, 20ms, main, 0x120 or loop#5.
#ifndef SIM_NAMES_MOMENT_H
#define SIM_NAMES_MOMENT_H

#include "sim/memory/board.h"
#include "sim/memory/state_layout.h"

struct when {
    struct limit limit; // For a count or a time; else never reached.
    uint32_t address;
    uint32_t visit; // From 1; 0 for a count or a time.
};

bool when_parse(const struct program *program, const struct board *board, const char *text,
                struct when *when, GError **error);

// A length of time is a count or a time. It is never an address, so 0x10 is a count here.
bool length_parse(const struct board *board, const char *text, struct when *length, GError **error);

// A time with its unit, and so not a count of instructions.
bool cycles_parse(uint64_t clock_hz, const char *text, uint64_t *cycles, GError **error);

// Tells when a moment has come in a run that is followed step by step.
struct when_watch {
    struct when when;
    uint32_t visits;
    bool has_stop; // See sim/trace/run_to_moment.h.
};

// What when_has_come would return before an instruction that is not at the moment's address.
static inline bool when_is_past(const struct when_watch *watch, const struct state *state) {
    return watch->when.visit ? watch->visits == watch->when.visit
                             : limit_reached(watch->when.limit, state);
}

// To be called once before each instruction. From the moment on, it is true.
static inline bool when_has_come(struct when_watch *watch, const struct state *state) {
    watch->visits += watch->visits < watch->when.visit && state->pc == watch->when.address;
    return when_is_past(watch, state);
}

static inline struct when when_reaching(uint32_t address) {
    return (struct when){{NEVER, NEVER}, address, 1};
}

// The ends of "A..B" or "U(A, B)", or NULL if the text is neither. Free them with g_strfreev.
char **when_split_range(const char *text);

// From one moment up to, and without, another.
struct period {
    struct when_watch start, end;
};

static inline struct period period_of_all_time(void) {
    return (struct period){.end.when.limit = {NEVER, NEVER}};
}

// Either end may be left out.
bool period_parse(const struct program *program, const struct board *board, const char *text,
                  struct period *period, GError **error);

static inline bool period_is_open(const struct period *period, const struct state *state) {
    return when_is_past(&period->start, state) && !when_is_past(&period->end, state);
}

// To be called once before each instruction.
static inline bool period_holds(struct period *period, const struct state *state) {
    bool has_started = when_has_come(&period->start, state);
    return !when_has_come(&period->end, state) && has_started;
}

// A function, a label, a source line or a 0x address.
bool code_address_parse(const struct program *program, const char *text, uint32_t *address,
                        GError **error);

#endif
