// The campaigns that a command asks for: one for a program, or those of a campaign file.
// docs/reference/campaign-files.md describes the format.
//
//     OWNED(campaign_set) set = campaign_set_new(config, "study.yaml", error);
//     for (unsigned i = 0; set && i < set->campaigns->len; i++) {
//         OWNED(campaign) campaign = campaign_set_plan(set, i, NULL, error);
#ifndef INJECT_CONFIG_FILES_CAMPAIGN_SET_H
#define INJECT_CONFIG_FILES_CAMPAIGN_SET_H

#include "inject/campaign/campaign.h"

struct campaign_set {
    const char *path;
    bool is_file;
    GPtrArray *campaigns;        // Of struct config. There is at least one.
    GPtrArray *names;            // Theirs, ending with NULL.
    const struct config *common; // For the settings that hold for all, such as the database.
    GHashTable *files;           // Each is read once, however many campaigns name it.
    struct source_records *sources;
};

// `path` is a program, a campaign file or DATABASE:CAMPAIGN, and must outlive the result. The
// command line overrides a file, and may choose among its campaigns. No file that the campaigns
// name is opened yet.
struct campaign_set *campaign_set_new(const struct config *command_line, const char *path,
                                      GError **error);
DEFINE_OBJECT(campaign_set)

// More campaigns than this are followed and reported as a whole.
enum { MOST_CAMPAIGNS_IN_FULL = 10 };
bool campaign_set_is_large(const struct campaign_set *set);

// campaign_plan, with campaign_set_prefix_error. `store` is the set's database, or NULL if the
// caller has not opened it. The set must outlive the result.
struct campaign *campaign_set_plan(struct campaign_set *campaign_set, unsigned index,
                                   struct store *store, GError **error);
// The same, for a campaign that will be checked but not run.
struct campaign *campaign_set_check(struct campaign_set *campaign_set, unsigned index,
                                    struct store *store, GError **error);

// For a campaign of a file, adds its name to a set error, and the program's line unless the error
// is attributed to a setting. It returns false.
bool campaign_set_prefix_error(const struct campaign_set *campaign_set, unsigned index,
                               GError **error);

#endif
