#include "inject/campaign/worker_pool.h"

#include "base/huge_pages.h"
#include "inject/blame/blamed_address.h"
#include "inject/blame/fault_source_names.h"
#include "inject/campaign/threads.h"
#include "inject/waits/idle_fault_collapsing.h"

enum { COLLECT_MICROSECONDS = 100000 };

struct worker_pool {
    struct campaign *campaign;
    const struct recorder *recorder;
    struct chunk *collected;
    atomic_bool is_cancelled;
    GArray *threads;

    pthread_mutex_t source_lock; // Guards the campaign's fault list.

    pthread_mutex_t lock; // Guards the fields below.
    pthread_cond_t changed;
    GPtrArray *finished;
    unsigned working;
    GPtrArray *spares; // Arrays of verdicts, whose reuse saves page faults.
};

// Large chunks merge better. Small ones share out evenly, and lose less when a run is killed. So a
// chunk takes a few seconds at the rate of the thread's last one, which is 0 before the first.
static uint64_t chunk_size(const struct campaign *campaign, double faults_per_second) {
    enum { MOST_IF_SHORT = 1 << 17, MOST = 1 << 19 }; // Merging saves little in a short run.
    enum { SECONDS = 4, CHUNKS_FOR_EACH_JOB = 4, MOST_NOTES = 1 << 21, FEW = 64 };
    const struct campaign_facts *facts = fault_list_facts(campaign->faults);
    bool is_fast = campaign->settings.kind == ENGINE_FAST;
    uint64_t instructions = (uint64_t)1 << (is_fast ? 36 : 28);
    uint64_t size = is_fast && faults_per_second > 0 ? (uint64_t)(SECONDS * faults_per_second)
                                                     : instructions / (facts->instructions + 1);
    uint64_t least = is_fast ? 1024 : 1;
    // The calling program's environment, such as one in Python, may be slow beyond any guess.
    if (observer_has_hosted_environment(campaign->setup->criteria->observer)) {
        least = MIN(least, FEW);
        size = is_fast && faults_per_second > 0 ? size : MIN(size, FEW);
    }
    size = CLAMP(size, least, CLAMP(facts->instructions, MOST_IF_SHORT, MOST));
    // Each fault may add to the observation log as many notes as the golden run has.
    size = MIN(size, MOST_NOTES / (campaign->setup->criteria->observer->golden->len + 1) + 1);
    unsigned fewest = is_fast && campaign->jobs == 1 ? 1 : CHUNKS_FOR_EACH_JOB * campaign->jobs;
    return MIN(size, shard_size(campaign->shard, facts->planned) / fewest + 1);
}

// What one thread needs to run chunks.
struct worker {
    struct campaign *campaign;
    const atomic_bool *is_cancelled;
    struct engine *engine;
    struct blamer *blamer;
    struct chunk_namer *namer;
    double faults_per_second;
};
DEFINE_OBJECT(worker)

static struct worker *worker_new(struct campaign *campaign, const atomic_bool *is_cancelled) {
    const struct experiment_setup *setup = campaign->setup;
    bool blames_pc = facts_have_trigger(fault_list_facts(campaign->faults), "read");
    struct worker *worker = OBJECT_NEW(worker, campaign, .is_cancelled = is_cancelled);
    worker->engine = OWN(worker, idle_loop_engine_new(campaign->plan, is_cancelled), engine_free);
    worker->blamer = OWN(worker, blamer_new(setup, is_cancelled), blamer_free);
    worker->namer =
        OWN(worker, chunk_namer_new(setup->system->program, setup, blames_pc, is_cancelled),
            chunk_namer_free);
    return worker;
}

static struct chunk *worker_take(const struct worker *worker, const struct recorder *recorder) {
    enum { MOST_CHEAP_FAULTS = 1 << 18 };
    const struct campaign *campaign = worker->campaign;
    uint64_t size = chunk_size(campaign, worker->faults_per_second);
    uint64_t planned = fault_list_facts(campaign->faults)->planned;
    OWNED(chunk) chunk = chunk_new();
    struct site site = {0};
    while (chunk->faults <
               (site.cycle < worker->engine->cheap_until ? MAX(size, MOST_CHEAP_FAULTS) : size) &&
           !*worker->is_cancelled && fault_list_next(campaign->faults, &site))
        if (!recorder || (shard_has_site(campaign->shard, planned, site.id) &&
                          !recorder_has_site(recorder, site.id)))
            chunk_add(chunk, &site);
    return chunk->faults ? g_steal_pointer(&chunk) : NULL;
}

