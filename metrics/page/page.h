// Renders campaigns as one HTML page that needs no other file and no network.
//
// The page holds the style and scripts of assets/, and each campaign as JSON. The scripts put that
// into the document only as text, so users' names cannot become markup.
#ifndef METRICS_PAGE_PAGE_H
#define METRICS_PAGE_PAGE_H

#include "metrics/report/pass_fail_gate.h"

struct page_request {
    double confidence;                  // Without one, each campaign has its own.
    struct setting_list source_folders; // Where to look for source files that have moved.
    const struct gate *gate;
    struct gate_log *log; // It gets the gate's checks of each campaign's value failures.
    // Of struct safety_analysis: one for each campaign, or one for all. If this is NULL, the page
    // has the mechanisms of each campaign that is finished.
    const GPtrArray *analyses;
};

// Returns the HTML, which the caller frees. `names` ends with NULL.
char *page_render(struct store *store, const char *const *names, const struct page_request *request,
                  GError **error);

#endif
