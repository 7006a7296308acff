#include "sim/stream.h"

static const struct stream *stream_of(const struct machine *machine, unsigned stream) {
    return &g_array_index(machine->system->streams, struct stream, stream);
}

static struct stream_state *state_of(const struct machine *machine, unsigned stream) {
    return state_part(machine->state, stream_of(machine, stream)->state_place);
}

static bool is_behind(const struct machine *machine, unsigned stream) {
    const GByteArray *expected = machine->expected ? machine->expected[stream] : NULL;
    const struct stream_state *state = state_of(machine, stream);
    return expected && !state->differs && state->matched < expected->len;
}

bool stream_is_as_expected(const struct machine *machine, unsigned stream) {
    return !state_of(machine, stream)->differs && !is_behind(machine, stream);
}

void streams_end_if_caught_up(struct machine *machine) {
    for (unsigned stream = 0; stream < machine->system->streams->len; stream++)
        if (is_behind(machine, stream))
            return;
    machine_end(machine, END_UNTIL, 0);
}

static inline void compare(struct machine *machine, unsigned stream, uint8_t byte) {
    const GByteArray *expected = machine->expected[stream];
    struct stream_state *state = state_of(machine, stream);
    bool is_extra = state->matched == expected->len;
    if (state->differs || (is_extra && machine->system->ends_by_clock))
        return;
    if (!is_extra && expected->data[state->matched] == byte)
        state->matched++;
    else
        *state = (struct stream_state){.differs = true}; // All wrong streams are one state.
    if (state->differs && stream_of(machine, stream)->kind == STREAM_BUS)
        machine_end(machine, END_MISMATCH, 0);
    if (machine->state->flags & STATE_OVERTIME)
        streams_end_if_caught_up(machine);
}

static void listen_for_last_words(struct machine *machine, uint8_t byte) {
    const struct phrase *words = machine->system->last_words;
    uint32_t *matched = state_part(machine->state, machine->system->last_words_place);
    *matched = phrase_advance(words, *matched, byte);
    if (*matched == words->length)
        machine_end(machine, END_UNTIL, 0);
}

static inline void send(struct machine *machine, unsigned stream, uint8_t byte) {
    if (machine->recorded && machine->recorded[stream])
        g_byte_array_append(machine->recorded[stream], &byte, 1);
    if (machine->expected && machine->expected[stream])
        compare(machine, stream, byte);
}

// The closing mark is sent too, as its bytes come before they are known for a mark.
static void follow_cut(struct machine *machine, uint8_t byte) {
    const struct cut *cut = &machine->system->cut;
    struct cut_state *state = state_part(machine->state, cut->state_place);
    if (state->is_in_mark_line) {
        state->is_in_mark_line = byte != '\n';
        return;
    }
    const struct phrase *mark = cut->marks[state->marks_seen % 2];
    if (state->marks_seen % 2)
        send(machine, cut->stream, byte);
    state->matched = phrase_advance(mark, state->matched, byte);
    if (state->matched == mark->length)
        *state = (struct cut_state){.marks_seen = state->marks_seen + 1,
                                    .is_in_mark_line = byte != '\n'};
}

void stream_print(struct machine *machine, uint8_t byte) {
    if (machine->system->last_words)
        listen_for_last_words(machine, byte);
    if (machine->system->cut.stream)
        follow_cut(machine, byte);
    send(machine, STREAM_CONSOLE, byte);
}

// Whether another byte on the console could change anything.
static bool is_console_heard(const struct machine *machine) {
    const struct system *system = machine->system;
    const GByteArray *recorded = machine->recorded ? machine->recorded[STREAM_CONSOLE] : NULL;
    const GByteArray *expected = machine->expected ? machine->expected[STREAM_CONSOLE] : NULL;
    const struct stream_state *state = state_of(machine, STREAM_CONSOLE);
    if (expected && !state->differs && (state->matched < expected->len || !system->ends_by_clock))
        return true;
    return machine->watcher || system->last_words || system->cut.stream ||
           (recorded && recorded->len <= STREAM_BYTE_LIMIT);
}

void stream_print_span(struct machine *machine, struct span span) {
    for (uint32_t i = 0;
         i < span.size && machine->state->end == RUNNING && is_console_heard(machine); i++) {
        uint8_t byte;
        machine_read(machine, (struct span){span.address + i, 1}, &byte);
        stream_print(machine, byte);
    }
}

static void send_number(struct machine *machine, unsigned stream, uint32_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++)
        send(machine, stream,
             (uint8_t)(value >> 8 * (machine->system->map.byte_swap ? bytes - 1 - i : i)));
}

void streams_note_store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value) {
    for (unsigned number = 0;
         machine->system->watches_stores && number < machine->system->streams->len; number++) {
        const struct stream *stream = stream_of(machine, number);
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
