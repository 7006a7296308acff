// `flipsim campaign` runs or submits campaigns, with progress on the terminal.
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/progress_bar.h"
#include "library/options.h"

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
};

static void warn_above_bar(void *context, const char *warning) {
    struct display *display = context;
    progress_bar_erase(&display->bar);
    terminal_warn(NULL, warning);
}

static void prepare(void *context, const struct campaign_set *set) {
    *(struct display *)context = (struct display){progress_bar_start(), campaign_set_is_large(set)};
}

static void begin_campaign(void *context, const struct campaign *campaign, unsigned index,
                           unsigned count) {
    struct display *display = context;
    if (count > 1 && !display->is_large && isatty(STDERR_FILENO))
        print_line(MESSAGES, "Campaign %u of %u: %s", index + 1, count, campaign->name);
    if (campaign->config->explains)
        explain(campaign, "Engine plan", engine_plan_describe(campaign->plan));
    if (!display->is_large)
        display->bar = progress_bar_start();
}

// The first report comes after the stored faults have been read back, which may take seconds. Until
// then there is nothing to store, so a signal ends the program at once.
static bool advance(void *context, const struct flipsim_progress *progress) {
    struct display *display = context;
    catch_interruptions();
    return progress_bar_advance(
        &display->bar, &(struct progress){progress->planned, progress->resumed, progress->done,
                                          .seconds_left = progress->seconds_left});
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
    if (!display->is_large || campaign->config->explains)
        progress_bar_erase(&display->bar);
    if (campaign->config->explains)
        explain(campaign, "Engine counters",
                engine_counters_describe(&campaign->counters, campaign->plan));
    g_autofree char *subject = g_strdup_printf(
        "%s %s is", campaign->shard.count ? "This shard of" : "Campaign", campaign->name);
    if (has_finished && !display->is_large)
        print_end(&display->bar, subject);
}

static void conclude(void *context, const struct campaign_set *set, bool has_finished) {
    struct display *display = context;
    progress_bar_erase(&display->bar);
    if (has_finished && display->is_large)
        print_end(&display->bar, set->common->cluster.shard ? "This shard of each campaign is"
                                                            : "All campaigns are");
}

bool campaign_command(const struct invocation *invocation, GError **error) {
    struct display display = {0};
    struct printer messages = *MESSAGES;
    messages.warn = warn_above_bar;
    messages.context = &display;
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    struct front_end terminal = {
        .messages = &messages,
        .context = &display,
        .executable = executable ? executable : "flipsim",
        .watcher = {.begin = begin_campaign, .end = end_campaign, .rest = rest},
        .prepare = prepare,
        .conclude = conclude,
    };
    OWNED(flipsim_options)
    options = options_from_config(FLIPSIM_CAMPAIGN, invocation->config, &terminal);
    struct flipsim_error *failure = NULL;
    return flipsim_campaign(invocation->arguments[0], options, stdout, advance, &display, NULL,
                            &failure) ||
           error_take_cause(failure, error);
}
