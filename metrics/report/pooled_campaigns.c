#include "metrics/report/pooled_campaigns.h"

#include <math.h>

#include "base/compare.h"
#include "base/labels.h"
#include "base/text.h"

static const char no_value[] = "(none)";

// The amounts of one campaign in one group, or in all groups.
struct part {
    unsigned campaign;
    struct pool_amounts views[VIEW_COUNT];
    struct count failures;
    struct sum_term terms[VIEW_COUNT]; // Of those failures.
};

static const char *joined_name(const GArray *joins, const char *row) {
    for (unsigned i = 0; joins && i < joins->len; i++) {
        const struct pool_join *join = &g_array_index(joins, struct pool_join, i);
        if (row_name_matches(row, join->patterns))
            return join->name;
    }
    return row;
}

static GArray *parts_of_group(struct pool *pool, const char *name) {
    GArray *parts = g_hash_table_lookup(pool->parts_by_group, name);
    if (!parts) {
        char *kept = g_strdup(name);
        parts = OWN_ARRAY(pool, struct part);
        g_ptr_array_add(pool->groups, kept);
        g_hash_table_insert(pool->parts_by_group, kept, parts);
    }
    return parts;
}

// Returns how many faults one fault of the first view stands for.
static double scale_of(const struct tally *tally, const struct pool_plan *plan) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    if (plan->is_equal)
        return 1 / (double)MAX(tally->all.total.per_read, 1U);
    return view_counts_reads(tally) ? (double)facts->population / (double)MAX(facts->planned, 1U)
                                    : 1;
}

static void add_amount(struct pool_amounts *sum, enum outcome outcome, uint64_t faults,
                       double amount) {
    sum->faults[outcome] += faults;
    sum->all_faults += faults;
    sum->outcomes[outcome] += amount;
    sum->total += amount;
}

// Campaigns come in order, so this looks only at the last part.
static bool ends_with_campaign(const GArray *parts, unsigned campaign) {
    return parts->len > 0 && g_array_index(parts, struct part, parts->len - 1).campaign == campaign;
}

static struct part *part_of_campaign(GArray *parts, unsigned campaign) {
    if (!ends_with_campaign(parts, campaign))
        g_array_append_vals(parts, &(struct part){.campaign = campaign}, 1);
    return &g_array_index(parts, struct part, parts->len - 1);
}

static void add_to_parts(GArray *parts, unsigned campaign, const struct pool_plan *plan,
                         const struct tally *tally, const struct tally_row *row) {
    struct part *part = part_of_campaign(parts, campaign);
    part->failures = count_sum(&part->failures, &row->outcomes[OUTCOME_VF]);
    for (enum view view = 0; view < view_count(tally); view++) {
        double scale = view == VIEW_PER_READ ? scale_of(tally, plan) : 1;
        for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
            struct figure figure = view_estimate(tally, &row->outcomes[outcome], view);
            add_amount(&part->views[view], outcome, figure.faults, scale * (double)figure.amount);
        }
    }
}

static void add_row(struct pool *pool, const struct tally *tally, const struct tally_row *row) {
    const struct pool_plan *plan = pool->plan;
    add_to_parts(pool->parts, pool->campaigns->len, plan, tally, row);
    if (plan->grouping)
        add_to_parts(parts_of_group(pool, joined_name(plan->joins, row->name)),
                     pool->campaigns->len, plan, tally, row);
}

static void finish_part(struct part *part, const struct tally *tally,
                        const struct pool_plan *plan) {
    for (enum view view = 0; view < view_count(tally); view++) {
        double scale = view == VIEW_PER_READ ? scale_of(tally, plan) : 1;
        struct pool_amounts *amounts = &part->views[view];
        part->terms[view] = view_term(tally, &part->failures, view, scale, false);
        amounts->cycles = tally->campaign->facts.cycles;
        amounts->whole = scale * (double)view_estimate(tally, &tally->all.total, view).amount;
    }
}

