// The shared library through its header, where the Python tests do not reach. `./dev sanitize` runs
// these too, and so finds leaks.
#include <fenv.h>
#include <glib.h>
#include <glib/gstdio.h>

#include "include/flipsim/flipsim.h"
#include "tests/unit/runner.h"

#define CRC32 SOURCE_DIR "/workloads/mpc565/crc32.elf"
#define CONTROLLER SOURCE_DIR "/workloads/mpc565/controller.elf"
#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct flipsim_options options;
typedef struct flipsim_error error;
typedef struct flipsim_results results;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(options, flipsim_options_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(error, flipsim_error_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results, flipsim_results_close)

static char *folder;

static void remove_folder(void) {
    g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        g_unlink(name);
    g_rmdir(folder);
    g_clear_pointer(&folder, g_free);
}

static void enter_empty_folder(void) {
    folder = g_dir_make_tmp(NULL, NULL);
    ck_assert_int_eq(g_chdir(folder), 0);
}

// The settings are like "samples=5", or "lockstep" for a switch.
static options *options_with(enum flipsim_command command, const char *const *settings) {
    options *made = flipsim_options_new(command);
    for (; *settings; settings++) {
        g_auto(GStrv) pair = g_strsplit(*settings, "=", 2);
        ck_assert_msg(flipsim_options_set(made, pair[0], pair[1], NULL), "%s", *settings);
    }
    return made;
}

static bool count_event(void *count, const struct flipsim_event *event G_GNUC_UNUSED) {
    ++*(uint64_t *)count;
    return true;
}

static bool sum_batch(void *sum, const struct flipsim_column *const *columns, size_t rows) {
    for (; *columns; columns++) {
        for (size_t row = 0; row < rows; row++) {
            int64_t value = (*columns)->values[row];
            bool is_text = (*columns)->is_text && value != FLIPSIM_NULL;
            *(uint64_t *)sum = 31 * *(uint64_t *)sum +
                               (is_text ? g_str_hash((*columns)->texts[value]) : (uint64_t)value);
        }
    }
    return true;
}

static uint64_t checksum_of(const char *database) {
    uint64_t sum = 0;
    g_autoptr(results) stored = flipsim_results_open(database, NULL, NULL);
    ck_assert(stored && flipsim_results_experiments(stored, sum_batch, &sum, NULL) && sum);
    return sum;
}

static void run_campaign(const char *program, const options *given) {
    g_autoptr(error) failure = NULL;
    flipsim_campaign(program, given, NULL, NULL, NULL, NULL, &failure);
    ck_assert_msg(!failure, "%s", failure ? failure->message : "");
}

static void use_machine_once(void) {
    uint64_t events = 0;
    g_autoptr(error) failure = NULL;
    struct flipsim_machine *machine = flipsim_machine_open(CRC32, NULL, NULL);
    struct flipsim_snapshot *start = flipsim_machine_snapshot(machine, NULL);
    flipsim_machine_hook(machine, FLIPSIM_INSTRUCTION, NULL, count_event, &events, NULL);
    bool is_used = flipsim_machine_step(machine, 100, NULL) && events == 100 &&
                   flipsim_machine_locate(machine, "crc32", NULL) &&
                   !flipsim_machine_locate(machine, "nothing", &failure) &&
                   flipsim_machine_restore(machine, start, NULL);
    flipsim_machine_close(machine);
    flipsim_snapshot_free(start);
    ck_assert(is_used);
}

static unsigned count_descriptors(void) {
    unsigned count = 0;
    g_autoptr(GDir) open = g_dir_open("/proc/self/fd", 0, NULL);
    while (g_dir_read_name(open))
        count++;
    return count;
}

TEST(a_thousand_machines_and_results_are_opened_and_closed) {
    enter_empty_folder();
    g_autoptr(options) given = options_with(FLIPSIM_CAMPAIGN, SETTINGS("samples=20", "db=r.db"));
    run_campaign(CRC32, given);
    uint64_t sum = checksum_of("r.db");
    unsigned descriptors = count_descriptors();
    for (int i = 0; i < 1000; i++) {
        use_machine_once();
        ck_assert_uint_eq(checksum_of("r.db"), sum);
    }
    ck_assert_uint_eq(count_descriptors(), descriptors);
    remove_folder();
}

TEST(a_campaign_has_the_same_rows_as_yaml_and_with_its_stored_options) {
    enter_empty_folder();
    g_file_set_contents("in put", "123456789", -1, NULL);
    g_autoptr(options) given = options_with(
        FLIPSIM_CAMPAIGN, SETTINGS("samples=50", "targets=gpr,pc", "targets=mem", "lockstep",
                                   "input=in put", "label=a=\"b\": [c] #\\\n", "db=first.db"));
    run_campaign(CRC32, given);
    ck_assert(flipsim_options_set(given, "db", "second.db", NULL));
    g_autofree char *yaml = flipsim_options_as_yaml(given, CRC32, NULL);
    g_file_set_contents("saved.yaml", yaml, -1, NULL);
    run_campaign("saved.yaml", NULL);
    ck_assert_uint_eq(checksum_of("second.db"), checksum_of("first.db"));

    g_unlink("in put");
    g_autoptr(results) stored = flipsim_results_open("first.db", NULL, NULL);
    g_autoptr(options) again = flipsim_results_options(stored, 0, NULL);
    ck_assert(flipsim_options_set(again, "db", "third.db", NULL));
    run_campaign("first.db:crc32", again);
    ck_assert_uint_eq(checksum_of("third.db"), checksum_of("first.db"));
    remove_folder();
}

TEST(a_command_is_quoted_for_a_shell) {
    g_autoptr(options) given =
        options_with(FLIPSIM_CAMPAIGN, SETTINGS("not_in=f", "yes", "db=my results.db"));
    g_autofree char *command = flipsim_options_as_command(given, "-a.elf", NULL);
    ck_assert_str_eq(command, "flipsim campaign ./-a.elf --not-in f --yes --db 'my results.db'");
}

static const struct {
    const char *name, *value, *option;
} bad_options[] = {{"sample", "1", "samples"}, {"samples", "x", "samples"}, {"db", NULL, "db"},
                   {"yes", "no", "yes"},       {"slurm", "2", "slurm"},     {"zzzzzz", "1", NULL}};

TEST_EACH(an_error_names_its_option, bad_options) {
    g_autoptr(options) given = flipsim_options_new(FLIPSIM_CAMPAIGN);
    g_autoptr(error) failure = NULL;
    ck_assert(!flipsim_options_set(given, bad_options[_i].name, bad_options[_i].value, &failure));
    ck_assert_int_eq(failure->code, FLIPSIM_BAD_INPUT);
    ck_assert_pstr_eq(failure->option, bad_options[_i].option);
}

TEST(another_commands_options_are_refused) {
    g_autoptr(options) given = flipsim_options_new(FLIPSIM_REPORT);
    g_autoptr(error) failure = NULL;
    ck_assert_ptr_null(flipsim_machine_open(CRC32, given, &failure));
    ck_assert_str_eq(failure->message, "these are options of report; give those of run");
}

TEST(one_fault_gives_its_outcome) {
    g_autoptr(options) given = options_with(FLIPSIM_INJECT, SETTINGS("at=100", "flip=pc:30"));
    enum flipsim_outcome outcome;
    ck_assert(flipsim_inject(CRC32, given, NULL, &outcome, NULL));
    ck_assert_str_eq(flipsim_outcome_name(outcome), "DHW");
}

static bool close_machine(void *machine, const struct flipsim_event *event G_GNUC_UNUSED) {
    flipsim_machine_close(machine);
    return true;
}

TEST(a_hook_that_closes_its_machine_is_the_last) {
    uint64_t events = 0;
    struct flipsim_machine *machine = flipsim_machine_open(CRC32, NULL, NULL);
    flipsim_machine_hook(machine, FLIPSIM_STORE, NULL, close_machine, machine, NULL);
    flipsim_machine_hook(machine, FLIPSIM_STORE, NULL, count_event, &events, NULL);
    ck_assert(flipsim_machine_run(machine, NULL, NULL));
    ck_assert_uint_eq(events, 0);
}

static const char *start_plant(void *state, struct flipsim_setup *setup) {
    *(flipsim_variable *)state = setup->variable(setup, "measurement");
    return NULL;
}

// The measurement swings so far that the controller's path depends on it.
static void swing_until_failure(void *state, struct flipsim_target *target) {
    if (g_atomic_int_add((int *)target->context, -1) <= 0)
        flipsim_environment_fail(target, "no more calls");
    else
        target->set_number(target, *(flipsim_variable *)state, 0, target->loop % 3 * 9000.0 - 9000);
}

static error *run_with_calls(int calls, const char *const *settings) {
    static const struct flipsim_environment plant = {FLIPSIM_ENVIRONMENT_VERSION,
                                                     sizeof(flipsim_variable), start_plant,
                                                     swing_until_failure, NULL};
    g_autoptr(options) given = options_with(FLIPSIM_CAMPAIGN, settings);
    error *failure = NULL;
    ck_assert(flipsim_options_add_environment(given, "swing", "1", &plant, &calls, NULL));
    flipsim_campaign(CONTROLLER, given, NULL, NULL, NULL, NULL, &failure);
    return failure;
}

#define LOOP \
    "set=external_plant=1", "loop=control_step", "loops=8", "log=command", "jobs=2", "samples=1500"

TEST(a_campaign_whose_environment_fails_again_and_again_ends_with_the_right_rows) {
    enter_empty_folder();
    ck_assert_ptr_null(run_with_calls(INT_MAX, SETTINGS(LOOP, "db=whole.db")));
    unsigned failures = 0;
    for (int calls = 0;; calls += 3 + calls / 4, failures++) {
        g_autoptr(error) failure = run_with_calls(calls, SETTINGS(LOOP, "db=pieces.db"));
        if (!failure)
            break;
        ck_assert_str_eq(failure->message, "the environment failed: no more calls");
    }
    ck_assert_uint_gt(failures, 10); // How many depends on how the threads are scheduled.
    ck_assert_uint_eq(checksum_of("pieces.db"), checksum_of("whole.db"));
    remove_folder();
}

#define MOTOR "set=external_plant=1", "loop=control_step", "loops=8", "environment=motor", "jobs=2"

static void run_motor(const char *database) {
    g_autoptr(options) given =
        options_with(FLIPSIM_CAMPAIGN, SETTINGS(MOTOR, "samples=300", database));
    ck_assert(flipsim_campaign(CONTROLLER, given, NULL, NULL, NULL, NULL, NULL));
}

TEST(the_callers_rounding_mode_changes_no_row_and_is_kept) {
    enter_empty_folder();
    run_motor("db=nearest.db");
    ck_assert_int_eq(fesetround(FE_UPWARD), 0);
    run_motor("db=upward.db");
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    ck_assert_uint_eq(checksum_of("upward.db"), checksum_of("nearest.db"));
    remove_folder();
}
