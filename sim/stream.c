#include "sim/stream.h"

static struct stream_state *state_of(const struct machine *machine, unsigned stream) {
    return state_part(machine->state,
                      g_array_index(machine->system->streams, struct stream, stream).state_place);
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

static void compare(struct machine *machine, unsigned stream, uint8_t byte) {
    const GByteArray *expected = machine->expected[stream];
    struct stream_state *state = state_of(machine, stream);
    bool is_extra = state->matched == expected->len;
    if (state->differs || (is_extra && machine->system->ends_by_clock))
        return;
    if (!is_extra && expected->data[state->matched] == byte)
        state->matched++;
    else
        *state = (struct stream_state){.differs = true}; // All wrong streams are one state.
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

void stream_put(struct machine *machine, unsigned stream, uint8_t byte) {
    if (stream == STREAM_CONSOLE && machine->system->last_words)
        listen_for_last_words(machine, byte);
    if (machine->recorded && machine->recorded[stream])
        g_byte_array_append(machine->recorded[stream], &byte, 1);
    if (machine->expected && machine->expected[stream])
        compare(machine, stream, byte);
}

void streams_note_store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value) {
    const struct system *system = machine->system;
    for (unsigned stream = STREAM_CONSOLE + 1; stream < system->streams->len; stream++) {
        if (g_array_index(system->streams, struct stream, stream).address - address >= bytes)
            continue;
        for (unsigned i = 0; i < bytes; i++)
            stream_put(machine, stream,
                       (uint8_t)(value >> 8 * (system->map.byte_swap ? bytes - 1 - i : i)));
    }
}

GPtrArray *streams_record(struct machine *machine) {
    GPtrArray *streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    for (unsigned i = 0; i < machine->system->streams->len; i++)
        g_ptr_array_add(streams, g_byte_array_new());
    machine->recorded = (GByteArray *const *)streams->pdata;
    return streams;
}
