#include "metrics/report/tally.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "inject/analysis/margin.h"
#include "metrics/report/observed.h"

struct counter {
    struct tally *tally;
    const struct program *program;
    const GArray *task_switches;
    GHashTable *row_by_key, *row_by_name, *passes_by_key;
    struct count kinds[VERDICT_KIND_LIMIT];
    struct sorter *sorter;
    GError *error; // The sorter's first.
};

static struct tally_row *row_named(struct counter *counter, const char *name) {
    struct tally_row *row = g_hash_table_lookup(counter->row_by_name, name);
    if (!row) {
        row = g_new0(struct tally_row, 1);
        row->name = g_strdup(name);
        g_ptr_array_add(counter->tally->rows, row);
        g_hash_table_insert(counter->row_by_name, row->name, row);
    }
    return row;
}

static struct tally_row *row_of(struct counter *counter, const struct grouped_fault *fault) {
    const struct grouping *grouping = counter->tally->grouping;
    uint64_t key = grouping->key(fault);
    struct tally_row *row = g_hash_table_lookup(counter->row_by_key, &key);
    if (!row) {
        g_autofree char *name = grouping->row(counter->program, fault);
        row = row_named(counter, name);
        g_hash_table_insert(counter->row_by_key, g_memdup2(&key, sizeof key), row);
    }
    return row;
}

static bool passes_filter(struct counter *counter, const struct grouped_fault *fault) {
    const struct tally_filter *filter = counter->tally->filter;
    if (!filter)
        return true;
    uint64_t key = filter->grouping->key(fault);
    void *match = NULL;
    if (!g_hash_table_lookup_extended(counter->passes_by_key, &key, NULL, &match)) {
        g_autofree char *name = filter->grouping->row(counter->program, fault);
        for (char **pattern = filter->patterns; *pattern && !match; pattern++)
            match = fnmatch(*pattern, name, FNM_CASEFOLD) == 0 ? *pattern : NULL;
        g_hash_table_insert(counter->passes_by_key, g_memdup2(&key, sizeof key), match);
    }
    return match != NULL;
}

static void add_to_row(struct tally_row *row, const struct site *site,
                       const unsigned faults[OUTCOME_COUNT]) {
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        count_add(&row->outcomes[outcome], site, faults[outcome]);
        count_add(&row->total, site, faults[outcome]);
    }
}

// The bits from `first` up to `end` are in one row.
static void count_bits(struct counter *counter, const struct site *site,
                       const struct verdict *verdicts, unsigned first, unsigned end) {
    const struct verdict_kind *kinds = counter->tally->campaign->kinds;
    unsigned faults[OUTCOME_COUNT] = {0};
    for (unsigned i = first; i < end; i++)
        faults[kinds[verdicts[i].kind].outcome]++;
    add_to_row(&counter->tally->all, site, faults);
    struct grouped_fault fault = {site, site->first_bit + first, &kinds[verdicts[first].kind],
                                  counter->task_switches};
    if (counter->tally->grouping && passes_filter(counter, &fault))
        add_to_row(row_of(counter, &fault), site, faults);
}

static void count_verdict(struct counter *counter, const struct site *site,
                          const struct verdict *verdict) {
    enum outcome outcome = counter->tally->campaign->kinds[verdict->kind].outcome;
    count_add(&counter->kinds[verdict->kind], site, 1);
    if (!outcome_is_detection(outcome) || !site->is_per_read)
        return;
    const struct latencies *latencies =
        &counter->tally->latencies[outcome == OUTCOME_DHW ? DETECTOR_HARDWARE : DETECTOR_SOFTWARE];
    histogram_add(latencies->instructions, verdict->time - site->time, 1);
    histogram_add(latencies->cycles, verdict->cycle - site->cycle, 1);
}

static void count_site(void *context, const struct site *stored, const struct verdict *verdicts) {
    struct counter *counter = context;
    const struct grouping *grouping = counter->tally->grouping;
    struct site site = *stored;
    // Its weight was its chance of being drawn, and must not count twice.
    if (counter->tally->campaign->facts.is_by_weight)
        site.weight = 1;
    const struct tally_filter *filter = counter->tally->filter;
    bool splits =
        (grouping && grouping->splits_sites) || (filter && filter->grouping->splits_sites);
    unsigned step = splits ? 1 : site.bits;
    for (unsigned first = 0; first < site.bits; first += step)
        count_bits(counter, &site, verdicts, first, first + step);
    for (unsigned bit = 0; bit < site.bits; bit++)
        count_verdict(counter, &site, &verdicts[bit]);
    if (!counter->error)
        sorter_add(counter->sorter, &site, &counter->error);
}

static void add_fixed_rows(struct counter *counter) {
    const struct grouping *grouping = counter->tally->grouping;
    for (unsigned i = 0; grouping && grouping->fixed_row && grouping->fixed_row(i); i++)
        row_named(counter, grouping->fixed_row(i));
}

static int compare_worst_first(const void *left, const void *right) {
    const struct tally_row *const *a = left, *const *b = right;
    const struct count *a_failures = &(*a)->outcomes[OUTCOME_VF];
    const struct count *b_failures = &(*b)->outcomes[OUTCOME_VF];
    if (a_failures->weight != b_failures->weight)
        return a_failures->weight > b_failures->weight ? -1 : 1;
    if (a_failures->faults != b_failures->faults)
        return a_failures->faults > b_failures->faults ? -1 : 1;
    return strcmp((*a)->name, (*b)->name);
}

