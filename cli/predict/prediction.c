// The outcomes of one new input.
#include <stdio.h>

#include "cli/output.h"
#include "cli/predict/answers.h"

enum { TABLE_OUTCOMES, TABLE_BASES, TABLE_ALL };

struct answer {
    const struct predictor *predictor;
    enum method method;
    const struct prediction *prediction;
    enum format format;
    const char *view;
};

static void print_record(const struct answer *answer) {
    struct column columns[OUTCOME_COUNT + 7] = {{.name = "method"},   {.name = "bases"},
                                                {.name = "distance"}, {.name = "extrapolates"},
                                                {.name = "unseen"},   {.name = "coverage"}};
    const struct prediction *prediction = answer->prediction;
    int decimals = decimals_for(answer->format);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        columns[6 + outcome].name = outcome_name(outcome);
    g_autofree char *bases = prediction_name_bases(prediction, answer->predictor->bases);
    OWNED(table) table = table_new(answer->format, TABLE_RECORD, columns);
    table_text(table, method_names[answer->method]);
    table_text(table, bases);
    table_real(table, prediction->distance, decimals);
    table_flag(table, answer->predictor->why_extrapolating != NULL);
    table_real(table, 100 * prediction->unseen, decimals);
    table_real(table, 100 - prediction->percent[OUTCOME_VF], decimals);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        table_real(table, prediction->percent[outcome], decimals);
    table_finish(table);
}

static void print_outcomes(const struct answer *answer) {
    static const struct column columns[] = {{.name = "outcome"}, {"%", true, 0}, {0}};
    const struct prediction *prediction = answer->prediction;
    g_autofree char *bases = prediction_name_bases(prediction, answer->predictor->bases);
    print_labelled("Method", "%s", method_names[answer->method]);
    print_labelled("Bases", "%s", bases);
    print_labelled("Distance", "%.2f", prediction->distance);
    printf("\nPredicted %s\n\n", answer->view);
    OWNED(table) table = table_new(FORMAT_TEXT, TABLE_ROWS, columns);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        table_text(table, outcome_name(outcome));
        table_real(table, prediction->percent[outcome], decimals_for(FORMAT_TEXT));
    }
    table_finish(table);
    printf("\nCoverage: %.2f%%\n", 100 - prediction->percent[OUTCOME_VF]);
}

static void print_bases(const struct answer *answer, enum outcome shown) {
    bool is_text = answer->format == FORMAT_TEXT;
    g_autofree char *share = g_strconcat(outcome_name(shown), is_text ? " %" : "", NULL);
    const struct column columns[] = {{.name = "base"},
                                     {"distance", true, 0},
                                     {is_text ? "weight %" : "weight", true, 0},
                                     {share, true, 0},
                                     {0}};
    const struct predictor *predictor = answer->predictor;
    int decimals = decimals_for(answer->format);
    OWNED(table) table = table_new(answer->format, TABLE_ROWS, columns);
    for (unsigned i = 0; i < predictor->bases->len; i++) {
        const struct flow *base = flow_at(predictor->bases, i);
        table_text(table, base->name);
        table_real(table, predictor->distances[i], decimals);
        table_real(table, 100 * answer->prediction->weights[i], decimals);
        table_real(table, yield_percent(&base->all, shown), decimals);
    }
    table_finish(table);
}

static void print_doubts(const struct answer *answer) {
    const char *why = answer->predictor->why_extrapolating;
    if (why)
        print_warning("extrapolating, as the input %s; add a base that is more like it", why);
    if (answer->prediction->unseen >= 0.01)
        print_warning("%.0f%% of the input's run is in instructions that no base executes; add a "
                      "base that does",
                      100 * answer->prediction->unseen);
}

static bool save_plot(const struct answer *answer, const char *path, GError **error) {
    const struct flow *nearest = flow_at(answer->predictor->bases, answer->predictor->nearest);
    g_autofree char *y_title = g_strconcat("% ", answer->view, NULL);
    OWNED(plot) plot = plot_new("The prediction and its nearest base", "outcome", y_title);
    plot_series(plot, "predicted", PLOT_BARS);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        plot_category(plot, outcome_name(outcome));
        plot_point(plot, outcome, answer->prediction->percent[outcome], NULL);
    }
    plot_series(plot, nearest->name, PLOT_BARS);
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        plot_point(plot, outcome, yield_percent(&nearest->all, outcome), NULL);
    return plot_save(plot, path, error);
}

static void print_answer(const struct answer *answer, unsigned table, enum outcome shown) {
    bool is_text = answer->format == FORMAT_TEXT;
    if (table != TABLE_BASES)
        (is_text ? print_outcomes : print_record)(answer);
    if (is_text && table == TABLE_ALL)
        printf("\n");
    if (table == TABLE_BASES || (is_text && table == TABLE_ALL))
        print_bases(answer, shown);
    map_describe(answer->predictor->pca, answer->format);
    print_doubts(answer);
}

bool answer_prediction(const struct question *question, GError **error) {
    static const char *const tables[] = {"outcomes", "bases", NULL};
    const char *plot_path = options_text(question->options, "plot");
    unsigned method = 0, table = TABLE_ALL;
    if (!options_choice(question->options, "method", method_names, &method, error) ||
        !options_choice(question->options, "table", tables, &table, error))
        return false;
    if (method == METHOD_LINEAR)
        return refuse(error, "a line needs a label to run over; say which, as in --linear length");
    OWNED(flow) target = bases_target(question->bases, error);
    if (!target || !bases_load(question->bases, true, error))
        return false;
    OWNED(predictor) predictor = predictor_new(question->bases->flows, target, error);
    OWNED(prediction) prediction = predictor ? predictor_run(predictor, method, error) : NULL;
    if (!prediction)
        return false;
    struct answer answer = {predictor, method, prediction, question->format,
                            bases_view(question->bases)};
    print_answer(&answer, table, question->outcome);
    return map_save(question, predictor->pca, target, error) &&
           (!plot_path || save_plot(&answer, plot_path, error));
}