static void add_to_label_group(struct pool *pool, const struct part *part,
                               const GPtrArray *labels) {
    const GPtrArray *keys = pool->plan->label_keys;
    g_autoptr(GPtrArray) shared = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) name = g_string_new(NULL);
    for (unsigned i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i], *value = labels_value(labels, key);
        g_autofree char *label = g_strconcat(key, "=", value ? value : no_value, NULL);
        text_append_item(name, ", ", keys->len > 1 ? label : label + strlen(key) + 1);
        if (value)
            g_ptr_array_add(shared, g_steal_pointer(&label));
    }
    const char *group = joined_name(pool->plan->joins, name->str);
    if (group != name->str)
        g_ptr_array_set_size(shared, 0);
    g_array_append_vals(parts_of_group(pool, group), part, 1);
    g_hash_table_insert(pool->labels_by_group, g_strdup(group), g_steal_pointer(&shared));
}

static void finish_campaign(struct pool *pool, const struct tally *tally) {
    const struct pool_plan *plan = pool->plan;
    unsigned campaign = pool->campaigns->len;
    struct part *all = part_of_campaign(pool->parts, campaign);
    finish_part(all, tally, plan);
    for (unsigned i = 0; plan->grouping && i < pool->groups->len; i++) {
        GArray *parts = parts_of_group(pool, pool->groups->pdata[i]);
        if (ends_with_campaign(parts, campaign))
            finish_part(part_of_campaign(parts, campaign), tally, plan);
    }
    if (plan->label_keys)
        add_to_label_group(pool, all, tally->campaign->labels);
    labels_add_keys(pool->keys, tally->campaign->labels);
    g_ptr_array_add(pool->labels, g_ptr_array_ref(tally->campaign->labels));
}

static bool check_tally(const struct pool *pool, const struct tally *tally, GError **error) {
    const char *name = tally->campaign->name, *view = view_name(tally, VIEW_PER_READ);
    if (!tally_is_complete(tally))
        return refuse(error,
                      "campaign '%s' is unfinished; run it again to finish it, or leave it out "
                      "with `campaign`",
                      name);
    return !pool->first_view || g_str_equal(pool->first_view, view) ||
           refuse(error,
                  "campaign '%s' has a %s view and '%s' a %s view, which cannot be added; choose "
                  "one kind with `campaign`",
                  (char *)pool->campaigns->pdata[0], pool->first_view, name, view);
}

static bool add_campaign(struct pool *pool, struct store *store, const char *name,
                         const struct pool_plan *plan, GError **error) {
    const struct grouping *grouping = plan->grouping ? plan->grouping : plan->filter;
    OWNED(tally) tally = tally_new();
    if (!tally_open(tally, store, name, error) ||
        (grouping && !tally_add_ranking(tally, store, grouping, error)))
        return false;
    if (plan->confidence > 0)
        tally->confidence = plan->confidence;
    if (plan->filter) {
        tally->ranking->filter =
            OWN(tally, ranking_new(plan->filter, tally->symboliser, plan->filter_patterns, error),
                ranking_free);
        if (!tally->ranking->filter)
            return false;
    }
    if (!tally_count(tally, store, NULL, NULL, error) || !check_tally(pool, tally, error))
        return false;
    if (!grouping)
        add_row(pool, tally, &tally->all);
    for (unsigned i = 0; grouping && i < tally->ranking->rows->len; i++)
        add_row(pool, tally, tally->ranking->rows->pdata[i]);
    finish_campaign(pool, tally);
    g_ptr_array_add(pool->campaigns, g_strdup(name));
    pool->first_view = view_name(tally, VIEW_PER_READ);
    pool->view_count = MIN(pool->view_count, view_count(tally));
    pool->confidence = view_least_confidence(tally, pool->confidence);
    return true;
}

static bool check_matches(const struct pool *pool, const struct pool_plan *plan, GError **error) {
    if (plan->filter &&
        pool_amounts(pool, POOL_ALL, POOL_ALL, pool->view_count - 1).all_faults == 0)
        return refuse(error, "`where` matches no fault; `by` %s lists the rows",
                      plan->filter->name);
    for (unsigned i = 0; plan->joins && i < plan->joins->len; i++) {
        const char *name = g_array_index(plan->joins, struct pool_join, i).name;
        if (!g_hash_table_contains(pool->parts_by_group, name))
            return refuse(error, "`join` %s matches no row; leave it out to see the rows", name);
    }
    return true;
}

