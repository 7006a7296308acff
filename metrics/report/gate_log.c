#include "metrics/report/gate_log.h"

#include "base/text.h"
#include "metrics/render/escape.h"

struct gate_log *gate_log_new(void) {
    struct gate_log *log = OBJECT_NEW(gate_log, 0);
    log->results = OWN_ARRAY(log, struct gate_result);
    return log;
}

void gate_log_add(struct gate_log *log, struct gate_result result) {
    result.subject = OWN(log, g_strdup(result.subject), g_free);
    result.check = OWN(log, g_strdup(result.check), g_free);
    result.message = OWN(log, g_strdup(result.message), g_free);
    g_array_append_val(log->results, result);
}

static const struct gate_result *result_at(const struct gate_log *log, unsigned index) {
    return &g_array_index(log->results, struct gate_result, index);
}

static unsigned count_failures(const struct gate_log *log) {
    unsigned failures = 0;
    for (unsigned i = 0; i < log->results->len; i++)
        failures += !result_at(log, i)->has_passed;
    return failures;
}

bool gate_log_conclude(const struct gate_log *log, GError **error) {
    unsigned failures = count_failures(log);
    for (unsigned i = 0; i < log->results->len; i++) {
        const struct gate_result *result = result_at(log, i);
        if (!result->has_passed && failures > 1)
            return give_up(error, "%u checks failed, the first as %s", failures, result->message);
        if (!result->has_passed)
            return give_up(error, "%s", result->message);
    }
    return true;
}

// XML has no way to write most control characters, so they are spelt out as for a terminal.
static char *xml_text(const char *text) {
    g_autofree char *visible = printable(text);
    return g_markup_escape_text(visible, -1);
}

static void print_case(const struct printer *out, const struct gate_result *result) {
    g_autofree char *rendered = printer_render(out, g_strdup(result->message));
    g_autofree char *message = xml_text(rendered);
    g_autofree char *subject = xml_text(result->subject);
    g_autofree char *check = xml_text(result->check);
    print(out, "    <testcase classname=\"%s\" name=\"%s\">\n", subject, check);
    if (result->has_passed)
        print(out, "      <system-out>%s</system-out>\n", message);
    else
        print(out, "      <failure type=\"gate\" message=\"%s\">%s</failure>\n", message, message);
    print(out, "    </testcase>\n");
}

void gate_log_print_junit(const struct printer *out, const struct gate_log *log,
                          const char *suite) {
    g_autofree char *name = xml_text(suite);
    g_autofree char *attributes =
        g_strdup_printf("name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\"", name,
                        log->results->len, count_failures(log));
    print(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s>\n",
          attributes, attributes);
    for (unsigned i = 0; i < log->results->len; i++)
        print_case(out, result_at(log, i));
    print(out, "  </testsuite>\n</testsuites>\n");
}
