#include "inject/observe/environment_plugin.h"

#include <dlfcn.h>

#include "base/file.h"
#include "inject/model/observation_log.h"
#include "inject/observe/golden_calls.h"
#include "inject/observe/logged_variables.h"
#include "sim/machine/device_register_hooks.h"

struct setup {
    struct flipsim_setup interface; // First, so that its calls can find the rest.
    struct environment *environment;
    struct system *system;
    GArray *items;
    GError *error; // The first that occurred.
};

struct target {
    struct flipsim_target interface; // Likewise.
    struct environment *environment;
    struct machine *machine;
    double *values;
    bool may_write;
};

static flipsim_variable add_variable(struct flipsim_setup *interface, const char *name) {
    struct setup *setup = (struct setup *)interface;
    struct numeric_variable variable = {0};
    if (!setup->error && numeric_variable_parse(setup->system, name, &variable, &setup->error) &&
        numeric_variable_check_types(&variable, &setup->error) && variable.info)
        error_set(&setup->error, ERROR_BAD_INPUT, "%s is a register; name a variable", name);
    if (!setup->error && variable.is_device)
        register_taps_add(setup->system, variable.span, TAP_FEEDS, &setup->error);
    return g_array_append_val(setup->environment->variables, variable)->len - 1;
}

// An invalid handle gives an empty variable, as the library cannot be trusted to check.
static const struct numeric_variable *variable_of(const struct environment *environment,
                                                  flipsim_variable variable) {
    static const struct numeric_variable none;
    const GArray *variables = environment->variables;
    return variable < variables->len ? &g_array_index(variables, struct numeric_variable, variable)
                                     : &none;
}

static int is_float(struct flipsim_setup *interface, flipsim_variable variable) {
    const struct numeric_variable *numeric =
        variable_of(((struct setup *)interface)->environment, variable);
    return numeric->count && numeric_variable_type(numeric, 0).kind == NUMBER_FLOAT;
}

static flipsim_observation add_observation(struct flipsim_setup *interface, const char *name,
                                           enum flipsim_moment moment) {
    struct setup *setup = (struct setup *)interface;
    if (!setup->error && setup->environment->item_count == ENVIRONMENT_OBSERVATION_LIMIT)
        error_set(&setup->error, ERROR_BAD_INPUT, "an environment has at most %d observations",
                  ENVIRONMENT_OBSERVATION_LIMIT);
    g_array_append_vals(setup->items,
                        &(struct observed){g_strdup(name), NULL, moment == FLIPSIM_EACH_LOOP}, 1);
    return setup->environment->item_count++;
}

bool environment_is_bundled(const char *name) {
    return !strpbrk(name, "/.<");
}

// The bundled ones lie beside the program when built or installed.
static char *library_path(const char *name) {
    if (!environment_is_bundled(name))
        return g_canonicalize_filename(name, NULL);
    g_autofree char *folder = file_program_folder();
    g_autofree char *built = g_build_filename(folder, "environments", NULL);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_file_test(built, G_FILE_TEST_IS_DIR)
               ? g_strdup_printf("%s/%s.so", built, lower)
               : g_strdup_printf("%s/../lib/flipsim/%s.so", folder, lower);
}

