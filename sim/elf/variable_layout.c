#include "sim/elf/variable_layout.h"

#include <dwarf.h>

#include "base/compare.h"
#include "sim/elf/debug_info.h"
#include "sim/elf/type_entry.h"
#include "sim/elf/variable_pieces.h"

// A damaged file may repeat without end.
enum { STEP_LIMIT = 1 << 20 };

// Addresses are wide here, as a variable in pieces may seem to begin below 0.
struct search {
    const struct program *program;
    struct span span;
    int64_t start, end; // The part of the current piece that lies in the span.
    GArray *numbers;    // Of struct number_run.
    GArray *variables;  // Of struct span: the part of each piece that lies in the span.
    unsigned steps;
    const char *why_unknown;
};

static const char unreadable[] = "has a type for it that cannot be read; build it again with -g";

// Adds those of the numbers from `start` to `end` that the span holds whole.
static void add_numbers(struct search *search, struct number_type type, int64_t start,
                        int64_t end) {
    int64_t bytes = type.bytes;
    start += (MAX(search->start - start, 0) + bytes - 1) / bytes * bytes;
    int64_t count = (MIN(end, search->end) - start) / bytes;
    if (count > 0)
        g_array_append_vals(search->numbers,
                            &(struct number_run){(uint32_t)start, (uint32_t)count, type}, 1);
}

