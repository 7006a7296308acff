// The criteria for classifying a run: its outputs, and the signs that software has detected or
// corrected a fault.
#ifndef INJECT_EXPERIMENT_CRITERIA_H
#define INJECT_EXPERIMENT_CRITERIA_H

#include "inject/observe/log_and_environment_hooks.h"
#include "sim/bus/output_comparator.h"
#include "sim/machine/compared_bits.h"

enum { OUTPUT_LIMIT = 32, OUTPUT_BYTE_LIMIT = 16 << 20 };

enum output_kind { OUTPUT_DATA, OUTPUT_STREAM, OUTPUT_STATUS };

struct output {
    char *name; // As it was typed.
    enum output_kind kind;
    const struct register_info *info; // The register of a data output, or NULL.
    GArray *spans;                    // The memory of a data output.
    GArray *probes;                   // Of data, with the golden run's values once there is one.
    unsigned stream;
};

// A variable that is looked at when the run stops.
struct condition {
    GArray *probes;
    bool holds_when_equal;
};

// One sign that software has detected a fault: code that is reached, or a condition that holds.
struct software_detector {
    char *name;                 // The same however it was written, as far as that is possible.
    struct condition condition; // Code has no probes,
    uint32_t address;           // but this.
};

struct criteria {
    struct system *system;
    GArray *outputs;
    // Of struct condition. Signs that are code to be reached are triggers of the system instead.
    GArray *detected, *corrected;
    GArray *detectors;             // Of struct software_detector, by name.
    GPtrArray *probes;             // The arrays of probes of all outputs and conditions.
    GArray *detecting_slots;       // Those that `detected` looks at.
    unsigned lockstep;             // The stream of all stores, or 0.
    unsigned shared_device_stream; // That of @devices, or 0.
    struct observer *observer;
};

// Resolves the criteria and the observer, and adds to the system what they watch. If no output is
// given, the outputs are the console and the status.
struct criteria *criteria_new(struct system *system, const struct experiment_config *config,
                              GError **error);
DEFINE_OBJECT(criteria)

// The name that an output has in results, however it was written. The caller frees it.
char *output_name(const struct program *program, const char *text);

// `text` is as for --output.
bool criteria_add_output(struct criteria *criteria, const char *text, GError **error);
// Adds an output of data, for the caller to fill in. There must be room for it.
struct output *criteria_new_output(struct criteria *criteria, const char *name);

static inline struct output *criteria_output(const struct criteria *criteria, unsigned index) {
    return &g_array_index(criteria->outputs, struct output, index);
}

// Whether it has sent something that the golden run does not, be it only an error message.
static inline bool output_was_sent_wrong(const struct output *output,
                                         const struct machine *machine) {
    return output->kind == OUTPUT_STREAM && (stream_has_wrong_byte(machine, output->stream) ||
                                             stream_has_message(machine, output->stream));
}

bool conditions_hold(const GArray *conditions, const struct machine *machine);
// The index of the detector whose code ended the run, or else of the first whose condition holds,
// or else -1.
int criteria_find_detector(const struct criteria *criteria, const struct machine *machine);

// Makes the reads that classification would, so that the machine's watcher sees them.
void criteria_read_all(const struct criteria *criteria, struct machine *machine);

// The bytes of an output in a machine that recorded its streams; NULL for an absent status.
GBytes *output_bytes(const struct output *output, struct machine *machine);

#endif
