#include "inject/faults/site_counter.h"

// Times in a block are in cycles inside the scope, from its start to the end of an instruction.

enum { FIELD_GROUP = 4 };

// A field of a register, as a block uses it.
struct field_use {
    uint64_t *last_access; // In the liveness.
    uint32_t read_bits;    // How many target bits the first use reads.
    uint32_t last_time;
};

// A fetch, a load or a store.
struct word_use {
    uint32_t slot, bits;
    uint32_t struck_bits; // Those that are faults inside the scope.
    uint32_t time;
    uint32_t check_bits; // How many of those are faults too.
};

struct known_access {
    uint32_t time;
    uint8_t bytes, wait;
    bool is_store;
};

// What a block does each time that it runs inside the scope, or each time outside.
struct known_block {
    uint64_t faults; // Without those of its loads and stores.
    // Without memory, and with each field last accessed at the block's start.
    uint64_t weight;
    uint64_t weighed_at; // Outside the scope: a clock at which all its fields have been accessed.
    uint32_t cycles;
    uint32_t first_code_slot, code_slots;
    unsigned field_count, fetch_count, access_count;
    const struct field_use *fields;
    const struct word_use *fetches; // Only of words that are targets.
    const struct known_access *accesses;
};

struct site_counter {
    const struct injection_trigger *trigger;
    struct targets *targets;
    struct liveness *liveness;
    struct step_log *log;
    bool has_protection;
    unsigned splits;                        // Of the liveness, when the notes were made.
    struct word_use data[LOG_INSTRUCTIONS]; // Those of the current block.

    // The block that is being learnt.
    struct known_block draft;
    GArray *fields, *fetches, *accesses;
    uint64_t padding; // What the fields that fill up a group point to.
    bool is_inside;
    uint64_t next_time; // Of its next step, or NEVER if it is not to be learnt.
};

struct site_counter *site_counter_new(const struct injection_trigger *trigger,
                                      struct targets *targets, struct liveness *liveness,
                                      struct step_log *log) {
    struct site_counter *counter =
        OBJECT_NEW(site_counter, trigger, targets, liveness, log, .next_time = NEVER,
                   .has_protection = trigger->setup->system->map.has_protection);
    counter->fields = OWN_ARRAY(counter, struct field_use);
    counter->fetches = OWN_ARRAY(counter, struct word_use);
    counter->accesses = OWN_ARRAY(counter, struct known_access);
    return counter;
}

static void forget_if_fields_changed(struct site_counter *counter) {
    if (!counter->liveness || counter->splits == counter->liveness->splits)
        return;
    counter->splits = counter->liveness->splits;
    counter->next_time = NEVER;
    step_log_forget_notes(counter->log);
}

static bool is_probed(const struct injection_trigger *trigger, uint32_t slot) {
    for (unsigned i = 0; i < trigger->probes->len; i++)
        if (g_array_index(trigger->probes, struct probe, i).slot == slot)
            return true;
    return false;
}

ALWAYS_INLINE unsigned count_bits(uint32_t bits) {
    return bits == UINT32_MAX ? 32 : bits ? (unsigned)__builtin_popcount(bits) : 0;
}

ALWAYS_INLINE unsigned count_faults(const struct word_use *use) {
    return count_bits(use->struck_bits) + use->check_bits;
}

static unsigned count_check_bits(const struct site_counter *counter, uint32_t slot,
                                 uint32_t data_bits) {
    return count_bits(model_first_bits(&counter->trigger->setup->model,
                                       targets_check_bits(counter->targets, slot, data_bits)));
}

// False if only def_use_sites.c can tell what the access adds.
ALWAYS_INLINE bool find_data(const struct site_counter *counter, const struct known_block *known,
                             const struct known_access *access, uint32_t address, bool is_pruned,
                             struct word_use *data) {
    struct ram_access ram =
        fastmem_find(counter->log->machine, address, access->bytes, access->is_store);
    uint32_t bits = low_bytes(access->bytes) << ram.shift % 32, struck = 0;
    enum injection_trigger_kind kind = is_pruned ? INJECT_ON_READ : counter->trigger->kind;
    bool is_write = access->is_store;
    if (G_UNLIKELY(counter->has_protection) && kind == INJECT_ON_READ &&
        map_ecc_code(&counter->trigger->setup->system->map, ram.slot)) { // As in use_of_cells.
        is_write &= bits == UINT32_MAX;
        bits = UINT32_MAX;
    }
    if (ram.slot && kind == (is_write ? INJECT_ON_WRITE : INJECT_ON_READ))
        struck = bits & (is_write ? targets_bits_of(counter->targets, ram.slot)
                                  : targets_of_loads(counter->targets, ram.slot));
    unsigned check_bits =
        G_UNLIKELY(counter->has_protection) ? count_check_bits(counter, ram.slot, struck) : 0;
    if (struck && !is_pruned)
        struck &= model_first_bits(&counter->trigger->setup->model,
                                   targets_bits_of(counter->targets, ram.slot));
    *data = (struct word_use){ram.slot, ram.slot ? bits : 0, struck, access->time, check_bits};
    return !ram.high_slot && ram.wait == access->wait &&
           ram.slot - known->first_code_slot >= known->code_slots &&
           (is_pruned || !is_probed(counter->trigger, ram.slot));
}

