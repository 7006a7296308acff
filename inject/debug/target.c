#include "inject/debug/target.h"

#include "inject/analysis/sites.h"
#include "inject/debug/control.h"
#include "inject/debug/registers.h"
#include "sim/stream.h"

enum { WORD_DIGITS = 8, INTERRUPT_MICROSECONDS = 200000 };

struct breakpoint {
    uint32_t address;
    // Z0 or Z1. Otherwise we have written a trap over `replaced`.
    enum point_type type;
    uint32_t replaced;
};

// The answer lasts until the next question. After a failure it is empty.
G_GNUC_PRINTF(2, 3) static const char *ask(struct target *target, const char *format, ...) {
    struct link *link = target->link;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *question = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    link_send(link, question, strlen(question));
    if (link_receive(link, link_deadline(link)) != ARRIVED_PACKET)
        link_fail_as_silent(link);
    return link->error ? "" : link->decoder.payload;
}

static bool is_ok(const char *answer) {
    return g_str_equal(answer, "OK");
}

struct target *target_new(struct link *link, const struct system *system) {
    struct target *target = g_new(struct target, 1);
    *target = (struct target){
        .link = link,
        .system = system,
        .console = g_byte_array_new(),
        .registers = gdb_registers_list(system->core->arch),
        .breakpoints = g_array_new(false, false, sizeof(struct breakpoint)),
    };
    ask(target, "qSupported");
    const char *state = ask(target, "?");
    if (report_parse(state, strlen(state), target->console).kind != REPORT_STOPPED)
        link_fail(link, "has no halted program; have --reset load it and stop at its entry");
    return target;
}

static struct breakpoint *breakpoint_number(const struct target *target, unsigned index) {
    return &g_array_index(target->breakpoints, struct breakpoint, index);
}

// A board's hardware breakpoints may outlast a reset, so they are removed if it will stop.
static void take_leave(struct target *target) {
    if (target->is_running) {
        link_send_interrupt(target->link);
        if (link_receive(target->link, g_get_monotonic_time() + INTERRUPT_MICROSECONDS) !=
            ARRIVED_PACKET)
            return;
    }
    while (target->breakpoints->len)
        target_remove_breakpoint(target, breakpoint_number(target, 0)->address);
    link_send(target->link, "k", 1);
    link_linger(target->link);
}

void target_free(struct target *target) {
    if (!target)
        return;
    if (!target->has_ended && !target->link->error)
        take_leave(target);
    link_free(target->link);
    g_byte_array_unref(target->console);
    g_array_unref(target->registers);
    g_array_unref(target->breakpoints);
    g_free(target);
}

static bool parse_word(const struct target *target, const char *digits, uint32_t *word) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (strlen(digits) < WORD_DIGITS || !packet_read_hex(bytes, digits, WORD_DIGITS))
        return false;
    *word = word_from_bytes(target->system->core->arch, bytes->data);
    return true;
}

// The caller frees it.
static char *format_word(const struct target *target, uint32_t word) {
    uint8_t bytes[sizeof word];
    GString *digits = g_string_new(NULL);
    word_to_bytes(target->system->core->arch, word, bytes);
    packet_add_hex(digits, bytes, sizeof bytes);
    return g_string_free(digits, false);
}

static bool read_memory(struct target *target, uint32_t address, uint32_t *word) {
    return parse_word(target, ask(target, "m%x,4", address), word);
}

static bool write_memory(struct target *target, uint32_t address, uint32_t word) {
    g_autofree char *digits = format_word(target, word);
    return is_ok(ask(target, "M%x,4:%s", address, digits));
}

// Where a register's word is among the digits of all registers.
struct position {
    unsigned number;
    size_t register_start, register_length, word_start;
};

// `all` gets those digits.
static bool find_register(struct target *target, uint32_t place, GString *all,
                          struct position *position, uint32_t *word) {
    const struct arch *arch = target->system->core->arch;
    const struct register_info *info =
        place == PLACE_PC ? &pc_register : arch_register_in_slot(arch, place);
    g_string_assign(all, ask(target, "g"));
    size_t start = 0;
    for (unsigned number = 0; number < target->registers->len; number++) {
        const struct gdb_register *listed =
            &g_array_index(target->registers, struct gdb_register, number);
        *position = (struct position){number, start, (size_t)2 * listed->bytes,
                                      start + (size_t)2 * gdb_word_offset(arch, info, place)};
        start += position->register_length;
        if (listed->info == info && start <= all->len &&
            parse_word(target, all->str + position->word_start, word))
            return true;
    }
    return false;
}

