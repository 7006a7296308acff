// For the kernels: loads and stores of lanes that each have an aligned address of their own.
#ifndef SIM_LANES_GATHER_H
#define SIM_LANES_GATHER_H

#include "sim/lanes/transfer.h"
#include "sim/plain.h"

// The host's own gathers are slower than these loops.

ALWAYS_INLINE uint32_t word_of_lane(const struct overlay *overlay, uint32_t place, lane_set lane) {
    uint32_t number = overlay->row_number[place];
    uint32_t unchanged = overlay->base[place];
    uint32_t own = overlay->rows[number].lane[lane];
    return merge_bits(own, -(uint32_t)(number == 0), unchanged); // A branch would be mispredicted.
}

ALWAYS_INLINE void store_for_lane(struct overlay *overlay, uint32_t place, lane_set lane,
                                  uint32_t bits, uint32_t value) {
    uint32_t *stored = &overlay_row(overlay, place)->lane[lane];
    *stored = merge_bits(*stored, bits, value);
}

ALWAYS_INLINE word shifts_of(const struct map *map, word addresses, unsigned bytes) {
    return 8 * ((addresses ^ map->byte_swap) & (4 - bytes));
}

// These two note each lane's page, or 0 where they have done nothing.

ALWAYS_INLINE void gather(struct lanes *lanes, struct transfer *transfer, lane_set set,
                          struct row *pages, unsigned bytes, bool is_signed) {
    const struct map map = lanes->machine->system->map;
    const struct overlay overlay = lanes->overlay;
    struct row words;
    FOR_EACH_LANE (lane, set) {
        uint32_t address = transfer->addresses.lane[lane];
        uint32_t page = pages->lane[lane] = map_page(&map, address);
        words.lane[lane] = word_of_lane(&overlay, page_place(page, address), lane);
    }
    FOR_EACH_VECTOR (v) {
        word raw = vectors(&words)[v] >> shifts_of(&map, vectors(&transfer->addresses)[v], bytes);
        word *data = &vectors(transfer->data)[v];
        *data = blend(ALL_IF(vectors(pages)[v] != 0), op_extend(raw, bytes, is_signed), *data);
    }
}

ALWAYS_INLINE void scatter_words(struct lanes *lanes, const struct transfer *transfer, lane_set set,
                                 struct row *pages, unsigned bytes) {
    const struct map map = lanes->machine->system->map;
    FOR_EACH_LANE (lane, set) {
        uint32_t address = transfer->addresses.lane[lane];
        uint32_t page = map_page(&map, address);
        uint32_t place = page_place(page, address);
        if (G_UNLIKELY(!page || needs_step(lanes->machine, place)))
            continue;
        unsigned shift = 8 * ((address ^ map.byte_swap) & (4 - bytes));
        store_for_lane(&lanes->overlay, place, lane, low_bytes(bytes) << shift,
                       transfer->data->lane[lane] << shift);
        pages->lane[lane] = page;
    }
}

// Gives the lanes that it has served.
ALWAYS_INLINE lane_set transfer_gathering(struct lanes *lanes, struct transfer *transfer,
                                          lane_set set, unsigned bytes, bool is_store,
                                          bool is_signed) {
    struct row pages;
    FOR_EACH_VECTOR (v) {
        set &= ~lanes_where(ALL_IF(vectors(&transfer->addresses)[v] % bytes != 0), v);
        vectors(&pages)[v] = broadcast(0);
    }
    if (is_store)
        scatter_words(lanes, transfer, set, &pages, bytes);
    else
        gather(lanes, transfer, set, &pages, bytes, is_signed);
    unsigned shift = is_store ? __builtin_ctz(WAIT_STATE_LIMIT + 1) : 0;
    word longest = {0};
    FOR_EACH_VECTOR (v)
        longest |= vectors(&pages)[v] >> shift & WAIT_STATE_LIMIT;
    if (lanes_where(ALL_IF(longest != 0), 0)) {
        FOR_EACH_VECTOR (v)
            vectors(&lanes->cycles.left)[v] -= vectors(&pages)[v] >> shift & WAIT_STATE_LIMIT;
        transfer->longest_wait = MAX(transfer->longest_wait, ~least_of(~longest));
    }
    return ~lanes_holding(&pages, 0);
}

#endif
