#include "library/machine.h"

#include <math.h>

#include "inject/observe/numeric_variable.h"
#include "sim/trace/end_description.h"

struct identity {
    char unused;
};

static bool load(struct flipsim_machine *machine, const char *program, GError **error) {
    struct config *config = machine->options->config;
    config_set(config, OPTION(experiment.system.program), program, NULL);
    machine->run = OWN(machine, run_new(&config->experiment, error), run_free);
    if (!machine->run)
        return false;
    machine->machine = machine->run->golden->machine;
    machine->identity = OWN(machine, OBJECT_NEW(identity), object_free);
    machine->locations = OWN_TABLE(machine, object_free);
    OWN_FIELD(machine, machine->exception, g_free);
    machine_init_hooks(machine);
    options_warn_of_board(machine->options, machine->machine->system->board);
    return true;
}

struct flipsim_machine *flipsim_machine_open(const char *program,
                                             const struct flipsim_options *options,
                                             struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    struct flipsim_machine *machine = OBJECT_NEW(flipsim_machine);
    machine->options =
        OWN(machine, options_for_call(options, FLIPSIM_RUN, &cause), flipsim_options_free);
    if (machine->options && load(machine, program, &cause))
        return machine;
    flipsim_machine_close(machine);
    error_publish(cause, error);
    return NULL;
}

void flipsim_machine_close(struct flipsim_machine *machine) {
    if (machine && machine->activity != MACHINE_IDLE)
        machine->is_closed = true;
    else
        object_free(machine);
}

bool machine_check_caller(const struct flipsim_machine *machine, bool hooks_may,
                          struct flipsim_error **error) {
    if (machine->activity == MACHINE_EXECUTING)
        return error_publish_refusal(error, "an environment reaches its machine only as a target");
    return hooks_may || machine->activity == MACHINE_IDLE ||
           error_publish_refusal(error, "a hook cannot run or restore its machine; stop it first");
}

const struct flipsim_status *flipsim_machine_status(struct flipsim_machine *machine) {
    USE_NUMERIC_DEFAULTS();
    const struct state *state = machine->machine->state;
    const GByteArray *console = machine->machine->recorded[STREAM_CONSOLE];
    g_free(machine->exception);
    machine->exception =
        state->end == END_EXCEPTION ? ending_describe_exception(machine->machine) : NULL;
    machine->status = (struct flipsim_status){
        .instructions = state->time,
        .cycles = state->cycles,
        .seconds = (double)state->cycles / (double)machine->machine->system->board->clock_hz,
        .pc = state->pc,
        .end = state->end == RUNNING ? NULL : ending_name(state->end),
        .exit_status = state->end == END_EXIT ? (int32_t)state->end_detail : 0,
        .exception = machine->exception,
        .console = console->len ? console->data : (const uint8_t *)"",
        .console_size = console->len,
    };
    return &machine->status;
}

static bool check_bytes(const struct flipsim_machine *machine, uint32_t address, size_t size,
                        struct flipsim_error **error) {
    g_autoptr(GError) cause = NULL;
    struct span span = {address, (uint32_t)MIN(size, UINT32_MAX)};
    return machine_check_caller(machine, true, error) &&
           (size == 0 || system_check_span(machine->machine->system, span, &cause) ||
            error_publish(cause, error));
}

bool flipsim_machine_read(struct flipsim_machine *machine, uint32_t address, void *bytes,
                          size_t size, struct flipsim_error **error) {
    if (!check_bytes(machine, address, size, error))
        return false;
    machine_read(machine->machine, (struct span){address, (uint32_t)size}, bytes);
    return true;
}

bool flipsim_machine_write(struct flipsim_machine *machine, uint32_t address, const void *bytes,
                           size_t size, struct flipsim_error **error) {
    if (!check_bytes(machine, address, size, error))
        return false;
    machine_write(machine->machine, (struct span){address, (uint32_t)size}, bytes);
    return true;
}

struct known_location {
    struct flipsim_location shown; // First, so that a pointer to it leads to the rest.
    const struct flipsim_machine *owner;
    const char *name;
    struct numeric_variable numbers;
};
DEFINE_OBJECT(known_location)

static struct known_location *parse_location(const struct flipsim_machine *machine,
                                             const char *name, GError **error) {
    const struct system *system = machine->machine->system;
    OWNED(known_location) known = OBJECT_NEW(known_location, .owner = machine);
    struct numeric_variable *numbers = OWN(known, &known->numbers, numeric_variable_clear);
    if (!numeric_variable_parse_any(system, name, numbers, error) ||
        (numbers->is_device && !system_check_span(system, numbers->span, error)))
        return NULL;
    known->name = OWN(known, g_strdup(name), g_free);
    known->shown = numbers->info ? (struct flipsim_location){true, 0, 4U * numbers->info->words, 1}
                                 : (struct flipsim_location){false, numbers->span.address,
                                                             numbers->span.size, numbers->count};
    return g_steal_pointer(&known);
}