static void list_details(const struct counter *counter) {
    const struct stored_campaign *campaign = counter->tally->campaign;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        for (unsigned i = 0; i < campaign->kind_count; i++) {
            struct fault_class class = {outcome_name(outcome), campaign->kinds[i].detail, NULL,
                                        counter->kinds[i]};
            if (campaign->kinds[i].outcome == outcome && class.name &&
                (class.count.faults > 0 || outcome == OUTCOME_NI))
                g_array_append_val(counter->tally->details, class);
        }
    }
}

static void join_latencies(struct tally *tally) {
    const struct latencies *either = &tally->latencies[DETECTOR_EITHER];
    for (const struct latencies *part = tally->latencies; part < either; part++) {
        histogram_add_all(either->instructions, part->instructions);
        histogram_add_all(either->cycles, part->cycles);
    }
}

static bool count_sites(struct store *store, struct counter *counter, GError **error) {
    struct tally *tally = counter->tally;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) passes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    counter->passes_by_key = passes;
    counter->row_by_key = by_key;
    counter->row_by_name = by_name;
    add_fixed_rows(counter);
    unsigned fixed = tally->rows->len;
    bool is_read = reader_sites(store, tally->campaign, count_site, counter, error);
    g_autoptr(GError) sorter_error = counter->error;
    if (is_read && sorter_error)
        g_propagate_error(error, g_error_copy(sorter_error));
    if (!is_read || sorter_error)
        return false;
    if (tally->rows->len > fixed)
        qsort(&tally->rows->pdata[fixed], tally->rows->len - fixed, sizeof(void *),
              compare_worst_first);
    list_details(counter);
    join_latencies(tally);
    return true;
}

static struct program *stored_program(struct store *store, const struct stored_campaign *campaign,
                                      GError **error) {
    OWNED(options) options = reader_options(store, campaign, error);
    const struct option_value *option = options ? options_find(options, "program") : NULL;
    return option ? program_open(option->text, option->file, error) : NULL;
}

static bool count_in_groups(struct store *store, struct counter *counter, GError **error) {
    const struct tally *tally = counter->tally;
    OWNED(program) program = stored_program(store, tally->campaign, error);
    g_autoptr(GArray) switches = program ? reader_tasks(store, tally->campaign, error) : NULL;
    if (!switches)
        return false;
    bool needs_tasks =
        tally->grouping->needs_tasks || (tally->filter && tally->filter->grouping->needs_tasks);
    if (needs_tasks && switches->len == 0)
        return refuse(error,
                      "campaign '%s' does not know its tasks; run it again with --replace and "
                      "--task-id VARIABLE, such as OSPrioCur",
                      tally->campaign->name);
    counter->program = program;
    counter->task_switches = switches;
    return count_sites(store, counter, error);
}

static bool count_campaign(struct store *store, struct tally *tally, GError **error) {
    const struct options *settings = tally->campaign->settings;
    if (!options_number(settings, "faults", 1, UINT32_MAX, &tally->faults_per_run, error) ||
        !options_share(settings, "confidence", LEAST_CONFIDENCE, MOST_CONFIDENCE,
                       &tally->confidence, error))
        return false;
    OWNED(sorter) sorter = sorter_new(store, tally->campaign, tally->observations, error);
    struct counter counter = {.tally = tally, .sorter = sorter};
    return sorter && (tally->grouping ? count_in_groups : count_sites)(store, &counter, error);
}

static void free_row(void *data) {
    struct tally_row *row = data;
    g_free(row->name);
    g_free(row);
}

struct tally *tally_campaign(struct store *store, const char *name, const struct grouping *grouping,
                             GError **error) {
    return tally_filtered(store, name, grouping, NULL, error);
}

struct tally *tally_filtered(struct store *store, const char *name, const struct grouping *grouping,
                             const struct tally_filter *filter, GError **error) {
    OWNED(tally) tally = g_new(struct tally, 1);
    *tally = (struct tally){
        .campaign = reader_campaign(store, name, error),
        .grouping = grouping,
        .filter = filter,
        .faults_per_run = 1,
        .confidence = DEFAULT_CONFIDENCE,
        .rows = g_ptr_array_new_with_free_func(free_row),
        .details = g_array_new(false, false, sizeof(struct fault_class)),
        .observations = g_array_new(false, false, sizeof(struct fault_class)),
    };
    for (unsigned i = 0; i < DETECTOR_COUNT; i++)
        tally->latencies[i] = (struct latencies){histogram_new(), histogram_new()};
    return tally->campaign && count_campaign(store, tally, error) ? g_steal_pointer(&tally) : NULL;
}

void tally_free(struct tally *tally) {
    if (!tally)
        return;
    stored_campaign_free(tally->campaign);
    g_ptr_array_unref(tally->rows);
    g_array_unref(tally->details);
    g_array_unref(tally->observations);
    for (unsigned i = 0; i < DETECTOR_COUNT; i++) {
        histogram_free(tally->latencies[i].instructions);
        histogram_free(tally->latencies[i].cycles);
    }
    g_free(tally);
}

bool tally_is_complete(const struct tally *tally) {
    return tally->all.total.faults == tally->campaign->facts.planned;
}

const struct fault_class *tally_find_class(const GArray *classes, const char *subject,
                                           const char *name) {
    for (unsigned i = 0; i < classes->len; i++) {
        const struct fault_class *class = &g_array_index(classes, struct fault_class, i);
        if (g_str_equal(class->subject, subject) && g_str_equal(class->name, name))
            return class;
    }
    return NULL;
}
