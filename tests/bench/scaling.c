// How campaigns scale: with threads, with the length of the golden run, and with the input.
#include <stdio.h>

#include "tests/bench/contest.h"
#include "tests/bench/host.h"
#include "tests/bench/trial.h"

#define LEAST_GAIN_OF_TWO 1.8
#define MOST_GROWTH 2.0

static double seconds_for_each_of_two(const struct workload *workload) {
    char *databases[] = {database_name(), database_name()};
    g_autoptr(GStrvBuilder) first = trial_command(workload, "", databases[0]);
    g_autoptr(GStrvBuilder) second = trial_command(workload, "", databases[1]);
    double seconds = host_run_pair(first, second);
    database_remove(databases[0]);
    database_remove(databases[1]);
    return seconds / 2;
}

static void compare_threads(const struct settings *settings, const struct workload *workload,
                            bool has_target, struct scoreboard *board) {
    if (!settings_include(settings, workload->name) || !host_use_cores(2))
        return;
    struct contest threads = {0};
    struct contest processes = {0};
    for (unsigned round = 0; round < settings->rounds; round++) {
        host_use_cores(1); // Or the thread that stores would have the second to itself.
        double alone = trial_run(workload, "", NULL).seconds;
        host_use_cores(2);
        contest_add(&threads, alone, trial_run(workload, "--jobs 2", NULL).seconds);
        contest_add(&processes, alone, seconds_for_each_of_two(workload));
    }
    host_use_cores(1);
    bool is_judged = has_target && series_median(&processes.ratio) >= LEAST_GAIN_OF_TWO;
    g_autofree char *of_processes = g_strconcat(workload->name, ", processes", NULL);
    g_autofree char *of_threads = g_strconcat(workload->name, ", threads", NULL);
    scoreboard_add(board, of_processes, &processes, (struct target){0});
    scoreboard_add(board, of_threads, &threads,
                   (struct target){.least = is_judged ? LEAST_GAIN_OF_TWO : 0});
}

// The shorter campaign shows how much starting and finishing weigh, which one thread does.
void section_threads(const struct settings *settings, struct score *score) {
    static const struct workload shorter = {.name = "sha1", .file = "mpc565/sha1.elf"};
    static const struct workload longer = {
        .name = "sha1-ttr", .file = "mpc565/sha1-ttr.elf", .votes = true};
    struct scoreboard board = {
        .heading =
            "Seconds for a campaign on one core and on two. The target counts only where two\n"
            "processes that share nothing reach it, and so the cores are whole ones.",
        .first = "one",
        .second = "two",
        .decimals = 2,
        .score = score};
    compare_threads(settings, &shorter, false, &board);
    compare_threads(settings, &longer, true, &board);
    scoreboard_finish(&board);
}

static void compare_inputs(const struct settings *settings, struct score *score) {
    static const struct workload crc32 = {.name = "crc32", .file = "mpc565/crc32.elf"};
    struct scoreboard board = {.heading = "An exhaustive campaign at two lengths of input.",
                               .first = "990",
                               .second = "99",
                               .decimals = 1,
                               .score = score};
    if (!settings_include(settings, crc32.name))
        return;
    struct trial longer = trial_run(&crc32, "--set length=990", NULL);
    struct trial usual = trial_run(&crc32, "--set length=99", NULL);
    struct contest memory = {0};
    struct contest size = {0};
    contest_add(&memory, longer.megabytes, usual.megabytes);
    contest_add(&size, longer.bytes_a_fault, usual.bytes_a_fault);
    scoreboard_add(&board, "crc32, peak MB", &memory, (struct target){.most = MOST_GROWTH});
    scoreboard_add(&board, "crc32, bytes a fault", &size, (struct target){.most = MOST_GROWTH});
    scoreboard_finish(&board);
}

// A slow tick makes the kernel's run long.
static void sample_long_run(const struct settings *settings, struct score *score) {
    enum { LEAST_INSTRUCTIONS = 100000000, MOST_MEGABYTES = 1000 };
    static const struct workload kernel = {.name = "rtos", .file = "de0-nano/rtos-merge.elf"};
    if (!settings_include(settings, kernel.name))
        return;
    struct trial trial =
        trial_run(&kernel, "--set tick_us=25100 --samples 10000 --timeout 2x", "instructions");
    bool is_met = trial.figure >= LEAST_INSTRUCTIONS && trial.megabytes < MOST_MEGABYTES;
    printf("\n%.0f sampled faults in a golden run of %.0f million instructions on a 32 MB board:\n"
           "%.0f seconds and %.0f MB (target %d MB, %s).\n",
           trial.faults, trial.figure / 1e6, trial.seconds, trial.megabytes, MOST_MEGABYTES,
           is_met ? "met" : "not met");
    score_row(score, true, is_met);
}

void section_memory(const struct settings *settings, struct score *score) {
    compare_inputs(settings, score);
    sample_long_run(settings, score);
}
