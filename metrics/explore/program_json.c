// A program before any campaign: its board, its golden run, and what faults can strike.
#include "inject/campaign/campaign_facts.h"
#include "inject/model/experiment_system.h"
#include "metrics/explore/captured_text.h"
#include "metrics/explore/explore_json.h"
#include "metrics/render/escape.h"
#include "sim/machine/device_words.h"
#include "sim/setup/board_choice.h"
#include "sim/trace/end_description.h"

static json_t *span_json(const char *name, uint32_t address, uint32_t size) {
    return json_pack("{so so so}", "name", shown_text_json(name), "address", number_json(address),
                     "size", number_json(size));
}

static json_t *board_json(const struct system *system, struct setting_list boards) {
    const struct board *board = system->board;
    json_t *memories = json_array();
    for (unsigned i = 0; i < board->regions->len; i++) {
        const struct region *region = board_region(board, i);
        json_array_append_new(memories, span_json(region->name, region->base, region->size));
    }
    g_autofree char *description = board_file_of_choice(boards, system->program, NULL);
    return json_pack("{so so so so}", "name", shown_text_json(board->name), "clockHz",
                     number_json(board->clock_hz), "description", text_json(description),
                     "memories", memories);
}

static json_t *golden_json(const struct experiment_setup *setup) {
    if (!setup)
        return json_null();
    g_autoptr(GPtrArray) outputs = criteria_output_names(setup->criteria);
    return json_pack("{so so ss so so}", "instructions", number_json(setup->end->time), "cycles",
                     number_json(setup->end->cycles), "end", ending_name(setup->end->end),
                     "console", console_text_json(setup->golden->streams->pdata[STREAM_CONSOLE]),
                     "outputs", text_list_json(outputs));
}

static json_t *functions_json(const struct program *program) {
    json_t *list = json_array();
    for (unsigned i = 0; i < program->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(program->symbols, struct symbol, i);
        g_autofree char *name =
            symbol->is_code && symbol->size ? program_name_symbol(program, symbol) : NULL;
        if (name)
            json_array_append_new(list, span_json(name, symbol->address, symbol->size));
    }
    return list;
}

// Takes the children, which may be NULL. A heading without any is left out.
static void add_target(json_t *list, const char *name, const char *target, json_t *children) {
    json_auto_t *taken = children;
    if (target || json_array_size(taken))
        json_array_append_new(list, json_pack("{so so sO*}", "name", shown_text_json(name),
                                              "target", text_json(target), "children",
                                              json_array_size(taken) ? taken : NULL));
}

static json_t *register_targets(const struct arch *arch) {
    static const char *const groups[][2] = {
        [REGISTERS_GENERAL] = {"General registers", "gpr"},
        [REGISTERS_FLOAT] = {"Floating-point registers", "fpr"},
        [REGISTERS_USER] = {"Other user registers", NULL},
        [REGISTERS_SYSTEM] = {"System registers", NULL},
    };
    json_t *list = json_array();
    add_target(list, "Program counter", "pc", NULL);
    for (enum register_group group = 0; group < G_N_ELEMENTS(groups); group++) {
        json_t *members = json_array();
        for (size_t i = 0; i < arch->register_count; i++)
            if (arch->registers[i].group == group)
                add_target(members, arch->registers[i].name, arch->registers[i].name, NULL);
        add_target(list, groups[group][0], json_array_size(members) ? groups[group][1] : NULL,
                   members);
    }
    return list;
}

static json_t *memory_targets(const struct system *system) {
    const GArray *all = system->program->sections;
    json_t *list = json_array(), *sections = json_array();
    for (unsigned i = 0; i < all->len; i++) {
        const struct section *section = &g_array_index(all, struct section, i);
        if (section->is_allocated && section->size && section->name[0] == '.' &&
            map_holds(&system->map, section->address, section->size))
            add_target(sections, section->name, section->name, NULL);
    }
    add_target(list, "All data in RAM", "mem", NULL);
    add_target(list, "Instructions", "code", NULL);
    add_target(list, "Sections", NULL, sections);
    return list;
}

static json_t *cache_targets(const struct board *board) {
    json_t *list = json_array();
    struct board modelled = *board;
    modelled.models_caches = true;
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        if (!board->caches[kind].bytes)
            continue;
        struct cache cache = cache_lay_out(&modelled, kind, &(uint32_t){0});
        json_t *parts = json_array();
        for (enum cache_part part = 0; part < CACHE_PART_COUNT; part++) {
            g_autofree char *name = g_strjoin(".", cache_names[kind], cache_part_names[part], NULL);
            if (cache.parts[part].words)
                add_target(parts, name, name, NULL);
        }
        add_target(list, cache_names[kind], cache_names[kind], parts);
    }
    return list;
}

static json_t *device_targets(const struct system *system) {
    json_t *list = json_array();
    for (unsigned i = 0; i < system->board->devices->len; i++) {
        const struct device *device = board_device(system->board, i);
        json_t *words = json_array();
        for (unsigned word = 0; word < system->device_words->len; word++) {
            const struct device_word *own = device_word_in_slot(system, DEVICE_FIRST_SLOT + word);
            if (own->device == device)
                add_target(words, own->name, own->name, NULL);
        }
        add_target(list, device->name, json_array_size(words) ? device->name : NULL, words);
    }
    return list;
}

static json_t *targets_json(const struct system *system) {
    json_t *list = json_array();
    add_target(list, "Registers", NULL, register_targets(system->core->arch));
    add_target(list, "Memory", NULL, memory_targets(system));
    add_target(list, "Caches", NULL, cache_targets(system->board));
    add_target(list, "Devices", system->device_words->len ? "devices" : NULL,
               device_targets(system));
    return list;
}

json_t *program_json(const struct experiment_config *config, struct setting_list source_folders,
                     GError **error) {
    g_autoptr(GError) problem = NULL;
    OWNED(experiment_setup) setup = experiment_setup_new(config, &problem);
    OWNED(system) unrun = setup ? NULL : experiment_system_new(config, error);
    const struct system *system = setup ? setup->system : unrun;
    if (!system)
        return NULL;
    const struct program *program = system->program;
    return json_pack("{ss so so so so so so so so}", "architecture", program->arch->name, "board",
                     board_json(system, config->system.boards), "golden", golden_json(setup),
                     "problem", message_json(problem ? problem->message : NULL), "code",
                     program_listing_json(program, source_folders), "variables",
                     variables_json(program, setup ? setup->golden->machine : NULL), "functions",
                     functions_json(program), "targets", targets_json(system), "warnings",
                     warnings_json(system->board->warnings));
}
