// The C side of compare.py: does one job through libflipsim, and prints its count and its seconds.
// Usage: library_client campaign PROGRAM DATABASE | hook PROGRAM KINDS RUNS | read DATABASE
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "include/flipsim/flipsim.h"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool count_faults(void *count, const struct flipsim_progress *progress) {
    *(uint64_t *)count = progress->done;
    return true;
}

static bool count_event(void *count, const struct flipsim_event *event) {
    *(uint64_t *)count += event->kind != FLIPSIM_POLL;
    return true;
}

static bool count_rows(void *count, const struct flipsim_column *const *columns, size_t rows) {
    *(uint64_t *)count += *columns ? rows : 0;
    return true;
}

static void run_campaign(char **words, uint64_t *count, struct flipsim_error **error) {
    struct flipsim_options *options = flipsim_options_new(FLIPSIM_CAMPAIGN);
    if (flipsim_options_set(options, "db", words[1], error))
        flipsim_campaign(words[0], options, NULL, count_faults, count, NULL, error);
    flipsim_options_free(options);
}

static void run_hooked(char **words, uint64_t *count, struct flipsim_error **error) {
    struct flipsim_machine *machine = flipsim_machine_open(words[0], NULL, error);
    if (!machine)
        return;
    struct flipsim_snapshot *start = flipsim_machine_snapshot(machine, error);
    unsigned kinds = (unsigned)strtoul(words[1], NULL, 10);
    flipsim_machine_hook(machine, kinds, NULL, count_event, count, error);
    for (long runs = strtol(words[2], NULL, 10); runs > 0 && !*error; runs--)
        if (flipsim_machine_restore(machine, start, error))
            flipsim_machine_run(machine, NULL, error);
    flipsim_snapshot_free(start);
    flipsim_machine_close(machine);
}

static void read_rows(char **words, uint64_t *count, struct flipsim_error **error) {
    struct flipsim_results *results = flipsim_results_open(words[0], NULL, error);
    if (results)
        flipsim_results_experiments(results, count_rows, count, error);
    flipsim_results_close(results);
}

int main(int argc, char **argv) {
    struct flipsim_error *error = NULL;
    uint64_t count = 0;
    double start = now();
    if (argc == 4 && strcmp(argv[1], "campaign") == 0)
        run_campaign(argv + 2, &count, &error);
    else if (argc == 5 && strcmp(argv[1], "hook") == 0)
        run_hooked(argv + 2, &count, &error);
    else if (argc == 3 && strcmp(argv[1], "read") == 0)
        read_rows(argv + 2, &count, &error);
    else
        errx(FLIPSIM_BAD_INPUT, "name campaign, hook or read, and its arguments");
    if (error)
        errx((int)error->code, "%s", error->message);
    printf("%" PRIu64 " %f\n", count, now() - start);
    return EXIT_SUCCESS;
}
