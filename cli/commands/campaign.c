// `flipsim campaign` runs or submits campaigns, with progress on the terminal.
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/progress_bar.h"
#include "metrics/render/table.h"
#include "metrics/summary/summary.h"
#include "metrics/tally/campaign_runner.h"

static void print_rate(const struct progress_bar *bar) {
    const struct progress *progress = &bar->last;
    double seconds = (double)(g_get_monotonic_time() - bar->started) / G_USEC_PER_SEC;
    uint64_t count = progress->done - progress->resumed;
    g_autofree char *time = describe_seconds(seconds);
    if (progress->resumed)
        fprintf(stderr, "Found %s faults already done. ", GROUPED(progress->resumed));
    if (count)
        fprintf(stderr, "Ran %s faults in %s, %s a second.", GROUPED(count), time,
                GROUPED((uint64_t)((double)count / seconds)));
    fputs("\n\n", stderr);
}

// Frees the lines.
static void explain(const struct campaign *campaign, const char *heading, char *lines) {
    print_line(MESSAGES, "%s for %s:", heading, campaign->name);
    print(MESSAGES, "%s\n", lines);
    g_free(lines);
}

struct display {
    struct progress_bar bar; // A large set has one for all its campaigns.
    bool is_large;
    GHashTable *warnings; // Those that have been given.
};

static void warn_once(struct display *display, const struct board *board) {
    for (unsigned i = 0; i < board->warnings->len; i++) {
        if (!g_hash_table_add(display->warnings, g_strdup(board->warnings->pdata[i])))
            continue;
        progress_bar_erase(&display->bar);
        print_warning(MESSAGES, "%s", (char *)board->warnings->pdata[i]);
    }
}

static void begin_campaign(void *context, const struct campaign *campaign, unsigned index,
                           unsigned count) {
    struct display *display = context;
    if (count > 1 && !display->is_large && isatty(STDERR_FILENO))
        print_line(MESSAGES, "Campaign %u of %u: %s", index + 1, count, campaign->name);
    warn_once(display, campaign->setup->system->board);
    if (campaign->config->explains)
        explain(campaign, "Engine plan", engine_plan_describe(campaign->plan));
    if (!display->is_large)
        display->bar = progress_bar_start();
}

// The first report comes after the stored faults have been read back, which may take seconds. Until
// then there is nothing to store, so a signal ends the program at once.
static bool advance(void *context, const struct progress *progress) {
    struct display *display = context;
    catch_interruptions();
    return progress_bar_advance(&display->bar, progress);
}

static void rest(void *context G_GNUC_UNUSED) {
    release_interruptions();
}

// `subject` has its verb.
static void print_end(const struct progress_bar *bar, const char *subject) {
    if (bar->last.resumed && bar->last.done == bar->last.resumed)
        print_line(MESSAGES, "%s already complete, with %s fault%s.", subject,
                   GROUPED(bar->last.resumed), plural(bar->last.resumed));
    else if (isatty(STDERR_FILENO))
        print_rate(bar);
}

static void end_campaign(void *context, const struct campaign *campaign, bool has_finished) {
    struct display *display = context;
    if (!display->is_large || campaign->config->explains || campaign->is_hidden)
        progress_bar_erase(&display->bar);
    if (campaign->config->explains)
        explain(campaign, "Engine counters",
                engine_counters_describe(&campaign->counters, campaign->plan));
    g_autofree char *subject = g_strdup_printf(
        "%s %s is", campaign->shard.count ? "This shard of" : "Campaign", campaign->name);
    if (has_finished && !display->is_large)
        print_end(&display->bar, subject);
    if (has_finished && campaign->is_hidden)
        warn_of_hidden_replacement(campaign->name, campaign->config->database);
}

static bool run(const struct printer *out, const struct campaign_set *set,
                struct campaign_runner *runner, GError **error) {
    g_autoptr(GHashTable) warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct display display = {progress_bar_start(), campaign_set_is_large(set), warnings};
    struct campaign_watcher watcher = {begin_campaign, advance, end_campaign, rest, &display};
    g_autoptr(GPtrArray) tallies = campaign_runner_run(runner, &watcher, error);
    progress_bar_erase(&display.bar);
    if (!tallies)
        return false;
    if (display.is_large)
        print_end(&display.bar, set->common->cluster.shard ? "This shard of each campaign is"
                                                           : "All campaigns are");
    if (!display.is_large || out->format != FORMAT_TEXT || tallies->len == 0) {
        summary_print_tallies(out, tallies, &(struct summary_request){0});
        return true;
    }
    summary_print_overview(out, tallies);
    print_line(out, "All tables of one campaign: flipsim report %s --campaign NAME",
               set->common->database);
    print_line(out, "More columns for all: flipsim report %s --table comparison",
               set->common->database);
    return true;
}

static bool submit(const struct printer *out, struct submission *submission, GError **error) {
    struct submitted submitted;
    if (!submission_send(submission, &submitted, error))
        return false;
    struct table *table = table_new(out, TABLE_ROWS);
    table_columns(table, "job", "command", "shards", "submitted");
    for (unsigned i = 0; i < submitted.queue->len;) {
        const struct slurm_job *job = &g_array_index(submitted.queue, struct slurm_job, i);
        table_number(table, job->id);
        table_text(table, job->task ? "campaign" : "merge");
        table_take_text(table, slurm_queue_next_shards(submitted.queue, &i));
        table_text(table, job->is_new ? "now" : "earlier");
    }
    table_finish(table);
    if (out->format != FORMAT_TEXT)
        return true;
    print(out, "\n");
    print_line(out, "Shards and logs are in %s.", submitted.folder);
    print_line(out,
               "The same command submits whatever is lacking, and in the end%s prints the results.",
               submitted.replaces ? ", without --replace," : "");
    return true;
}

bool campaign_command(const struct invocation *invocation, GError **error) {
    OWNED(campaign_set) set = campaign_set_new(invocation->config, invocation->arguments[0], error);
    if (!set)
        return false;
    if (!set->common->database)
        return refuse(error, "say where the results go, with --db RESULTS.db%s",
                      set->is_file ? " or with `db:` in the file" : "");
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    OWNED(submission) submission = NULL;
    if (!submission_read(invocation->config, set, executable ? executable : "flipsim", &submission,
                         error))
        return false;
    OWNED(campaign_runner) runner = campaign_runner_new(set, submission, error);
    if (!runner)
        return false;
    const struct printer *out = TERMINAL(set->common->format.value);
    return submission && submission_is_needed(submission) ? submit(out, submission, error)
                                                          : run(out, set, runner, error);
}
