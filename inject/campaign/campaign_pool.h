// Threads that each plan a small campaign and run all its faults, which the caller then stores.
// One such campaign has too little work to share among threads, or to be worth a commit.
//
//     OWNED(campaign_pool) pool = campaign_pool_start(configs, 0, configs->len, 4, NULL, error);
//     for (unsigned ready = campaign_pool_wait(pool); ready > 0; ready--)
//         campaign_run(campaign_pool_take(pool, error), store, watch, context, error);
#ifndef INJECT_CAMPAIGN_CAMPAIGN_POOL_H
#define INJECT_CAMPAIGN_CAMPAIGN_POOL_H

#include "inject/campaign/campaign.h"

// Runs those from `first` up to `end`, each of which has been planned before and found small.
struct campaign_pool *campaign_pool_start(const GPtrArray *configs, unsigned first, unsigned end,
                                          unsigned jobs, struct source_records *sources,
                                          GError **error);
// Abandons the campaigns that have not been taken.
void campaign_pool_free(struct campaign_pool *pool);
DEFINE_OWNED(campaign_pool)

// Waits until enough are ready for a commit, but at most a quarter of a second. Returns how many
// may be taken.
unsigned campaign_pool_wait(struct campaign_pool *pool);
// They come in order, and each lasts until the next wait. It fails if the planning did.
struct campaign *campaign_pool_take(struct campaign_pool *pool, GError **error);

#endif
