// What counts as a run's result, and as software's noticing or repairing a fault.
#ifndef INJECT_CRITERIA_H
#define INJECT_CRITERIA_H

#include "inject/observe/observer.h"
#include "sim/probe.h"

enum { OUTPUT_LIMIT = 32, OUTPUT_BYTE_LIMIT = 16 << 20 };

enum output_kind { OUTPUT_DATA, OUTPUT_STREAM, OUTPUT_STATUS };

struct output {
    char *name; // As it was typed.
    enum output_kind kind;
    struct location location; // Of data,
    GArray *probes;           // with the golden run's values once there is one.
    unsigned stream;
};

// A variable that is looked at when the run stops.
struct condition {
    GArray *probes;
    bool holds_when_equal;
};

struct criteria {
    GArray *outputs;
    GArray *detected,
        *corrected;    // Conditions. Code that is reached is among the system's triggers.
    unsigned lockstep; // The stream of all stores, or 0.
    struct observer *observer;
};

// Reads --output, --detected, --corrected, --cut, --lockstep and the observer's options, and adds
// to the system what they watch.
struct criteria *criteria_new(struct system *system, const struct options *options, GError **error);
void criteria_free(struct criteria *criteria);
DEFINE_OWNED(criteria)

bool conditions_hold(const GArray *conditions, const struct machine *machine);

// Reads all that is read at the end of a run, for the machine's watcher.
void criteria_read_all(const struct criteria *criteria, struct machine *machine);

// The bytes of an output in a machine that recorded its streams; NULL for an absent status.
GBytes *output_bytes(const struct output *output, struct machine *machine);

#endif
