// The section on libflipsim and the Python package, which library/compare.py measures.
#include <err.h>
#include <stdio.h>

#include "tests/bench/bench.h"

void section_library(const struct settings *settings, struct score *score) {
    if (!settings_include(settings, "sha1"))
        return;
    g_autofree char *rounds = g_strdup_printf("%u", settings->rounds);
    const char *words[] = {PYTHON, "-B", COMPARE_SCRIPT, FLIPSIM, LIBRARY_CLIENT, rounds, NULL};
    g_auto(GStrv) variables = g_environ_setenv(g_get_environ(), "PYTHONPATH", PYTHON_FOLDER, true);
    g_autoptr(GError) error = NULL;
    int status;
    (void)fflush(stdout);
    if (!g_spawn_sync(NULL, (char **)words, variables, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL,
                      &status, &error))
        errx(ERROR_JOB_FAILED, "%s", error->message);
    score_row(score, true, status == 0);
}
