// For the kernels: loads and stores. Lanes that share an address go at once, the rest one by one.
#ifndef SIM_LANES_ACCESS_H
#define SIM_LANES_ACCESS_H

#include "sim/bus.h"
#include "sim/lanes/group.h"
#include "sim/stream.h"

enum { FEWEST_SHARING = 4 };

// A load or store of one instruction.
struct transfer {
    struct row addresses;
    struct row *data; // The register.
    unsigned bytes;
    bool is_store, is_signed;
    uint32_t longest_wait;
};

// An aligned address in memory.
struct target {
    uint32_t place;
    uint32_t wait;
};

ALWAYS_INLINE struct target find_target(const struct lanes *lanes, uint32_t address, unsigned bytes,
                                        bool is_store) {
    const struct map *map = &lanes->machine->system->map;
    uint32_t page = map->pages[address / PAGE_BYTES];
    struct target target = {page_place(page, address),
                            is_store ? page_store_wait(page) : page_load_wait(page)};
    if (G_UNLIKELY(!page)) {
        const struct area *area = map_area_at(map, address);
        if (!area || (address & ~map->board->address_mask))
            return (struct target){NO_PLACE, 0};
        target = (struct target){area_place(area, address),
                                 is_store ? area->region.store_wait : area->region.load_wait};
    }
    if (address % bytes != 0 ||
        (is_store && (lanes->machine->lines[target.place / LINE_WORDS] & LINE_NEEDS_STEP)))
        return (struct target){NO_PLACE, 0};
    return target;
}

ALWAYS_INLINE unsigned shift_for(const struct lanes *lanes, uint32_t address, unsigned bytes) {
    return bytes == 4 ? 0 : map_shift(&lanes->machine->system->map, address, bytes);
}

// Without a mask, every lane is written.
ALWAYS_INLINE void put(struct row *row, const struct row *mask, unsigned v, word value) {
    vectors(row)[v] = mask ? blend(vectors(mask)[v], value, vectors(row)[v]) : value;
}

ALWAYS_INLINE void load_together(struct lanes *lanes, struct row *data, const struct row *mask,
                                 uint32_t place, unsigned shift, unsigned bytes, bool is_signed) {
    const struct row *row = overlay_find(&lanes->overlay, place);
    if (row) {
        FOR_EACH_VECTOR (v)
            put(data, mask, v, op_extend(vectors(row)[v] >> shift, bytes, is_signed));
    } else {
        word value = op_extend(broadcast(lanes->overlay.base[place] >> shift), bytes, is_signed);
        FOR_EACH_VECTOR (v)
            put(data, mask, v, value);
    }
}

ALWAYS_INLINE void store_together(struct lanes *lanes, const struct row *data,
                                  const struct row *mask, uint32_t place, unsigned shift,
                                  unsigned bytes) {
    struct row *row = overlay_row(&lanes->overlay, place);
    word bits = broadcast(low_bytes(bytes) << shift);
    FOR_EACH_VECTOR (v)
        put(row, mask, v, blend(bits, vectors(data)[v] << shift, vectors(row)[v]));
}

ALWAYS_INLINE void transfer_together(struct lanes *lanes, struct row *data, const struct row *mask,
                                     uint32_t address, uint32_t place, unsigned bytes,
                                     bool is_store, bool is_signed) {
    unsigned shift = shift_for(lanes, address, bytes);
    if (is_store)
        store_together(lanes, data, mask, place, shift, bytes);
    else
        load_together(lanes, data, mask, place, shift, bytes, is_signed);
}

static uint32_t extended(const struct transfer *transfer, uint32_t raw) {
    return op_extend(broadcast(raw), transfer->bytes, transfer->is_signed)[0];
}

static bool transfer_with_device(struct lanes *lanes, struct transfer *transfer, lane_set set,
                                 uint32_t address) {
    const struct shortcut *shortcut = bus_shortcut(lanes->machine, address, transfer->bytes);
    if (transfer->is_store && shortcut->only_prints) {
        FOR_EACH_LANE (lane, set)
            stream_print(lane_machine(lanes, lane), (uint8_t)transfer->data->lane[lane]);
        return true;
    }
    if (transfer->is_store || !shortcut->is_constant)
        return false;
    row_set(transfer->data, set, extended(transfer, shortcut->value));
    return true;
}

static bool transfer_shared(struct lanes *lanes, struct transfer *transfer, lane_set set,
                            uint32_t address) {
    struct target target = find_target(lanes, address, transfer->bytes, transfer->is_store);
    if (target.place == NO_PLACE)
        return transfer_with_device(lanes, transfer, set, address);
    struct row mask;
    FOR_EACH_VECTOR (v)
        vectors(&mask)[v] = mask_of(set, v);
    transfer_together(lanes, transfer->data, &mask, address, target.place, transfer->bytes,
                      transfer->is_store, transfer->is_signed);
    if (target.wait)
        row_add(&lanes->cycles_left, set, -target.wait);
    transfer->longest_wait = MAX(transfer->longest_wait, target.wait);
    return true;
}

// Gives the waits, or BUS_REFUSED.
static int transfer_unusual(struct lanes *lanes, struct transfer *transfer, lane_set lane) {
    struct machine *machine = lane_machine(lanes, lane);
    uint32_t address = transfer->addresses.lane[lane];
    uint32_t value = transfer->data->lane[lane];
    if (transfer->is_store)
        return bus_store_plain(machine, address, transfer->bytes, value);
    int waits = bus_load_plain(machine, address, transfer->bytes, &value);
    if (waits != BUS_REFUSED)
        transfer->data->lane[lane] = extended(transfer, value);
    return waits;
}

