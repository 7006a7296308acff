#include "inject/experiment/criteria.h"

#include "base/compare.h"
#include "base/number.h"
#include "sim/bus/non_console_output.h"

static GArray *new_probes(struct criteria *criteria) {
    GArray *probes = g_array_new(false, false, sizeof(struct probe));
    g_ptr_array_add(criteria->probes, probes);
    return probes;
}

static bool parse_writes(struct system *system, const char *text, struct output *output,
                         GError **error) {
    struct location location;
    if (!location_parse_memory(system->program, text, &location, error))
        return false;
    uint32_t address = location.span.address;
    if (!map_device_at(&system->map, address) &&
        !system_check_span(system, (struct span){address, 1}, error))
        return false;
    output->kind = OUTPUT_STREAM;
    output->stream = system_add_stream(system, STREAM_WRITES, address);
    return true;
}

static bool parse_data(const struct system *system, const char *text, struct output *output,
                       GError **error) {
    struct location location;
    if (!location_parse(system->program, text, &location, error))
        return false;
    output->info = location.info;
    if (location.info == &pc_register)
        return refuse(error, "the PC is no result; name a variable or another register");
    if (location.info) {
        probes_add_register(output->probes, location.info);
        return true;
    }
    if (location.span.size > OUTPUT_BYTE_LIMIT)
        return refuse(error, "an output has at most %d MB; name less", OUTPUT_BYTE_LIMIT >> 20);
    if (map_device_at(&system->map, location.span.address))
        return refuse(error, "that is a device; name what is stored there, as @writes:0x%08x",
                      location.span.address);
    if (!system_check_span(system, location.span, error))
        return false;
    g_array_append_vals(output->spans, &location.span, 1);
    probes_add_span(output->probes, &system->map, location.span);
    return true;
}

static bool parse_device(struct system *system, const char *name, struct output *output,
                         GError **error) {
    output->kind = OUTPUT_STREAM;
    output->stream = device_output_connect(system, name);
    return output->stream ||
           refuse(error,
                  "the board %s has no output device '%s'; name a parallel port, a serial port "
                  "besides the console, or a peripheral that is not modelled",
                  system->board->name, name);
}

struct output *criteria_new_output(struct criteria *criteria, const char *name) {
    g_assert(criteria->outputs->len < OUTPUT_LIMIT);
    struct output output = {.name = OWN(criteria, g_strdup(name), g_free),
                            .spans = OWN_ARRAY(criteria, struct span),
                            .probes = new_probes(criteria)};
    g_array_append_val(criteria->outputs, output);
    return criteria_output(criteria, criteria->outputs->len - 1);
}

// On a board without output devices there is nothing to add.
static void add_other_devices(struct criteria *criteria, const char *name) {
    unsigned stream = device_output_connect(criteria->system, NULL);
    if (!stream)
        return;
    struct output *output = criteria_new_output(criteria, name);
    output->kind = OUTPUT_STREAM;
    output->stream = criteria->shared_device_stream = stream;
}

