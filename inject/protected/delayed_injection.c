#include "inject/protected/delayed_injection.h"

#include "base/compare.h"
#include "sim/interp/executor.h"
#include "sim/machine/codewords.h"

// The faults in one word that have not been decoded yet.
struct waiting_word {
    GPtrArray *faults;
    uint64_t bits;  // Of all of them, with the check bits in the upper half.
    uint64_t since; // The cycle after that of the word's last use.
};

struct scrubbed_fault {
    uint64_t cycle; // Of the scrubber's visit. It is first, for sorting.
    struct delayed_fault *fault;
};

struct search {
    struct golden_cursor *cursor;
    const struct experiment_setup *setup;
    GHashTable *words; // By slot.
    GArray *scrubbed;
};

bool injection_can_be_delayed(const struct model *model, const struct site *site) {
    return site->strike_count <= 1 && model->bursts == 1 &&
           (!site->is_read_at_pc || model->longest == NEVER);
}

static uint64_t bits_of(const struct strike *strike) {
    return (uint64_t)strike->bits << (slot_is_check_bits(strike->slot) ? 32 : 0);
}

// The bits that would be wrong in a word of that value. Only stuck bits outlast its first use, so
// it does not matter for others.
static uint64_t wrong_bits(const struct search *search, uint32_t slot, uint32_t value) {
    const struct model *model = &search->setup->model;
    if (model->longest != NEVER)
        return UINT64_MAX;
    uint64_t check = ecc_encode(map_ecc_code(&search->setup->system->map, slot), value);
    return (check << 32 | value) ^ (model->effect == FORCE_SETS ? UINT64_MAX : 0);
}

static bool is_held_for_a_while(const struct delayed_fault *fault) {
    return fault->strike.duration && fault->strike.duration != NEVER;
}

// A hold that is over by then has met no write, and leaves a plain error behind.
static void move_to_step(const struct search *search, struct delayed_fault *fault) {
    const struct tracer *step = search->cursor->tracer;
    if (is_held_for_a_while(fault)) {
        uint64_t age = search->setup->system->forces.duration_is_cycles
                           ? step->cycle - fault->site.cycle
                           : step->time - fault->site.time;
        if (age <= fault->strike.duration)
            return;
        fault->strike.duration = 0;
    }
    fault->site.time = step->time;
}

// `stopping` are the bits whose faults must be injected before the current step.
static void check_word(struct search *search, uint32_t slot, uint64_t wrong, uint64_t stopping) {
    struct waiting_word *word = g_hash_table_lookup(search->words, GUINT_TO_POINTER(slot));
    const struct map *map = &search->setup->system->map;
    uint64_t since = word->since, now = search->cursor->tracer->cycle;
    word->since = now + 1;
    if (!(word->bits & (wrong | stopping)))
        return;
    word->bits = 0;
    for (unsigned i = word->faults->len; i-- > 0;) {
        struct delayed_fault *fault = word->faults->pdata[i];
        uint64_t bits = bits_of(&fault->strike);
        uint64_t scrub =
            bits & wrong ? word_next_scrub(map, slot, MAX(since, fault->site.cycle)) : NEVER;
        if (scrub > now && !(bits & stopping)) {
            word->bits |= bits;
            continue;
        }
        if (scrub > now)
            move_to_step(search, fault);
        else if (!is_held_for_a_while(fault))
            g_array_append_vals(search->scrubbed, &(struct scrubbed_fault){scrub, fault}, 1);
        g_ptr_array_remove_index_fast(word->faults, i);
    }
    if (word->faults->len == 0) {
        search->cursor->bits[slot] = 0;
        g_hash_table_remove(search->words, GUINT_TO_POINTER(slot));
    }
}

// What a hook writes, the instruction may read in the same step.
static void check_use(struct search *search, struct use use) {
    uint64_t wrong = wrong_bits(search, use.slot, use.before);
    bool stops_all = search->setup->model.longest != NEVER || use.written_by_hook;
    check_word(search, use.slot, wrong,
               stops_all                 ? UINT64_MAX
               : use.read || use.fetched ? wrong
                                         : 0);
}

static void follow_until(struct search *search, uint64_t end) {
    const struct tracer *tracer = search->cursor->tracer;
    while (g_hash_table_size(search->words) && golden_cursor_next(search->cursor, end))
        for (unsigned i = 0; i < tracer->use_count; i++)
            if (search->cursor->bits[tracer->uses[i].slot])
                check_use(search, use_of_cells(&search->setup->system->map, tracer->uses[i]));
}

static void free_word(void *word) {
    g_ptr_array_unref(((struct waiting_word *)word)->faults);
    g_free(word);
}

static void add_fault(struct search *search, struct delayed_fault *fault) {
    uint32_t slot = slot_of_data(fault->site.slot);
    struct waiting_word *word = g_hash_table_lookup(search->words, GUINT_TO_POINTER(slot));
    if (!word) {
        word = g_new0(struct waiting_word, 1);
        word->faults = g_ptr_array_new();
        g_hash_table_insert(search->words, GUINT_TO_POINTER(slot), word);
    }
    fault->strike = fault->site.strike_count
                        ? fault->site.strikes[0]
                        : model_single_strike(&search->setup->model, &fault->site, 0);
    g_ptr_array_add(word->faults, fault);
    word->bits |= bits_of(&fault->strike);
    search->cursor->bits[slot] = UINT32_MAX;
}

static void move_rest_to_end(struct search *search) {
    g_autoptr(GList) slots = g_hash_table_get_keys(search->words);
    for (const GList *next = slots; next; next = next->next) {
        uint32_t slot = GPOINTER_TO_UINT(next->data);
        check_word(search, slot,
                   wrong_bits(search, slot, machine_get(search->cursor->machine, slot)),
                   UINT64_MAX);
    }
}

// Each is injected before the instruction during which the scrubber comes.
static void move_to_scrubs(const struct search *search) {
    struct machine *machine = search->cursor->machine;
    g_array_sort(search->scrubbed, order_of_elements);
    golden_cursor_seek(search->cursor, 0);
    for (unsigned i = 0; i < search->scrubbed->len; i++) {
        struct scrubbed_fault next = g_array_index(search->scrubbed, struct scrubbed_fault, i);
        machine_run(machine, (struct limit){search->setup->end->time, next.cycle});
        next.fault->site.time = MAX(next.fault->site.time + 1, machine->state->time) - 1;
    }
}

void delay_injections(struct golden_cursor *cursor, GArray *faults) {
    g_autoptr(GHashTable) words = g_hash_table_new_full(NULL, NULL, NULL, free_word);
    g_autoptr(GArray) scrubbed = g_array_new(false, false, sizeof(struct scrubbed_fault));
    struct search search = {cursor, cursor->setup, words, scrubbed};
    for (unsigned i = 0; i < faults->len; i++) {
        struct delayed_fault *fault = &g_array_index(faults, struct delayed_fault, i);
        follow_until(&search, fault->site.time);
        golden_cursor_seek(cursor, fault->site.time);
        add_fault(&search, fault);
    }
    follow_until(&search, NEVER);
    move_rest_to_end(&search);
    if (scrubbed->len)
        move_to_scrubs(&search);
}