// Not every target can write one register alone.
static bool write_register(struct target *target, uint32_t place, uint32_t word) {
    g_autoptr(GString) all = g_string_new(NULL);
    g_autofree char *digits = format_word(target, word);
    struct position at;
    if (!find_register(target, place, all, &at, &(uint32_t){0}))
        return false;
    g_string_overwrite(all, at.word_start, digits);
    const char *answer =
        ask(target, "P%x=%.*s", at.number, (int)at.register_length, all->str + at.register_start);
    return is_ok(*answer ? answer : ask(target, "G%s", all->str));
}

bool target_try_read(struct target *target, uint32_t place, uint32_t *word) {
    if (place >= MAP_FIRST_PLACE)
        return read_memory(target, map_address(&target->system->map, place), word);
    g_autoptr(GString) all = g_string_new(NULL);
    return find_register(target, place, all, &(struct position){0}, word);
}

bool target_try_write(struct target *target, uint32_t place, uint32_t word) {
    return place >= MAP_FIRST_PLACE
               ? write_memory(target, map_address(&target->system->map, place), word)
               : write_register(target, place, word);
}

static void fail_at(struct target *target, const char *verb, uint32_t place, const char *remedy) {
    struct strike named = {.place = place};
    strike_name_place(&named, target->system);
    link_fail(target->link, "refuses to %s %s; %s", verb, named.location.text, remedy);
}

uint32_t target_read(struct target *target, uint32_t place) {
    uint32_t word = 0;
    if (!target_try_read(target, place, &word))
        fail_at(target, "read", place, "check that it is the campaign's board");
    return word;
}

void target_write(struct target *target, uint32_t place, uint32_t word) {
    if (!target_try_write(target, place, word))
        fail_at(target, "write", place, "link what --set changes into RAM");
}

static bool find_breakpoint(const struct target *target, uint32_t address, unsigned *index) {
    for (*index = 0; *index < target->breakpoints->len; ++*index)
        if (breakpoint_number(target, *index)->address == address)
            return true;
    return false;
}

// Flash takes only the hardware's breakpoints, and a small stub has none of its own.
void target_insert_breakpoint(struct target *target, uint32_t address) {
    struct breakpoint added = {address, POINT_BREAK, 0};
    if (find_breakpoint(target, address, &(unsigned){0}))
        return;
    while (added.type <= POINT_HARDWARE_BREAK &&
           !is_ok(ask(target, "Z%u,%x,4", added.type, address)))
        added.type++;
    if (added.type > POINT_HARDWARE_BREAK) {
        uint32_t trap = target->system->core->arch->gdb->breakpoint;
        uint32_t written = 0;
        if (!read_memory(target, address, &added.replaced) ||
            !write_memory(target, address, trap) || !read_memory(target, address, &written) ||
            written != trap)
            link_fail(target->link, "cannot break at 0x%08x; link the program into RAM", address);
    }
    g_array_append_val(target->breakpoints, added);
}

void target_remove_breakpoint(struct target *target, uint32_t address) {
    unsigned index;
    if (!find_breakpoint(target, address, &index))
        return;
    struct breakpoint removed = *breakpoint_number(target, index);
    g_array_remove_index_fast(target->breakpoints, index);
    if (removed.type > POINT_HARDWARE_BREAK)
        write_memory(target, address, removed.replaced);
    else
        ask(target, "z%u,%x,4", removed.type, address);
}

bool target_resume(struct target *target, bool is_step, int64_t deadline, struct report *stop) {
    struct link *link = target->link;
    link_send(link, is_step ? "s" : "c", 1);
    target->is_running = true;
    while (g_get_monotonic_time() < deadline && link_receive(link, deadline) == ARRIVED_PACKET) {
        *stop = report_parse(link->decoder.payload, link->decoder.length, target->console);
        g_byte_array_set_size(target->console, MIN(target->console->len, STREAM_BYTE_LIMIT + 1U));
        if (stop->kind == REPORT_MALFORMED)
            return link_fail(link, "answers '%s' with no stop; check that its server can %s",
                             is_step ? "s" : "c", is_step ? "step" : "run the program");
        if (stop->kind == REPORT_OUTPUT)
            continue;
        target->is_running = false;
        target->has_ended = stop->kind != REPORT_STOPPED;
        return true;
    }
    return false;
}
