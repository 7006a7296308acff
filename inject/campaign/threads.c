#include "inject/campaign/threads.h"

#include "base/defer_signals.h"
#include "base/numeric_defaults.h"

struct task {
    void *(*work)(void *context);
    void *context;
};

// A new thread has the process's locale, and not that of its creator.
static void *run_task(void *argument) {
    USE_NUMERIC_DEFAULTS();
    g_autofree struct task *task = argument;
    return task->work(task->context);
}

bool threads_start_one(pthread_t *thread, void *(*work)(void *context), void *context) {
    struct task *task = g_memdup2(&(struct task){work, context}, sizeof *task);
    if (pthread_create(thread, NULL, run_task, task) == 0)
        return true;
    g_free(task);
    return false;
}

bool threads_start(GArray **threads, unsigned count, void *(*work)(void *context), void *context,
                   GError **error) {
    *threads = g_array_new(false, false, sizeof(pthread_t));
    // Signals must go to the thread that writes the database.
    sigset_t mask = signals_defer();
    for (pthread_t thread; (*threads)->len < count && threads_start_one(&thread, work, context);)
        g_array_append_val(*threads, thread);
    signals_resume(&mask);
    return (*threads)->len == count ||
           give_up(error, "cannot start %u threads; give fewer `jobs`", count);
}

void threads_join(GArray *threads) {
    for (unsigned i = 0; i < threads->len; i++)
        pthread_join(g_array_index(threads, pthread_t, i), NULL);
    g_array_unref(threads);
}

struct timespec threads_deadline(int64_t microseconds_from_now) {
    int64_t end = g_get_real_time() + microseconds_from_now;
    return (struct timespec){end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000};
}
