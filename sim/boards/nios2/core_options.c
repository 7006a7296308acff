// The `core` section of a YAML board file: the options of a Nios II core.
#include "sim/boards/board_value_text.h"
#include "sim/boards/nios2/boards.h"

enum option_kind { FLAG, CHOICE, ADDRESS, BIT_COUNT };

// All but flags are 32 bits wide.
struct core_option {
    const char *key;
    enum option_kind kind;
    size_t offset;
    const char *const *choices;
};

static const char *const multipliers[] = {"none", "logic", "embedded", "16_bit", "32_bit", NULL};
static const char *const dividers[] = {"none", "variable", "radix_2", NULL};
static const char *const shifters[] = {"serial", "by_fours", "logic", "pipelined", NULL};

// clang-format off
#define AT(member) offsetof(struct nios2_core, member)
static const struct core_option core_options[] = {
    {"multiplier",               CHOICE,    AT(multiplier),               multipliers},
    {"mulx",                     FLAG,      AT(has_mulx),                 NULL},
    {"divider",                  CHOICE,    AT(divider),                  dividers},
    {"shifter",                  CHOICE,    AT(shifter),                  shifters},
    {"check_opcodes",            FLAG,      AT(checks_opcodes),           NULL},
    {"check_division",           FLAG,      AT(checks_division),          NULL},
    {"check_alignment",          FLAG,      AT(checks_alignment),         NULL},
    {"exception_info",           FLAG,      AT(has_exception_info),       NULL},
    {"debug_module",             FLAG,      AT(has_debug_module),         NULL},
    {"bit_31_bypass",            FLAG,      AT(has_bit_31_bypass),        NULL},
    {"custom_instructions",      FLAG,      AT(has_custom_instructions),  NULL},
    {"exception_address",        ADDRESS,   AT(exception_address),        NULL},
    {"break_address",            ADDRESS,   AT(break_address),            NULL},
    {"cpuid",                    ADDRESS,   AT(cpuid),                    NULL},
    {"wired_irqs",               ADDRESS,   AT(wired_interrupts),         NULL},
    {"instruction_address_bits", BIT_COUNT, AT(instruction_address_bits), NULL},
    {"data_address_bits",        BIT_COUNT, AT(data_address_bits),        NULL},
};
// clang-format on

enum { OPTION_COUNT = G_N_ELEMENTS(core_options) };

static bool read_option(const struct board_file *file, const struct core_option *option,
                        const struct yaml *node, GError **error) {
    void *member = (char *)file->board->core + option->offset;
    uint64_t number = 0;
    if (option->kind == FLAG)
        return yaml_flag(node, member, error);
    if (option->kind == CHOICE)
        return yaml_choice(node, option->choices, member, error);
    if ((option->kind == ADDRESS && !board_file_value(file, node, 4, &number, error)) ||
        (option->kind == BIT_COUNT && !yaml_number(node, 3, 32, &number, error)))
        return false;
    *(uint32_t *)member = (uint32_t)number;
    return true;
}

static const char *const variants[] = {"e",       "s",        "f",    "/e",   "/s",    "/f",
                                       "economy", "standard", "fast", "tiny", "small", NULL};

// Another variant comes with its own usual units and caches.
static bool read_variant(const struct yaml *node, struct board *board, GError **error) {
    struct nios2_core *core = board_nios2_core(board);
    unsigned choice = core->variant;
    if (!yaml_choice(node, variants, &choice, error))
        return false;
    struct nios2_core usual = nios2_default_core(choice % NIOS2_VARIANT_COUNT);
    if (usual.variant == core->variant)
        return true;
    core->variant = usual.variant;
    core->multiplier = usual.multiplier;
    core->shifter = usual.shifter;
    board_give_usual_caches(board);
    return true;
}

static const char *const cache_keys[CACHE_COUNT] = {"instruction_cache", "data_cache"};

static bool refuse_impossible(const struct yaml *node, GError **error) {
    return yaml_refuse(node, error,
                       "this core cannot have %s: %s; remove it, or choose another variant or "
                       "multiplier",
                       node->key, node->text);
}

// These are the vendor's options, and so depend on the variant. The section `caches` does not.
static bool read_cache_sizes(const struct yaml *section, struct board *board, GError **error) {
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        const struct yaml *node = yaml_find(section, cache_keys[kind]);
        uint64_t bytes = board->caches[kind].bytes;
        if (!yaml_size(node, 0, UINT32_MAX, &bytes, error))
            return false;
        if (node && bytes && !nios2_usual_cache_bytes(board_nios2_core(board)->variant, kind))
            return refuse_impossible(node, error);
        board->caches[kind].bytes = (uint32_t)bytes;
    }
    return true;
}

static bool check_possible(const struct yaml *section, const struct nios2_core *core,
                           GError **error) {
    struct nios2_core derived = *core;
    nios2_derive_core(&derived);
    for (const struct core_option *option = core_options; option < core_options + OPTION_COUNT;
         option++) {
        const struct yaml *node = yaml_find(section, option->key);
        if (node && memcmp((const char *)core + option->offset, (char *)&derived + option->offset,
                           option->kind == FLAG ? sizeof(bool) : sizeof(uint32_t)) != 0)
            return refuse_impossible(node, error);
    }
    return true;
}

bool nios2_read_core(const struct board_file *file, GError **error) {
    const struct yaml *section = yaml_find(file->root, "core");
    const struct yaml *foreign = board_file_chip_key(file);
    if (foreign)
        return yaml_refuse(foreign, error,
                           "%s is for PowerPC, but %s is for Nios II; it has `clock:`, and "
                           "exception_address under `core:`",
                           foreign->key, file->program->path);
    const char *keys[OPTION_COUNT + CACHE_COUNT + 2] = {
        "variant", [OPTION_COUNT + 1] = cache_keys[ICACHE], cache_keys[DCACHE]};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        keys[i + 1] = core_options[i].key;
    struct nios2_core *core = board_nios2_core(file->board);
    if (!yaml_check_keys(section, keys, error) ||
        !read_variant(yaml_find(section, "variant"), file->board, error))
        return false;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const struct yaml *node = yaml_find(section, core_options[i].key);
        if (node && !read_option(file, &core_options[i], node, error))
            return false;
    }
    return check_possible(section, core, error) && read_cache_sizes(section, file->board, error);
}

// The caller frees it. NULL for a width that is left to be derived.
static char *spell_option(const struct nios2_core *core, const struct core_option *option) {
    const void *member = (const char *)core + option->offset;
    if (option->kind == FLAG)
        return g_strdup(board_spell_flag(*(const bool *)member));
    uint32_t value = *(const uint32_t *)member;
    if (option->kind == BIT_COUNT)
        return value ? g_strdup_printf("%u", value) : NULL;
    return option->kind == CHOICE ? g_strdup(option->choices[value])
                                  : g_strdup_printf("0x%x", value);
}

void nios2_write_core(const struct board *board, GString *text) {
    struct nios2_core core = *board_nios2_core(board);
    nios2_derive_core(&core);
    g_string_append_printf(text, "core:\n  variant: %s\n", variants[core.variant]);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        g_autofree char *value = spell_option(&core, &core_options[i]);
        if (value)
            g_string_append_printf(text, "  %s: %s\n", core_options[i].key, value);
    }
}