static void add_object(struct search *search, struct type_entry *type, int64_t address,
                       unsigned depth);

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static void add_elements(struct search *search, struct type_entry *array, int64_t address,
                         unsigned depth) {
    struct type_entry element;
    struct number_type number;
    int64_t end = MIN(address + array->size, search->end);
    if (!type_entry_of(&array->die, &element) || element.size == 0)
        return;
    if (type_is_number(&element, &number)) {
        add_numbers(search, number, address, end);
        return;
    }
    address += MAX(search->start - address, 0) / element.size * element.size;
    for (; address < end && search->steps < STEP_LIMIT; address += element.size)
        add_object(search, &element, address, depth);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static void add_members(struct search *search, Dwarf_Die *structure, int64_t address,
                        unsigned depth) {
    Dwarf_Die member;
    for (int status = dwarf_child(structure, &member); status == 0 && ++search->steps < STEP_LIMIT;
         status = dwarf_siblingof(&member, &member)) {
        struct type_entry type;
        uint32_t offset;
        if (!type_member_offset(&member, &offset))
            continue;
        if (type_entry_of(&member, &type))
            add_object(search, &type, address + offset, depth);
        else
            search->why_unknown = unreadable;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static void add_object(struct search *search, struct type_entry *type, int64_t address,
                       unsigned depth) {
    int tag = dwarf_tag(&type->die);
    struct number_type number;
    if (++search->steps >= STEP_LIMIT || depth == DIE_DEPTH_LIMIT || address >= search->end ||
        address + type->size <= search->start)
        return;
    if (type_is_number(type, &number))
        add_numbers(search, number, address, address + type->size);
    else if (tag == DW_TAG_array_type)
        add_elements(search, type, address, depth + 1);
    else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        add_members(search, &type->die, address, depth + 1);
}

// Without its type a variable has no size, so its symbol tells whether the span meets it.
static bool meets_symbol(const struct search *search, uint32_t address) {
    const struct symbol *symbol = program_symbol_at(search->program, search->span.address);
    return span_holds(search->span, address) || (symbol && symbol->address == address);
}

static void add_piece(struct search *search, Dwarf_Die *variable, const struct piece *piece) {
    struct type_entry type;
    if (!type_entry_of(variable, &type) || type.size == 0) {
        if (meets_symbol(search, piece->offset))
            search->why_unknown = unreadable;
        return;
    }
    search->start = MAX(piece->offset, search->span.address);
    search->end = MIN((int64_t)piece->offset + (piece->size ? piece->size : type.size),
                      (int64_t)search->span.address + search->span.size);
    if (search->start >= search->end)
        return;
    struct span met = {(uint32_t)search->start, (uint32_t)(search->end - search->start)};
    g_array_append_val(search->variables, met);
    add_object(search, &type, (int64_t)piece->offset - piece->start, 0);
}

// At -g1, variables have no types.
static bool add_variable(void *context, struct die_visit *visit) {
    struct search *search = context;
    Dwarf_Die *variable = &visit->die;
    if (dwarf_tag(variable) != DW_TAG_variable)
        return true;
    struct pieces pieces = pieces_of_static(variable);
    for (struct piece piece; pieces_next(&pieces, &piece);) {
        if (piece.kind == PIECE_ENCODED && span_holds(search->span, piece.offset))
            search->why_unknown =
                "says that the compiler keeps a code for its value; make it volatile";
        if (piece.kind == PIECE_STATIC && dwarf_hasattr_integrate(variable, DW_AT_type) &&
            !debug_info_is_dropped(search->program, variable, piece.offset))
            add_piece(search, variable, &piece);
    }
    return false;
}

static void append_run(GArray *runs, struct number_run run) {
    struct number_run *last =
        runs->len ? &g_array_index(runs, struct number_run, runs->len - 1) : NULL;
    if (last && last->type.kind == run.type.kind && last->type.bytes == run.type.bytes)
        last->count += run.count;
    else
        g_array_append_val(runs, run);
}

// Covers the bytes between numbers with the widest units that fit. Tells whether some variable's
// type accounts for them.
static bool fill_gap(const struct search *search, GArray *runs, struct span gap) {
    if (gap.size == 0)
        return true;
    bool is_described = false;
    for (unsigned i = 0; i < search->variables->len && !is_described; i++)
        is_described = span_holds(g_array_index(search->variables, struct span, i), gap.address);
    struct number_type type = {is_described ? NUMBER_BITS : NUMBER_UNSIGNED,
                               MIN(gap.size & -gap.size, 4)};
    append_run(runs, (struct number_run){gap.address, gap.size / type.bytes, type});
    return is_described;
}

static int compare_runs(const void *a, const void *b) {
    const struct number_run *x = a;
    const struct number_run *y = b;
    return order_of(x->address, y->address);
}

// Several units may describe one variable, and then the first counts.
static bool join_runs(const struct search *search, GArray *runs) {
    struct span span = search->span;
    uint32_t done = 0;
    bool is_described = true;
    g_array_sort(search->numbers, compare_runs);
    for (unsigned i = 0; i < search->numbers->len; i++) {
        struct number_run run = g_array_index(search->numbers, struct number_run, i);
        uint32_t offset = run.address - span.address;
        if (offset < done)
            continue;
        is_described &= fill_gap(search, runs, (struct span){span.address + done, offset - done});
        append_run(runs, run);
        done = offset + run.count * run.type.bytes;
    }
    return fill_gap(search, runs, (struct span){span.address + done, span.size - done}) &&
           is_described;
}

// Tells whether the variables' types account for all of the span.
static bool find_runs(const struct program *program, struct span span, GArray *runs,
                      const char **why_unknown) {
    OWNED(debug_info) info = debug_info_new(program);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(struct number_run));
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof(struct span));
    struct search search = {program, span, .numbers = numbers, .variables = variables};
    debug_info_walk(info, add_variable, &search);
    bool is_described = join_runs(&search, runs);
    if (search.steps >= STEP_LIMIT)
        search.why_unknown = "gives it too many members; name a part of it";
    const char *why_incomplete =
        is_described && !search.why_unknown ? NULL : debug_info_why_incomplete(info);
    *why_unknown = why_incomplete ? why_incomplete : search.why_unknown;
    return is_described && !*why_unknown;
}

GArray *program_numbers(const struct program *program, struct span span, const char **why_unknown) {
    GArray *runs = g_array_new(false, false, sizeof(struct number_run));
    find_runs(program, span, runs, why_unknown);
    return runs;
}

GArray *program_declared_numbers(const struct program *program, struct span span) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(struct number_run));
    const char *why_unknown;
    return find_runs(program, span, runs, &why_unknown) ? g_steal_pointer(&runs) : NULL;
}
