// For the kernels: loads and stores of lanes that each have an aligned address of their own.
#ifndef SIM_LANES_GATHER_H
#define SIM_LANES_GATHER_H

#include "sim/lanes/transfer.h"
#include "sim/plain.h"

// As struct plain, for one vector.
struct plains {
    word is_plain;
    word place, shift, wait;
};

ALWAYS_INLINE struct plains find_plains(const struct map *map, word address, word wanted,
                                        unsigned bytes, bool is_store) {
    word page = gather(map->pages, (address & map->address_mask) / PAGE_BYTES,
                       wanted & ALL_IF(address % bytes == 0));
    return (struct plains){
        .is_plain = ALL_IF(page != 0),
        .place = (page / PAGE_BYTES * PAGE_BYTES + address % PAGE_BYTES) / 4,
        .shift = 8 * ((address ^ map->byte_swap) & (4 - bytes)),
        .wait = page / (is_store ? WAIT_STATE_LIMIT + 1U : 1U) & WAIT_STATE_LIMIT,
    };
}

ALWAYS_INLINE word gather_words(const struct overlay *overlay, const struct plains *plains,
                                unsigned v) {
    static const struct row positions = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    word row = gather(overlay->row_number, plains->place, plains->is_plain);
    word has_row = ALL_IF(row != 0);
    word words = {0};
    if (lanes_where(plains->is_plain & ~has_row, 0))
        words = gather(overlay->base, plains->place, plains->is_plain & ~has_row);
    if (lanes_where(has_row, 0))
        words |= gather(overlay->rows->lane + (size_t)v * VECTOR_LANES,
                        row * LANE_COUNT + *vectors(&positions), has_row);
    return words;
}

// Gives those that it has stored for.
ALWAYS_INLINE lane_set scatter_words(struct lanes *lanes, const struct plains *plains, word data,
                                     unsigned v, unsigned bytes) {
    lane_set set = lanes_where(plains->is_plain, v);
    word bits = broadcast(low_bytes(bytes)) << plains->shift;
    data <<= plains->shift;
    FOR_EACH_LANE (lane, set) {
        lane_set i = lane % VECTOR_LANES;
        if (G_UNLIKELY(needs_step(lanes->machine, plains->place[i]))) {
            set &= ~lane_bit(lane);
            continue;
        }
        uint32_t *stored = &overlay_row(&lanes->overlay, plains->place[i])->lane[lane];
        *stored = bytes == 4 ? data[i] : merge_bits(*stored, bits[i], data[i]);
    }
    return set;
}

// For a load from the first lane's page, if no lane has changed that. Gives
// the lanes that it has served.
ALWAYS_INLINE lane_set load_from_unchanged(struct lanes *lanes, struct transfer *transfer,
                                           lane_set set, unsigned bytes, bool is_signed) {
    const struct map *map = &lanes->machine->system->map;
    uint32_t member = transfer->addresses.lane[first_lane(set)];
    uint32_t page = map_page(map, member);
    uint32_t place = page_place(page, 0);
    if (!page || place + PAGE_WORDS > lanes->overlay.lowest)
        return 0;
    lane_set served = 0;
    FOR_EACH_VECTOR (v) {
        word offset = vectors(&transfer->addresses)[v] ^ (member & ~(PAGE_BYTES - 1U));
        word mask = mask_of(set, v) & ALL_IF((offset & ~(PAGE_BYTES - bytes)) == 0);
        word raw = gather(&lanes->overlay.base[place], offset / 4, mask);
        raw >>= 8 * ((offset ^ map->byte_swap) & (4 - bytes));
        word *data = &vectors(transfer->data)[v];
        *data = blend(mask, op_extend(raw, bytes, is_signed), *data);
        served |= lanes_where(mask, v);
    }
    if (page_load_wait(page))
        row_add(&lanes->cycles.left, served, -page_load_wait(page));
    transfer->longest_wait = MAX(transfer->longest_wait, page_load_wait(page));
    return served;
}

// Gives the lanes that it has served.
ALWAYS_INLINE lane_set transfer_gathering(struct lanes *lanes, struct transfer *transfer,
                                          lane_set set, unsigned bytes, bool is_store,
                                          bool is_signed) {
    const struct map *map = &lanes->machine->system->map;
    lane_set served = 0;
    word longest = {0};
    for (unsigned v = 0; v < VECTOR_COUNT; v++) {
        word wanted = mask_of(set, v);
        if (!lanes_where(wanted, v))
            continue;
        struct plains plains =
            find_plains(map, vectors(&transfer->addresses)[v], wanted, bytes, is_store);
        word *data = &vectors(transfer->data)[v];
        if (is_store) {
            served |= scatter_words(lanes, &plains, *data, v, bytes);
        } else {
            word raw = gather_words(&lanes->overlay, &plains, v) >> plains.shift;
            *data = blend(plains.is_plain, op_extend(raw, bytes, is_signed), *data);
            served |= lanes_where(plains.is_plain, v);
        }
        vectors(&lanes->cycles.left)[v] -= plains.wait & mask_of(served, v);
        longest |= plains.wait;
    }
    transfer->longest_wait = MAX(transfer->longest_wait, ~least_of(~longest));
    return served;
}

#endif
