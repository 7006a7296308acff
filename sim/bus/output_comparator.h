// A run's output streams. Each is compared with the expected bytes as it is produced, so a state
// holds a count of matched bytes and not the bytes themselves.
#ifndef SIM_BUS_OUTPUT_COMPARATOR_H
#define SIM_BUS_OUTPUT_COMPARATOR_H

#include "sim/machine/machine.h"

enum { STREAM_BYTE_LIMIT = 16 << 20 }; // Of a fault-free run.

// Has the machine record its streams in the GByteArrays of a new list, which the caller frees.
GPtrArray *streams_record(struct machine *machine);

void stream_send(struct machine *machine, unsigned stream, const void *bytes, size_t count);

// Sends a byte to the console.
void stream_print(struct machine *machine, uint8_t byte);
// Whether the system's monitor would be asked about that byte, which takes a reference step.
bool stream_would_print_wrong(const struct machine *machine, uint8_t byte);
// Sends a span of memory to the console, for a host. It is quick even if a fault has made the span
// huge.
void stream_print_span(struct machine *machine, struct span span);

// A write-back cache makes the program's stores and those on the bus different ones.
enum store_stage {
    STORE_BY_CORE = 1,
    STORE_ON_BUS = 2,
    STORE_DIRECT = STORE_BY_CORE | STORE_ON_BUS
};

// Sends a stored value to the streams of the addresses that it covers.
void streams_note_store(struct machine *machine, enum store_stage stages, uint32_t address,
                        unsigned bytes, uint32_t value);

// Whether the bytes so far are all the expected ones.
bool stream_is_as_expected(const struct machine *machine, unsigned stream);
// A stream that is merely short has neither of these.
bool stream_has_wrong_byte(const struct machine *machine, unsigned stream);
bool stream_has_message(const struct machine *machine, unsigned stream);
// Whether no further byte can change its state.
bool stream_is_decided(const struct machine *machine, unsigned stream);

// Whether the text of --until-text has ended the run.
bool stream_has_shown_until_text(const struct machine *machine);

// Ends a run whose end time has come, unless a correct stream still lacks some expected bytes.
void streams_end_if_caught_up(struct machine *machine);

// The slot of the stream's `differs`. Once that is set, the stream's state no longer changes.
static inline uint32_t stream_differs_slot(const struct system *system, unsigned stream) {
    return g_array_index(system->streams, struct stream, stream).state_slot +
           offsetof(struct stream_state, differs) / sizeof(uint32_t);
}

#endif
