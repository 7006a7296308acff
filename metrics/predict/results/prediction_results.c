// The outcomes of one new input.
#include <math.h>

#include "base/number.h"
#include "metrics/predict/results/results.h"
#include "metrics/predict/validation.h"

enum { OUTCOMES, BASES };

struct answer {
    const struct predictor *predictor;
    enum method method;
    const struct prediction *prediction;
    struct bases *bases;
};

static struct interval limits_of(const struct answer *answer, enum outcome outcome) {
    return prediction_limits(answer->prediction, outcome, answer->bases->confidence);
}

static void print_record(const struct printer *out, const struct answer *answer) {
    const struct prediction *prediction = answer->prediction;
    double coverage =
        answer->bases->view->has_coverage ? 100 - prediction->percent[OUTCOME_VF] : NAN;
    g_autoptr(GPtrArray) input = bases_target_input(answer->bases);
    struct table *table = table_new(out, TABLE_RECORD);
    table_text(table_field(table, "method"), method_names[answer->method]);
    table_text(table_field(table, "bases"), prediction->bases);
    table_real(table_field(table, "distance"), prediction->distance);
    table_flag(table_field(table, "extrapolates"), prediction->extrapolates);
    table_real(table_field(table, "unseen"), 100 * answer->predictor->unseen);
    table_real(table_field(table, "coverage"), coverage);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        table_real(table_field(table, outcome_name(outcome)), prediction->percent[outcome]);
    table_real(table_field(table, "VF_low"), limits_of(answer, OUTCOME_VF).low);
    table_real(table_field(table, "VF_high"), limits_of(answer, OUTCOME_VF).high);
    table_messages(table_field(table, "input"), input);
    result_add_caveats(table, answer->bases);
    table_amount(table_field(table, "weighted_VF"), prediction->weighted_failures);
    table_finish(table);
}

static void print_coverage(const struct printer *out, const struct answer *answer) {
    struct interval limits = limits_of(answer, OUTCOME_VF);
    if (!answer->bases->view->has_coverage) {
        print(out, "\n");
        print_message(
            out, "Coverage is per read, so it needs bases of single faults with `trigger` read, "
                 "exhaustive or with `sampling` read.");
        return;
    }
    print(out, "\nCoverage: %.2f%%", 100 - answer->prediction->percent[OUTCOME_VF]);
    if (!isnan(limits.low))
        print(out, " (%.2f%% to %.2f%%)", 100 - limits.high, 100 - limits.low);
    print(out, "\n");
}

static void print_outcomes(const struct printer *out, const struct answer *answer) {
    const struct prediction *prediction = answer->prediction;
    bool has_limits = prediction->variance > 0;
    g_autoptr(GPtrArray) input = bases_target_input(answer->bases);
    for (unsigned i = 0; i < input->len; i++)
        print_labelled_message(out, i == 0 ? "Input" : "", "%s", (char *)input->pdata[i]);
    print_labelled(out, "Method", "%s", method_names[answer->method]);
    print_labelled(out, "Bases", "%s", prediction->bases);
    if (!isnan(prediction->distance))
        print_labelled(out, "Distance", "%.2f", prediction->distance);
    print(out, "\nPredicted, in percent %s\n", answer->bases->view->words);
    if (has_limits)
        print(out,
              "Low and high are %g%% limits for the bases' sampling, without the method's own "
              "error.\n",
              100 * answer->bases->confidence);
    print(out, "\n");
    struct table *table = table_new(out, TABLE_ROWS);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        table_text(table_row(table, "outcome"), outcome_name(outcome));
        table_real(table_field(table, "%"), prediction->percent[outcome]);
        if (has_limits) {
            table_real(table_field(table, "low %"), limits_of(answer, outcome).low);
            table_real(table_field(table, "high %"), limits_of(answer, outcome).high);
        }
    }
    table_finish(table);
    print_coverage(out, answer);
    if (answer->bases->has_weights)
        print_message(out, "Weighted value failures: %s bit-cycles%s",
                      GROUPED((uint64_t)round(prediction->weighted_failures)),
                      answer->bases->flows->len >= VALIDATION_FEWEST_BASES
                          ? "; `validate` gives the error"
                          : "");
}

