#include "metrics/tally/variable_namer.h"

#include "inject/model/site_location.h"
#include "inject/store/read/recompute_unstored.h"
#include "sim/elf/locals.h"

// Finding the stack takes a pass over the run. This many instructions take a second or two.
enum { FOLLOW_LIMIT = 200000000 };

static char *why_unnamed(const struct variable_namer *namer) {
    const struct symboliser *symboliser = namer->symboliser;
    const char *why = locals_why_incomplete(program_locals(symboliser->program));
    if (why)
        return g_strdup_printf("Local variables may have no names, as the debug information %s.",
                               why);
    if (namer->setup || symboliser_why_no_lines(symboliser))
        return g_strdup(symboliser_why_no_lines(symboliser));
    if (symboliser->campaign->facts.instructions > FOLLOW_LIMIT)
        why = "the run has over 200,000,000 instructions";
    else if (symboliser->config->experiment.loops.environments.count)
        why = "a report loads no `environment`";
    else
        why = "the golden run no longer ends as stored";
    return g_strdup_printf("Variables on the stack go by address, as %s.", why);
}

struct variable_namer *variable_namer_new(const struct symboliser *symboliser) {
    struct variable_namer *namer = OBJECT_NEW(variable_namer, .symboliser = symboliser);
    namer->stack = OWN(namer, g_hash_table_new(NULL, NULL), g_hash_table_unref);
    OWN_FIELD(namer, namer->setup, experiment_setup_free);
    OWN_FIELD(namer, namer->finder, variable_finder_free);
    if (symboliser->campaign->facts.instructions <= FOLLOW_LIMIT)
        namer->setup = stored_campaign_setup(symboliser->campaign, symboliser->config);
    if (namer->setup) {
        golden_memory_usage(namer->setup);
        namer->console =
            OWN(namer, g_byte_array_ref(namer->setup->golden->streams->pdata[STREAM_CONSOLE]),
                g_byte_array_unref);
    }
    namer->finder = variable_finder_new(symboliser->names, namer->setup, NULL);
    namer->note = OWN(namer, why_unnamed(namer), g_free);
    return namer;
}

void variable_namer_finish(struct variable_namer *namer) {
    const struct memory_usage *usage = namer->setup ? namer->setup->usage : NULL;
    for (unsigned i = 0; usage && i < usage->slots->len; i++) {
        uint32_t word = map_address(&usage->system->map, g_array_index(usage->slots, uint32_t, i));
        if (g_strcmp0(variable_finder_name_area(namer->finder, word), STACK_NAME) == 0)
            g_hash_table_add(namer->stack, GUINT_TO_POINTER(word));
    }
    variable_finder_free(g_steal_pointer(&namer->finder));
    experiment_setup_free(g_steal_pointer(&namer->setup));
}

const char *variable_namer_name_of_area(const struct variable_namer *namer, uint32_t address) {
    return g_hash_table_contains(namer->stack, GUINT_TO_POINTER(address & ~3U))
               ? STACK_NAME
               : name_of_symbol_at(namer->symboliser->names, address);
}

enum naming { BY_NAME, BY_ADDRESS, AS_PC, BY_FUNCTION };

// The column `variable` of the view `experiments` has the same rules.
static enum naming naming_of(const char *name, const struct site *site) {
    if (name)
        return g_str_equal(name, STACK_NAME) ? BY_FUNCTION : BY_NAME;
    if (!site->register_name)
        return BY_ADDRESS;
    return g_str_equal(site->register_name, "pc") ? AS_PC : BY_FUNCTION;
}

// The finder's names stay where they are, and no pointer uses the top bits.
uint64_t variable_namer_key(struct variable_namer *namer, const struct site *site, unsigned bit,
                            uint64_t blame) {
    const char *name = variable_finder_name(namer->finder, site, bit);
    const uint64_t parts[] = {[BY_NAME] = (uintptr_t)name,
                              [BY_ADDRESS] = site->address,
                              [BY_FUNCTION] = blame << 1 | (name != NULL)};
    enum naming naming = naming_of(name, site);
    return (uint64_t)naming << 62 | parts[naming];
}

char *variable_namer_name(struct variable_namer *namer, const struct site *site, unsigned bit,
                          uint64_t blame) {
    const char *name = variable_finder_name(namer->finder, site, bit);
    enum naming naming = naming_of(name, site);
    if (naming == BY_NAME)
        return g_strdup(name);
    if (naming != BY_FUNCTION)
        return g_strdup(naming == AS_PC ? "(pc)" : site_location(site).text);
    g_autofree char *function =
        blame == BLAME_NONE ? NULL
                            : name_of_blamed_function(namer->symboliser->names, (uint32_t)blame);
    return g_strconcat(name ? name : "(registers)", function ? " in " : NULL, function, NULL);
}