// The text after the prefix, or NULL.
static const char *after(const char *prefix, const char *text) {
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// An address is written in hexadecimal, and an offset or a size in decimal.
static void append_location(GString *name, const char *text, bool is_first) {
    for (char before = '\0'; *text; is_first = false) {
        size_t length = strcspn(text, ":+. ");
        g_autofree char *word = g_ascii_strdown(text, (gssize)length);
        uint64_t number;
        bool is_number = number_parse(word, &number), is_hex = g_str_has_prefix(word, "0x");
        if (is_number && is_hex && (before == ':' || before == '+'))
            g_string_append_printf(name, "%" PRIu64, number);
        else if (is_number && !is_hex && is_first && (!text[length] || text[length] == ':'))
            g_string_append_printf(name, "0x%" PRIx64, number);
        else
            g_string_append_len(name, is_number ? word : text, (gssize)length);
        text += length;
        if (*text)
            g_string_append_c(name, before = *text++);
    }
}

char *output_name(const struct program *program, const char *text) {
    bool is_keyword = text[0] == '@';
    const char *written = after("@writes:", text);
    if (!written && (is_keyword || arch_register_named(program->arch, text)))
        return g_ascii_strdown(text, -1);
    GString *name = g_string_new(written ? "@writes:" : "");
    append_location(name, written ? written : text, !written);
    g_string_replace(name, " ..", "..", 0);
    g_string_replace(name, ".. ", "..", 0);
    return g_string_free(name, false);
}

bool criteria_add_output(struct criteria *criteria, const char *text, GError **error) {
    struct system *system = criteria->system;
    // Logs are always compared, so naming them only leaves the usual outputs out.
    if (g_ascii_strcasecmp(text, "@log") == 0)
        return observer_judges(criteria->observer) || refuse(error, "nothing is logged; add `log`");
    for (unsigned i = 0; i < criteria->outputs->len; i++)
        if (g_str_equal(criteria_output(criteria, i)->name, text))
            return true;
    if (criteria->outputs->len == OUTPUT_LIMIT)
        return refuse(error, "a run has at most %d outputs; join some into a range", OUTPUT_LIMIT);
    if (g_ascii_strcasecmp(text, "@devices") == 0) {
        add_other_devices(criteria, text);
        return true;
    }
    struct output *output = criteria_new_output(criteria, text);
    if (text[0] != '@')
        return parse_data(system, text, output, error);
    if (after("@writes:", text))
        return parse_writes(system, after("@writes:", text), output, error);
    if (after("@device:", text))
        return parse_device(system, after("@device:", text), output, error);
    output->kind = g_ascii_strcasecmp(text, "@status") == 0 ? OUTPUT_STATUS : OUTPUT_STREAM;
    output->stream = system->cut.stream;
    return output->kind == OUTPUT_STATUS || g_ascii_strcasecmp(text, "@console") == 0 ||
           refuse(error, "the special outputs are @console, @status, @log, @devices, @device:NAME "
                         "and @writes:ADDRESS");
}

static bool read_output(void *context, struct setting *setting, GError **error) {
    struct criteria *criteria = context;
    g_autofree char *name = output_name(criteria->system->program, setting->text);
    return criteria_add_output(criteria, name, error);
}

// Without a value, the variable is a flag.
static bool add_condition(struct criteria *criteria, GArray *conditions,
                          const struct location *location, const char *value_text, bool is_equal,
                          GError **error) {
    const struct system *system = criteria->system;
    struct span span = location->span;
    uint64_t value = 0;
    if (span.size > sizeof value)
        return refuse(error, "it has %u bytes; name at most 8, as SYMBOL:BYTES", span.size);
    if (value_text && location->type.bytes && location->type.bytes != span.size)
        return refuse(error,
                      "it holds several numbers of that type; name one, as SYMBOL+OFFSET:TYPE");
    struct number_type type = {location->type.kind, span.size};
    if (value_text && !number_type_parse_value(type, value_text, &value))
        return refuse(error, "'%s' is not a number that fits in %u bytes", value_text, span.size);
    if (!system_check_span(system, span, error))
        return false;
    struct condition condition = {new_probes(criteria), value_text && is_equal};
    probes_add_number(condition.probes, &system->map, span, value);
    for (unsigned i = 0; conditions == criteria->detected && i < condition.probes->len; i++)
        g_array_append_val(criteria->detecting_slots,
                           g_array_index(condition.probes, struct probe, i).slot);
    g_array_append_val(conditions, condition);
    return true;
}

static bool read_sign(struct criteria *criteria, const char *text, GArray *conditions,
                      enum action action, GError **error) {
    struct system *system = criteria->system;
    size_t name_length = strcspn(text, "!=");
    const char *relation = text + name_length;
    g_autofree char *name = g_strstrip(g_strndup(text, name_length));
    g_autofree char *value =
        *relation ? g_strstrip(g_strdup(relation + strspn(relation, "!="))) : NULL;
    struct location location = {.is_code = true};
    if (!strchr(name, '#') && !location_parse_memory(system->program, name, &location, error))
        return false;
    if (value && location.is_code)
        return refuse(error, "%s is code, which holds no value; leave the value out", name);
    if (value || ((location.symbol || location.is_sized) && !location.is_code))
        return add_condition(criteria, conditions, &location, value, *relation == '=', error);
    struct when when;
    return when_parse(system->program, system->board, name, &when, error) &&
           (when.visit || refuse(error, "give a symbol or a 0x address")) &&
           system_add_trigger(system, when, action, error);
}

static char *detector_name(const struct program *program, const char *text) {
    size_t length = strcspn(text, "!=");
    g_autofree char *location = g_strstrip(g_strndup(text, length));
    g_autoptr(GString) relation = g_string_new(text + length);
    g_string_replace(relation, " ", "", 0);
    g_string_replace(relation, "==", "=", 0);
    g_autofree char *name = output_name(program, location);
    return g_strconcat(name, g_str_equal(relation->str, "!=0") ? "" : relation->str, NULL);
}

static bool read_detected(void *context, struct setting *setting, GError **error) {
    struct criteria *criteria = context;
    const GArray *conditions = criteria->detected, *triggers = criteria->system->triggers;
    unsigned earlier = conditions->len;
    if (!read_sign(criteria, setting->text, criteria->detected, ACTION_DETECTED, error))
        return false;
    struct software_detector detector = {
        .name = OWN(criteria, detector_name(criteria->system->program, setting->text), g_free)};
    if (conditions->len > earlier)
        detector.condition = g_array_index(conditions, struct condition, earlier);
    else
        detector.address = g_array_index(triggers, struct trigger, triggers->len - 1).when.address;
    g_array_append_val(criteria->detectors, detector);
    g_array_sort(criteria->detectors, order_of_texts);
    return true;
}

static bool read_corrected(void *context, struct setting *setting, GError **error) {
    struct criteria *criteria = context;
    return read_sign(criteria, setting->text, criteria->corrected, ACTION_CORRECTED, error);
}

static bool read_cut(void *context, struct setting *setting, GError **error) {
    struct system *system = context;
    struct cut *cut = &system->cut;
    if (!*setting->text)
        return refuse(error, "give text that only the cut lines have");
    if (cut->marks[1] && cut->has_closing_mark)
        return refuse(error, "give one mark for both cut lines, or one for each");
    cut->has_closing_mark = cut->marks[0] != NULL;
    matcher_free(cut->marks[1]);
    cut->marks[1] = matcher_new(setting->text);
    if (cut->has_closing_mark)
        return true;
    cut->marks[0] = matcher_new(setting->text);
    cut->stream = system_add_stream(system, STREAM_CUT, 0);
    cut->state_slot = system_reserve(system, sizeof(struct cut_state));
    return true;
}

struct criteria *criteria_new(struct system *system, const struct experiment_config *config,
                              GError **error) {
    OWNED(criteria) criteria = OBJECT_NEW(criteria, .system = system);
    criteria->outputs = OWN_ARRAY(criteria, struct output);
    criteria->detected = OWN_ARRAY(criteria, struct condition);
    criteria->corrected = OWN_ARRAY(criteria, struct condition);
    criteria->detectors = OWN_ARRAY(criteria, struct software_detector);
    criteria->detecting_slots = OWN_ARRAY(criteria, uint32_t);
    criteria->probes = OWN(criteria, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           g_ptr_array_unref);
    if (config->criteria.lockstep)
        criteria->lockstep = system_add_stream(system, STREAM_BUS, 0);
    if (settings_resolve(config->criteria.cuts, read_cut, system, error))
        criteria->observer = OWN(criteria, observer_new(system, config, error), observer_free);
    if (!criteria->observer ||
        !settings_resolve(config->criteria.outputs, read_output, criteria, error) ||
        !settings_resolve(config->criteria.detected, read_detected, criteria, error) ||
        !settings_resolve(config->criteria.corrected, read_corrected, criteria, error))
        return NULL;
    if (!config->criteria.outputs.count) {
        criteria_add_output(criteria, "@console", NULL);
        criteria_add_output(criteria, "@status", NULL);
    }
    return g_steal_pointer(&criteria);
}

static bool condition_holds(const struct condition *condition, const struct machine *machine) {
    return probes_match(condition->probes, machine) == condition->holds_when_equal;
}

bool conditions_hold(const GArray *conditions, const struct machine *machine) {
    for (unsigned i = 0; i < conditions->len; i++)
        if (condition_holds(&g_array_index(conditions, struct condition, i), machine))
            return true;
    return false;
}

int criteria_find_detector(const struct criteria *criteria, const struct machine *machine) {
    const struct state *state = machine->state;
    for (unsigned i = 0; i < criteria->detectors->len; i++) {
        const struct software_detector *detector =
            &g_array_index(criteria->detectors, struct software_detector, i);
        const struct condition *condition = &detector->condition;
        if (state->end == END_DETECTED
                ? !condition->probes && detector->address == state->end_detail
                : condition->probes && condition_holds(condition, machine))
            return (int)i;
    }
    return -1;
}

void criteria_read_all(const struct criteria *criteria, struct machine *machine) {
    for (unsigned i = 0; i < criteria->probes->len; i++)
        probes_read(criteria->probes->pdata[i], machine);
    if (criteria->lockstep)
        cache_write_backs_match(machine, machine);
    observer_finish(criteria->observer, machine, false);
}

static GBytes *number_bytes(const struct machine *machine, uint64_t number, unsigned size) {
    uint8_t bytes[sizeof number];
    map_number_to_bytes(&machine->system->map, number, size, bytes);
    return g_bytes_new(bytes, size);
}

GBytes *output_bytes(const struct output *output, struct machine *machine) {
    const struct state *state = machine->state;
    const struct register_info *info = output->info;
    if (output->kind == OUTPUT_STATUS)
        return state->end == END_EXIT ? number_bytes(machine, state->end_detail, 4) : NULL;
    if (output->kind == OUTPUT_STREAM) {
        const GByteArray *sent = machine->recorded[output->stream];
        return system_stream(machine->system, output->stream)->kind == STREAM_DEVICE
                   ? device_record_values(machine->system, sent)
                   : g_bytes_new(sent->data, sent->len);
    }
    if (info) {
        uint64_t high = info->words == 2 ? state->registers[info->slot + 1] : 0;
        return number_bytes(machine, high << 32 | state->registers[info->slot], 4U * info->words);
    }
    GByteArray *bytes = g_byte_array_new();
    for (unsigned i = 0; i < output->spans->len; i++) {
        struct span span = g_array_index(output->spans, struct span, i);
        g_byte_array_set_size(bytes, bytes->len + span.size);
        machine_read(machine, span, bytes->data + bytes->len - span.size);
    }
    return g_byte_array_free_to_bytes(bytes);
}
