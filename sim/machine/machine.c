#include "sim/machine/machine.h"

#include "sim/machine/cache_contents.h"
#include "sim/machine/codewords.h"
#include "sim/machine/device.h"

static void flag_lines(struct machine *machine) {
    const struct system *system = machine->system;
    memset(machine->lines, LINE_UNSAVED, system->map.slot_count / LINE_WORDS);
    for (unsigned i = 0; i < system->map.area_count; i++) {
        const struct area *area = &system->map.areas[i];
        uint32_t last = (area->first_slot + area->region.size / 4) / LINE_WORDS;
        for (uint32_t line = area->first_slot / LINE_WORDS;
             line <= last && !area->region.is_writable; line++)
            machine->lines[line] |= LINE_READ_ONLY;
    }
    for (unsigned i = 0; i < system->streams->len; i++) {
        const struct stream *stream = &g_array_index(system->streams, struct stream, i);
        uint32_t slot = map_slot(&system->map, stream->address);
        if (stream->kind == STREAM_WRITES && slot != NO_SLOT)
            machine->lines[slot / LINE_WORDS] |= LINE_WATCHED;
        for (uint32_t line = 0;
             stream->kind == STREAM_BUS && line < system->map.slot_count / LINE_WORDS; line++)
            machine->lines[line] |= LINE_WATCHED;
    }
}

// Only what is loaded gets touched, so a large board costs no more than a small one.
struct machine *machine_new(const struct system *system) {
    struct machine *machine = g_new0(struct machine, 1);
    machine->system = system;
    machine->words = g_new0(uint32_t, system->map.slot_count);
    machine->state = (struct state *)machine->words;
    machine->lines = g_malloc(system->map.slot_count / LINE_WORDS);
    machine->zeroed_pages = g_malloc(system->map.slot_count / PAGE_WORDS);
    memset(machine->zeroed_pages, true, system->map.slot_count / PAGE_WORDS);
    machine->mmio_cache = g_new0(struct mmio_entry, MMIO_ENTRY_COUNT);
    memcpy(machine->words, system->image, system->state_words * sizeof(uint32_t));
    for (unsigned i = 0; i < system->loaded_pages->len; i++) {
        uint32_t slot = g_array_index(system->loaded_pages, uint32_t, i);
        memcpy(&machine->words[slot], &system->image[slot], PAGE_BYTES);
        machine->zeroed_pages[slot / PAGE_WORDS] = false;
    }
    machine->unmodelled_parts = g_ptr_array_new_null_terminated(1, NULL, true);
    machine->finds_handlers = true;
    machine->delivered = system->delivers_exceptions ? UINT32_MAX : 0;
    devices_signal(machine);
    flag_lines(machine);
    checkpoints_init(machine);
    return machine;
}

void machine_free(struct machine *machine) {
    if (!machine)
        return;
    checkpoints_clear(machine);
    if (machine->code_observer)
        machine->code_observer->free(machine->code_observer);
    g_ptr_array_unref(machine->unmodelled_parts);
    g_free(machine->words);
    g_free(machine->lines);
    g_free(machine->zeroed_pages);
    g_free(machine->mmio_cache);
    g_free(machine);
}

uint32_t machine_read_bits(struct machine *machine, uint32_t slot, uint32_t bits) {
    if (machine->watcher)
        machine->watcher->access(machine->watcher, ACCESS_READ, slot, bits);
    if (G_UNLIKELY(machine_has_codewords(machine)))
        codeword_decode(machine, slot);
    return machine_get(machine, slot) & bits;
}

void machine_write_bits(struct machine *machine, uint32_t slot, uint32_t bits, uint32_t value) {
    if (machine->watcher)
        machine->watcher->access(machine->watcher, ACCESS_WRITE, slot, bits);
    if (G_UNLIKELY(machine_has_codewords(machine)))
        codeword_write(machine, slot, bits, value);
    else
        machine_put(machine, slot, merge_bits(machine_get(machine, slot), bits, value));
}

void machine_read(struct machine *machine, struct span span, uint8_t *bytes) {
    const struct map *map = &machine->system->map;
    for (uint32_t i = 0; i < span.size; i++) {
        unsigned shift = map_shift(map, span.address + i, 1);
        uint32_t slot = map_slot(map, span.address + i);
        bytes[i] = (uint8_t)(machine_host_read(machine, slot, 0xFFU << shift) >> shift);
    }
}

void machine_write(struct machine *machine, struct span span, const uint8_t *bytes) {
    const struct map *map = &machine->system->map;
    for (uint32_t i = 0; i < span.size; i++) {
        unsigned shift = map_shift(map, span.address + i, 1);
        machine_host_write(machine, map_slot(map, span.address + i), 0xFFU << shift,
                           (uint32_t)bytes[i] << shift);
    }
}

void machine_end(struct machine *machine, enum run_end end, uint32_t detail) {
    if (machine->state->end != RUNNING)
        return;
    machine->state->end = end;
    machine->state->end_detail = detail;
}

void machine_end_detected(struct machine *machine, uint32_t address) {
    machine->state->end = END_DETECTED;
    machine->state->end_detail = address;
}

void machine_continue(struct machine *machine) {
    machine->state->end = RUNNING;
    machine->state->flags &= ~(uint32_t)STATE_OVERTIME;
}
