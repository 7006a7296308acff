#include "sim/bus/cached_access.h"

#include "sim/bus/output_comparator.h"

static void write_part(struct machine *machine, const struct cache *cache, enum cache_part part,
                       uint32_t line, uint32_t value) {
    if (cache->parts[part].bits)
        cache_write_cell(machine, cache_slot(cache, part, line), cache->parts[part].bits, value);
}

// Unless it watches the caches, the watcher sees the program's accesses and none of their traffic.
static struct watcher *hide_traffic(struct machine *machine) {
    struct watcher *watcher = machine->watcher;
    machine->watcher = machine->watches_caches ? watcher : NULL;
    return watcher;
}

// A line's LRU bits count the lines of its set that have been used since it was.
static void note_use(struct machine *machine, const struct cache *cache, uint32_t line) {
    uint32_t age = cache_read_part(machine, cache, CACHE_LRU, line);
    uint32_t first = line & -cache->config.ways;
    for (uint32_t other = first; age && other < first + cache->config.ways; other++) {
        uint32_t others = cache_read_part(machine, cache, CACHE_LRU, other);
        if (other == line || others < age)
            write_part(machine, cache, CACHE_LRU, other, other == line ? 0 : others + 1);
    }
}

uint32_t cache_victim(const struct machine *machine, const struct cache *cache, uint32_t address) {
    uint32_t first = cache_set_of(cache, address) * cache->config.ways;
    uint32_t victim = first, oldest = 0;
    for (uint32_t line = first; line < first + cache->config.ways; line++)
        if (!cache_read_part(machine, cache, CACHE_VALID, line))
            return line;
    for (uint32_t line = first; line < first + cache->config.ways; line++) {
        uint32_t age = cache_read_part(machine, cache, CACHE_LRU, line);
        victim = age > oldest ? line : victim;
        oldest = MAX(oldest, age);
    }
    return victim;
}

// The first word takes as long as an uncached access.
static int burst_cycles(const struct cache *cache, const struct region *region, unsigned wait) {
    return (int)(wait + (cache->line_words - 1) * (region->burst ? region->burst : 1 + wait));
}

// A wrong tag may lead anywhere, even to a device.
static int write_back(struct machine *machine, const struct cache *cache, uint32_t line) {
    const struct map *map = &machine->system->map;
    uint32_t address =
        cache_line_address(cache, line, cache_read_part(machine, cache, CACHE_TAG, line));
    const struct area *area = map_cached_area(map, cache, address);
    uint32_t resolved = map_resolve(map, address), first = cache_data_slot(cache, line, 0);
    for (uint32_t i = 0; i < cache->line_words; i++) {
        uint32_t word = cache_read_cell(machine, cache, first + i, UINT32_MAX);
        if (area && area->region.is_writable) {
            streams_note_store(machine, STORE_ON_BUS, resolved + 4 * i, 4, word);
            machine_write_bits(machine, area_slot(area, resolved) + i, UINT32_MAX, word);
        } else if (bus_store(machine, address + 4 * i, 4, word) == BUS_REFUSED) {
            return BUS_REFUSED;
        }
    }
    return area ? burst_cycles(cache, &area->region, area->region.store_wait)
                : (int)cache->line_words;
}

// The line is invalid afterwards, even if its write-back meets a bus error.
static int flush(struct machine *machine, const struct cache *cache, uint32_t line) {
    bool is_dirty = cache->parts[CACHE_DIRTY].bits &&
                    cache_read_part(machine, cache, CACHE_VALID, line) &&
                    cache_read_part(machine, cache, CACHE_DIRTY, line);
    int cycles = is_dirty ? write_back(machine, cache, line) : 0;
    write_part(machine, cache, CACHE_VALID, line, false);
    write_part(machine, cache, CACHE_DIRTY, line, false);
    return cycles;
}

static uint32_t read_for_fill(struct machine *machine, const struct cache *cache, uint32_t slot) {
    if (cache->kind == DCACHE)
        return machine_read_bits(machine, slot, UINT32_MAX);
    if (machine->watcher)
        machine->watcher->access(machine->watcher, ACCESS_FETCH, slot, UINT32_MAX);
    if (machine_has_codewords(machine))
        codeword_decode(machine, slot);
    return machine_get(machine, slot);
}

