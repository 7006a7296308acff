#include "metrics/report/pass_fail_gate.h"

#include "base/number.h"
#include "metrics/report/sample_size.h"
#include "metrics/safety/safety_notes.h"

static bool read_threshold(void *context, struct setting *setting, GError **error) {
    struct gate *gate = context;
    const char *text = setting->text;
    if (g_regex_match_simple("^(100|\\d{0,2}\\.\\d+|\\d{1,2}) ?%$", text, G_REGEX_RAW, 0)) {
        gate->percent = g_ascii_strtod(text, NULL);
        return true;
    }
    uint64_t count;
    if (g_regex_match_simple("FIT *$", text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return (fit_parse(text, &gate->fit) && !isinf(gate->fit)) ||
               refuse(error, "give a rate like 10FIT or 0.25FIT");
    if (number_parse(text, &count))
        gate->count = (double)count;
    else if (g_regex_match_simple("^\\d(\\.\\d+)?[eE]\\d{1,2}$", text, G_REGEX_RAW, 0))
        gate->count = g_ascii_strtod(text, NULL);
    else
        return refuse(
            error,
            "give a weighted count like 250000, a per-read share like 2.5%%, or a rate like 10FIT");
    return true;
}

bool gate_read(struct setting_list thresholds, struct gate *gate, GError **error) {
    *gate = (struct gate){INFINITY, INFINITY, INFINITY};
    return settings_resolve(thresholds, read_threshold, gate, error);
}

enum unit { UNIT_PERCENT, UNIT_COUNT };

struct check {
    const struct tally *tally;
    enum unit unit;
    double threshold;
};

// The limits of an exhaustive campaign are its value.
//
// Without weights, a count is of the faults that the sample was drawn from. Runs with several
// faults have no such number, so there it is of the runs.
static struct estimate estimate_failures(const struct tally *tally, enum unit unit) {
    const struct count *failures = &tally->all.outcomes[OUTCOME_VF];
    const struct campaign_facts *facts = &tally->campaign->facts;
    struct figure share = view_figure(tally, failures, VIEW_PER_READ);
    struct estimate estimate = {share.percent, share.percent_limits};
    if (unit == UNIT_COUNT && !view_why_unweighted(tally)) {
        struct figure weighted = view_figure(tally, failures, VIEW_WEIGHTED);
        estimate = (struct estimate){(double)roundl(weighted.amount), weighted.amount_limits};
    } else if (unit == UNIT_COUNT) {
        double scale =
            (double)(tally->faults_per_run > 1 ? facts->planned : facts->population) / 100;
        estimate = (struct estimate){
            round(share.percent * scale),
            {share.percent_limits.low * scale, share.percent_limits.high * scale}};
    }
    if (!view_has_limits(tally))
        estimate.limits = (struct interval){estimate.value, estimate.value};
    return estimate;
}

static bool would_decide(const void *context, uint64_t samples) {
    const struct check *check = context;
    struct projection larger;
    projection_init(&larger, check->tally, samples, false);
    struct interval limits = estimate_failures(&larger.tally, check->unit).limits;
    return limits.high <= check->threshold || limits.low > check->threshold;
}

static char *describe(double number, enum unit unit) {
    return unit == UNIT_PERCENT ? g_strdup_printf("%g%%", number)
                                : g_strdup(GROUPED((uint64_t)round(number)));
}

static char *describe_failures(const struct check *check, double number) {
    g_autofree char *text = describe(number, check->unit);
    if (check->unit == UNIT_PERCENT)
        return g_strdup_printf("%s value failures", text);
    const char *unit = !view_why_unweighted(check->tally) ? "bit-cycles"
                       : check->tally->faults_per_run > 1 ? "runs"
                                                          : "faults";
    return g_strdup_printf("value failures in %s %s", text, unit);
}

static char *advise(const struct check *check) {
    const struct tally *tally = check->tally;
    if (tally->faults_per_run > 1)
        return g_strdup(
            "more runs would raise that count, so set the threshold by its upper limit");
    uint64_t samples = sample_size_needed(tally->all.total.faults, would_decide, check);
    if (!sample_size_is_feasible(tally, samples))
        return g_strdup("the threshold is too near the estimate for any sample to decide");
    g_autofree char *command = sample_size_command(tally, samples, false);
    if (sample_size_takes_all(tally, samples))
        return g_strdup_printf("all %s faults would decide: %s",
                               GROUPED(tally->campaign->facts.population), command);
    return g_strdup_printf("%s samples should decide: %s", GROUPED(samples), command);
}

static char *judge(const struct check *check, const char *threshold, bool *has_passed) {
    const char *name = check->tally->campaign->name;
    if (!tally_is_complete(check->tally))
        return g_strdup_printf(
            "campaign '%s' is unfinished, so it cannot pass `fail-above`; finish it", name);
    struct estimate estimate = estimate_failures(check->tally, check->unit);
    g_autofree char *failures = describe_failures(check, estimate.value);
    *has_passed = estimate.limits.high <= check->threshold;
    if (*has_passed || estimate.limits.low > check->threshold)
        return g_strdup_printf("campaign '%s' has %s, which is %s %s", name, failures,
                               *has_passed ? "within" : "above", threshold);
    g_autofree char *low = describe(estimate.limits.low, check->unit);
    g_autofree char *high = describe(estimate.limits.high, check->unit);
    g_autofree char *advice = advise(check);
    return g_strdup_printf(
        "campaign '%s' has %s by its sample, whose %g%% confidence limits are %s and %s, "
        "so it may be above %s; %s",
        name, failures, 100 * check->tally->confidence, low, high, threshold, advice);
}

// A check keeps its name when its threshold changes, so that a CI server keeps its history.
static void run_check(const struct check *check, struct gate_log *log) {
    if (isinf(check->threshold))
        return;
    bool has_passed = false;
    g_autofree char *threshold = describe(check->threshold, check->unit);
    g_autofree char *message = judge(check, threshold, &has_passed);
    gate_log_add(log, (struct gate_result){check->tally->campaign->name,
                                           check->unit == UNIT_PERCENT ? "share of value failures"
                                                                       : "count of value failures",
                                           has_passed, message});
}

// The share of runs that fail depends on how the faults were chosen, so a percentage is accepted
// only for faults chosen per read.
static bool check_has_share(const struct tally *tally, GError **error) {
    if (view_counts_reads(tally) && tally->all.total.per_read > 0)
        return true;
    struct check check = {tally, UNIT_COUNT, 0};
    g_autofree char *most =
        describe_failures(&check, ceil(estimate_failures(tally, UNIT_COUNT).limits.high));
    return refuse(error,
                  "a percentage in `fail-above` is the share of value failures per read, and "
                  "campaign '%s' did not choose its faults by their reads; give a count instead "
                  "(at its upper limit, it has %s)",
                  tally->campaign->name, most);
}

bool gate_check(const struct gate *gate, const struct tally *tally, struct gate_log *log,
                GError **error) {
    if (!isinf(gate->percent) && tally_is_complete(tally) && !check_has_share(tally, error))
        return false;
    run_check(&(struct check){tally, UNIT_PERCENT, gate->percent}, log);
    run_check(&(struct check){tally, UNIT_COUNT, gate->count}, log);
    return true;
}

static void describe_rate(GString *text, const struct safety_analysis *analysis, double threshold) {
    const struct storage_row *total = &analysis->total;
    struct estimate residual = total->amounts[AMOUNT_RESIDUAL];
    double unassessed = total->amounts[AMOUNT_UNASSESSED].value;
    g_string_append_printf(text, " has a residual rate of %s FIT", SIGNIFICANT(residual.value));
    if (analysis->confidence > 0)
        g_string_append_printf(text, " (at most %s, at %g%% confidence)",
                               SIGNIFICANT(residual.limits.high), 100 * analysis->confidence);
    if (unassessed > 0)
        g_string_append_printf(text, " and %s FIT that are not assessed", SIGNIFICANT(unassessed));
    bool is_within = safety_worst_residual(total) <= threshold;
    bool is_above = fmin(residual.value, residual.limits.low) > threshold;
    g_string_append_printf(text, ", which %s %g FIT",
                           is_within  ? "is within"
                           : is_above ? "is above"
                                      : "may be above",
                           threshold);
    if (!is_within && !is_above)
        g_string_append(text, fmax(residual.value, residual.limits.high) > threshold
                                  ? "; take more `samples`"
                                  : "; widen `targets` or the scope");
}

void gate_check_rate(const struct gate *gate, const struct safety_analysis *analysis,
                     struct gate_log *log) {
    if (isinf(gate->fit))
        return;
    g_autofree char *unrated = safety_unrated_parts(analysis);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s '%s'", analysis->members->len > 1 ? "pool" : "campaign",
                    analysis->name);
    if (unrated)
        g_string_append_printf(
            text, " uses storage that has no `rate`: %s; give each one, even if it is 0", unrated);
    else
        describe_rate(text, analysis, gate->fit);
    gate_log_add(
        log, (struct gate_result){analysis->name, "residual failure rate",
                                  !unrated && safety_worst_residual(&analysis->total) <= gate->fit,
                                  text->str});
}