// NULL if it cannot be read.
static char *hash_of_library(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

const char *environment_bundled_observing(const char *observation) {
    return g_str_equal(observation, "worst_error")  ? "motor"
           : g_str_equal(observation, "inversions") ? "inversions"
                                                    : NULL;
}

static void close_library(void *library) {
    dlclose(library);
}

// It takes the digest.
static bool accept_digest(struct setting *setting, char *digest, const char *name, GError **error) {
    g_autofree char *required = setting->digest;
    setting->digest = digest;
    setting->path_start = strlen(name);
    return !required || g_str_equal(required, digest) ||
           refuse(error, "that is not the %s that the campaign ran with, whose SHA-256 is %s",
                  setting->hosted ? "environment" : "library", required);
}

static bool open_library(struct environment *environment, struct setting *setting, const char *name,
                         GError **error) {
    if (name[0] == '<')
        return refuse(error, "that is no library, but a part of the program that ran the campaign; "
                             "use it from there");
    g_autofree char *path = library_path(name);
    char *digest = hash_of_library(path);
    if (!digest)
        return refuse(error,
                      "cannot open %s; give a library's path, or the bundled motor or inversions",
                      path);
    if (!accept_digest(setting, digest, name, error))
        return false;
    void *library = OWN(environment, dlopen(path, RTLD_NOW | RTLD_LOCAL), close_library);
    environment->interface = library ? dlsym(library, "flipsim_environment") : NULL;
    return environment->interface ||
           refuse(error, "%s; build it with -shared against flipsim/environment.h", dlerror());
}

static bool open_hosted(struct environment *environment, struct setting *setting, const char *name,
                        GError **error) {
    environment->hosted = setting->hosted;
    environment->interface = &setting->hosted->interface;
    environment->golden_calls = OWN(environment, golden_calls_new(), golden_calls_free);
    OWN_FIELD(environment, environment->failure, g_free);
    return accept_digest(setting, g_strdup(setting->hosted->digest), name, error);
}

static void *context_of(const struct environment *environment) {
    return environment->hosted ? environment->hosted->context : NULL;
}

static bool check_interface(const struct environment *environment, GError **error) {
    if (environment->interface->version != FLIPSIM_ENVIRONMENT_VERSION)
        return refuse(error,
                      "it is for version %u of flipsim/environment.h, not %d; build it again",
                      environment->interface->version, FLIPSIM_ENVIRONMENT_VERSION);
    return environment->interface->state_size <= FLIPSIM_STATE_LIMIT ||
           refuse(error, "its state is larger than %d bytes", FLIPSIM_STATE_LIMIT);
}

static bool start(struct environment *environment, struct system *system, const char *argument,
                  GArray *items, GError **error) {
    struct setup setup = {
        {argument, add_variable, is_float, add_observation, context_of(environment)},
        environment,
        system,
        items,
        NULL};
    const struct flipsim_environment *interface = environment->interface;
    environment->slot = system_reserve(system, interface->state_size);
    environment->first_item = items->len;
    const char *objection =
        interface->start ? interface->start(&system->image[environment->slot], &setup.interface)
                         : NULL;
    if (setup.error) {
        g_propagate_error(error, setup.error);
        return false;
    }
    return !objection || refuse(error, "%s", objection);
}

struct environment *environment_load(struct system *system, struct setting *setting, GArray *items,
                                     GError **error) {
    OWNED(environment) environment = OBJECT_NEW(environment);
    environment->variables = OWN_ARRAY(environment, struct numeric_variable);
    g_array_set_clear_func(environment->variables, (GDestroyNotify)numeric_variable_clear);
    size_t length = strcspn(setting->text, ":");
    g_autofree char *name = g_strndup(setting->text, length);
    const char *argument = setting->text + length + (setting->text[length] != '\0');
    if (setting->is_stored) {
        error_set(error, ERROR_BAD_INPUT,
                  "a database never loads a library; name it again with `environment`");
        return NULL;
    }
    return (setting->hosted ? open_hosted : open_library)(environment, setting, name, error) &&
                   check_interface(environment, error) &&
                   start(environment, system, argument, items, error)
               ? g_steal_pointer(&environment)
               : NULL;
}

static const struct numeric_variable *numeric_of(struct flipsim_target *interface,
                                                 flipsim_variable variable) {
    return variable_of(((struct target *)interface)->environment, variable);
}

static size_t count_of(struct flipsim_target *interface, flipsim_variable variable) {
    return numeric_of(interface, variable)->count;
}

static uint64_t read_span(struct flipsim_target *interface, struct span span) {
    const struct target *target = (struct target *)interface;
    if (target->environment->is_recording)
        golden_calls_add(target->environment->golden_calls, span, false, 0);
    return memory_read_number(target->machine, span);
}

static void write_span(struct flipsim_target *interface, struct span span, uint64_t bits) {
    const struct target *target = (struct target *)interface;
    if (!target->may_write)
        return;
    if (target->environment->is_recording)
        golden_calls_add(target->environment->golden_calls, span, true, bits);
    memory_write_number(target->machine, span, bits);
}

static double read_number(struct flipsim_target *interface, flipsim_variable variable,
                          size_t element) {
    const struct numeric_variable *numeric = numeric_of(interface, variable);
    if (element >= numeric->count)
        return 0;
    return number_from_bits(
        numeric_variable_type(numeric, (uint32_t)element),
        read_span(interface, numeric_variable_span(numeric, (uint32_t)element)));
}

static void write_number(struct flipsim_target *interface, flipsim_variable variable,
                         size_t element, double value) {
    const struct numeric_variable *numeric = numeric_of(interface, variable);
    if (element < numeric->count)
        write_span(interface, numeric_variable_span(numeric, (uint32_t)element),
                   number_to_bits(numeric_variable_type(numeric, (uint32_t)element), value));
}

static size_t size_of(struct flipsim_target *interface, flipsim_variable variable) {
    return numeric_of(interface, variable)->span.size;
}

// Empty when there is no such element.
static struct span span_of(struct flipsim_target *interface, flipsim_variable variable,
                           size_t element, unsigned bytes) {
    if (bytes == 0 || bytes > sizeof(uint64_t) || element >= size_of(interface, variable) / bytes)
        return (struct span){0};
    return (struct span){numeric_of(interface, variable)->span.address + (uint32_t)element * bytes,
                         bytes};
}

static uint64_t read_element(struct flipsim_target *interface, flipsim_variable variable,
                             size_t element, unsigned bytes) {
    return read_span(interface, span_of(interface, variable, element, bytes));
}

static void write_element(struct flipsim_target *interface, flipsim_variable variable,
                          size_t element, unsigned bytes, uint64_t value) {
    write_span(interface, span_of(interface, variable, element, bytes), value);
}

static void observe(struct flipsim_target *interface, flipsim_observation observation,
                    double value) {
    const struct target *target = (struct target *)interface;
    if (observation < target->environment->item_count)
        target->values[target->environment->first_item + observation] = value;
}

static struct target target_for(struct environment *environment, struct machine *machine,
                                uint32_t loop, double *values) {
    double seconds = (double)machine->state->cycles / (double)machine->system->board->clock_hz;
    return (struct target){{loop, seconds, count_of, read_number, size_of, read_element,
                            write_element, observe, write_number, context_of(environment)},
                           environment,
                           machine,
                           values,
                           false};
}

// False if it has failed, and what it did in the golden run has been done instead.
static bool begin_call(const struct target *target) {
    struct environment *environment = target->environment;
    uint64_t number = 2 * (uint64_t)target->interface.loop + target->may_write;
    if (G_UNLIKELY(g_atomic_pointer_get(&environment->failure))) {
        if (!environment->is_recording)
            golden_calls_repeat(environment->golden_calls, number, target->machine);
        return false;
    }
    if (environment->is_recording)
        golden_calls_begin(environment->golden_calls, number);
    return true;
}

void environment_exchange(struct environment *environment, struct machine *machine, uint32_t loop,
                          double *values) {
    struct target target = target_for(environment, machine, loop, values);
    target.may_write = true;
    if (!environment->interface->exchange)
        return;
    machine_read_clock(machine, CLOCK_OTHER); // It is told the time.
    if (begin_call(&target))
        environment->interface->exchange(state_part(machine->state, environment->slot),
                                         &target.interface);
    // Without its plant, a first run might not end.
    if (environment->is_recording && environment->failure)
        machine_end(machine, END_UNTIL, 0);
}

enum flipsim_ruling environment_judge(struct environment *environment, struct machine *machine,
                                      uint32_t loops, double *values) {
    struct target target = target_for(environment, machine, loops, values);
    if (!environment->interface->judge || !begin_call(&target))
        return FLIPSIM_NO_RULING;
    enum flipsim_ruling ruling = environment->interface->judge(
        state_part(machine->state, environment->slot), &target.interface);
    return ruling <= FLIPSIM_ACCEPTED ? ruling : FLIPSIM_NO_RULING;
}

void environment_fail(struct flipsim_target *interface, const char *message) {
    const struct target *target = (struct target *)interface;
    if (!target->environment->hosted)
        return;
    char *failure = g_strdup(message);
    if (!g_atomic_pointer_compare_and_exchange(&target->environment->failure, NULL, failure))
        g_free(failure);
    begin_call(target); // This call too may be one of the golden run's.
}

bool environment_check(const struct environment *environment, GError **error) {
    const char *failure = g_atomic_pointer_get(&environment->failure);
    return !failure || give_up(error, "the environment failed: %s", failure);
}