static int fill(struct machine *machine, const struct cache *cache, uint32_t line,
                uint32_t address) {
    const struct map *map = &machine->system->map;
    const struct area *area = map_cached_area(map, cache, address);
    uint32_t from = area_slot(area, map_resolve(map, address & -cache->config.line_bytes));
    uint32_t to = cache_data_slot(cache, line, 0);
    for (uint32_t i = 0; i < cache->line_words; i++)
        cache_write_cell(machine, to + i, UINT32_MAX, read_for_fill(machine, cache, from + i));
    write_part(machine, cache, CACHE_TAG, line, address);
    write_part(machine, cache, CACHE_VALID, line, true);
    const struct region *region = &area->region;
    return burst_cycles(cache, region,
                        cache->kind == ICACHE ? region->fetch_wait : region->load_wait);
}

// Returns the line that then holds the address, and adds to the cycles. NO_LINE for a bus error.
static uint32_t allocate(struct machine *machine, const struct cache *cache, uint32_t address,
                         int *cycles) {
    uint32_t line = cache_find(machine, cache, address);
    if (line == NO_LINE) {
        line = cache_victim(machine, cache, address);
        int flushing = flush(machine, cache, line);
        if (flushing == BUS_REFUSED)
            return NO_LINE;
        *cycles += flushing + fill(machine, cache, line, address);
    }
    note_use(machine, cache, line);
    return line;
}

// The part of an access that lies in one word.
struct word_part {
    uint32_t address, bits;
    unsigned shift, value_shift; // Of its lowest bit: in that word, and in the access's value.
};

// Returns how many parts there are, or 0 if one of them is not cached.
static unsigned split(const struct map *map, uint32_t address, unsigned bytes,
                      struct word_part parts[2]) {
    unsigned first = MIN(bytes, 4 - address % 4), count = first == bytes ? 1 : 2;
    for (unsigned i = 0; i < count; i++) {
        uint32_t start = address + i * first;
        unsigned size = i ? bytes - first : first, shift = map_shift(map, start, size);
        if (!cached_data_area(map, start))
            return 0;
        bool is_high = count == 2 && (i == 0) == (map->byte_swap != 0);
        parts[i] = (struct word_part){start & map->address_mask, low_bytes(size) << shift, shift,
                                      is_high ? 8 * (bytes - size) : 0};
    }
    return count;
}

static void report(const struct machine *machine, enum access_kind kind,
                   const struct word_part *parts, unsigned count) {
    const struct map *map = &machine->system->map;
    for (unsigned i = 0; i < count && machine->watcher && !machine->watches_caches; i++)
        machine->watcher->access(machine->watcher, kind,
                                 map_slot(map, map_resolve(map, parts[i].address)), parts[i].bits);
}

int cached_load(struct machine *machine, uint32_t address, unsigned bytes, uint32_t *value) {
    const struct cache *cache = &machine->system->map.caches[DCACHE];
    struct word_part parts[2];
    unsigned count = split(&machine->system->map, address, bytes, parts);
    if (!count)
        return bus_load(machine, address, bytes, value);
    report(machine, ACCESS_READ, parts, count);
    struct watcher *watcher = hide_traffic(machine);
    int cycles = 0;
    *value = 0;
    for (const struct word_part *part = parts; part < parts + count; part++) {
        uint32_t line = allocate(machine, cache, part->address, &cycles);
        if (line == NO_LINE) {
            cycles = BUS_REFUSED;
            break;
        }
        uint32_t slot = cache_data_slot(cache, line, part->address);
        *value |= cache_read_cell(machine, cache, slot, part->bits) >> part->shift
                                                                           << part->value_shift;
    }
    machine->watcher = watcher;
    return cycles;
}

