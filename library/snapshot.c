// Snapshots of the public machine. They cost in proportion to the memory that has been used.
#include "library/machine.h"

struct flipsim_snapshot {
    void *identity; // Its machine's.
    struct step_progress next;
    uint32_t *state;
    GHashTable *pages;  // By first slot: the words of each page that may not be all zeros.
    GPtrArray *streams; // Of GBytes.
    uint32_t delivered;
    struct crash crash, handled;
};

static uint32_t page_count(const struct machine *machine) {
    return machine->system->map.slot_count / PAGE_WORDS;
}

struct flipsim_snapshot *flipsim_machine_snapshot(struct flipsim_machine *machine,
                                                  struct flipsim_error **error) {
    if (!machine_check_caller(machine, true, error))
        return NULL;
    const struct machine *source = machine->machine;
    struct flipsim_snapshot *snapshot =
        OBJECT_NEW(flipsim_snapshot, .next = machine->next, .delivered = source->delivered,
                   .crash = source->crash, .handled = source->handled);
    snapshot->identity = OWN(snapshot, object_ref(machine->identity), object_free);
    snapshot->state = OWN(
        snapshot, g_memdup2(source->words, source->system->state_words * sizeof(uint32_t)), g_free);
    snapshot->pages =
        OWN(snapshot, g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_unref);
    for (uint32_t page = MAP_FIRST_SLOT / PAGE_WORDS; page < page_count(source); page++)
        if (!source->zeroed_pages[page])
            g_hash_table_insert(snapshot->pages, GUINT_TO_POINTER(page),
                                g_memdup2(&source->words[(size_t)page * PAGE_WORDS], PAGE_BYTES));
    snapshot->streams = OWN_LIST(snapshot, g_bytes_unref);
    for (unsigned i = 0; i < source->system->streams->len; i++)
        g_ptr_array_add(snapshot->streams,
                        g_bytes_new(source->recorded[i]->data, source->recorded[i]->len));
    return snapshot;
}

// Word by word, so that only the code that has changed is translated again.
static void restore_page(struct machine *machine, uint32_t page, const uint32_t *words) {
    static const uint32_t zeros[PAGE_WORDS];
    uint32_t first = page * PAGE_WORDS;
    words = words ? words : zeros;
    if (memcmp(&machine->words[first], words, PAGE_BYTES) == 0)
        return;
    for (uint32_t i = 0; i < PAGE_WORDS; i++)
        if (machine->words[first + i] != words[i])
            machine_put(machine, first + i, words[i]);
}

// The failure is no part of the state that was restored.
static void revive_environments(const struct observer *observer) {
    for (unsigned i = 0; i < observer->environments->len; i++)
        g_clear_pointer(&((struct environment *)observer->environments->pdata[i])->failure, g_free);
}

bool flipsim_machine_restore(struct flipsim_machine *machine,
                             const struct flipsim_snapshot *snapshot,
                             struct flipsim_error **error) {
    if (!machine_check_caller(machine, false, error))
        return false;
    if (snapshot->identity != machine->identity)
        return error_publish_refusal(error, "that snapshot is of another machine");
    struct machine *target = machine->machine;
    memcpy(target->words, snapshot->state, target->system->state_words * sizeof(uint32_t));
    // A page that was in use then is still marked so, as nothing here scans for zeros.
    for (uint32_t page = MAP_FIRST_SLOT / PAGE_WORDS; page < page_count(target); page++)
        if (!target->zeroed_pages[page])
            restore_page(target, page,
                         g_hash_table_lookup(snapshot->pages, GUINT_TO_POINTER(page)));
    for (unsigned i = 0; i < snapshot->streams->len; i++) {
        size_t size;
        const uint8_t *bytes = g_bytes_get_data(snapshot->streams->pdata[i], &size);
        g_byte_array_append(g_byte_array_set_size(target->recorded[i], 0), bytes, (unsigned)size);
    }
    target->delivered = snapshot->delivered;
    target->crash = snapshot->crash;
    target->handled = snapshot->handled;
    machine->next = snapshot->next;
    revive_environments(machine->run->criteria->observer);
    return true;
}

void flipsim_snapshot_free(struct flipsim_snapshot *snapshot) {
    object_free(snapshot);
}
