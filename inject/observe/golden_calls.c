#include "inject/observe/golden_calls.h"

#include "inject/observe/numeric_variable.h"

struct host_access {
    struct span span;
    bool is_write;
    uint64_t bits;
};

struct call {
    unsigned first, count; // Of its accesses.
};

struct golden_calls {
    GArray *calls, *accesses;
    unsigned current;
};

struct golden_calls *golden_calls_new(void) {
    struct golden_calls *calls = OBJECT_NEW(golden_calls);
    calls->calls = OWN(calls, g_array_new(false, true, sizeof(struct call)), g_array_unref);
    calls->accesses = OWN_ARRAY(calls, struct host_access);
    return calls;
}

void golden_calls_begin(struct golden_calls *calls, uint64_t number) {
    calls->current = (unsigned)number;
    g_array_set_size(calls->calls, MAX(calls->calls->len, calls->current + 1));
    g_array_index(calls->calls, struct call, number) = (struct call){calls->accesses->len, 0};
}

void golden_calls_add(struct golden_calls *calls, struct span span, bool is_write, uint64_t bits) {
    g_array_append_vals(calls->accesses, &(struct host_access){span, is_write, bits}, 1);
    g_array_index(calls->calls, struct call, calls->current).count++;
}

void golden_calls_repeat(const struct golden_calls *calls, uint64_t number,
                         struct machine *machine) {
    if (number >= calls->calls->len)
        return;
    struct call call = g_array_index(calls->calls, struct call, number);
    for (unsigned i = call.first; i < call.first + call.count; i++) {
        const struct host_access *access = &g_array_index(calls->accesses, struct host_access, i);
        if (access->is_write)
            memory_write_number(machine, access->span, access->bits);
        else
            memory_read_number(machine, access->span);
    }
}
