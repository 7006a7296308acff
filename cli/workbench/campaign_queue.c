#include "cli/workbench/campaign_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include "library/options.h"
#include "metrics/tally/tally.h"

// Campaigns give way to the threads that answer the browser. Much more would starve them on a busy
// machine.
enum { NICENESS = 3 };

// There is one for each name, and it is never freed.
struct job {
    struct campaign_queue *queue;
    char *name;
    struct flipsim_options *options;
    struct job_status status;
    uint64_t resumed[OUTCOME_COUNT];
    bool must_stop;
};

struct campaign_queue {
    const char *database;
    GMutex lock; // It guards the jobs too.
    GCond changed;
    GHashTable *jobs;
    GQueue waiting;
    GThread *thread;
    bool is_closed;
};

static bool note_progress(void *context, const struct flipsim_progress *progress) {
    struct job *job = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->queue->lock);
    job->status.has_counts = true;
    job->status.done = progress->done;
    job->status.planned = progress->planned;
    job->status.seconds_left = progress->seconds_left;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        job->status.outcomes[outcome] = job->resumed[outcome] + progress->outcomes[outcome];
    return !job->must_stop && !job->queue->is_closed;
}

// If this fails, so does the campaign, and says why.
static void count_resumed(struct job *job) {
    OWNED(store) store = store_open(job->queue->database, STORE_READ, NULL);
    OWNED(tally) tally = store ? tally_campaign(store, job->name, NULL, NULL) : NULL;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        job->resumed[outcome] = tally ? tally->all.outcomes[outcome].faults : 0;
}

// The program comes from the database, as its file may have been rebuilt meanwhile.
static void run(struct job *job) {
    struct campaign_queue *queue = job->queue;
    OWNED(flipsim_options) options = g_steal_pointer(&job->options);
    job->status.state = JOB_RUNNING;
    g_mutex_unlock(&queue->lock);
    count_resumed(job);
    g_autofree char *program = g_strconcat(queue->database, ":", job->name, NULL);
    struct flipsim_error *error = NULL;
    bool has_failed = !flipsim_campaign(program, options, NULL, note_progress, job, NULL, &error) &&
                      error->code != FLIPSIM_STOPPED;
    g_mutex_lock(&queue->lock);
    job->status.state = job->options ? JOB_QUEUED : has_failed ? JOB_FAILED : JOB_ENDED;
    job->status.error = job->status.state == JOB_FAILED ? g_strdup(error->message) : NULL;
    job->status.seconds_left = -1;
    flipsim_error_free(error);
}

// On Linux a priority belongs to one thread, and passes to those that it starts.
static void *work(void *context) {
    struct campaign_queue *queue = context;
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + NICENESS);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    while (!queue->is_closed) {
        struct job *job = g_queue_pop_head(&queue->waiting);
        if (job) {
            job->must_stop = false;
            run(job);
        } else {
            g_cond_wait(&queue->changed, &queue->lock);
        }
    }
    return NULL;
}

struct campaign_queue *campaign_queue_new(const char *database) {
    struct campaign_queue *queue = g_new0(struct campaign_queue, 1);
    queue->database = database;
    queue->jobs = g_hash_table_new(g_str_hash, g_str_equal);
    queue->thread = g_thread_new("campaigns", work, queue);
    return queue;
}

void campaign_queue_close(struct campaign_queue *queue) {
    g_mutex_lock(&queue->lock);
    queue->is_closed = true;
    g_cond_signal(&queue->changed);
    g_mutex_unlock(&queue->lock);
    g_thread_join(queue->thread);
}

// A campaign that is still stopping is queued behind itself.
void campaign_queue_add(struct campaign_queue *queue, const struct config *config) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    struct job *job = g_hash_table_lookup(queue->jobs, config->name->text);
    if (!job) {
        job = g_new0(struct job, 1);
        job->queue = queue;
        job->name = g_strdup(config->name->text);
        g_hash_table_insert(queue->jobs, job->name, job);
    }
    bool is_running = job->status.state == JOB_RUNNING;
    if (job->options || (is_running && !job->must_stop))
        return;
    if (!is_running) {
        g_free(job->status.error);
        job->status = (struct job_status){JOB_QUEUED, .seconds_left = -1};
    }
    job->options = options_from_config(FLIPSIM_CAMPAIGN, config, NULL);
    g_queue_push_tail(&queue->waiting, job);
    g_cond_signal(&queue->changed);
}

void campaign_queue_stop(struct campaign_queue *queue, const char *name) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    struct job *job = g_hash_table_lookup(queue->jobs, name);
    if (!job)
        return;
    job->must_stop = true;
    g_queue_remove(&queue->waiting, job);
    flipsim_options_free(g_steal_pointer(&job->options));
    if (job->status.state == JOB_QUEUED)
        job->status.state = JOB_ENDED;
}

bool campaign_queue_status(struct campaign_queue *queue, const char *name,
                           struct job_status *status) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&queue->lock);
    const struct job *job = g_hash_table_lookup(queue->jobs, name);
    if (job) {
        *status = job->status;
        status->error = g_strdup(job->status.error);
    }
    return job != NULL;
}
