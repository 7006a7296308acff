// A campaign: makes the golden run and the fault list, runs the faults on a pool of threads, and
// records their verdicts in a database.
//
//     OWNED(campaign) campaign = campaign_new(config, error);
//     campaign_run(campaign, store, show_progress, bar, error);
#ifndef INJECT_CAMPAIGN_CAMPAIGN_H
#define INJECT_CAMPAIGN_CAMPAIGN_H

#include "inject/engine/engine.h"
#include "inject/faults/fault_list.h"
#include "inject/model/shard.h"
#include "inject/sources/verified_sources.h"
#include "inject/store/read/reader.h"
#include "inject/store/write/recorder.h"

struct campaign {
    const struct config *config;
    struct config *identity;       // The part that is stored.
    struct key_values *text_facts; // Stored too; see store/read/reader.h.
    char *name;
    struct experiment_setup *setup;
    struct fault_list *faults;
    GArray *task_switches;
    struct engine_settings settings;
    struct engine_plan *plan;
    struct engine_counters counters; // Of all threads, once it has run.
    struct shard shard;
    enum replacing replacing; // From --replace. The owner may change it.
    bool is_complete;         // In the database that it was planned for. It then has no `plan`,
    bool has_labels_stored;   // and this tells whether running it would change nothing.
    GPtrArray *chunks;        // From campaign_run_ahead, or NULL.
    bool is_hidden; // After its run: it is a replacement that still waits for other shards.
    unsigned jobs;
    GPtrArray *labels;   // Ends with NULL.
    site_visitor *visit; // If the owner sets it, it gets each site that is run, in any order.
    void *visit_context;
};

// For a campaign that is one of several. Every field may be zero.
struct planning {
    struct store *store; // If it has the campaign complete, the faults are not counted.
    struct source_records *sources;
    bool is_only_checked; // It will not be stored, and so lacks its text facts.
    unsigned jobs;        // Instead of those of the configuration.
};

// Resolves the configuration, which must outlive it, makes the golden run and counts the faults.
struct campaign *campaign_plan(const struct config *config, const struct planning *planning,
                               GError **error);

static inline struct campaign *campaign_new(const struct config *config, GError **error) {
    return campaign_plan(config, &(struct planning){0}, error);
}

DEFINE_OBJECT(campaign)

// Refuses if the database holds another campaign under this one's name. It changes nothing.
bool campaign_check_database(const struct campaign *campaign, struct store *store,
                             enum campaign_state *state, GError **error);
// Creates it in the database without any faults, unless it is there already.
bool campaign_reserve_name(const struct campaign *campaign, struct store *store, GError **error);

// Adds the campaign's identity, so that two campaigns add the same bytes if one would resume the
// other.
void campaign_add_to_checksum(const struct campaign *campaign, GChecksum *checksum);

struct progress {
    uint64_t planned; // For a shard it is exact only at the end, and above `done` until then.
    uint64_t resumed;
    uint64_t done;                    // This includes the resumed faults.
    double seconds_left;              // An estimate, or negative while there is none.
    uint64_t outcomes[OUTCOME_COUNT]; // Of the faults that are done and were not resumed.
};

// This is called several times a second. Returning false stops the campaign, and commits what is
// done.
typedef bool progress_watcher(void *context, const struct progress *progress);

// Runs the faults, or those of its shard, that the database does not have yet.
bool campaign_run(struct campaign *campaign, struct store *store, progress_watcher *watch,
                  void *context, GError **error);

// Whether it is over in a moment, needs little memory, and needs no database while it runs.
bool campaign_is_small(const struct campaign *campaign);
// Runs all faults of a small campaign on the caller's thread, so that campaign_run only has to
// store them. If it is cancelled, the campaign is of no further use.
void campaign_run_ahead(struct campaign *campaign, const atomic_bool *is_cancelled);

#endif
