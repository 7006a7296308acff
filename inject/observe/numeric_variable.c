#include "inject/observe/numeric_variable.h"

#include <math.h>

#include "base/compare.h"
#include "sim/machine/cache_contents.h"
#include "sim/machine/device_register_hooks.h"

struct run {
    uint32_t first; // Its first number's index in the variable.
    uint32_t address;
    struct number_type type;
};

static void add_run(struct numeric_variable *variable, struct number_run numbers) {
    struct run run = {variable->count, numbers.address, numbers.type};
    g_array_append_val(variable->runs, run);
    variable->count += numbers.count;
}

static void add_runs(struct numeric_variable *variable, const struct program *program,
                     struct number_type type) {
    struct span span = variable->span;
    if (variable->info && !type.bytes)
        type = variable->info->words == 2 ? (struct number_type){NUMBER_FLOAT, 8}
                                          : (struct number_type){NUMBER_UNSIGNED, 4};
    if (type.bytes) {
        add_run(variable, (struct number_run){span.address,
                                              variable->info ? 1 : span.size / type.bytes, type});
        return;
    }
    g_autoptr(GArray) runs = program_numbers(program, span, &variable->why_unknown);
    for (unsigned i = 0; i < runs->len; i++)
        add_run(variable, g_array_index(runs, struct number_run, i));
}

// Four bytes at the address of a narrower register would take in its neighbour.
static bool check_register(const struct location *location, GError **error) {
    return location->is_sized || location->symbol || location->span.address % 4 == 0 ||
           refuse(error, "give the type of that device register, as in 0x%x:uint%d",
                  location->span.address, location->span.address % 2 ? 8 : 16);
}

bool numeric_variable_parse_any(const struct system *system, const char *text,
                                struct numeric_variable *variable, GError **error) {
    struct location location;
    if (!location_parse(system->program, text, &location, error))
        return false;
    bool is_device = !location.info && map_device_at(&system->map, location.span.address);
    if (is_device ? !check_register(&location, error)
                  : !location.info && !system_check_span(system, location.span, error))
        return false;
    if (!location.info && location.span.size == 0)
        return refuse(error, "it has no bytes; name a variable or a register");
    *variable = (struct numeric_variable){location.info, location.span, location.is_code, is_device,
                                          .runs = g_array_new(false, false, sizeof(struct run))};
    add_runs(variable, system->program, location.type);
    return true;
}

bool numeric_variable_parse(const struct system *system, const char *text,
                            struct numeric_variable *variable, GError **error) {
    if (!numeric_variable_parse_any(system, text, variable, error))
        return false;
    if (variable->info != &pc_register)
        return true;
    numeric_variable_clear(variable);
    *variable = (struct numeric_variable){0};
    return refuse(error, "the PC is no result; name a variable or another register");
}

void numeric_variable_clear(struct numeric_variable *variable) {
    g_clear_pointer(&variable->runs, g_array_unref);
}

bool numeric_variable_check_types(const struct numeric_variable *variable, GError **error) {
    return !variable->why_unknown ||
           refuse(
               error,
               "its type is not known, as the debug information %s, or put a type such as :float "
               "or :int32 after the name",
               variable->why_unknown);
}

static const struct run *run_of(const struct numeric_variable *variable, uint32_t element) {
    const struct run *runs = (const void *)variable->runs->data;
    return &runs[PARTITION_POINT(i, 1, variable->runs->len, runs[i].first <= element) - 1];
}

struct number_type numeric_variable_type(const struct numeric_variable *variable,
                                         uint32_t element) {
    return run_of(variable, element)->type;
}

struct span numeric_variable_span(const struct numeric_variable *variable, uint32_t element) {
    const struct run *run = run_of(variable, element);
    return (struct span){run->address + (element - run->first) * run->type.bytes, run->type.bytes};
}

static bool is_tapped(const struct machine *machine, struct span span) {
    return span.size && register_tap_at(machine->system, span.address);
}

uint64_t memory_read_number(struct machine *machine, struct span span) {
    bool is_device = is_tapped(machine, span);
    if (!is_device && span.size == 4 && span.address % 4 == 0)
        return machine_host_read(machine, map_slot(&machine->system->map, span.address),
                                 UINT32_MAX);
    uint8_t bytes[sizeof(uint64_t)];
    uint64_t number = 0;
    if (is_device)
        register_taps_read(machine, span, bytes);
    else
        machine_read(machine, span, bytes);
    for (unsigned i = 0; i < span.size; i++)
        number = number << 8 | bytes[machine->system->map.byte_swap ? i : span.size - 1 - i];
    return number;
}

void memory_write_number(struct machine *machine, struct span span, uint64_t number) {
    uint8_t bytes[sizeof number];
    map_number_to_bytes(&machine->system->map, number, span.size, bytes);
    if (is_tapped(machine, span))
        register_taps_feed(machine->system, machine->state, span, bytes);
    else
        machine_write(machine, span, bytes);
}

static uint64_t read_register(struct machine *machine, const struct register_info *info) {
    uint64_t high = info->words == 2 ? machine_read_bits(machine, info->slot + 1U, info->mask) : 0;
    return high << 32 | machine_read_bits(machine, info->slot, info->mask);
}

uint64_t numeric_variable_read_bits(const struct numeric_variable *variable,
                                    struct machine *machine, uint32_t element) {
    return variable->info ? read_register(machine, variable->info)
                          : memory_read_number(machine, numeric_variable_span(variable, element));
}

double numeric_variable_read(const struct numeric_variable *variable, struct machine *machine,
                             uint32_t element) {
    return number_from_bits(numeric_variable_type(variable, element),
                            numeric_variable_read_bits(variable, machine, element));
}

double number_from_bits(struct number_type type, uint64_t bits) {
    if (type.kind == NUMBER_SIGNED)
        return (double)number_extend_sign(type, bits);
    if (type.kind != NUMBER_FLOAT)
        return (double)bits;
    float single;
    double value;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&value, &bits, sizeof value);
    return type.bytes == sizeof single ? single : value;
}

uint64_t number_to_bits(struct number_type type, double value) {
    if (type.kind == NUMBER_FLOAT) {
        uint32_t single;
        uint64_t bits;
        memcpy(&single, &(float){(float)value}, sizeof single);
        memcpy(&bits, &value, sizeof bits);
        return type.bytes == sizeof single ? single : bits;
    }
    long double range = ldexpl(1, 8 * (int)type.bytes);
    long double least = type.kind == NUMBER_SIGNED ? -range / 2 : 0;
    long double whole = isnan(value) ? 0 : CLAMP(roundl(value), least, least + range - 1);
    return (uint64_t)(whole < 0 ? whole + range : whole);
}
