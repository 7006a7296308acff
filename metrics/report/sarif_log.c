#include "metrics/report/sarif_log.h"

#include <math.h>

#include "base/number.h"
#include "metrics/render/escape.h"
#include "metrics/report/shell_commands.h"
#include "metrics/safety/weak_spots.h"

#define RULE "silent-data-corruption"
#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

enum { USUAL_RESULTS = 20, LEAST_WARNING_PERCENT = 10 };

// A program from another checkout names that one's files, which may be under the root as well.
static json_t *artifact_json(const struct line *line, const char *root) {
    g_autofree char *folder = g_canonicalize_filename(line->folder ? line->folder : ".", root);
    g_autofree char *compiled = g_canonicalize_filename(line->path, folder);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    g_autofree char *here = g_canonicalize_filename(
        g_str_has_prefix(compiled, inside) ? compiled + strlen(inside) : line->path, root);
    g_autofree char *prefix = g_strconcat(root, g_str_has_suffix(root, "/") ? "" : "/", NULL);
    bool has_moved = !g_str_has_prefix(compiled, prefix) && g_file_test(here, G_FILE_TEST_EXISTS);
    const char *path = has_moved ? here : compiled;
    bool is_under_root = g_str_has_prefix(path, prefix);
    g_autofree char *uri =
        g_uri_escape_string(path + (is_under_root ? strlen(prefix) : 0), "/", false);
    if (is_under_root)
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

static char *describe_spot(const struct safety_analysis *analysis, const struct weak_spot *spot) {
    const struct example *example = &spot->row->example;
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "Faults in what this line reads or stores cause %.3g%% of the silent data "
                    "corruption: %s %s",
                    spot->percent, SIGNIFICANT(spot->amount.value), analysis->unit);
    if (analysis->confidence > 0)
        g_string_append_printf(text, " (%s to %s, at %g%% confidence)",
                               SIGNIFICANT(spot->amount.limits.low),
                               SIGNIFICANT(spot->amount.limits.high), 100 * analysis->confidence);
    g_autofree char *replay = commands_replay(spot->tally, example->id);
    g_autofree char *effect = example_describe(example, spot->tally->campaign);
    g_string_append_printf(text, ". For example, a fault that %s: %s", effect, replay);
    return g_string_free(text, false);
}

static json_t *result_json(const struct safety_analysis *analysis, const struct weak_spot *spot,
                           const struct line *line, const char *root) {
    g_autofree char *text = describe_spot(analysis, spot);
    json_t *properties = json_pack("{sf sf ss}", "sharePercent", spot->percent, "amount",
                                   spot->amount.value, "unit", analysis->unit);
    return json_pack("{ss si ss so s[{s{so s{sI}}}] so}", "ruleId", RULE, "ruleIndex", 0, "level",
                     spot->percent >= LEAST_WARNING_PERCENT ? "warning" : "note", "message",
                     message_json(text), "locations", "physicalLocation", "artifactLocation",
                     artifact_json(line, root), "region", "startLine", (json_int_t)line->number,
                     "properties", properties);
}

static const struct lines *lines_of(const struct safety_analysis *analysis) {
    return program_lines(safety_first_tally(analysis)->symboliser->program);
}

static json_t *results_json(const struct safety_analysis *analysis, unsigned most,
                            const char *root) {
    g_autoptr(GArray) spots = weak_spots_list(analysis);
    json_t *results = json_array();
    for (unsigned i = 0; i < spots->len && json_array_size(results) < most; i++) {
        const struct weak_spot *spot = &g_array_index(spots, struct weak_spot, i);
        uint64_t blame = spot->row->blame;
        const struct line *line =
            blame == BLAME_NONE ? NULL : lines_at(lines_of(analysis), (uint32_t)blame);
        if (line)
            json_array_append_new(results, result_json(analysis, spot, line, root));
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
static json_t *run_json(const struct safety_analysis *analysis, unsigned most, const char *root) {
    g_autofree char *id = g_strdup_printf("flipsim/%s/", analysis->name);
    return json_pack("{so s{so} so}", "tool", tool_json(), "automationDetails", "id", text_json(id),
                     "results", results_json(analysis, most, root));
}

bool sarif_print(const struct printer *out, const GPtrArray *analyses, unsigned top,
                 const char *root, GError **error) {
    json_auto_t *runs = json_array();
    for (unsigned i = 0; i < analyses->len; i++) {
        const struct safety_analysis *analysis = analyses->pdata[i];
        if (lines_of(analysis)->runs->len == 0)
            return refuse(error,
                          "the program of '%s' has no source lines for SARIF to point to; "
                          "build it with -g, and run the campaign again",
                          analysis->name);
        json_array_append_new(runs, run_json(analysis, top ? top : USUAL_RESULTS, root));
    }
    enum { DIGITS = 15 };
    json_auto_t *log = json_pack("{ss ss sO}", "$schema", SCHEMA, "version", "2.1.0", "runs", runs);
    g_autofree char *text =
        json_dumps(log, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS));
    print(out, "%s\n", text);
    return true;
}