static void learn_field(struct site_counter *counter, uint64_t *last_access, unsigned read_bits) {
    GArray *fields = counter->fields;
    unsigned i = 0;
    while (i < fields->len && g_array_index(fields, struct field_use, i).last_access != last_access)
        i++;
    if (i == fields->len)
        g_array_append_vals(fields, &(struct field_use){last_access, read_bits, 0}, 1);
    struct field_use *field = &g_array_index(fields, struct field_use, i);
    counter->draft.weight += (uint64_t)read_bits * (counter->draft.cycles - field->last_time);
    field->last_time = counter->draft.cycles;
}

static void learn_use(struct site_counter *counter, const struct use *use) {
    uint32_t targets = targets_bits_of(counter->targets, use->slot);
    if (use->fetched && targets) {
        uint32_t struck = targets_read_by(counter->targets, use);
        struct word_use fetch = {use->slot, use->fetched, struck, counter->draft.cycles,
                                 count_check_bits(counter, use->slot, struck)};
        g_array_append_val(counter->fetches, fetch);
    }
    for (uint32_t bits = (use->read | use->written) & targets; bits && use->slot <= SLOT_PC;) {
        struct field field = liveness_field(counter->liveness, use->slot, bits);
        learn_field(counter, &counter->liveness->registers.of_field[field.index],
                    count_bits(field.bits & use->read & targets));
        bits &= ~field.bits;
    }
}

static bool learn_access(struct site_counter *counter, const struct logged_step *step) {
    struct access_shape shape = op_access_shape(step->op);
    uint32_t wait =
        fastmem_find(counter->log->machine, *step->address, shape.bytes, shape.is_store).wait;
    struct known_access access = {counter->draft.cycles, shape.bytes, (uint8_t)wait,
                                  shape.is_store};
    g_array_append_val(counter->accesses, access);
    struct word_use data;
    bool is_usual =
        find_data(counter, &counter->draft, &access, *step->address, counter->liveness, &data);
    counter->draft.faults -= count_faults(&data);
    return is_usual;
}

static void begin_draft(struct site_counter *counter, const struct counted_step *counted) {
    const struct map *map = &counter->log->machine->system->map;
    const struct logged_block *block = counted->step.block;
    counter->draft = (struct known_block){
        .weighed_at = NEVER,
        .first_code_slot = map_code_slot(map, map_code_index(map, block->pc)),
        .code_slots = block_offset(block + 1) - block_offset(block) + (map->parcel_shift < 2)};
    counter->fields->len = counter->fetches->len = counter->accesses->len = 0;
    counter->is_inside = counted->is_inside;
    counter->next_time = counted->step.time;
}

static size_t bytes_of(GArray *array) {
    return (size_t)array->len * g_array_get_element_size(array);
}

static void *append_copy(char **end, GArray *array) {
    *end += bytes_of(array);
    return array->len ? memcpy(*end - bytes_of(array), array->data, bytes_of(array)) : NULL;
}

static void keep_draft(struct site_counter *counter, const struct logged_block *block) {
    while (counter->fields->len % FIELD_GROUP)
        g_array_append_vals(counter->fields, &(struct field_use){.last_access = &counter->padding},
                            1);
    struct known_block *known = g_malloc(sizeof *known + bytes_of(counter->fields) +
                                         bytes_of(counter->fetches) + bytes_of(counter->accesses));
    char *end = (char *)(known + 1);
    *known = counter->draft;
    known->fields = append_copy(&end, counter->fields);
    known->fetches = append_copy(&end, counter->fetches);
    known->accesses = append_copy(&end, counter->accesses);
    known->field_count = counter->fields->len;
    known->fetch_count = counter->fetches->len;
    known->access_count = counter->accesses->len;
    step_log_keep_note(counter->log, block, counter->is_inside, known);
}

