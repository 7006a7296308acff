// Starts and joins the threads of a pool. They are POSIX threads and not GLib's, whose locks
// ThreadSanitizer cannot see.
#ifndef INJECT_CAMPAIGN_THREADS_H
#define INJECT_CAMPAIGN_THREADS_H

#include <pthread.h>

#include "base/error.h"

bool threads_start_one(pthread_t *thread, void *(*work)(void *context), void *context);

// Even if it fails, `*threads` has those that were started, and must be joined.
bool threads_start(GArray **threads, unsigned count, void *(*work)(void *context), void *context,
                   GError **error);
// It frees the array too.
void threads_join(GArray *threads);

// For pthread_cond_timedwait.
struct timespec threads_deadline(int64_t microseconds_from_now);

#endif
