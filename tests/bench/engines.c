// Campaigns against each other: on the two cores, on the two engines, and without each shortcut.
#include "tests/bench/contest.h"
#include "tests/bench/trial.h"

// What the reference engine would execute. A run that ends undetected counts as the golden one.
static const char simulated_instructions[] =
    "(SELECT sum(coalesce(latency, iif(outcome = 'TO', 10, 1) * instructions - time))"
    " FROM experiments)";

static double millions_a_second(const char *board, const char *name) {
    g_autofree char *file = g_strdup_printf("%s/%s.elf", board, name);
    struct trial trial = trial_run(&(struct workload){.file = file}, "", simulated_instructions);
    return trial.figure / trial.seconds / 1e6;
}

void section_cores(const struct settings *settings, struct score *score) {
    static const char *const names[] = {"crc32", "sha1"};
    struct scoreboard board = {
        .heading = "Exhaustive campaigns, in millions of the faulty runs' instructions a second.",
        .first = "Nios II",
        .second = "PowerPC",
        .score = score};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!settings_include(settings, names[i]))
            continue;
        struct contest contest = {0};
        for (unsigned round = 0; round < settings->rounds; round++)
            contest_add(&contest, millions_a_second("de0-nano", names[i]),
                        millions_a_second("mpc565", names[i]));
        scoreboard_add(&board, names[i], &contest, (struct target){.least = 0.8});
    }
    scoreboard_finish(&board);
}

// Seconds with the extra options, against those without.
static struct contest handicap(const struct settings *settings, const struct workload *workload,
                               const char *options, const char *extra) {
    g_autofree char *both = g_strjoin(" ", options, extra, NULL);
    struct contest contest = {0};
    for (unsigned round = 0; round < settings->rounds; round++)
        contest_add(&contest, trial_run(workload, both, NULL).seconds,
                    trial_run(workload, options, NULL).seconds);
    return contest;
}

void section_rtos(const struct settings *settings, struct score *score) {
    static const struct workload study = {.name = "rtos", .file = "../studies/rtos.yaml"};
    struct scoreboard board = {.heading = "The RTOS study, in seconds.",
                               .first = "reference",
                               .second = "fast",
                               .decimals = 1,
                               .score = score};
    if (!settings_include(settings, study.name))
        return;
    struct contest contest = handicap(settings, &study, "", "--engine reference");
    scoreboard_add(&board, "studies/rtos.yaml", &contest, (struct target){.least = 20});
    scoreboard_finish(&board);
}

void section_levers(const struct settings *settings, struct score *score) {
    static const char *const levers[] = {"lanes", "repacking", "merging", "skipping", "loops"};
    static const struct {
        struct workload workload;
        const char *options;
    } subjects[] = {
        {{.name = "crc32-ttr", .file = "mpc565/crc32-ttr.elf", .votes = true}, ""},
        {{.name = "matmul", .file = "mpc565/matmul.elf"}, "--set order=6"},
        {{.name = "quicksort", .file = "mpc565/quicksort.elf"}, "--set length=30"},
    };
    struct scoreboard board = {.heading = "Seconds without each shortcut, on small inputs.",
                               .first = "without",
                               .second = "with",
                               .decimals = 2,
                               .score = score};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        const struct workload *workload = &subjects[i].workload;
        for (size_t j = 0; j < G_N_ELEMENTS(levers) && settings_include(settings, workload->name);
             j++) {
            g_autofree char *extra = g_strconcat("--without ", levers[j], NULL);
            g_autofree char *name = g_strjoin(", ", workload->name, levers[j], NULL);
            struct contest contest = handicap(settings, workload, subjects[i].options, extra);
            scoreboard_add(&board, name, &contest, (struct target){0});
        }
    }
    scoreboard_finish(&board);
}
