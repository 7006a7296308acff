#include "inject/campaign/threads.h"

#include "base/defer_signals.h"

bool threads_start(GArray **threads, unsigned count, void *(*work)(void *context), void *context,
                   GError **error) {
    *threads = g_array_new(false, false, sizeof(pthread_t));
    // Signals must go to the thread that writes the database.
    sigset_t mask = signals_defer();
    for (pthread_t thread;
         (*threads)->len < count && pthread_create(&thread, NULL, work, context) == 0;)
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
