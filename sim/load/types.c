#include "sim/load/types.h"

#include <dwarf.h>

#include "sim/load/debug_info.h"

// A damaged file may nest without end.
enum { DEPTH_LIMIT = 32 };

static bool type_of(Dwarf_Die *die, Dwarf_Die *type, Dwarf_Word *size) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0 && dwarf_aggregate_size(type, size) == 0 && *size > 0;
}

static Dwarf_Word number_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static bool enter_member(Dwarf_Die *type, Dwarf_Word *offset, Dwarf_Word *size) {
    Dwarf_Die member;
    for (int status = dwarf_child(type, &member); status == 0;
         status = dwarf_siblingof(&member, &member)) {
        Dwarf_Word start = number_attribute(&member, DW_AT_data_member_location);
        if (dwarf_tag(&member) == DW_TAG_member && type_of(&member, type, size) &&
            *offset - start < *size) {
            *offset -= start;
            return true;
        }
    }
    return false;
}

static bool find_number(Dwarf_Die type, Dwarf_Word size, Dwarf_Word offset,
                        struct number_type *number) {
    for (unsigned depth = 0; depth < DEPTH_LIMIT; depth++) {
        Dwarf_Die outer = type;
        int tag = dwarf_tag(&type);
        if (tag == DW_TAG_array_type && type_of(&outer, &type, &size)) {
            offset %= size;
        } else if (tag != DW_TAG_structure_type || !enter_member(&type, &offset, &size)) {
            Dwarf_Word encoding = number_attribute(&outer, DW_AT_encoding);
            bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
            if (tag == DW_TAG_structure_type || offset != 0 || size > 8 || (size & (size - 1)) ||
                (encoding == DW_ATE_float && size < 4))
                return false;
            number->kind = encoding == DW_ATE_float ? NUMBER_FLOAT
                           : is_signed              ? NUMBER_SIGNED
                                                    : NUMBER_UNSIGNED;
            number->bytes = (unsigned)size;
            return true;
        }
    }
    return false;
}

static bool look_in_variable(Dwarf_Die *die, uint32_t address, struct number_type *number) {
    Dwarf_Attribute attribute;
    Dwarf_Op *place;
    size_t length;
    Dwarf_Die type;
    Dwarf_Word size;
    return dwarf_getlocation(dwarf_attr(die, DW_AT_location, &attribute), &place, &length) == 0 &&
           length == 1 && place->atom == DW_OP_addr && type_of(die, &type, &size) &&
           address - place->number < size &&
           find_number(type, size, address - place->number, number);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
static bool look_below(Dwarf_Die *parent, unsigned depth, uint32_t address,
                       struct number_type *number) {
    Dwarf_Die die;
    for (int status = dwarf_child(parent, &die); status == 0 && depth < DEPTH_LIMIT;
         status = dwarf_siblingof(&die, &die))
        if (dwarf_tag(&die) == DW_TAG_variable ? look_in_variable(&die, address, number)
                                               : look_below(&die, depth + 1, address, number))
            return true;
    return false;
}

bool program_number_type(const struct program *program, uint32_t address,
                         struct number_type *type) {
    OWNED(debug_info) info = debug_info_new(program);
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; debug_info_next_unit(info, &unit, &root);)
        if (look_below(&root, 0, address, type))
            return true;
    return false;
}
