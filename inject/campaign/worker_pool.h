// Threads that each take chunks of a campaign's faults and run them on an engine of their own.
//
//     OWNED(worker_pool) pool = worker_pool_start(campaign, recorder, error);
//     while (pool && !worker_pool_is_done(pool))
//         store(worker_pool_collect(pool));
#ifndef INJECT_CAMPAIGN_WORKER_POOL_H
#define INJECT_CAMPAIGN_WORKER_POOL_H

#include "inject/campaign/campaign.h"

// Runs the current stage of the fault list. With a recorder, it leaves out the sites that are
// stored or belong to another shard, and blames the others. Each thread adds its engine's counts to
// the campaign's when it ends.
struct worker_pool *worker_pool_start(struct campaign *campaign, const struct recorder *recorder,
                                      GError **error);
// Abandons the chunks that have not been collected.
void worker_pool_free(struct worker_pool *pool);
DEFINE_OWNED(worker_pool)

// A finished chunk, which lasts until the next call; or NULL if none came within a tenth of a
// second.
const struct chunk *worker_pool_collect(struct worker_pool *pool);
// Whether every chunk has been collected.
bool worker_pool_is_done(struct worker_pool *pool);

// Runs and blames all of the current stage on the caller's thread, and returns the chunks in order.
// They are worthless if it was cancelled.
GPtrArray *worker_run_stage(struct campaign *campaign, const atomic_bool *is_cancelled);

#endif