static void print_bases(const struct printer *out, const struct answer *answer,
                        enum outcome shown) {
    bool is_text = out->format == FORMAT_TEXT;
    g_autofree char *share = g_strconcat(outcome_name(shown), is_text ? " %" : "", NULL);
    const struct predictor *predictor = answer->predictor;
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i < predictor->bases->len; i++) {
        const struct flow *base = flow_at(predictor->bases, i);
        table_text(table_row(table, "base"), base->name);
        table_real(table_field(table, "distance"),
                   predictor->bases->len > 1 ? predictor->distances[i] : NAN);
        table_real(table_field(table, is_text ? "weight %" : "weight"),
                   100 * answer->prediction->weights[i]);
        table_real(table_field(table, share), fault_counts_percent(&base->all, shown));
        result_add_caveats(table, answer->bases);
    }
    table_finish(table);
}

static void add_caveats(const struct answer *answer) {
    const char *why = answer->predictor->why_extrapolating;
    bases_check_weighted_noise(answer->bases);
    if (why)
        text_list_add(answer->bases->caveats,
                      "extrapolating, as the input %s; add a base that is more like it", why);
    if (answer->predictor->unseen >= 0.01)
        text_list_add(answer->bases->caveats,
                      "%.0f%% of the input's run is in instructions that no base executes; add a "
                      "base that does",
                      100 * answer->predictor->unseen);
}

static struct plot *draw(const struct answer *answer) {
    const struct flow *nearest = flow_at(answer->predictor->bases, answer->predictor->nearest);
    g_autofree char *y_title = g_strconcat("% ", answer->bases->view->words, NULL);
    struct plot *plot = plot_new("The prediction and its nearest base", "outcome", y_title);
    plot_series(plot, "predicted", PLOT_BARS);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        plot_category(plot, outcome_name(outcome));
        plot_point(plot, outcome, answer->prediction->percent[outcome], NULL);
    }
    plot_series(plot, nearest->name, PLOT_BARS);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        plot_point(plot, outcome, fault_counts_percent(&nearest->all, outcome), NULL);
    return plot;
}

static void print_answer(const struct printer *out, const struct answer *answer,
                         const struct result_request *request) {
    if (result_shows(request, OUTCOMES))
        (out->format == FORMAT_TEXT ? print_outcomes : print_record)(out, answer);
    if (request->table == ALL_TABLES)
        print(out, "\n");
    if (result_shows(request, BASES))
        print_bases(out, answer, request->outcome);
}

bool print_prediction(const struct printer *out, struct result_request *request, GError **error) {
    const struct config *config = request->bases->asked;
    bool has_one_base = config->predict.base != NULL;
    unsigned method = has_one_base ? METHOD_NEAREST : METHOD_PROFILE;
    if (!setting_choose(config->predict.method, method_names, &method, error) ||
        !result_choose_table(out, request, NAMES("outcomes", "bases", BASE_TABLE_NAMES), error))
        return false;
    if (method == METHOD_LINEAR)
        return refuse(error, "a line needs a label to run over; say which, as in `linear` length");
    if (method == METHOD_PAIR && has_one_base)
        return refuse(error, "`method` pair needs two bases; leave it or `base` out");
    OWNED(flow) target = bases_target(request->bases, error);
    if (!target || !bases_load(request->bases, BASE_SIGNATURE, error))
        return false;
    OWNED(predictor)
    predictor = has_one_base ? predictor_of_one_base(request->bases->flows, target)
                             : predictor_new(request->bases->flows, target, NULL, error);
    OWNED(prediction) prediction = predictor ? predictor_run(predictor, method, error) : NULL;
    if (!prediction ||
        (!has_one_base && !bases_check_variation(request->bases, predictor->pca->varying, error)))
        return false;
    if (has_one_base)
        prediction->distance = NAN;
    struct answer answer = {predictor, method, prediction, request->bases};
    add_caveats(&answer);
    print_answer(out, &answer, request);
    if (!has_one_base)
        result_show_map(out, request, predictor->pca, target);
    request->plots->result = draw(&answer);
    return true;
}
