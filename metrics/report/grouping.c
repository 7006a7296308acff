#include "metrics/report/grouping.h"

static uint64_t key_of_place(const struct grouped_fault *fault) {
    return fault->site->place;
}

static uint64_t key_of_pc(const struct grouped_fault *fault) {
    return fault->site->pc;
}

// The rows of Ayatolahi and Sangchoolie (2011), Table 5.2.
static const char *fixed_location(unsigned index) {
    static const char *const rows[] = {"GPR", "PC", "MISC", "MEM", NULL};
    return rows[index];
}

static char *location_row(const struct program *program, const struct grouped_fault *fault) {
    const char *name = fault->site->register_name;
    if (!name || g_str_equal(name, "pc"))
        return g_strdup(name ? "PC" : "MEM");
    const struct register_info *info = arch_register_named(program->arch, name);
    if (info && info->group == REGISTERS_GENERAL)
        return g_strdup("GPR");
    return g_strdup(info && info->group == REGISTERS_FLOAT ? "FPR" : "MISC");
}

static char *function_row(const struct program *program, const struct grouped_fault *fault) {
    const struct symbol *symbol = program_symbol_at(program, fault->site->pc);
    if (!symbol)
        return g_strdup("(no symbol)");
    bool is_ambiguous = symbol->file && !program_find_symbol(program, symbol->name, NULL);
    return is_ambiguous ? g_strconcat(symbol->file, ":", symbol->name, NULL)
                        : g_strdup(symbol->name);
}

static const char *fixed_category(unsigned index) {
    return index < CATEGORY_COUNT ? category_name(index) : NULL;
}

static char *category_row(const struct program *program, const struct grouped_fault *fault) {
    uint32_t word;
    bool is_in_file = program_word_at(program, fault->site->pc, &word);
    return g_strdup(is_in_file ? category_name(program->arch->category(word)) : "(not in the ELF)");
}

static uint64_t key_of_task(const struct grouped_fault *fault) {
    const struct task_switch *switches = (const struct task_switch *)fault->task_switches->data;
    unsigned last_before = 0;
    for (unsigned after = fault->task_switches->len; after - last_before > 1;) {
        unsigned middle = (last_before + after) / 2;
        *(switches[middle].time <= fault->site->time ? &last_before : &after) = middle;
    }
    return switches[last_before].task;
}

// Kernels tell tasks apart by a small number, or by the address of a control block.
static char *task_row(const struct program *program, const struct grouped_fault *fault) {
    uint32_t task = (uint32_t)key_of_task(fault);
    return task <= UINT16_MAX ? g_strdup_printf("%u", task) : program_describe(program, task);
}

const struct grouping groupings[] = {
    {.name = "location", .key = key_of_place, .row = location_row, .fixed_row = fixed_location},
    {.name = "function", .key = key_of_pc, .row = function_row},
    {.name = "category", .key = key_of_pc, .row = category_row, .fixed_row = fixed_category},
    {.name = "task", .key = key_of_task, .row = task_row, .needs_tasks = true},
    {0},
};
