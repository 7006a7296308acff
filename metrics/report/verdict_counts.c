#include "metrics/report/verdict_counts.h"

struct verdict_counts *verdict_counts_new(const struct verdict_kind *kinds, unsigned kind_count) {
    struct verdict_counts *counts = g_new0(struct verdict_counts, 1);
    counts->kind_count = kind_count;
    for (unsigned i = 0; i < kind_count; i++)
        counts->outcome_of_kind[i] = kinds[i].outcome;
    for (unsigned i = 0; i < G_N_ELEMENTS(counts->latencies); i++)
        counts->latencies[i] = (struct latencies){histogram_new(), histogram_new()};
    return counts;
}

void verdict_counts_free(struct verdict_counts *counts) {
    for (unsigned i = 0; counts && i < G_N_ELEMENTS(counts->latencies); i++) {
        histogram_free(counts->latencies[i].instructions);
        histogram_free(counts->latencies[i].cycles);
    }
    g_free(counts);
}

static void add_latency(const struct verdict_counts *counts, const struct site *site,
                        const struct verdict *verdict) {
    enum outcome outcome = counts->outcome_of_kind[verdict->kind];
    if (!outcome_is_detection(outcome))
        return;
    const struct latencies *latencies =
        &counts->latencies[outcome == OUTCOME_DHW ? DETECTOR_HARDWARE : DETECTOR_SOFTWARE];
    histogram_add(latencies->instructions, verdict->time - site->time, 1);
    histogram_add(latencies->cycles, verdict->cycle - site->cycle, 1);
}

void verdict_counts_add(struct verdict_counts *counts, const struct site *site,
                        const struct verdict *verdicts) {
    uint8_t faults_of_kind[VERDICT_KIND_LIMIT] = {0};
    for (unsigned bit = 0; bit < site->bits; bit++) {
        faults_of_kind[verdicts[bit].kind]++;
        if (site->is_per_read)
            add_latency(counts, site, &verdicts[bit]);
    }
    count_add(&counts->total, site, site->bits);
    for (unsigned kind = 0; kind < counts->kind_count; kind++) {
        if (!faults_of_kind[kind])
            continue;
        count_add(&counts->kinds[kind], site, faults_of_kind[kind]);
        count_add(&counts->outcomes[counts->outcome_of_kind[kind]], site, faults_of_kind[kind]);
    }
}
