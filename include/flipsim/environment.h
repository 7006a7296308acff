// An environment for flipsim: a shared library that stands for the world around a program. It
// exchanges data with the program at each loop, and may judge the run at its end.
//
//     struct tank { flipsim_variable level, valve; float height; };
//
//     static const char *start(void *state, struct flipsim_setup *setup) {
//         struct tank *tank = state;
//         tank->level = setup->variable(setup, "level");
//         tank->valve = setup->variable(setup, "valve");
//         return NULL;
//     }
//
//     static void exchange(void *state, struct flipsim_target *target) {
//         struct tank *tank = state;
//         tank->height += 0.1F * flipsim_read_float(target, tank->valve, 0);
//         flipsim_write_float(target, tank->level, 0, tank->height);
//     }
//
//     FLIPSIM_ENVIRONMENT(.state_size = sizeof(struct tank), .start = start, .exchange = exchange);
//
// flipsim copies and compares the state, and calls from many threads. So the state is plain data
// without pointers, and the functions depend on nothing else: no globals, files or clocks.
#ifndef FLIPSIM_ENVIRONMENT_H
#define FLIPSIM_ENVIRONMENT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define FLIPSIM_ENVIRONMENT_VERSION 1
#define FLIPSIM_STATE_LIMIT 16384

typedef uint32_t flipsim_variable;
typedef uint32_t flipsim_observation;

enum flipsim_moment { FLIPSIM_EACH_LOOP, FLIPSIM_AT_END };

struct flipsim_setup {
    const char *argument; // What follows the colon in --environment LIBRARY:ARGUMENT, or "".
    // Memory, named as --log takes it: level, samples:16, 0x3f7000:float. An unknown name makes
    // flipsim refuse the job.
    flipsim_variable (*variable)(struct flipsim_setup *setup, const char *name);
    // By the type in its name, or else by the program's debug information.
    int (*is_float)(struct flipsim_setup *setup, flipsim_variable variable);
    // A number for the view `observations`.
    flipsim_observation (*observation)(struct flipsim_setup *setup, const char *name,
                                       enum flipsim_moment moment);
    void *context; // That of flipsim_options_add_environment, or NULL in a shared library.
};

// A variable is an array of elements of 1, 2, 4 or 8 bytes, in the program's byte order. Past its
// end, reading gives 0 and writing does nothing.
struct flipsim_target {
    uint32_t loop;  // From 1. For `judge`, the loops that were completed.
    double seconds; // Simulated time.
    // These two go by the variable's own type.
    size_t (*count)(struct flipsim_target *target, flipsim_variable variable);
    double (*number)(struct flipsim_target *target, flipsim_variable variable, size_t element);
    // The rest go by bytes.
    size_t (*size)(struct flipsim_target *target, flipsim_variable variable);
    uint64_t (*read)(struct flipsim_target *target, flipsim_variable variable, size_t element,
                     unsigned bytes);
    // It does nothing in `judge`.
    void (*write)(struct flipsim_target *target, flipsim_variable variable, size_t element,
                  unsigned bytes, uint64_t value);
    void (*observe)(struct flipsim_target *target, flipsim_observation observation, double value);
    // Like `write`, by the variable's own type. An integer gets the nearest value that it can hold.
    void (*set_number)(struct flipsim_target *target, flipsim_variable variable, size_t element,
                       double value);
    void *context; // As in struct flipsim_setup.
};

// An exception outranks each of these, and a time-out the last three. But nothing outranks
// FLIPSIM_FAILED from an environment with an `exchange`, as harm to a plant cannot be taken back.
enum flipsim_ruling {
    FLIPSIM_NO_RULING, // The outputs decide.
    FLIPSIM_DETECTED,  // DSW.
    FLIPSIM_FAILED,    // VF.
    FLIPSIM_ACCEPTED,  // No failure, even if outputs differ.
};

// Each function is optional.
struct flipsim_environment {
    unsigned version;
    size_t state_size; // Zeroed, and aligned to 8 bytes.
    // Gives NULL, or why it cannot work.
    const char *(*start)(void *state, struct flipsim_setup *setup);
    // At each visit of --loop, after the logs are taken.
    void (*exchange)(void *state, struct flipsim_target *target);
    // At the end of each run, however it ended. With an `exchange`, also at some loops.
    enum flipsim_ruling (*judge)(const void *state, struct flipsim_target *target);
};

#define FLIPSIM_ENVIRONMENT(...)                             \
    __attribute__((visibility("default")))                   \
    const struct flipsim_environment flipsim_environment = { \
        .version = FLIPSIM_ENVIRONMENT_VERSION, __VA_ARGS__}

static inline int32_t flipsim_read_int32(struct flipsim_target *target, flipsim_variable variable,
                                         size_t element) {
    return (int32_t)target->read(target, variable, element, 4);
}

static inline void flipsim_write_int32(struct flipsim_target *target, flipsim_variable variable,
                                       size_t element, int32_t value) {
    target->write(target, variable, element, 4, (uint32_t)value);
}

static inline float flipsim_read_float(struct flipsim_target *target, flipsim_variable variable,
                                       size_t element) {
    int32_t bits = flipsim_read_int32(target, variable, element);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void flipsim_write_float(struct flipsim_target *target, flipsim_variable variable,
                                       size_t element, float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    flipsim_write_int32(target, variable, element, bits);
}

#endif
