#include "sim/load/locals.h"

#include <dwarf.h>

#include "sim/load/debug_info.h"

// A damaged file may nest without end.
enum { DEPTH_LIMIT = 32 };

struct locals {
    GHashTable *functions; // Arrays of struct local, by address.
    GStringChunk *names;
};

struct function {
    GArray *locals; // NULL outside any.
    bool is_based_on_entry;
};

static uint32_t size_of(Dwarf_Die *variable) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word size;
    bool is_known =
        dwarf_formref_die(dwarf_attr_integrate(variable, DW_AT_type, &attribute), &type) &&
        dwarf_aggregate_size(&type, &size) == 0;
    return is_known ? (uint32_t)size : 0;
}

// A variable that has one place for all its life is there only inside its scope.
static void add_in_register(GArray *list, struct local local, Dwarf_Die *scope, Dwarf_Addr start,
                            Dwarf_Addr end) {
    Dwarf_Addr base;
    Dwarf_Addr low;
    Dwarf_Addr high;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &low, &high)) > 0;) {
        local.start = (uint32_t)MAX(start, low);
        local.end = (uint32_t)MIN(end, high);
        if (local.start < local.end)
            g_array_append_val(list, local);
    }
}

static void add_variable(struct locals *locals, struct function function, Dwarf_Die *scope,
                         Dwarf_Die *variable) {
    Dwarf_Attribute location;
    const char *name = dwarf_diename(variable);
    if (!name || !dwarf_attr(variable, DW_AT_location, &location))
        return;
    name = g_string_chunk_insert_const(locals->names, name);
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Op *place;
    size_t length;
    for (ptrdiff_t at = 0;
         (at = dwarf_getlocations(&location, at, &base, &start, &end, &place, &length)) > 0;) {
        struct local local = {.name = name};
        if (length == 1 && place->atom == DW_OP_fbreg && function.is_based_on_entry) {
            local.offset = (int32_t)place->number;
            local.size = size_of(variable);
            g_array_append_val(function.locals, local);
        } else if (length == 1 && place->atom >= DW_OP_reg0 && place->atom <= DW_OP_reg31) {
            local.number = place->atom - DW_OP_reg0;
            add_in_register(function.locals, local, scope, start, end);
        }
    }
}

static struct function add_function(struct locals *locals, const struct program *program,
                                    Dwarf_Die *die) {
    struct function function = {0};
    Dwarf_Addr start;
    if (dwarf_lowpc(die, &start) != 0 || debug_info_is_dropped(program, die) ||
        locals_know_function(locals, (uint32_t)start))
        return function;
    Dwarf_Attribute attribute;
    Dwarf_Op *base;
    size_t length;
    function.is_based_on_entry =
        dwarf_getlocation(dwarf_attr(die, DW_AT_frame_base, &attribute), &base, &length) == 0 &&
        length == 1 && base->atom == DW_OP_call_frame_cfa;
    function.locals = g_array_new(false, false, sizeof(struct local));
    g_hash_table_insert(locals->functions, GUINT_TO_POINTER(start), function.locals);
    return function;
}

static void add_below(struct locals *locals, const struct program *program,
                      struct function function, Dwarf_Die *scope, unsigned depth) {
    Dwarf_Die die;
    for (int status = dwarf_child(scope, &die); status == 0 && depth < DEPTH_LIMIT;
         status = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            add_below(locals, program, add_function(locals, program, &die), &die, depth + 1);
        else if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter)
            add_below(locals, program, function, &die, depth + 1);
        else if (function.locals)
            add_variable(locals, function, scope, &die);
    }
}

struct locals *locals_new(const struct program *program) {
    struct locals *locals = g_new(struct locals, 1);
    locals->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    locals->names = g_string_chunk_new(1 << 10);
    OWNED(debug_info) info = debug_info_new(program);
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; debug_info_next_unit(info, &unit, &root);)
        add_below(locals, program, (struct function){0}, &root, 0);
    return locals;
}

void locals_free(struct locals *locals) {
    if (!locals)
        return;
    g_hash_table_unref(locals->functions);
    g_string_chunk_free(locals->names);
    g_free(locals);
}

static const GArray *list_of(const struct locals *locals, uint32_t function) {
    return g_hash_table_lookup(locals->functions, GUINT_TO_POINTER(function));
}

bool locals_know_function(const struct locals *locals, uint32_t function) {
    return list_of(locals, function) != NULL;
}

const struct local *locals_in_frame(const struct locals *locals, uint32_t function,
                                    int32_t offset) {
    const GArray *list = list_of(locals, function);
    const struct local *found = NULL;
    for (unsigned i = 0; list && i < list->len; i++) {
        const struct local *local = &g_array_index(list, struct local, i);
        if ((uint32_t)offset - (uint32_t)local->offset >= local->size)
            continue;
        if (found && found->name != local->name)
            return NULL;
        found = local;
    }
    return found;
}

const struct local *locals_in_register(const struct locals *locals, uint32_t function, uint32_t pc,
                                       unsigned number) {
    const GArray *list = list_of(locals, function);
    for (unsigned i = 0; list && i < list->len; i++) {
        const struct local *local = &g_array_index(list, struct local, i);
        if (local->number == number && local->start <= pc && pc < local->end)
            return local;
    }
    return NULL;
}
