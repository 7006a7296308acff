// flipsim_report: prints stored results, writes the HTML page, and applies the gate.
#include "base/file.h"
#include "library/options.h"
#include "metrics/page/page.h"
#include "metrics/render/format_choice.h"
#include "metrics/report/output_files.h"
#include "metrics/report/sarif_log.h"
#include "metrics/summary/report_plots.h"
#include "metrics/summary/summary.h"

static bool check_source_folder(void *context G_GNUC_UNUSED, struct setting *setting,
                                GError **error) {
    return g_file_test(setting->text, G_FILE_TEST_IS_DIR) ||
           refuse(error, "there is no such folder; name the one that holds the source files");
}

static bool check_page(const struct config *config, const char *database, GError **error) {
    const struct setting *unused = FIRST_GIVEN(config->report.by, config->report.top.given,
                                               config->table, config->format.given);
    if (!config->report.html)
        return !config->report.sources.count ||
               refuse(error, "`source` is for the page; add `html` FILE");
    if (config->plot)
        return refuse(error,
                      "the page and the plot take a command each; leave `plot` or `html` out");
    if (unused)
        return refuse(error, "the page has every table; leave `%s` or `html` out", unused->label);
    return output_check_page(config->report.html, database, error) &&
           settings_resolve(config->report.sources, check_source_folder, NULL, error);
}

static const struct setting *first_of_pool(const struct report_config *report) {
    return FIRST_GIVEN(report->pool, report->equally, settings_last(report->where),
                       settings_last(report->joins), report->cross);
}

static bool check_pool(const struct config *config, bool is_by_labels, GError **error) {
    const struct report_config *report = &config->report;
    const struct setting *unused =
        FIRST_GIVEN(report->html, settings_last(report->sources), report->top.given, config->table,
                    settings_last(report->fail_above));
    const struct setting *of_groups = FIRST_GIVEN(settings_last(report->joins), report->cross);
    if (!report->pool && !is_by_labels)
        return refuse(error, "`%s` belongs to a pool; add `pool`", first_of_pool(report)->label);
    if (unused)
        return refuse(error, "a pool has no use for `%s`; leave it or `%s` out", unused->label,
                      report->pool ? "pool" : "by");
    if (report->cross && config->plot)
        return refuse(error, "`plot` draws a pool's value failures; leave it or `cross` out");
    return report->by || !of_groups ||
           refuse(error, "`%s` needs groups; name them, as in `by` function", of_groups->label);
}

static bool report_pool(const struct printer *out, struct store *store, const char *const *names,
                        const struct summary_request *request, const struct config *config,
                        GError **error) {
    OWNED(pool_plan) plan = pool_plan_read(store, names, request, &config->report, error);
    OWNED(pool)
    pool = plan && check_pool(config, request->is_by_labels, error)
               ? pool_new(store, names, plan, error)
               : NULL;
    if (!pool)
        return false;
    pool_print(out, pool);
    OWNED(plot) plot = config->plot ? pool_plot(pool) : NULL;
    return output_save_plot(plot, config->plot, error);
}

static bool save_plot(const GPtrArray *tallies, const struct setting *path, GError **error) {
    OWNED(plot) plot = tallies_plot(tallies, error);
    return plot && output_save_plot(plot, path, error);
}

static bool check_document(const struct config *config, GError **error) {
    const struct report_config *report = &config->report;
    bool is_sarif = config->format.value == CHOICE_SARIF;
    if (config->format.value < CHOICE_JUNIT)
        return true;
    bool is_by_line =
        is_sarif && report->by && grouping_typed(report->by->text) == grouping_named("line");
    const struct setting *unused =
        FIRST_GIVEN(is_by_line ? NULL : report->by, is_sarif ? NULL : report->top.given,
                    config->table, config->plot);
    if (unused)
        return refuse(error, "`format` %s has no use for `%s`; leave one of them out",
                      is_sarif ? "sarif" : "junit", unused->label);
    return is_sarif || report->fail_above.count ||
           refuse(error, "`format` junit reports the gate; give its threshold with `fail-above`");
}

struct report {
    const struct config *config;
    struct summary_request request;
    struct gate gate;
    struct gate_log *log;
    struct failure_rates *rates; // Or NULL.
    struct store *store;
    const char *const *names;
    GPtrArray *analyses; // NULL unless it is a safety report.
};
DEFINE_OBJECT(report)

static bool read_rates(struct report *report, GError **error) {
    const struct report_config *config = &report->config->report;
    if (config->pool && report->request.safety && gate_counts_failures(&report->gate))
        return refuse(error, "the gate of a pool is a rate, as in `fail-above` 10FIT");
    if (!config->rates.count)
        return isinf(report->gate.fit) ||
               refuse(error,
                      "a gate in FIT needs the raw rates of the storage, as in `rate` ram=100");
    report->rates = OWN(report, failure_rates_read(config->rates, error), failure_rates_free);
    return report->rates != NULL;
}

