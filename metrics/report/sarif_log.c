#include "metrics/report/sarif_log.h"

#include <math.h>

#include "base/number.h"
#include "metrics/render/escape.h"
#include "metrics/report/ranking_certainty.h"
#include "metrics/report/shell_commands.h"
#include "metrics/safety/applicability.h"

#define RULE "silent-data-corruption"
#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

enum { USUAL_RESULTS = 20, LEAST_WARNING_PERCENT = 10 };

// A relative path outside the root was compiled in another checkout, and most likely from its root.
static json_t *artifact_json(const struct line *line, const char *root) {
    g_autofree char *folder = g_canonicalize_filename(line->folder ? line->folder : ".", root);
    g_autofree char *path = g_canonicalize_filename(line->path, folder);
    g_autofree char *prefix = g_strconcat(root, g_str_has_suffix(root, "/") ? "" : "/", NULL);
    g_autofree char *own = g_strconcat(folder, "/", NULL);
    const char *base = g_str_has_prefix(path, prefix)                                   ? prefix
                       : g_str_has_prefix(path, own) && !g_path_is_absolute(line->path) ? own
                                                                                        : NULL;
    g_autofree char *uri = g_uri_escape_string(path + (base ? strlen(base) : 0), "/", false);
    if (base)
        return json_pack("{ss ss}", "uri", uri, "uriBaseId", "%SRCROOT%");
    return json_pack("{ss+}", "uri", "file://", uri);
}

// In SARIF's plain text, brackets begin a link and braces a placeholder.
static json_t *message_json(const char *text) {
    g_autoptr(GString) escaped = g_string_new(NULL);
    escape_terminal(escaped, text);
    static const char *const escapes[][2] = {{"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    return json_pack("{so}", "text", text_json(escaped->str));
}

static char *describe_row(const struct tally *tally, const struct tally_row *row,
                          const struct row_share *share) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.3g%% of the silent data corruption", share->percent);
    struct interval limits = certainty_share_limits(tally, row, OUTCOME_VF);
    if (!isnan(limits.low))
        g_string_append_printf(text, " (%.3g%% to %.3g%%, at %g%% confidence)", limits.low,
                               limits.high, 100 * tally->confidence);
    g_autofree char *replay = commands_replay(tally, row->example.id);
    g_string_append_printf(text,
                           " in campaign '%s' comes from faults in what this line reads or stores. "
                           "For example, bit %u of %s: %s",
                           tally->campaign->name, row->example.bit, row->example.location.text,
                           replay);
    return g_string_free(text, false);
}

static json_t *result_json(const struct tally *tally, const struct tally_row *row,
                           const struct line *line, const char *root) {
    struct row_share share = view_row_share(tally, row, OUTCOME_VF);
    g_autofree char *text = describe_row(tally, row, &share);
    json_t *properties =
        json_pack("{sf sI}", "sharePercent", share.percent, "example", (json_int_t)row->example.id);
    if (!view_why_unweighted(tally))
        json_object_set_new(properties, "bitCycles", json_real((double)share.weighted.amount));
    return json_pack("{ss si ss so s[{s{so s{sI}}}] so}", "ruleId", RULE, "ruleIndex", 0, "level",
                     share.percent >= LEAST_WARNING_PERCENT ? "warning" : "note", "message",
                     message_json(text), "locations", "physicalLocation", "artifactLocation",
                     artifact_json(line, root), "region", "startLine", (json_int_t)line->number,
                     "properties", properties);
}

static json_t *results_json(const struct tally *tally, const char *root) {
    const struct ranking *ranking = tally->ranking;
    const struct lines *lines = program_lines(tally->symboliser->program);
    json_t *results = json_array();
    size_t most = ranking->top ? ranking->top : USUAL_RESULTS;
    for (unsigned i = 0; i < ranking->rows->len && json_array_size(results) < most; i++) {
        const struct tally_row *row = ranking->rows->pdata[i];
        const struct line *line =
            row->blame == BLAME_NONE ? NULL : lines_at(lines, (uint32_t)row->blame);
        if (row->example.id && line)
            json_array_append_new(results, result_json(tally, row, line, root));
    }
    return results;
}

static json_t *tool_json(void) {
    return json_pack(
        "{s{ss ss s[{ss ss so so so s{ss}}]}}", "driver", "name", "flipsim", "version",
        FLIPSIM_VERSION, "rules", "id", RULE, "name", "SilentDataCorruption", "shortDescription",
        message_json("A hardware fault here corrupts an output silently"), "fullDescription",
        message_json("In simulation, faults in the bits that this line reads or stores changed an "
                     "output, and nothing detected them."),
        "help",
        message_json(
            "Check the value before it is used, keep a second copy, or put it in protected "
            "memory. Then run the campaign again, and measure the gain with flipsim compare."),
        "defaultConfiguration", "level", "warning");
}

// The identifier ends in a slash, which makes all of it the run's category.
static json_t *run_json(const struct tally *tally, const char *root) {
    g_autofree char *id = g_strdup_printf("flipsim/%s/", tally->campaign->name);
    return json_pack("{so s{so} so}", "tool", tool_json(), "automationDetails", "id", text_json(id),
                     "results", results_json(tally, root));
}

bool sarif_print(const struct printer *out, const GPtrArray *tallies, const char *root,
                 GError **error) {
    json_auto_t *runs = json_array();
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct tally *tally = tallies->pdata[i];
        if (!check_is_finished(tally, error))
            return false;
        if (program_lines(tally->symboliser->program)->runs->len == 0)
            return refuse(error,
                          "the program of campaign '%s' has no source lines for SARIF to point to; "
                          "build it with -g, and run the campaign again",
                          tally->campaign->name);
        json_array_append_new(runs, run_json(tally, root));
    }
    enum { DIGITS = 15 };
    json_auto_t *log = json_pack("{ss ss sO}", "$schema", SCHEMA, "version", "2.1.0", "runs", runs);
    g_autofree char *text =
        json_dumps(log, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS));
    print(out, "%s\n", text);
    return true;
}
