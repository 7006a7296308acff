// flipsim_bench: reads the options, and runs the chosen sections on one core.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicorn/unicorn.h>

#include "tests/bench/bench.h"
#include "tests/bench/host.h"

enum { DEFAULT_ROUNDS = 3, DEFAULT_SAMPLES = 4000, LEAST_SAMPLES = 1000 };
enum { DEFAULT_WINDOW = 5000, LEAST_WINDOW = 100 };

static const struct bench_section {
    const char *name;
    void (*run)(const struct settings *settings, struct score *score);
    bool needs_wall_clock;
} sections[] = {
    {"long", section_long, false},       {"length", section_length, false},
    {"whole", section_whole, true},      {"cores", section_cores, false},
    {"short", section_short, false},     {"shortcuts", section_shortcuts, false},
    {"runs", section_runs, true},        {"rtos", section_rtos, false},
    {"caches", section_caches, false},   {"threads", section_threads, true},
    {"memory", section_memory, false},   {"workbench", section_workbench, true},
    {"library", section_library, false},
};

// Every name matches if there are no globs.
static bool matches(char **globs, const char *name) {
    for (char **glob = globs; glob && *glob; glob++)
        if (g_pattern_match_simple(*glob, name))
            return true;
    return !globs;
}

bool settings_include(const struct settings *settings, const char *workload) {
    return matches(settings->workloads, workload);
}

void score_mean(struct score *score, const char *what, double mean, double least) {
    printf("\n%s: %.1f", what, mean);
    if (least > 0)
        printf(" (target %g, %s)", least, mean >= least ? "met" : "not met");
    putchar('\n');
    score_row(score, least > 0, mean >= least);
}

struct request {
    int rounds, samples, window;
    gboolean uses_processor_time;
    char **sections, **workloads, **vectors, **programs;
    char *database;
};

static struct request parse_request(int argc, char **argv) {
    struct request request = {
        .rounds = DEFAULT_ROUNDS, .samples = DEFAULT_SAMPLES, .window = DEFAULT_WINDOW};
    const GOptionEntry entries[] = {
        {"section", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.sections,
         "Only long, length, whole, cores, short, shortcuts, runs, rtos, caches, threads, "
         "memory, workbench or library",
         "GLOB"},
        {"workload", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.workloads,
         "Only this workload, such as sha1 or 'crc32*'", "GLOB"},
        {"vectors", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.vectors,
         "For short: avx512, avx2 or baseline (default: the first two)", "GLOB"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &request.rounds, "Side-by-side runs of each row", "N"},
        {"samples", 0, 0, G_OPTION_ARG_INT, &request.samples, "Faults for Unicorn in a round", "N"},
        {"window", 0, 0, G_OPTION_ARG_INT, &request.window,
         "Instructions in a long program's window", "N"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &request.database,
         "For workbench: keep its campaigns in this file for the next run", "FILE"},
        {"cpu-time", 0, 0, G_OPTION_ARG_NONE, &request.uses_processor_time,
         "Count processor time, and leave out the sections that need the wall clock", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.programs, NULL,
         "[PROGRAM.elf...]"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "Measures flipsim against its targets, and ends with "
                 "status 1 if it misses one.\nOptions with a GLOB repeat.\n"
                 "Programs for the mpc565 take the place of the bundled long ones, and make\n"
                 "long the default section.");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        errx(ERROR_BAD_INPUT, "%s; see --help", error->message);
    if (request.programs && !request.sections)
        request.sections = g_strdupv((char *[]){(char[]){"long"}, NULL});
    return request;
}

static struct settings settings_for(const struct request *request) {
    if (request->rounds < 1 || request->rounds > ROUND_LIMIT)
        errx(ERROR_BAD_INPUT, "give from 1 to %d --rounds", ROUND_LIMIT);
    if (request->samples < LEAST_SAMPLES)
        errx(ERROR_BAD_INPUT, "give at least %d --samples, to take in the hangs", LEAST_SAMPLES);
    if (request->window < LEAST_WINDOW)
        errx(ERROR_BAD_INPUT, "give a --window of at least %d instructions", LEAST_WINDOW);
    struct settings settings = {.rounds = (unsigned)request->rounds,
                                .samples = (unsigned)request->samples,
                                .window = (uint64_t)request->window,
                                .workloads = request->workloads,
                                .programs = request->programs,
                                .database = request->database};
    bool has_any = false;
    for (enum vector_width width = 0; width < VECTOR_WIDTH_COUNT; width++) {
        settings.has_width[width] =
            vector_width_is_supported(width) &&
            (request->vectors ? matches(request->vectors, vector_width_names[width])
                              : width != VECTORS_BASELINE || width == vector_width_best());
        has_any |= settings.has_width[width];
    }
    if (!has_any)
        errx(ERROR_BAD_INPUT, "this processor has no such vectors; leave --vectors out");
    return settings;
}

static void print_method(const struct settings *settings, bool uses_processor_time) {
    g_autofree char *processor = host_processor();
    printf("flipsim %s and Unicorn %d.%d.%d on one core of %s.\n", FLIPSIM_VERSION, UC_API_MAJOR,
           UC_API_MINOR, UC_API_PATCH, processor);
    printf("Rounds: %u, by %s, each with %u sampled faults on Unicorn.\n", settings->rounds,
           uses_processor_time ? "processor time" : "the wall clock", settings->samples);
}

int main(int argc, char **argv) {
    struct request request = parse_request(argc, argv);
    struct settings settings = settings_for(&request);
    struct score score = {0};
    host_use_cores(1);
    if (request.uses_processor_time)
        host_use_processor_time();
    print_method(&settings, request.uses_processor_time);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (matches(request.sections, sections[i].name) &&
            !(request.uses_processor_time && sections[i].needs_wall_clock))
            sections[i].run(&settings, &score);
    g_strfreev(request.sections);
    g_strfreev(request.workloads);
    g_strfreev(request.vectors);
    g_strfreev(request.programs);
    g_free(request.database);
    if (score.rows == 0)
        errx(ERROR_BAD_INPUT, "nothing matches --section and --workload; see --help");
    printf("\n%u of %u targets are met.\n", score.targets - score.misses, score.targets);
    return score.misses ? ERROR_JOB_FAILED : EXIT_SUCCESS;
}