static struct report *report_new(const struct config *config, const char *database,
                                 GError **error) {
    OWNED(report) report = OBJECT_NEW(report, .config = config);
    report->log = OWN(report, gate_log_new(), gate_log_free);
    const struct grouping *grouping =
        config->format.value == CHOICE_SARIF ? grouping_named("line") : NULL;
    if (!check_document(config, error) ||
        !summary_request_read(config, grouping, &report->request, error) ||
        !check_page(config, database, error) ||
        !gate_read(config->report.fail_above, &report->gate, error) || !read_rates(report, error) ||
        !output_check_plot(config->plot, error) || !output_check_folder(config->plot, error))
        return NULL;
    report->store = OWN(report, store_open(database, STORE_READ, error), store_free);
    char **names =
        report->store ? reader_chosen_names(report->store, config->campaigns, error) : NULL;
    report->names = (const char *const *)OWN(report, names, g_strfreev);
    return names ? g_steal_pointer(&report) : NULL;
}

static bool analyse_safety(struct report *report, GError **error) {
    const struct report_config *config = &report->config->report;
    struct safety_request request = {report->rates,
                                     config->ftti,
                                     config->pool != NULL,
                                     config->equally != NULL,
                                     report->request.confidence,
                                     report->request.safety_grouping};
    report->analyses =
        OWN(report, safety_analyse_all(report->store, report->names, &request, error),
            g_ptr_array_unref);
    for (unsigned i = 0; report->analyses && i < report->analyses->len; i++)
        gate_check_rate(&report->gate, report->analyses->pdata[i], report->log);
    return report->analyses != NULL;
}

// The page is written even if the gate fails, as that is when it is most wanted.
static bool write_page(const struct printer *out, const struct report *report, GError **error) {
    const struct report_config *config = &report->config->report;
    struct page_request request = {report->request.confidence, config->sources, &report->gate,
                                   report->log, report->analyses};
    g_autofree char *html = page_render(report->store, report->names, &request, error);
    if (!html || !g_str_equal(config->html->text, "-"))
        return html && file_write(config->html->text, html, error);
    (void)fputs(html, out->stream);
    return true;
}

static bool print_analyses(const struct printer *out, const struct report *report, GError **error) {
    const struct summary_request *request = &report->request;
    if (report->config->format.value == CHOICE_SARIF) {
        g_autofree char *root = g_get_current_dir();
        return sarif_print(out, report->analyses, request->top, root, error);
    }
    (out->format == FORMAT_TEXT ? safety_print_text : safety_print_records)(
        out, report->analyses, request->safety, request->top);
    return true;
}

// Returns the tallies, if the plot or the gate needs them, and else an empty array.
static GPtrArray *print_results(const struct printer *out, const struct report *report,
                                GError **error) {
    bool has_tables = report->config->format.value != CHOICE_JUNIT;
    if (has_tables && !report->analyses)
        return summary_print(out, report->store, report->names, &report->request, error);
    if (has_tables && !print_analyses(out, report, error))
        return NULL;
    return gate_counts_failures(&report->gate)
               ? summary_count(report->store, report->names, &report->request, error)
               : tally_list_new();
}

static bool print_report(const struct printer *out, const struct report *report, GError **error) {
    const struct config *config = report->config;
    g_autoptr(GPtrArray) tallies = print_results(out, report, error);
    if (!tallies || (config->plot && !save_plot(tallies, config->plot, error)))
        return false;
    for (unsigned i = 0; i < tallies->len; i++)
        if (!gate_check(&report->gate, tallies->pdata[i], report->log, error))
            return false;
    if (config->format.value == CHOICE_JUNIT)
        gate_log_print_junit(out, report->log, "flipsim report");
    return true;
}

static bool make_report(const char *database, struct flipsim_options *options, FILE *stream,
                        GError **error) {
    const struct config *config = options->config;
    OWNED(report) report = report_new(config, database, error);
    if (!report || (report->request.safety && !analyse_safety(report, error)))
        return false;
    const struct printer *out = options_printer(options, stream, config->format.value);
    if (!report->analyses && (first_of_pool(&config->report) || report->request.is_by_labels))
        return report_pool(out, report->store, report->names, &report->request, config, error);
    return (config->report.html ? write_page(out, report, error)
                                : print_report(out, report, error)) &&
           gate_log_conclude(report->log, error);
}

bool flipsim_report(const char *database, const struct flipsim_options *options, FILE *out,
                    struct flipsim_error **error) {
    USE_NUMERIC_DEFAULTS();
    g_autoptr(GError) cause = NULL;
    OWNED(flipsim_options) own = options_for_call(options, FLIPSIM_REPORT, &cause);
    return (own && make_report(database, own, out, &cause)) || error_publish(cause, error);
}