void site_counter_learn(struct site_counter *counter, const struct counted_step *counted) {
    struct step_log *log = counter->log;
    const struct logged_step *step = &counted->step;
    forget_if_fields_changed(counter);
    if (step_begins_block(log, step) && !step_log_note(log, step->block, counted->is_inside))
        begin_draft(counter, counted);
    if (step->time != counter->next_time || counted->is_inside != counter->is_inside)
        return;
    struct known_block *draft = &counter->draft;
    draft->cycles += (uint32_t)(counted->after.clock - counted->before.clock);
    draft->faults += counted->after.faults - counted->before.faults;
    if (counter->liveness) {
        learn_use(counter, &(struct use){.slot = SLOT_PC, .read = UINT32_MAX});
        for (unsigned i = 0; i < counted->tracer->use_count; i++) {
            struct use use = use_of_cells(&log->machine->system->map, counted->tracer->uses[i]);
            learn_use(counter, &use);
        }
    } else {
        draft->weight += counted->after.weight - counted->before.weight;
    }
    bool is_usual = !op_is_access(step->op) || learn_access(counter, step);
    bool is_last = log->step.block != step->block;
    counter->next_time = is_usual && !is_last ? step->time + 1 : NEVER;
    if (is_usual && is_last && (step_log_has_steps(log) || !log->needs_settling))
        keep_draft(counter, step->block);
}

// Outside the scope, bits are faults only if they have spent time inside it.
struct sum {
    uint64_t weight, faults_outside;
};

ALWAYS_INLINE void add_bits(struct sum *sum, uint64_t bits, uint64_t age) {
    sum->weight += bits * age;
    sum->faults_outside += age ? bits : 0;
}

ALWAYS_INLINE void weigh_word(struct sum *sum, uint64_t times[4], const struct word_use *use,
                              uint64_t start, bool touches) {
    uint64_t now = start + use->time;
#pragma GCC unroll 4
    for (unsigned byte = 0; byte < 4; byte++) {
        if (use->struck_bits >> 8 * byte & 1)
            add_bits(sum, 8, now - times[byte]);
        if (touches && use->bits >> 8 * byte & 1)
            times[byte] = now;
    }
}

// Whole words are by far the most usual, and get code without tests.
ALWAYS_INLINE void weigh_words(struct sum *sum, struct liveness *liveness,
                               const struct word_use *uses, unsigned count, uint64_t start,
                               bool touches) {
    for (const struct word_use *use = uses; use < uses + count; use++) {
        uint64_t *times = liveness_of_bytes(liveness, use->slot);
        if (G_UNLIKELY(use->check_bits))
            add_bits(sum, use->check_bits, start + use->time - times[0]);
        if (use->struck_bits == UINT32_MAX)
            weigh_word(sum, times, &(struct word_use){0, UINT32_MAX, UINT32_MAX, use->time, 0},
                       start, touches);
        else if (use->bits == UINT32_MAX && !use->struck_bits)
            weigh_word(sum, times, &(struct word_use){0, UINT32_MAX, 0, use->time, 0}, start,
                       touches);
        else
            weigh_word(sum, times, use, start, touches);
    }
}

// Loading a group of fields before storing any lets the host overlap the loads.
ALWAYS_INLINE void weigh_fields(struct sum *sum, const struct known_block *known, uint64_t start,
                                bool touches) {
    for (unsigned first = 0; first < known->field_count; first += FIELD_GROUP) {
        struct field_use group[FIELD_GROUP];
#pragma GCC unroll 4
        for (unsigned i = 0; i < FIELD_GROUP; i++) {
            group[i] = known->fields[first + i];
            add_bits(sum, group[i].read_bits, start - *group[i].last_access);
        }
#pragma GCC unroll 4
        for (unsigned i = 0; i < FIELD_GROUP; i++)
            if (touches)
                *group[i].last_access = start + group[i].last_time;
    }
}

// Unless it touches the liveness, it may give too much for a word that the block uses twice.
ALWAYS_INLINE struct sum weigh_block(const struct site_counter *counter, struct known_block *known,
                                     uint64_t start, bool touches) {
    struct sum sum = {known->weight, 0};
    if (known->weighed_at != start)
        weigh_fields(&sum, known, start, touches);
    if (touches && known->cycles == 0)
        known->weighed_at = start;
    if (known->fetch_count)
        weigh_words(&sum, counter->liveness, known->fetches, known->fetch_count, start, touches);
    weigh_words(&sum, counter->liveness, counter->data, known->access_count, start, touches);
    return sum;
}

