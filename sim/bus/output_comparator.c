#include "sim/bus/output_comparator.h"

static const struct stream *stream_of(const struct machine *machine, unsigned stream) {
    return system_stream(machine->system, stream);
}

static struct stream_state *state_of(const struct machine *machine, unsigned stream) {
    return state_part(machine->state, stream_of(machine, stream)->state_slot);
}

static bool is_compared(const struct machine *machine, unsigned stream) {
    return machine->expected && machine->expected[stream];
}

static bool is_behind(const struct machine *machine, unsigned stream) {
    const struct stream_state *state = state_of(machine, stream);
    return is_compared(machine, stream) && !state->differs &&
           state->matched < stream_of(machine, stream)->required;
}

bool stream_has_wrong_byte(const struct machine *machine, unsigned stream) {
    return state_of(machine, stream)->differs;
}

bool stream_has_message(const struct machine *machine, unsigned stream) {
    return state_of(machine, stream)->has_message;
}

bool stream_is_as_expected(const struct machine *machine, unsigned stream) {
    return !stream_has_wrong_byte(machine, stream) && !stream_has_message(machine, stream) &&
           !is_behind(machine, stream);
}

bool stream_is_decided(const struct machine *machine, unsigned stream) {
    return !is_compared(machine, stream) || stream_has_wrong_byte(machine, stream);
}

void streams_end_if_caught_up(struct machine *machine) {
    for (unsigned stream = 0; stream < machine->system->streams->len; stream++)
        if (is_behind(machine, stream))
            return;
    machine_end(machine, END_UNTIL, 0);
}

static inline bool is_next(const struct machine *machine, unsigned stream, uint8_t byte) {
    const GByteArray *expected = machine->expected[stream];
    uint32_t matched = state_of(machine, stream)->matched;
    return matched < expected->len && expected->data[matched] == byte;
}

// A run that waits for one stream may go on past all that is known of another.
static bool is_past_expected(const struct machine *machine, unsigned stream) {
    return (machine->state->flags & STATE_OVERTIME) &&
           state_of(machine, stream)->matched == machine->expected[stream]->len;
}

static void note_wrong_byte(struct machine *machine, unsigned stream) {
    const struct stream_monitor *monitor = machine->system->monitor;
    struct stream_state *state = state_of(machine, stream);
    // The checker of a lockstep pair stops the store, so it never reaches a device.
    if (machine->state->end == END_MISMATCH)
        return;
    if (monitor && monitor->on_wrong_byte(monitor, machine, stream)) {
        state->has_message = true;
        return;
    }
    // Clearing the count lets machines with different wrong output merge.
    *state = (struct stream_state){.differs = true};
    if (stream_of(machine, stream)->kind == STREAM_BUS)
        machine_end(machine, END_MISMATCH, 0);
}

static inline void compare(struct machine *machine, unsigned stream, uint8_t byte) {
    struct stream_state *state = state_of(machine, stream);
    if (state->differs || is_past_expected(machine, stream))
        return;
    if (is_next(machine, stream, byte))
        state->matched++;
    else
        note_wrong_byte(machine, stream);
    if (machine->state->flags & STATE_OVERTIME)
        streams_end_if_caught_up(machine);
}

bool stream_has_shown_until_text(const struct machine *machine) {
    const struct system *system = machine->system;
    return system->until_text &&
           machine_get(machine, system->until_text_slot) == system->until_text->length;
}

static void match_until_text(struct machine *machine, uint8_t byte) {
    const struct matcher *words = machine->system->until_text;
    uint32_t *matched = state_part(machine->state, machine->system->until_text_slot);
    *matched = matcher_advance(words, *matched, byte);
    if (*matched == words->length)
        machine_end(machine, END_UNTIL, 0);
}

static inline void send(struct machine *machine, unsigned stream, uint8_t byte) {
    if (machine->recorded && machine->recorded[stream])
        g_byte_array_append(machine->recorded[stream], &byte, 1);
    if (is_compared(machine, stream))
        compare(machine, stream, byte);
}

