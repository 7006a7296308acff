// Runs stored campaigns one after another, on a thread of its own. Threads may share it.
//
// A campaign is in the database before it is in the queue, so it can be resumed after any end of
// the process.
#ifndef CLI_WORKBENCH_CAMPAIGN_QUEUE_H
#define CLI_WORKBENCH_CAMPAIGN_QUEUE_H

#include "inject/config/config.h"
#include "inject/model/sites_and_verdicts.h"

enum job_state { JOB_QUEUED, JOB_RUNNING, JOB_ENDED, JOB_FAILED };

struct job_status {
    enum job_state state;
    bool has_counts; // The next four are known.
    uint64_t done, planned, outcomes[OUTCOME_COUNT];
    double seconds_left; // Negative if it is not known.
    char *error;         // Of a failure. The caller frees it.
};

// The path must outlive it.
struct campaign_queue *campaign_queue_new(const char *database);
// Stops the running campaign, waits until it has committed, and starts no other.
void campaign_queue_close(struct campaign_queue *queue);

// The configuration has the campaign's options, its name and the database, but no program. Nothing
// happens if the campaign is queued or running already.
void campaign_queue_add(struct campaign_queue *queue, const struct config *config);
// Does not wait.
void campaign_queue_stop(struct campaign_queue *queue, const char *name);

// False if the campaign has never been in the queue.
bool campaign_queue_status(struct campaign_queue *queue, const char *name,
                           struct job_status *status);

#endif