const struct flipsim_location *flipsim_machine_locate(struct flipsim_machine *machine,
                                                      const char *name,
                                                      struct flipsim_error **error) {
    struct known_location *known = g_hash_table_lookup(machine->locations, name);
    if (known)
        return &known->shown;
    g_autoptr(GError) cause = NULL;
    known = parse_location(machine, name, &cause);
    if (!known) {
        error_publish(cause, error);
        return NULL;
    }
    g_hash_table_insert(machine->locations, g_strdup(name), known);
    return &known->shown;
}

static bool check_element(const struct flipsim_machine *machine, const struct known_location *known,
                          size_t element, struct flipsim_error **error) {
    g_autoptr(GError) cause = NULL;
    if (known->owner != machine)
        return error_publish_refusal(error, "that location is another machine's");
    if (element >= known->shown.count)
        return error_publish_refusal(error, "%s has no element %zu; it has %zu", known->name,
                                     element, known->shown.count);
    return machine_check_caller(machine, true, error) &&
           (numeric_variable_check_types(&known->numbers, &cause) || error_publish(cause, error));
}

bool flipsim_machine_get(struct flipsim_machine *machine, const struct flipsim_location *location,
                         size_t element, struct flipsim_number *number,
                         struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    const struct known_location *known = (const struct known_location *)location;
    if (!check_element(machine, known, element, error))
        return false;
    struct number_type type = numeric_variable_type(&known->numbers, (uint32_t)element);
    uint64_t bits =
        numeric_variable_read_bits(&known->numbers, machine->machine, (uint32_t)element);
    if (type.kind == NUMBER_FLOAT)
        *number = (struct flipsim_number){FLIPSIM_REAL, .as_real = number_from_bits(type, bits)};
    else if (type.kind == NUMBER_SIGNED)
        *number =
            (struct flipsim_number){FLIPSIM_SIGNED, .as_signed = number_extend_sign(type, bits)};
    else
        *number = (struct flipsim_number){FLIPSIM_UNSIGNED, .as_unsigned = bits};
    return true;
}

// A register, or memory of no known type, takes signed and unsigned numbers alike.
static bool encode(struct number_type type, bool is_register, struct flipsim_number number,
                   uint64_t *bits) {
    long double value = number.type == FLIPSIM_REAL     ? (long double)number.as_real
                        : number.type == FLIPSIM_SIGNED ? (long double)number.as_signed
                                                        : (long double)number.as_unsigned;
    if (type.kind == NUMBER_FLOAT) {
        *bits = number_to_bits(type, (double)value);
        return !isfinite(value) || isfinite(number_from_bits(type, *bits));
    }
    long double range = ldexpl(1, 8 * (int)type.bytes);
    bool may_be_negative = type.kind != NUMBER_UNSIGNED || is_register;
    if (value != floorl(value) || value < (may_be_negative ? -range / 2 : 0) ||
        value >= (type.kind == NUMBER_SIGNED ? range / 2 : range))
        return false;
    *bits = (uint64_t)(value < 0 ? value + range : value);
    return true;
}

static void write_register(struct flipsim_machine *machine, const struct register_info *info,
                           uint64_t bits) {
    uint32_t pc = machine->machine->state->pc;
    if (info == &pc_register)
        bits &= machine->machine->system->core->pc_mask;
    for (unsigned word = 0; word < info->words; word++)
        machine_write_bits(machine->machine, info->slot + word, info->mask,
                           (uint32_t)(bits >> 32 * word));
    if (machine->machine->state->pc != pc)
        machine->next = (struct step_progress){0};
}

bool flipsim_machine_set(struct flipsim_machine *machine, const struct flipsim_location *location,
                         size_t element, struct flipsim_number number,
                         struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    const struct known_location *known = (const struct known_location *)location;
    if (!check_element(machine, known, element, error))
        return false;
    const struct numeric_variable *numbers = &known->numbers;
    struct number_type type = numeric_variable_type(numbers, (uint32_t)element);
    uint64_t bits;
    if (!encode(type, location->is_register, number, &bits))
        return error_publish_refusal(error, "%s cannot hold that number, as it is %s of %u bits",
                                     known->name,
                                     type.kind == NUMBER_FLOAT      ? "a float"
                                     : type.kind == NUMBER_SIGNED   ? "a signed integer"
                                     : type.kind == NUMBER_UNSIGNED ? "an unsigned integer"
                                                                    : "an integer",
                                     8 * type.bytes);
    if (numbers->info)
        write_register(machine, numbers->info, bits);
    else
        memory_write_number(machine->machine, numeric_variable_span(numbers, (uint32_t)element),
                            bits);
    return true;
}
