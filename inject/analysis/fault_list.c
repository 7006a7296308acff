#include "inject/analysis/fault_list.h"

#include "inject/analysis/shuffle.h"
#include "inject/analysis/sites.h"

enum { DEFAULT_SEED = 1 };

struct fault_list {
    const struct rig *rig;
    struct campaign_facts facts;
    struct sites *sites;

    uint64_t *chosen; // For a sample: ids in the exhaustive campaign, ascending.
    uint64_t given;
    struct site current;
};

static int compare_ids(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void choose_sample(struct fault_list *list, uint64_t size, uint64_t seed) {
    list->facts.planned = size;
    list->facts.is_sampled = true;
    list->chosen = g_new(uint64_t, size);
    for (uint64_t i = 0; i < size; i++)
        list->chosen[i] = 1 + shuffle_nth(list->facts.population, seed, i);
    qsort(list->chosen, size, sizeof *list->chosen, compare_ids);
}

static bool take_census(struct fault_list *list, const struct options *options, GError **error) {
    OWNED(sites) sites = sites_new(list->rig, options, error);
    if (sites)
        list->facts = sites_census(sites);
    return sites != NULL;
}

struct fault_list *fault_list_new(const struct rig *rig, const struct options *options,
                                  GError **error) {
    OWNED(fault_list) list = g_new0(struct fault_list, 1);
    uint64_t samples = UINT64_MAX;
    uint64_t seed = DEFAULT_SEED;
    list->rig = rig;
    if (!options_number(options, "samples", 1, SAMPLE_LIMIT, &samples, error) ||
        !options_number(options, "seed", 0, UINT64_MAX, &seed, error) ||
        !take_census(list, options, error))
        return NULL;
    if (samples < list->facts.population)
        choose_sample(list, samples, seed);
    list->sites = sites_new(rig, options, error);
    return list->sites ? g_steal_pointer(&list) : NULL;
}

void fault_list_free(struct fault_list *list) {
    if (!list)
        return;
    sites_free(list->sites);
    g_free(list->chosen);
    g_free(list);
}

const struct campaign_facts *fault_list_facts(const struct fault_list *list) {
    return &list->facts;
}

static bool next_sample(struct fault_list *list, struct site *site) {
    if (list->given == list->facts.planned)
        return false;
    uint64_t id = list->chosen[list->given++];
    while (list->current.id + list->current.bits <= id && sites_next(list->sites, &list->current)) {
    }
    *site = list->current;
    site->first_bit += (uint8_t)(id - site->id);
    site->bits = 1;
    site->id = list->given;
    return true;
}

bool fault_list_next(struct fault_list *list, struct site *site) {
    if (!(list->chosen ? next_sample(list, site) : sites_next(list->sites, site)))
        return false;
    site_name_place(site, list->rig->system);
    return true;
}
