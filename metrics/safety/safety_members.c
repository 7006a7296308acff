#include "metrics/safety/safety_members.h"

#include <math.h>

#include "metrics/safety/applicability.h"

// `pool` holds a struct pool_member for each member, of which the last is new.
static bool join_pool(struct safety_analysis *analysis, const GArray *pool, GError **error) {
    const struct pool_member *first = (const struct pool_member *)pool->data;
    const struct pool_member *new = first + pool->len - 1;
    struct safety_member *member = safety_member_at(analysis, pool->len - 1);
    if (!check_same_system(first, new, error))
        return false;
    for (const struct pool_member *earlier = first; earlier < new; earlier++) {
        if (!g_str_equal(earlier->input_hash, new->input_hash))
            continue;
        if (!check_complementary(earlier, new, error))
            return false;
        member->input = MIN(member->input, (unsigned)(earlier - first));
    }
    return true;
}

static void clear_pool_member(void *data) {
    struct pool_member *member = data;
    config_free(member->config);
    g_free(member->input_hash);
}

static bool open_members(struct safety_analysis *analysis, struct store *store,
                         const char *const *names, GError **error) {
    g_autoptr(GArray) pool = g_array_new(false, false, sizeof(struct pool_member));
    g_array_set_clear_func(pool, clear_pool_member);
    bool is_pool = names[1] != NULL;
    for (unsigned i = 0; names[i]; i++) {
        struct safety_tally *counts =
            OWN(analysis, safety_tally_open(store, names[i], error), safety_tally_free);
        if (!counts || ((analysis->rates || is_pool) &&
                        !check_has_rates(counts->tally, counts->inventory, error)))
            return false;
        g_array_append_vals(analysis->members, &(struct safety_member){counts, .input = i}, 1);
        if (!is_pool)
            break;
        struct config *config = reader_config(store, counts->tally->campaign, error);
        if (!config)
            return false;
        struct pool_member member = {counts->tally, counts->inventory, config,
                                     hash_of_input(config)};
        g_array_append_val(pool, member);
        if (!join_pool(analysis, pool, error))
            return false;
    }
    return true;
}

// A span of time stands for the whole of the operation. Some of the code does not, so its faults
// count for only its share of the run.
static double period_of(const struct safety_member *member) {
    const struct tally *tally = member->counts->tally;
    if (campaign_is_permanent(tally))
        return 1;
    const struct campaign_facts *facts = &tally->campaign->facts;
    return (double)(campaign_has_code_scope(tally) ? facts->cycles : facts->scope_cycles);
}

double safety_scope_share(const struct safety_member *member) {
    const struct tally *tally = member->counts->tally;
    return campaign_is_permanent(tally)
               ? 1
               : (double)tally->campaign->facts.scope_cycles / period_of(member);
}

static void share_time(const struct safety_analysis *analysis, bool is_equal) {
    double whole = 0;
    for (unsigned i = 0; i < analysis->members->len; i++) {
        struct safety_member *member = safety_member_at(analysis, i);
        member->time_share = is_equal ? 1 : period_of(member);
        whole += member->input == i ? member->time_share : 0;
    }
    for (unsigned i = 0; i < analysis->members->len; i++)
        safety_member_at(analysis, i)->time_share /= whole;
}

// A rate counts upsets of the campaign's model for each bit. They fall evenly on the positions at
// which such a fault can begin, and on the cycles.
static double fit_per_weight(const struct safety_analysis *analysis,
                             const struct safety_member *member, unsigned index) {
    const struct storage_part *part = member->counts->inventory->parts->pdata[index];
    double rate = failure_rate_of_part(analysis->rates, part);
    if (isnan(rate) || part->fault_positions == 0)
        return 0;
    double target_fit = rate * (double)part->target_bits / BITS_PER_MBIT;
    return member->time_share * target_fit / (double)part->fault_positions / period_of(member);
}

bool safety_add_members(struct safety_analysis *analysis, struct store *store,
                        const char *const *names, const struct safety_request *request,
                        GError **error) {
    if (!open_members(analysis, store, names, error) ||
        (analysis->rates &&
         !failure_rates_check_names(analysis->rates,
                                    safety_member_at(analysis, 0)->counts->inventory, error)))
        return false;
    share_time(analysis, request->is_equal);
    for (unsigned i = 0; i < analysis->members->len; i++) {
        struct safety_member *member = safety_member_at(analysis, i);
        struct safety_tally *counts = member->counts;
        if (!safety_tally_count(counts, store, request->ftti, request->grouping, error))
            return false;
        if (request->confidence > 0)
            counts->tally->confidence = request->confidence;
        member->factors = OWN(analysis, g_new(double, counts->parts->len), g_free);
        for (unsigned part = 0; part < counts->parts->len; part++)
            member->factors[part] = analysis->rates ? fit_per_weight(analysis, member, part) : 1;
    }
    return true;
}
