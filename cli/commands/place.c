// `flipsim place` suggests, measures and chooses assertions.
#include <unistd.h>

#include "base/file.h"
#include "base/shell_quote.h"
#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/progress_bar.h"
#include "inject/campaign/size_estimate.h"
#include "metrics/place/build/folder_copy.h"
#include "metrics/place/build/switch_headers.h"
#include "metrics/place/placement.h"
#include "metrics/place/suggester.h"
#include "metrics/report/output_files.h"

struct terminal {
    struct progress_bar bar; // First, so that it leads to the rest.
    const char *folder;
    struct interruption_watch *watch;
};

static void abandon(void *context) {
    struct terminal *terminal = context;
    g_autoptr(GError) error = NULL;
    folder_remove(terminal->folder);
    progress_bar_erase(&terminal->bar);
    evaluator_give_up(&error);
    print_message(MESSAGES, "flipsim: %s", error->message);
    _exit(error->code);
}

static void may_abandon(void *context, const char *folder) {
    struct terminal *terminal = context;
    interruption_watch_free(terminal->watch);
    terminal->folder = folder;
    terminal->watch = folder ? interruption_watch_new(abandon, terminal) : NULL;
}

static bool show_step(void *context, const char *step) {
    enum { WIDTH = 79 };
    struct progress_bar *bar = context;
    progress_bar_erase(bar);
    *bar = progress_bar_start();
    bar->is_visible = isatty(STDERR_FILENO);
    g_autofree char *text = printable(step);
    if (bar->is_visible)
        fprintf(stderr, "%.*s", WIDTH, text);
    return !was_interrupted();
}

static bool only_measures(const struct place_config *place) {
    return place->only_candidates ||
           (place->profile && !budgets_are_given(place) && !place->given.count);
}

static bool check_choice(const struct config *config, GError **error) {
    const struct place_config *place = &config->place;
    if (place->only_candidates && (config->plot || place->selection || place->given.count))
        return refuse(error,
                      "--candidates chooses nothing to measure, plot or write; leave it out");
    bool needs_budget = only_measures(place)
                            ? config->plot || place->selection
                            : !place->given.count || place->methods.count || config->plot;
    return !needs_budget || budgets_are_given(place) ||
           refuse(error, "say what assertions may cost, with --budget 10%%, --mto 10%% or "
                         "--deadline FUNCTION=TIME");
}

static bool check_profile_path(const struct setting *path, GError **error) {
    if (path && !file_has_extension(path->text, "json"))
        return setting_forbid(path, "the profile is JSON; give a name that ends in .json", error);
    return output_check_folder(path, error);
}

static bool check_selection(const struct setting *path, GError **error) {
    if (!path)
        return true;
    g_autofree char *text = NULL;
    if (!g_str_has_suffix(path->text, ".h"))
        return setting_forbid(path, "name a header, such as flipsim_selection.h", error);
    if (g_file_test(path->text, G_FILE_TEST_EXISTS) &&
        !(g_file_get_contents(path->text, &text, NULL, NULL) &&
          g_str_has_prefix(text, SWITCHES_BANNER)))
        return setting_forbid(
            path, "flipsim did not write that file, and so keeps it; name another", error);
    return output_check_folder(path, error);
}

static bool check_request(const struct config *config, const char *program, GError **error) {
    if (g_str_has_suffix(program, ".c"))
        return refuse(error, "%s is source; add --suggest, or name the ELF file that --build makes",
                      program);
    if (config->place.cflags.count)
        return refuse(error, "--cflags is for --suggest; put the flags into --build");
    if (config->place.adds_self_checking)
        return refuse(error, "--self-checking is for --suggest; leave it out");
    if (!config->place.build) {
        g_autofree char *target = shell_word(program);
        g_autofree char *make = g_strconcat("make ", target, NULL);
        g_autofree char *command = shell_word(make);
        return refuse(error, "say how %s is made, as in --build %s", program, command);
    }
    return check_choice(config, error) && check_profile_path(config->place.profile, error) &&
           output_check_plot(config->plot, error) && output_check_folder(config->plot, error) &&
           check_selection(config->place.selection, error);
}

static bool write_selection(const struct placement *placement, const char *path, GError **error) {
    const struct placement_verdict *verdict = &placement->verdict;
    if (!verdict->best)
        return give_up(error, "%s was not written, as %s", path,
                       (char *)verdict->caveats->pdata[0]);
    g_autofree char *text =
        switches_for(placement->evaluator->names, &verdict->best->measurement->on);
    return file_write(path, text, error);
}

static bool write_profile(const struct placement *placement, const struct setting *path,
                          GError **error) {
    g_autofree char *text = path ? placement_export(placement, error) : NULL;
    return !path || (text && file_write(path->text, text, error));
}

static bool print_suggestion(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    if (config->place.build || invocation->format != FORMAT_TEXT)
        return refuse(error, "--suggest only prints C source; leave --build and --format out");
    const char *path = invocation->arguments[0];
    unsigned count = 0;
    g_autofree char *source = suggester_annotate(path, config->place.cflags,
                                                 config->place.adds_self_checking, &count, error);
    if (!source)
        return false;
    (void)fputs(source, stdout);
    if (count == 0)
        print_warning(MESSAGES, "%s has no place for a candidate, so the copy is unchanged", path);
    return true;
}

bool place_command(const struct invocation *invocation, GError **error) {
    struct config *config = invocation->config;
    if (config->place.suggest)
        return print_suggestion(invocation, error);
    if (!check_request(config, invocation->arguments[0], error))
        return false;
    config_set(config, OPTION(experiment.system.program), invocation->arguments[0], NULL);
    if (config->experiment.faults.samples.given)
        config_set(config, OPTION(experiment.faults.sampling), "weight", NULL);
    catch_interruptions();
    struct terminal terminal = {.bar = progress_bar_start()};
    struct evaluator_watcher watcher = {show_step, check_campaign_size, may_abandon,
                                        progress_bar_advance, &terminal};
    OWNED(placement) placement = placement_new(config, watcher, error);
    bool is_done = placement && write_profile(placement, config->place.profile, error) &&
                   (only_measures(&config->place) || placement_choose(placement, error));
    progress_bar_erase(&terminal.bar);
    if (!is_done)
        return false;
    placement_print(TERMINAL(invocation->format), placement);
    const char *selection = setting_text(config->place.selection);

    OWNED(plot) plot = config->plot ? placement_plot(placement) : NULL;
    return output_save_plot(plot, config->plot, error) &&
           (!selection || write_selection(placement, selection, error));
}
