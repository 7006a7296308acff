#include "sim/machine/device_register_hooks.h"

#include "sim/machine/device.h"

static bool tap_byte(struct system *system, uint32_t address, enum tap_use use, GError **error) {
    const struct device *device = map_device_at(&system->map, address);
    if (!device)
        return refuse(error, "it runs past the end of the device, at 0x%08x; name fewer bytes",
                      address);
    if (!register_tap_at(system, address)) {
        if (system->register_taps->len == REGISTER_TAP_LIMIT)
            return refuse(error, "a run can log or feed at most %d words of devices; name fewer",
                          REGISTER_TAP_LIMIT);
        struct register_tap added = {.address = address & ~3U,
                                     .slot =
                                         system_reserve(system, sizeof(struct register_tap_state))};
        g_array_append_val(system->register_taps, added);
    }
    struct register_tap *tap = register_tap_at(system, address);
    tap->is_fed |= use == TAP_FEEDS;
    if (use == TAP_READS_INSTEAD)
        tap->judged_bits |= 0xFFU << map_shift(&system->map, address, 1);
    if (use == TAP_FEEDS && device->type->is_silent)
        system_listen_to(system, device);
    return true;
}

bool register_taps_add(struct system *system, struct span span, enum tap_use use, GError **error) {
    for (uint32_t i = 0; i < span.size; i++)
        if (!tap_byte(system, span.address + i, use, error))
            return false;
    return true;
}

bool register_taps_read(const struct machine *machine, struct span span, uint8_t *bytes) {
    bool was_stored = false;
    for (uint32_t i = 0; i < span.size; i++) {
        const struct register_tap_state *tap =
            register_tap_state(machine->system, machine->state, span.address + i);
        unsigned shift = map_shift(&machine->system->map, span.address + i, 1);
        bytes[i] = (uint8_t)(tap->stored >> shift);
        was_stored |= tap->stored_bits >> shift & 1;
    }
    return was_stored;
}

void register_taps_feed(const struct system *system, struct state *state, struct span span,
                        const uint8_t *bytes) {
    for (uint32_t i = 0; i < span.size; i++) {
        struct register_tap_state *tap = register_tap_state(system, state, span.address + i);
        unsigned shift = map_shift(&system->map, span.address + i, 1);
        tap->fed = merge_bits(tap->fed, 0xFFU << shift, (uint32_t)bytes[i] << shift);
        tap->fed_bits |= 0xFFU << shift;
    }
    // Such a device watches its inputs, and may raise an interrupt.
    if (map_device_at(&system->map, span.address)->type->is_silent)
        state->next_event = 0;
}