ALWAYS_INLINE int transfer_alone(struct lanes *lanes, struct transfer *transfer, lane_set lane,
                                 unsigned bytes, bool is_store, bool is_signed) {
    uint32_t address = transfer->addresses.lane[lane];
    struct target target = find_target(lanes, address, bytes, is_store);
    if (G_UNLIKELY(target.place == NO_PLACE))
        return transfer_unusual(lanes, transfer, lane);
    unsigned shift = shift_for(lanes, address, bytes);
    uint32_t *data = &transfer->data->lane[lane];
    if (is_store) {
        uint32_t *stored = &overlay_row(&lanes->overlay, target.place)->lane[lane];
        *stored ^= (*stored ^ *data << shift) & low_bytes(bytes) << shift;
    } else {
        const struct row *row = overlay_find(&lanes->overlay, target.place);
        uint32_t raw = (row ? row->lane[lane] : lanes->overlay.base[target.place]) >> shift;
        uint32_t sign = is_signed ? 1U << (8 * bytes - 1) : 0;
        *data = ((raw & low_bytes(bytes)) ^ sign) - sign;
    }
    return (int)target.wait;
}

// Gives the lanes that need a careful step instead, for which nothing has changed.
ALWAYS_INLINE lane_set transfer_apart(struct lanes *lanes, struct transfer *transfer, lane_set set,
                                      unsigned bytes, bool is_store, bool is_signed) {
    lane_set alone = 0;
    for (unsigned misses = 0; set && misses < 2;) {
        uint32_t address = transfer->addresses.lane[first_lane(set)];
        lane_set sharing = lanes_holding(&transfer->addresses, address) & set;
        set &= ~sharing;
        if (__builtin_popcountll(sharing) < FEWEST_SHARING ||
            !transfer_shared(lanes, transfer, sharing, address)) {
            alone |= sharing;
            misses++;
        }
    }
    lane_set refused = 0;
    FOR_EACH_LANE (lane, alone | set) {
        int waits = transfer_alone(lanes, transfer, lane, bytes, is_store, is_signed);
        if (G_UNLIKELY(waits == BUS_REFUSED)) {
            refused |= lane_bit(lane);
        } else if (waits) {
            lanes->cycles_left.lane[lane] -= (uint32_t)waits;
            transfer->longest_wait = MAX(transfer->longest_wait, (uint32_t)waits);
        }
    }
    return refused;
}

ALWAYS_INLINE word addresses_of(const struct lanes *lanes, const struct op *op, unsigned v) {
    return vectors(&lanes->registers[op->a])[v] + vectors(&lanes->registers[op->b])[v] + op->imm;
}

// Out of line, to keep the common case short.
__attribute__((noinline)) static lane_set access_apart(struct lanes *lanes, const struct op *op,
                                                       lane_set set, uint32_t *longest_wait) {
    struct transfer transfer;
    lane_set refused = 0;
    FOR_EACH_VECTOR (v)
        vectors(&transfer.addresses)[v] = addresses_of(lanes, op, v);
    transfer.data = &lanes->registers[op->d];
    transfer.longest_wait = 0;
    switch (op->kind) {
#define ACCESS(name, size, store, sign)                                     \
    case OP_##name:                                                         \
        transfer.bytes = (size);                                            \
        transfer.is_store = (store);                                        \
        transfer.is_signed = (sign);                                        \
        refused = transfer_apart(lanes, &transfer, set, size, store, sign); \
        break;
#define LOAD(name, size, sign) ACCESS(name, size, false, sign)
#define STORE(name, size) ACCESS(name, size, true, false)
        LOAD_OPERATIONS(LOAD)
        STORE_OPERATIONS(STORE)
#undef LOAD
#undef STORE
    default:
        g_assert_not_reached();
    }
    if (op->flags & OP_UPDATE) {
        word *base = vectors(&lanes->registers[op->a]);
        FOR_EACH_VECTOR (v)
            base[v] = blend(mask_of(set & ~refused, v), vectors(&transfer.addresses)[v], base[v]);
    }
    *longest_wait = transfer.longest_wait;
    return refused;
}

// Gives the lanes that need a careful step instead.
ALWAYS_INLINE lane_set group_access(struct lanes *lanes, struct group *group,
                                    const struct row *mask, const struct op *op, unsigned bytes,
                                    bool is_store, bool is_signed) {
    unsigned leader = first_lane(group->set);
    uint32_t address =
        lanes->registers[op->a].lane[leader] + lanes->registers[op->b].lane[leader] + op->imm;
    lane_set sharing = 0;
    FOR_EACH_VECTOR (v)
        sharing |= lanes_where(ALL_IF(addresses_of(lanes, op, v) == address), v);
    struct target target = find_target(lanes, address, bytes, is_store);
    if (G_UNLIKELY((group->set & ~sharing) || target.place == NO_PLACE)) {
        uint32_t longest_wait;
        lane_set refused = access_apart(lanes, op, group->set, &longest_wait);
        reserve_cycles(group, longest_wait);
        return refused;
    }
    transfer_together(lanes, &lanes->registers[op->d], mask, address, target.place, bytes, is_store,
                      is_signed);
    if (G_UNLIKELY(op->flags & OP_UPDATE))
        FOR_EACH_VECTOR (v)
            put(&lanes->registers[op->a], mask, v, broadcast(address));
    group->cycles_left -= (int32_t)target.wait;
    return 0;
}

#endif
