#include "sim/simd/row_ordering.h"

enum { MOST_LINES = 128, MOST_VOTES = 256, LANES_FOR_ROW = 16 };

// Code would no longer be decoded if it had rows.
static bool is_plain_data(const struct machine *machine, uint32_t first_line, uint32_t last_line) {
    const struct main_memory *main = &machine->system->map.main;
    if (first_line * LINE_WORDS < main->first_slot ||
        (last_line + 1) * LINE_WORDS > main->first_slot + main->size / 4)
        return false;
    for (uint32_t line = first_line; line <= last_line; line++)
        if (machine->lines[line] & (LINE_CODE | LINE_NEEDS_STEP))
            return false;
    return true;
}

static void vote(struct row_ordering *ordering, const struct machine *machine, uint32_t line) {
    if (!is_plain_data(machine, line, line))
        return;
    uint32_t first = ordering->votes ? MIN(ordering->first_line, line) : line;
    uint32_t last = ordering->votes ? MAX(ordering->last_line, line) : line;
    if (last - first >= MOST_LINES) {
        ordering->votes--;
        return;
    }
    ordering->first_line = first;
    ordering->last_line = last;
    ordering->votes = MIN(ordering->votes + 1, MOST_VOTES);
}

void row_ordering_note(struct row_ordering *ordering, struct overlay *overlay,
                       const struct warp *warp) {
    for (unsigned i = 0; i < MIN(warp->scattered_accesses, SCATTERED_SAMPLES); i++)
        vote(ordering, overlay->machine, warp->scattered_slots[i] / LINE_WORDS);
    ordering->scattered_lanes += warp->scattered_lanes;
    struct ordered_rows wanted = {ordering->first_line * LINE_WORDS,
                                  (ordering->last_line + 1 - ordering->first_line) * LINE_WORDS};
    if (ordering->scattered_lanes < wanted.count * LANES_FOR_ROW ||
        memcmp(&wanted, &overlay->ordered, sizeof wanted) == 0)
        return;
    ordering->scattered_lanes = 0;
    if (is_plain_data(overlay->machine, ordering->first_line, ordering->last_line))
        overlay_order_rows(overlay, wanted);
}
