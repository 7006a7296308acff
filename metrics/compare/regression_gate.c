#include "metrics/compare/regression_gate.h"

#include <math.h>

#include "base/number.h"
#include "metrics/compare/conclusion.h"

struct check {
    double allowance;
    struct gate_log *log;
    const char *subject;
};

static void check_contrast(const struct check *check, const char *what,
                           const struct contrast *contrast) {
    const long double *amounts = contrast->amounts;
    struct interval limits = contrast->ratio_limits;
    bool is_sampled =
        !isnan(contrast->limits[SIDE_BEFORE].low) || !isnan(contrast->limits[SIDE_AFTER].low);
    bool is_worse = (is_sampled ? limits.low : contrast->ratio) > 1 + check->allowance;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s is %sworse: its %s went from %s to %s bit-cycles", check->subject,
                    is_worse     ? ""
                    : is_sampled ? "not shown to be "
                                 : "not ",
                    what, GROUPED((uint64_t)roundl(amounts[SIDE_BEFORE])),
                    GROUPED((uint64_t)roundl(amounts[SIDE_AFTER])));
    if (is_sampled && limits.high > limits.low)
        g_string_append_printf(text, ", a ratio between %.3g and %.3g", limits.low, limits.high);
    if (check->allowance > 0)
        g_string_append_printf(text, ", with `allow` %g%%", 100 * check->allowance);
    g_autofree char *name = g_strconcat(what, " are no worse", NULL);
    gate_log_add(check->log, (struct gate_result){check->subject, name, !is_worse, text->str});
}

static void fail_without_verdict(const struct check *check, const char *why) {
    g_autofree char *text = g_strdup_printf("%s has no verdict: %s", check->subject, why);
    gate_log_add(check->log, (struct gate_result){check->subject, "is comparable", false, text});
}

static void check_pair(struct check check, const char *before, const char *after,
                       const struct study_row *row) {
    g_autofree char *subject = g_strdup_printf("'%s' against '%s'", after, before);
    check.subject = subject;
    if (row->is_blocked) {
        fail_without_verdict(&check, row->caveats);
        return;
    }
    check_contrast(&check, "value failures", &row->failures);
    check_contrast(&check, "value failures and hangs", &row->undetected);
}

void regression_check_pair(const struct comparison *comparison, double allowance,
                           struct gate_log *log) {
    g_autofree char *caveats = verdict_caveats(comparison);
    check_pair((struct check){allowance, log, NULL},
               comparison->tallies[SIDE_BEFORE]->campaign->name,
               comparison->tallies[SIDE_AFTER]->campaign->name,
               &(struct study_row){.failures = comparison->outcomes[OUTCOME_VF],
                                   .undetected = comparison->undetected,
                                   .is_blocked = comparison->blocking_caveat != NULL,
                                   .caveats = caveats});
}

void regression_check_study(const struct study *study, double allowance, struct gate_log *log) {
    const struct pairing *pairing = study->pairing;
    for (unsigned i = 0; i < study->pairs->len; i++) {
        const struct study_row *row = study_pair(study, i);
        check_pair((struct check){allowance, log, NULL}, row->pair->names[SIDE_BEFORE],
                   row->pair->names[SIDE_AFTER], row);
    }
    // Many small samples can show together what none shows alone.
    for (unsigned i = 0; study->confidence > 0 && i < study->totals->len; i++) {
        g_autofree char *subject =
            g_strdup_printf("the total of '%s'", (char *)pairing->variants->pdata[i]);
        if (study_total(study, i)->pairs > 1)
            check_contrast(&(struct check){allowance, log, subject}, "value failures",
                           &study_total(study, i)->failures);
    }
    for (unsigned i = 0; i < pairing->unpaired->len; i++) {
        const struct unpaired_campaign *alone =
            &g_array_index(pairing->unpaired, struct unpaired_campaign, i);
        g_autofree char *subject = g_strdup_printf("'%s'", alone->name);
        if (alone->side == SIDE_BEFORE)
            fail_without_verdict(&(struct check){allowance, log, subject}, alone->why);
    }
}