void stream_send(struct machine *machine, unsigned stream, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        send(machine, stream, ((const uint8_t *)bytes)[i]);
}

// The closing mark is sent too, because its bytes arrive before they can be recognised as a mark.
static void follow_cut(struct machine *machine, uint8_t byte) {
    const struct cut *cut = &machine->system->cut;
    struct cut_state *state = state_part(machine->state, cut->state_slot);
    if (state->is_in_mark_line) {
        state->is_in_mark_line = byte != '\n';
        return;
    }
    const struct matcher *mark = cut->marks[state->marks_seen % 2];
    if (state->marks_seen % 2)
        send(machine, cut->stream, byte);
    state->matched = matcher_advance(mark, state->matched, byte);
    if (state->matched == mark->length)
        *state = (struct cut_state){.marks_seen = state->marks_seen + 1,
                                    .is_in_mark_line = byte != '\n'};
}

void stream_print(struct machine *machine, uint8_t byte) {
    if (machine->system->until_text)
        match_until_text(machine, byte);
    if (machine->system->cut.stream)
        follow_cut(machine, byte);
    send(machine, STREAM_CONSOLE, byte);
}

bool stream_would_print_wrong(const struct machine *machine, uint8_t byte) {
    const struct cut *cut = &machine->system->cut;
    const struct cut_state *state = state_part(machine->state, cut->state_slot);
    if (cut->stream && (state->is_in_mark_line || state->marks_seen % 2 == 0))
        return false;
    return !stream_is_decided(machine, cut->stream) && !is_next(machine, cut->stream, byte);
}

// Whether another byte on the console could change anything.
static bool does_console_matter(const struct machine *machine) {
    const struct system *system = machine->system;
    const GByteArray *recorded = machine->recorded ? machine->recorded[STREAM_CONSOLE] : NULL;
    if (!stream_is_decided(machine, STREAM_CONSOLE) && !is_past_expected(machine, STREAM_CONSOLE))
        return true;
    return machine->watcher || system->until_text || system->cut.stream ||
           (recorded && recorded->len <= STREAM_BYTE_LIMIT);
}

void stream_print_span(struct machine *machine, struct span span) {
    for (uint32_t i = 0;
         i < span.size && machine->state->end == RUNNING && does_console_matter(machine); i++) {
        uint8_t byte;
        machine_read(machine, (struct span){span.address + i, 1}, &byte);
        stream_print(machine, byte);
    }
}

static void send_number(struct machine *machine, unsigned stream, uint32_t value, unsigned bytes) {
    uint8_t ordered[sizeof value];
    map_number_to_bytes(&machine->system->map, value, bytes, ordered);
    stream_send(machine, stream, ordered, bytes);
}

void streams_note_store(struct machine *machine, enum store_stage stages, uint32_t address,
                        unsigned bytes, uint32_t value) {
    for (unsigned number = 0;
         machine->system->watches_stores && number < machine->system->streams->len; number++) {
        const struct stream *stream = stream_of(machine, number);
        if (!(stages & (stream->kind == STREAM_BUS ? STORE_ON_BUS : STORE_BY_CORE)))
            continue;
        if (stream->kind == STREAM_BUS) {
            send_number(machine, number, bytes, 1);
            send_number(machine, number, address, sizeof address);
        }
        if (stream->kind == STREAM_BUS ||
            (stream->kind == STREAM_WRITES && stream->address - address < bytes))
            send_number(machine, number, value, bytes);
    }
}

GPtrArray *streams_record(struct machine *machine) {
    GPtrArray *streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    for (unsigned i = 0; i < machine->system->streams->len; i++)
        g_ptr_array_add(streams, g_byte_array_new());
    machine->recorded = (GByteArray *const *)streams->pdata;
    return streams;
}