// `spare` is an array of verdicts to reuse, or NULL.
static void worker_run(struct worker *worker, struct chunk *chunk, struct verdict *spare,
                       bool blames) {
    int64_t start = g_get_monotonic_time();
    chunk->verdicts = large_grow(spare, 0, chunk->faults * sizeof *spare);
    worker->engine->run(worker->engine, chunk);
    worker->faults_per_second =
        (double)chunk->faults * G_USEC_PER_SEC / (double)(g_get_monotonic_time() - start + 1);
    if (blames && !*worker->is_cancelled) {
        blamer_run(worker->blamer, chunk, worker->campaign->setup->kinds);
        chunk_namer_run(worker->namer, chunk);
    }
}

GPtrArray *worker_run_stage(struct campaign *campaign, const atomic_bool *is_cancelled) {
    GPtrArray *chunks = g_ptr_array_new_with_free_func(object_free);
    OWNED(worker) worker = worker_new(campaign, is_cancelled);
    fault_list_cancel_on(campaign->faults, is_cancelled);
    for (struct chunk *chunk; (chunk = worker_take(worker, NULL));) {
        worker_run(worker, chunk, NULL, true);
        g_ptr_array_add(chunks, chunk);
    }
    engine_counters_add(&campaign->counters, &worker->engine->counters);
    return chunks;
}

static struct chunk *take(struct worker_pool *pool, const struct worker *worker) {
    pthread_mutex_lock(&pool->source_lock);
    struct chunk *chunk = worker_take(worker, pool->recorder);
    pthread_mutex_unlock(&pool->source_lock);
    return chunk;
}

// Waits for a slow collector, so that finished chunks do not pile up.
static void submit(struct worker_pool *pool, struct chunk *chunk) {
    pthread_mutex_lock(&pool->lock);
    while (pool->finished->len >= pool->campaign->jobs && !pool->is_cancelled)
        pthread_cond_wait(&pool->changed, &pool->lock);
    g_ptr_array_add(pool->finished, chunk);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static struct verdict *take_spare(struct worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    struct verdict *spare = pool->spares->len ? g_ptr_array_steal_index(pool->spares, 0) : NULL;
    pthread_mutex_unlock(&pool->lock);
    return spare;
}

static void *work(void *data) {
    struct worker_pool *pool = data;
    OWNED(worker) worker = worker_new(pool->campaign, &pool->is_cancelled);
    for (struct chunk *chunk; (chunk = take(pool, worker));) {
        worker_run(worker, chunk, take_spare(pool), pool->recorder != NULL);
        submit(pool, chunk);
    }
    pthread_mutex_lock(&pool->lock);
    engine_counters_add(&pool->campaign->counters, &worker->engine->counters);
    pool->working--;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct worker_pool *worker_pool_start(struct campaign *campaign, const struct recorder *recorder,
                                      GError **error) {
    unsigned jobs = campaign->jobs;
    struct worker_pool *pool =
        OBJECT_NEW(worker_pool, .campaign = campaign, .recorder = recorder, .working = jobs,
                   .source_lock = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER);
    pool->finished = OWN(pool, g_ptr_array_new_with_free_func(object_free), g_ptr_array_unref);
    pool->spares = OWN(pool, g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
    OWN_FIELD(pool, pool->collected, chunk_free);
    fault_list_cancel_on(campaign->faults, &pool->is_cancelled);
    if (threads_start(&pool->threads, jobs, work, pool, error))
        return pool;
    worker_pool_free(pool);
    return NULL;
}

void worker_pool_free(struct worker_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_cancelled = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    threads_join(pool->threads);
    object_free(pool);
}

const struct chunk *worker_pool_collect(struct worker_pool *pool) {
    struct timespec deadline = threads_deadline(COLLECT_MICROSECONDS);
    pthread_mutex_lock(&pool->lock);
    if (pool->collected)
        g_ptr_array_add(pool->spares, g_steal_pointer(&pool->collected->verdicts));
    while (pool->finished->len == 0 && pool->working > 0 &&
           pthread_cond_timedwait(&pool->changed, &pool->lock, &deadline) == 0) {
    }
    struct chunk *chunk = pool->finished->len ? g_ptr_array_steal_index(pool->finished, 0) : NULL;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    chunk_free(pool->collected);
    return pool->collected = chunk;
}

bool worker_pool_is_done(struct worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    bool is_done = pool->working == 0 && pool->finished->len == 0;
    pthread_mutex_unlock(&pool->lock);
    return is_done;
}
