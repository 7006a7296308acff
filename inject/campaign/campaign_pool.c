#include "inject/campaign/campaign_pool.h"

#include "inject/campaign/threads.h"

// The rows of a usual batch fit the database's cache, so readers are shut out only by its commit.
enum { BATCH_CAMPAIGNS = 32, WAIT_MICROSECONDS = 250000 };

struct result {
    struct campaign *campaign;
    GError *error;
    bool is_ready;
};

struct campaign_pool {
    const GPtrArray *configs;
    struct planning planning;
    unsigned end;
    unsigned taken; // The index of the next for the caller.
    atomic_bool is_cancelled;
    GArray *threads;

    // A ring, which bounds the memory. Whoever reuses an entry frees its campaign, so that the
    // thread that writes the database does not have to.
    struct result *results;
    unsigned room;

    pthread_mutex_t lock; // Guards `is_ready` and the indexes below.
    pthread_cond_t has_batch, has_room;
    unsigned released; // The caller is done with those before this one.
    unsigned ready;    // All before this one have run.
    unsigned begun;
};

static struct result *result_of(const struct campaign_pool *pool, unsigned index) {
    return &pool->results[index % pool->room];
}

static void result_clear(struct result *result) {
    g_clear_pointer(&result->campaign, campaign_free);
    g_clear_error(&result->error);
}

static bool has_batch(const struct campaign_pool *pool) {
    return pool->ready >= MIN(pool->released + BATCH_CAMPAIGNS, pool->end);
}

static bool begin(struct campaign_pool *pool, unsigned *index) {
    pthread_mutex_lock(&pool->lock);
    while (pool->begun < pool->end && pool->begun == pool->released + pool->room &&
           !pool->is_cancelled)
        pthread_cond_wait(&pool->has_room, &pool->lock);
    bool has_work = pool->begun < pool->end && !pool->is_cancelled;
    if (has_work) {
        *index = pool->begun++;
        result_of(pool, *index)->is_ready = false;
    }
    pthread_mutex_unlock(&pool->lock);
    return has_work;
}

static void finish(struct campaign_pool *pool, struct result *result) {
    pthread_mutex_lock(&pool->lock);
    result->is_ready = true;
    while (pool->ready < pool->begun && result_of(pool, pool->ready)->is_ready)
        pool->ready++;
    if (has_batch(pool))
        pthread_cond_signal(&pool->has_batch);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *data) {
    struct campaign_pool *pool = data;
    for (unsigned index; begin(pool, &index);) {
        struct result *result = result_of(pool, index);
        result_clear(result);
        result->campaign =
            campaign_plan(pool->configs->pdata[index], &pool->planning, &result->error);
        if (result->campaign)
            campaign_run_ahead(result->campaign, &pool->is_cancelled);
        finish(pool, result);
    }
    return NULL;
}

struct campaign_pool *campaign_pool_start(const GPtrArray *configs, unsigned first, unsigned end,
                                          unsigned jobs, struct source_records *sources,
                                          GError **error) {
    jobs = MIN(jobs, end - first);
    struct campaign_pool *pool =
        OBJECT_NEW(campaign_pool, configs, {.sources = sources, .jobs = 1}, end, .taken = first,
                   .room = 2 * BATCH_CAMPAIGNS + jobs, .lock = PTHREAD_MUTEX_INITIALIZER,
                   .has_batch = PTHREAD_COND_INITIALIZER, .has_room = PTHREAD_COND_INITIALIZER,
                   .released = first, .ready = first, .begun = first);
    pool->results = OWN(pool, g_new0(struct result, pool->room), g_free);
    if (threads_start(&pool->threads, jobs, work, pool, error))
        return pool;
    campaign_pool_free(pool);
    return NULL;
}

void campaign_pool_free(struct campaign_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_cancelled = true;
    pthread_cond_broadcast(&pool->has_room);
    pthread_mutex_unlock(&pool->lock);
    threads_join(pool->threads);
    for (unsigned i = 0; i < pool->room; i++)
        result_clear(&pool->results[i]);
    object_free(pool);
}

unsigned campaign_pool_wait(struct campaign_pool *pool) {
    struct timespec deadline = threads_deadline(WAIT_MICROSECONDS);
    pthread_mutex_lock(&pool->lock);
    pool->released = pool->taken;
    pthread_cond_broadcast(&pool->has_room);
    while (!has_batch(pool) &&
           pthread_cond_timedwait(&pool->has_batch, &pool->lock, &deadline) == 0) {
    }
    unsigned count = MIN(pool->ready - pool->taken, BATCH_CAMPAIGNS);
    pthread_mutex_unlock(&pool->lock);
    return count;
}

struct campaign *campaign_pool_take(struct campaign_pool *pool, GError **error) {
    struct result *result = result_of(pool, pool->taken++);
    if (!result->campaign)
        g_propagate_error(error, g_steal_pointer(&result->error));
    return result->campaign;
}
