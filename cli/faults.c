#include <stdio.h>

#include "base/number.h"
#include "cli/shared_options.h"
#include "inject/analysis/fault_list.h"

static const struct option_spec own_options[] = {
    {"list", NULL, "Print every fault that a campaign would inject"},
    {0},
};

static void print_list(struct fault_list *list, enum format format) {
    static const struct column columns[] = {
        {"id", true, 9},
        {"time", true, 9},
        {"pc", false, 10},
        {"location", false, 10},
        {"bit", true, 3},
        {"weight", true, 9},
        {0},
    };
    OWNED(table) table = table_new(format, TABLE_STREAM, columns);
    for (struct site site; !ferror(stdout) && fault_list_next(list, &site);) {
        for (unsigned bit = 0; bit < site.bits; bit++) {
            table_number(table, site.id + bit);
            table_number(table, site.time);
            table_word(table, site.pc);
            table_text(table, site_location(&site).text);
            table_number(table, site.first_bit + bit);
            table_number(table, site.weight);
        }
    }
    table_finish(table);
}

static long double fault_space(const struct campaign_facts *facts) {
    return (long double)facts->target_bits * facts->scope_cycles;
}

static void print_record(const struct campaign_facts *facts, enum format format) {
    static const struct column columns[] = {
        {.name = "instructions"}, {.name = "cycles"},      {.name = "target_bits"},
        {.name = "scope_cycles"}, {.name = "fault_space"}, {.name = "population"},
        {.name = "total_weight"}, {.name = "faults"},      {0},
    };
    OWNED(table) table = table_new(format, TABLE_RECORD, columns);
    table_count(table, facts->instructions);
    table_count(table, facts->cycles);
    table_count(table, facts->target_bits);
    table_count(table, facts->scope_cycles);
    table_amount(table, fault_space(facts));
    table_count(table, facts->population);
    table_count(table, facts->total_weight);
    table_count(table, facts->planned);
    table_finish(table);
}

static void print_text(const struct campaign_facts *facts) {
    long double space = fault_space(facts);
    printf("Golden run      %s instructions, %s cycles\n", GROUPED(facts->instructions),
           GROUPED(facts->cycles));
    printf("Before pruning  %s faults: %s bits at each of %s cycles\n",
           GROUPED((uint64_t)MIN(space, UINT64_MAX)), GROUPED(facts->target_bits),
           GROUPED(facts->scope_cycles));
    printf("Ever read       %s of them (%.3Lg%%); the rest have no impact\n",
           GROUPED(facts->total_weight),
           space > 0 ? 100 * (long double)facts->total_weight / space : 0);
    printf("After pruning   %s faults, one for each bit of each read\n",
           GROUPED(facts->population));
    if (facts->is_sampled)
        printf("Sample          %s faults\n", GROUPED(facts->planned));
}

static bool faults(const struct invocation *invocation, GError **error) {
    struct options *options = invocation->options;
    options_add(options, "program", invocation->arguments[0]);
    OWNED(rig) rig = rig_new(options, error);
    OWNED(fault_list) list = rig ? fault_list_new(rig, options, error) : NULL;
    if (!list)
        return false;
    warn_of_board(rig->system->board);
    if (options_find(options, "list"))
        print_list(list, invocation->format);
    else if (invocation->format == FORMAT_TEXT)
        print_text(fault_list_facts(list));
    else
        print_record(fault_list_facts(list), invocation->format);
    return true;
}

const struct command faults_command = {
    .name = "faults",
    .arguments = "PROGRAM.elf",
    .summary = "Count or list the faults, before and after pruning",
    .groups = {own_options, fault_options, scope_options, machine_options, judging_options},
    .run = faults,
};
