#include "tests/unit/runner.h"

#include <stdlib.h>

// Generous, because it is there to end a hang and not to measure speed.
enum { TIMEOUT_SECONDS = 600 };

static Suite *suite;

void runner_add(const TTest *test, int repeats) {
    if (!suite)
        suite = suite_create("flipsim");
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_loop_test(test_case, test, 0, repeats);
    suite_add_tcase(suite, test_case);
}

int main(void) {
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
