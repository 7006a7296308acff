#include "inject/observe/environment.h"

#include <dlfcn.h>

#include "inject/journal.h"
#include "inject/observe/logs.h"

enum { ENVIRONMENT_OBSERVATION_LIMIT = 64 };

struct environment {
    void *library;
    const struct flipsim_environment *interface;
    uint32_t place;
    GArray *variables; // Spans.
    unsigned first_item, item_count;
};

struct setup {
    struct flipsim_setup interface; // First, so that its calls can find the rest.
    struct environment *environment;
    const struct system *system;
    GArray *items;
    GError *error; // The first.
};

struct target {
    struct flipsim_target interface; // Likewise.
    const struct environment *environment;
    struct machine *machine;
    double *values;
    bool may_write;
};

static flipsim_variable add_variable(struct flipsim_setup *interface, const char *name) {
    struct setup *setup = (struct setup *)interface;
    struct location location = {0};
    if (!setup->error &&
        location_parse_memory(setup->system->program, name, &location, &setup->error))
        system_check_span(setup->system, location.span, &setup->error);
    return g_array_append_val(setup->environment->variables, location.span)->len - 1;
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

// A plain name is one of flipsim's own, which lie beside the program when built or installed.
static char *library_path(const char *name) {
    if (strpbrk(name, "/."))
        return g_canonicalize_filename(name, NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    g_autofree char *built = g_strdup_printf("%s/environments/%s.so", folder, name);
    return g_file_test(built, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&built)
               : g_strdup_printf("%s/../lib/flipsim/%s.so", folder, name);
}

static bool open_library(struct environment *environment, struct option_value *option,
                         const char *name, GError **error) {
    g_autofree char *path = library_path(name);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return refuse(error, "cannot open %s; give a library's path, or the name of a bundled one",
                      path);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    if (option->digest && !g_str_equal(option->digest, digest))
        return refuse(error,
                      "that is not the library that the campaign ran with, whose SHA-256 is %s",
                      option->digest);
    g_free(option->digest);
    option->digest = g_steal_pointer(&digest);
    option->path_start = strlen(name);
    environment->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    environment->interface =
        environment->library ? dlsym(environment->library, "flipsim_environment") : NULL;
    if (!environment->interface)
        return refuse(error, "%s; build it with -shared against flipsim/environment.h", dlerror());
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
        {argument, add_variable, add_observation}, environment, system, items, NULL};
    const struct flipsim_environment *interface = environment->interface;
    environment->place = system_reserve(system, interface->state_size);
    environment->first_item = items->len;
    const char *objection =
        interface->start ? interface->start(&system->image[environment->place], &setup.interface)
                         : NULL;
    if (setup.error) {
        g_propagate_error(error, setup.error);
        return false;
    }
    return !objection || refuse(error, "%s", objection);
}

struct environment *environment_load(struct system *system, struct option_value *option,
                                     GArray *items, GError **error) {
    OWNED(environment) environment = g_new0(struct environment, 1);
    environment->variables = g_array_new(false, false, sizeof(struct span));
    size_t length = strcspn(option->text, ":");
    g_autofree char *name = g_strndup(option->text, length);
    const char *argument = option->text + length + (option->text[length] != '\0');
    if (option->is_stored) {
        error_set(error, ERROR_BAD_INPUT,
                  "a database never loads a library; name it again with --environment");
        return NULL;
    }
    return open_library(environment, option, name, error) &&
                   start(environment, system, argument, items, error)
               ? g_steal_pointer(&environment)
               : NULL;
}

void environment_free(struct environment *environment) {
    if (!environment)
        return;
    if (environment->library)
        dlclose(environment->library);
    g_array_unref(environment->variables);
    g_free(environment);
}

bool environment_exchanges(const struct environment *environment) {
    return environment->interface->exchange != NULL;
}

bool environment_judges(const struct environment *environment) {
    return environment->interface->judge != NULL;
}

static size_t size_of(struct flipsim_target *interface, flipsim_variable variable) {
    const GArray *variables = ((struct target *)interface)->environment->variables;
    return variable < variables->len ? g_array_index(variables, struct span, variable).size : 0;
}

// Empty when there is no such element.
static struct span span_of(struct flipsim_target *interface, flipsim_variable variable,
                           size_t element, unsigned bytes) {
    if (bytes == 0 || bytes > sizeof(uint64_t) || element >= size_of(interface, variable) / bytes)
        return (struct span){0};
    const GArray *variables = ((struct target *)interface)->environment->variables;
    return (struct span){
        g_array_index(variables, struct span, variable).address + (uint32_t)element * bytes, bytes};
}

static uint64_t read_element(struct flipsim_target *interface, flipsim_variable variable,
                             size_t element, unsigned bytes) {
    return memory_read_number(((struct target *)interface)->machine,
                              span_of(interface, variable, element, bytes));
}

static void write_element(struct flipsim_target *interface, flipsim_variable variable,
                          size_t element, unsigned bytes, uint64_t value) {
    const struct target *target = (struct target *)interface;
    if (target->may_write)
        memory_write_number(target->machine, span_of(interface, variable, element, bytes), value);
}

static void observe(struct flipsim_target *interface, flipsim_observation observation,
                    double value) {
    const struct target *target = (struct target *)interface;
    if (observation < target->environment->item_count)
        target->values[target->environment->first_item + observation] = value;
}

static struct target target_for(const struct environment *environment, struct machine *machine,
                                uint32_t loop, double *values) {
    double seconds = (double)machine->state->cycles / (double)machine->system->board->clock_hz;
    return (struct target){{loop, seconds, size_of, read_element, write_element, observe},
                           environment,
                           machine,
                           values,
                           false};
}

void environment_exchange(const struct environment *environment, struct machine *machine,
                          uint32_t loop, double *values) {
    struct target target = target_for(environment, machine, loop, values);
    target.may_write = true;
    if (environment->interface->exchange)
        environment->interface->exchange(state_part(machine->state, environment->place),
                                         &target.interface);
}

enum flipsim_ruling environment_judge(const struct environment *environment,
                                      struct machine *machine, uint32_t loops, double *values) {
    struct target target = target_for(environment, machine, loops, values);
    if (!environment->interface->judge)
        return FLIPSIM_NO_RULING;
    return environment->interface->judge(state_part(machine->state, environment->place),
                                         &target.interface);
}