// False, with nothing changed, to stop.
ALWAYS_INLINE bool count_block(struct site_counter *counter, struct known_block *known,
                               const uint32_t *addresses, bool is_pruned, bool is_inside,
                               struct site_totals *totals, const struct site_totals *most) {
    uint64_t faults = is_inside ? known->faults : 0;
    for (unsigned i = 0; i < known->access_count; i++) {
        if (!find_data(counter, known, &known->accesses[i], addresses[i], is_pruned,
                       &counter->data[i]))
            return false;
        faults += is_inside ? count_faults(&counter->data[i]) : 0;
    }
    struct sum sum = {known->weight, 0};
    if (is_pruned && (most->weight != NEVER || (!is_inside && most->faults != NEVER)))
        sum = weigh_block(counter, known, totals->clock, false);
    if (totals->faults + (is_inside ? faults : sum.faults_outside) > most->faults ||
        totals->weight + sum.weight > most->weight)
        return false;
    if (is_pruned)
        sum = weigh_block(counter, known, totals->clock, true);
    totals->faults += is_inside ? faults : sum.faults_outside;
    totals->per_read_faults += faults;
    totals->weight += sum.weight;
    totals->clock += known->cycles;
    return true;
}

// The first `end` steps of the log that are still to be read are all inside, or all outside.
ALWAYS_INLINE void count_blocks(struct site_counter *counter, unsigned end, bool is_pruned,
                                bool is_inside, struct site_totals *totals,
                                struct site_totals most) {
    struct step_log *log = counter->log;
    const struct logged_block *block = log->step.block, *last = log->end - log->needs_settling;
    const uint32_t *address = log->step.address;
    struct site_totals own = *totals;
    for (; block < last && block_offset(block + 1) <= end; block++) {
        struct known_block *known = step_log_note(log, block, is_inside);
        if (!known || !count_block(counter, known, address, is_pruned, is_inside, &own, &most))
            break;
        address += known->access_count;
    }
    *totals = own;
    step_log_seek(log, block, address);
}

// True if it has come to the log's end.
static bool count_log(struct site_counter *counter, const bool *is_inside,
                      struct site_totals *totals, struct site_totals most) {
    struct step_log *log = counter->log;
    for (const struct logged_block *last = NULL; step_log_has_steps(log) &&
                                                 step_begins_block(log, &log->step) &&
                                                 log->step.block != last;) {
        last = log->step.block;
        const bool *flag = &is_inside[block_offset(last)];
        const bool *change = memchr(flag, !*flag, block_offset(log->end) - block_offset(last));
        unsigned end = change ? (unsigned)(change - is_inside) : LOG_INSTRUCTIONS;
        if (!counter->liveness)
            count_blocks(counter, end, false, *flag, totals, most);
        else if (*flag)
            count_blocks(counter, end, true, true, totals, most);
        else
            count_blocks(counter, end, true, false, totals, most);
    }
    return !step_log_has_steps(log);
}

// From the second on, each iteration adds the same. The last is read again for the liveness.
static void count_repeats(struct site_counter *counter, const bool *is_inside,
                          struct site_totals *totals, const struct site_totals *most) {
    struct site_totals before = *totals;
    step_log_repeat(counter->log, 1);
    if (!count_log(counter, is_inside, totals, *most))
        return;
    struct site_totals each = {totals->faults - before.faults, totals->weight - before.weight,
                               totals->per_read_faults - before.per_read_faults,
                               totals->clock - before.clock};
    uint64_t count = step_log_repeats(counter->log);
    count = each.faults ? MIN(count, (most->faults - totals->faults) / each.faults) : count;
    count = each.weight ? MIN(count, (most->weight - totals->weight) / each.weight) : count;
    if (count == 0)
        return;
    step_log_repeat(counter->log, count);
    count_log(counter, is_inside,
              &(struct site_totals){.clock = totals->clock + (count - 1) * each.clock},
              (struct site_totals){.faults = NEVER, .weight = NEVER});
    totals->faults += count * each.faults;
    totals->weight += count * each.weight;
    totals->per_read_faults += count * each.per_read_faults;
    totals->clock += count * each.clock;
}

void site_counter_run(struct site_counter *counter, const bool *is_inside,
                      struct site_totals *totals, const struct site_totals *most) {
    forget_if_fields_changed(counter);
    count_log(counter, is_inside, totals, *most);
    while (!step_log_has_steps(counter->log) && step_log_repeats(counter->log))
        count_repeats(counter, is_inside, totals, most);
}