// `terms` may be NULL.
static struct pool_amounts sum_parts(const GArray *parts, unsigned campaign, enum view view,
                                     GArray *terms) {
    struct pool_amounts sum = {0};
    for (unsigned i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (campaign != POOL_ALL && part->campaign != campaign)
            continue;
        for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            add_amount(&sum, outcome, part->views[view].faults[outcome],
                       part->views[view].outcomes[outcome]);
        if (terms)
            g_array_append_val(terms, part->terms[view]);
        sum.campaigns++;
        sum.cycles += part->views[view].cycles;
        sum.whole += part->views[view].whole;
    }
    return sum;
}

static double failures_in(const struct pool *pool, const char *const *group) {
    const GArray *parts = g_hash_table_lookup(pool->parts_by_group, *group);
    return sum_parts(parts, POOL_ALL, pool->view_count - 1, NULL).outcomes[OUTCOME_VF];
}

static int compare_worst_first(const void *a, const void *b, void *pool) {
    double of_a = failures_in(pool, a), of_b = failures_in(pool, b);
    return of_a == of_b ? order_of_texts(a, b) : of_a > of_b ? -1 : 1;
}

struct pool *pool_new(struct store *store, const char *const *names, const struct pool_plan *plan,
                      GError **error) {
    OWNED(pool)
    pool =
        OBJECT_NEW(pool, .plan = plan, .view_count = plan->is_equal ? VIEW_WEIGHTED : VIEW_COUNT);
    pool->campaigns = OWN_LIST(pool, g_free);
    pool->groups = OWN_LIST(pool, g_free);
    pool->labels = OWN_LIST(pool, g_ptr_array_unref);
    pool->keys = OWN_LIST(pool, g_free);
    pool->labels_by_group = OWN_TABLE(pool, g_ptr_array_unref);
    pool->parts = OWN_ARRAY(pool, struct part);
    pool->parts_by_group = OWN(pool, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
    for (; *names; names++)
        if (!add_campaign(pool, store, *names, plan, error))
            return NULL;
    if (plan->grouping && !plan->grouping->fixed_row)
        g_ptr_array_sort_with_data(pool->groups, compare_worst_first, pool);
    return check_matches(pool, plan, error) ? g_steal_pointer(&pool) : NULL;
}

// A campaign is a part of each group of faults, even of one that its sample has missed.
static void add_absent_campaigns(struct pool_amounts *sum, const struct pool *pool,
                                 const GArray *present, unsigned campaign, enum view view,
                                 GArray *terms) {
    for (unsigned i = 0, next = 0; i < pool->parts->len; i++) {
        const struct part *all = &g_array_index(pool->parts, struct part, i);
        if (next < present->len && g_array_index(present, struct part, next).campaign == i) {
            next++;
        } else if (campaign == POOL_ALL || campaign == i) {
            struct sum_term none = all->terms[view];
            none.sample.weight = none.sample.squares = 0;
            g_array_append_val(terms, none);
            sum->campaigns++;
            sum->cycles += all->views[view].cycles;
            sum->whole += all->views[view].whole;
        }
    }
}

struct pool_amounts pool_amounts(const struct pool *pool, unsigned campaign, unsigned group,
                                 enum view view) {
    const GArray *parts =
        group == POOL_ALL ? pool->parts
                          : g_hash_table_lookup(pool->parts_by_group, pool->groups->pdata[group]);
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(struct sum_term));
    struct pool_amounts sum = sum_parts(parts, campaign, view, terms);
    if (pool->plan->grouping)
        add_absent_campaigns(&sum, pool, parts, campaign, view, terms);
    sum.failure_limits = pool->confidence > 0
                             ? interval_of_sum((const struct sum_term *)terms->data, terms->len)
                             : (struct interval){NAN, NAN};
    return sum;
}

const char *pool_row_title(const struct pool *pool) {
    const GPtrArray *keys = pool->plan->label_keys;
    if (keys)
        return keys->len == 1 ? keys->pdata[0] : "group";
    return pool->plan->grouping ? pool->plan->grouping->name : "campaign";
}

const char *pool_group_value(const struct pool *pool, unsigned group, const char *key) {
    const char *name = pool->groups->pdata[group];
    if (pool->plan->label_keys->len == 1)
        return name; // It may be that of a join.
    const char *value = labels_value(g_hash_table_lookup(pool->labels_by_group, name), key);
    return value ? value : no_value;
}
