// What the fast engine gains: from each of its shortcuts, and from all over the reference engine.
#include <math.h>
#include <stdio.h>

#include "cli/standard_streams.h"
#include "inject/model/engine_config.h"
#include "tests/bench/host.h"
#include "tests/bench/ratio_table.h"
#include "tests/bench/timed_campaign.h"
#include "tests/bench/windows.h"

#define LEAST_GAIN 1.1
// A campaign is stopped at this many times the usual seconds, as its gain is then beyond doubt.
#define MOST_GAIN 4.0
// A gain above this needs no second round.
#define CLEAR_GAIN 1.5

#define RTOS_STUDY \
    { .name = "rtos", .file = "../studies/rtos.yaml" }

static const struct short_campaign {
    struct workload workload;
    const char *options;
} short_campaigns[] = {
    {{.name = "crc32-ttr", .file = "mpc565/crc32-ttr.elf", .has_voter = true}, ""},
    {{.name = "matmul", .file = "mpc565/matmul.elf"}, "--set order=6"},
    {{.name = "quicksort", .file = "mpc565/quicksort.elf"}, "--set length=30"},
    {{.name = "controller", .file = "mpc565/controller.elf"}, "--set loops=3 --during 4000..6000"},
    {RTOS_STUDY, ""},
};

// The table has a row for each campaign, and a column for each name that --without takes.
struct gains {
    const struct settings *settings;
    char **names;
    double *greatest; // For each name.
    struct table *table;
};

static void begin_table(struct gains *gains) {
    printf("\nHow many times as long a campaign takes without each shortcut. Each must reach %g "
           "somewhere.\nThe long programs run their middle window.\n\n",
           LEAST_GAIN);
    gains->table = table_new(TERMINAL(FORMAT_TEXT), TABLE_STREAM);
    table_add_column(gains->table, (struct column){"program", false, 14});
    for (char **name = gains->names; *name; name++)
        table_add_column(gains->table, (struct column){*name, true, MAX((int)strlen(*name), 4)});
}

static void add_gain(struct table *table, double gain) {
    table_take_text(table, gain < MOST_GAIN ? g_strdup_printf("%.2f", gain)
                                            : g_strdup_printf(">%g", MOST_GAIN));
}

static double gain_of(const char *name, const struct workload *workload, const char *options,
                      double usual_seconds) {
    char *database = database_name();
    g_autoptr(GStrvBuilder) command = timed_campaign_command(workload, options, database);
    g_strv_builder_add_many(command, "--without", name, NULL);
    double seconds = host_run_within(command, MOST_GAIN * usual_seconds).seconds;
    database_remove(database);
    return seconds / usual_seconds;
}

static void add_row(struct gains *gains, const struct workload *workload, const char *options) {
    unsigned count = g_strv_length(gains->names);
    g_autofree struct series *measured = g_new0(struct series, count);
    if (!gains->table)
        begin_table(gains);
    for (unsigned round = 0; round < gains->settings->rounds; round++) {
        double usual = timed_campaign_run(workload, options, NULL).seconds;
        for (unsigned i = 0; i < count; i++)
            if (round == 0 || series_least(&measured[i]) < CLEAR_GAIN)
                series_add(&measured[i], gain_of(gains->names[i], workload, options, usual));
    }
    table_text(gains->table, workload->name);
    for (unsigned i = 0; i < count; i++) {
        add_gain(gains->table, series_median(&measured[i]));
        gains->greatest[i] = fmax(gains->greatest[i], series_median(&measured[i]));
    }
}

// The target counts only if no bundled program was left out.
static void finish_table(struct gains *gains, struct score *score) {
    bool has_target = !gains->settings->workloads && !gains->settings->programs;
    table_text(gains->table, "greatest");
    for (unsigned i = 0; gains->names[i]; i++) {
        add_gain(gains->table, gains->greatest[i]);
        score_row(score, has_target, gains->greatest[i] >= LEAST_GAIN);
    }
    table_finish(gains->table);
}

void section_shortcuts(const struct settings *settings, struct score *score) {
    g_auto(GStrv) names = g_strsplit(SHORTCUT_SWITCHES, ", ", -1);
    g_autofree double *greatest = g_new0(double, g_strv_length(names));
    struct gains gains = {.settings = settings, .names = names, .greatest = greatest};
    g_autoptr(GArray) programs = long_programs(settings, "mpc565");
    for (unsigned i = 0; i < programs->len; i++) {
        const struct long_program *program = &g_array_index(programs, struct long_program, i);
        g_autofree char *span = window_span(settings, program, MIDDLE_WINDOW, 0);
        g_autofree char *options = g_strconcat("--during ", span, NULL);
        add_row(&gains, &program->workload, options);
    }
    for (size_t i = 0; !settings->programs && i < G_N_ELEMENTS(short_campaigns); i++)
        if (settings_include(settings, short_campaigns[i].workload.name))
            add_row(&gains, &short_campaigns[i].workload, short_campaigns[i].options);
    if (gains.table)
        finish_table(&gains, score);
}

// A campaign on both engines.
struct engine_race {
    const char *heading, *label;
    struct workload workload;
    const char *options;
    double least;
    const char *reference_sample; // The options of a sample that stands for all faults, or "".
};

static void race_engines(const struct settings *settings, const struct engine_race *race,
                         struct score *score) {
    struct ratio_table ratios = {.heading = race->heading,
                                 .first = "reference",
                                 .second = "fast",
                                 .decimals = 1,
                                 .score = score};
    if (!settings_include(settings, race->workload.name))
        return;
    // The reference engine takes so long that one run averages out the noise. It runs each fault
    // by itself, so a uniform sample gives its time for all.
    g_autofree char *slowly =
        g_strjoin(" ", "--engine reference", race->options, race->reference_sample, NULL);
    struct timed_campaign reference = timed_campaign_run(&race->workload, slowly, NULL);
    struct paired_series pair = {0};
    for (unsigned round = 0; round < settings->rounds; round++) {
        struct timed_campaign fast = timed_campaign_run(&race->workload, race->options, NULL);
        paired_series_add(&pair, reference.seconds * fast.faults / reference.faults, fast.seconds);
    }
    ratio_table_add(&ratios, race->label, &pair, (struct target){.least = race->least});
    ratio_table_finish(&ratios);
}

void section_rtos(const struct settings *settings, struct score *score) {
    static const struct engine_race race = {
        "The RTOS study, in seconds.", "studies/rtos.yaml", RTOS_STUDY, "", 20, ""};
    race_engines(settings, &race, score);
}

void section_caches(const struct settings *settings, struct score *score) {
    static const struct engine_race race = {"Every flip in the Nios II's data cache, in seconds.",
                                            "quicksort",
                                            {.name = "quicksort", .file = "de0-nano/quicksort.elf"},
                                            "--targets dcache",
                                            10,
                                            "--samples 50000"};
    race_engines(settings, &race, score);
}
