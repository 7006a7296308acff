#include "inject/observe/quantity.h"

static const struct {
    const char *name;
    struct number_type type;
} types[] = {
    {"float", {NUMBER_FLOAT, 4}},     {"double", {NUMBER_FLOAT, 8}},
    {"int8", {NUMBER_SIGNED, 1}},     {"int16", {NUMBER_SIGNED, 2}},
    {"int32", {NUMBER_SIGNED, 4}},    {"int", {NUMBER_SIGNED, 4}},
    {"uint8", {NUMBER_UNSIGNED, 1}},  {"uint16", {NUMBER_UNSIGNED, 2}},
    {"uint32", {NUMBER_UNSIGNED, 4}}, {"unsigned", {NUMBER_UNSIGNED, 4}},
};

static bool cut_type(char *text, struct number_type *type) {
    char *colon = strrchr(text, ':');
    for (size_t i = 0; colon && i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(colon + 1, types[i].name) == 0) {
            *colon = '\0';
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

static struct number_type usual_type(const struct system *system, const struct location *location) {
    if (location->info)
        return location->info->words == 2 ? (struct number_type){NUMBER_FLOAT, 8}
                                          : (struct number_type){NUMBER_UNSIGNED, 4};
    uint32_t size = location->span.size;
    struct number_type type;
    // A double would round a 64-bit integer, so that is taken as two words.
    if (program_number_type(system->program, location->span.address, &type) &&
        size % type.bytes == 0 && (type.bytes < 8 || type.kind == NUMBER_FLOAT))
        return type;
    return (struct number_type){NUMBER_UNSIGNED, MIN(size & -size, 4)};
}

bool quantity_parse(const struct system *system, const char *text, struct quantity *quantity,
                    GError **error) {
    g_autofree char *name = g_strdup(text);
    struct number_type type;
    bool has_type = cut_type(name, &type);
    struct location location;
    if (!location_parse(system->program, name, &location, error))
        return false;
    if (location.info == &pc_register)
        return refuse(error, "the PC is no result; name a variable or another register");
    if (!location.info && !system_check_span(system, location.span, error))
        return false;
    type = has_type ? type : usual_type(system, &location);
    uint32_t size = location.info ? 4U * location.info->words : location.span.size;
    if (size == 0 || size % type.bytes != 0 || (location.info && size != type.bytes))
        return refuse(error, "it has %u bytes, which do not suit that type", size);
    *quantity = (struct quantity){location.info, location.span.address, type, size / type.bytes};
    return true;
}

static unsigned shift_of_byte(const struct machine *machine, struct span span, unsigned index) {
    return 8 * (machine->system->map.byte_swap ? span.size - 1 - index : index);
}

uint64_t memory_read_number(struct machine *machine, struct span span) {
    if (span.size == 4 && span.address % 4 == 0)
        return machine_read_bits(machine, map_place(&machine->system->map, span.address),
                                 UINT32_MAX);
    uint8_t bytes[sizeof(uint64_t)];
    uint64_t number = 0;
    machine_read(machine, span, bytes);
    for (unsigned i = 0; i < span.size; i++)
        number |= (uint64_t)bytes[i] << shift_of_byte(machine, span, i);
    return number;
}

void memory_write_number(struct machine *machine, struct span span, uint64_t number) {
    uint8_t bytes[sizeof number];
    for (unsigned i = 0; i < span.size; i++)
        bytes[i] = (uint8_t)(number >> shift_of_byte(machine, span, i));
    machine_write(machine, span, bytes);
}

uint64_t quantity_read_bits(const struct quantity *quantity, struct machine *machine,
                            uint32_t element) {
    const struct register_info *info = quantity->info;
    if (!info)
        return memory_read_number(machine,
                                  (struct span){quantity->address + element * quantity->type.bytes,
                                                quantity->type.bytes});
    uint64_t high = info->words == 2 ? machine_read_bits(machine, info->slot + 1U, info->mask) : 0;
    return high << 32 | machine_read_bits(machine, info->slot, info->mask);
}

double quantity_read(const struct quantity *quantity, struct machine *machine, uint32_t element) {
    uint64_t bits = quantity_read_bits(quantity, machine, element);
    uint64_t sign = (uint64_t)1 << (8 * quantity->type.bytes - 1) % 64;
    if (quantity->type.kind == NUMBER_UNSIGNED)
        return (double)bits;
    if (quantity->type.kind == NUMBER_SIGNED)
        return (double)(int64_t)((bits ^ sign) - sign);
    if (quantity->type.bytes == sizeof(float))
        return (union {
                   uint32_t bits;
                   float value;
               }){(uint32_t)bits}
            .value;
    return (union {
               uint64_t bits;
               double value;
           }){bits}
        .value;
}