// A write-through cache allocates no line for a store.
static bool store_part(struct machine *machine, const struct word_part *part, uint32_t value,
                       int *cycles) {
    const struct cache *cache = &machine->system->map.caches[DCACHE];
    bool writes_through = cache->config.writes_through;
    uint32_t line = writes_through ? cache_find(machine, cache, part->address)
                                   : allocate(machine, cache, part->address, cycles);
    if (line == NO_LINE)
        return writes_through;
    if (writes_through)
        note_use(machine, cache, line);
    cache_write_cell(machine, cache_data_slot(cache, line, part->address), part->bits,
                     value >> part->value_shift << part->shift);
    write_part(machine, cache, CACHE_DIRTY, line, true);
    return true;
}

static bool are_protected(const struct map *map, const struct word_part *parts, unsigned count) {
    for (unsigned i = 0; i < count && !map->board->ignores_read_only_stores; i++)
        if (!cached_data_area(map, parts[i].address)->region.is_writable)
            return true;
    return false;
}

int cached_store(struct machine *machine, uint32_t address, unsigned bytes, uint32_t value) {
    const struct map *map = &machine->system->map;
    struct word_part parts[2];
    unsigned count = split(map, address, bytes, parts);
    if (!count || are_protected(map, parts, count))
        return bus_store(machine, address, bytes, value);
    report(machine, ACCESS_WRITE, parts, count);
    struct watcher *watcher = hide_traffic(machine);
    int cycles = 0;
    if (map->caches[DCACHE].config.writes_through)
        cycles = bus_store(machine, address, bytes, value);
    else if (machine->system->watches_stores)
        streams_note_store(machine, STORE_BY_CORE, map_resolve(map, parts[0].address), bytes,
                           value);
    for (unsigned i = 0; i < count && cycles != BUS_REFUSED; i++)
        if (!store_part(machine, &parts[i], value, &cycles))
            cycles = BUS_REFUSED;
    machine->watcher = watcher;
    return cycles;
}

int cached_fetch(struct machine *machine, uint32_t pc, uint32_t *word) {
    const struct map *map = &machine->system->map;
    const struct cache *cache = &map->caches[ICACHE];
    const struct arch *arch = machine->system->core->arch;
    struct watcher *watcher = hide_traffic(machine);
    unsigned parcel = arch->parcel_bytes;
    int cycles = 0;
    *word = 0;
    for (unsigned bytes = 0; bytes == 0 || (bytes < instruction_length(arch, *word) &&
                                            map_cached_area(map, cache, pc + bytes));
         bytes += parcel) {
        uint32_t line = allocate(machine, cache, pc + bytes, &cycles);
        unsigned shift = map_shift(map, pc + bytes, parcel);
        uint32_t slot = cache_data_slot(cache, line, pc + bytes);
        *word |=
            cache_read_cell(machine, cache, slot, low_bytes(parcel) << shift) >> shift << 8 * bytes;
    }
    machine->watcher = watcher;
    return cycles;
}

static int control_line(struct machine *machine, const struct cache *cache,
                        enum cache_action action, uint32_t line) {
    if (action & CACHE_WRITES_BACK)
        return flush(machine, cache, line);
    write_part(machine, cache, CACHE_VALID, line, false);
    write_part(machine, cache, CACHE_DIRTY, line, false);
    return 0;
}

int cache_control(struct machine *machine, enum cache_action action, uint32_t address) {
    const struct cache *cache =
        &machine->system->map.caches[action & CACHE_OF_CODE ? ICACHE : DCACHE];
    if (!cache->lines)
        return 0;
    struct watcher *watcher = hide_traffic(machine);
    bool matches_tag = action & CACHE_MATCHES_TAG;
    uint32_t first = matches_tag ? cache_find(machine, cache, address)
                                 : cache_set_of(cache, address) * cache->config.ways;
    uint32_t count = first == NO_LINE ? 0 : matches_tag ? 1 : cache->config.ways;
    int cycles = 0;
    for (uint32_t i = 0; i < count && cycles != BUS_REFUSED; i++) {
        int own = control_line(machine, cache, action, first + i);
        cycles = own == BUS_REFUSED ? own : cycles + own;
    }
    machine->watcher = watcher;
    return cycles;
}
