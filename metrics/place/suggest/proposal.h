// The candidates for one statement, as lines of C to put around it and into it.
//
//     OWNED(proposal) proposal = proposal_new(&drafter, statement, true);
#ifndef METRICS_PLACE_SUGGEST_PROPOSAL_H
#define METRICS_PLACE_SUGGEST_PROPOSAL_H

#include "metrics/place/suggest/source.h"

struct drafter {
    const struct source *source;
    CXCursor function;
    GHashTable *names; // Those that are taken. It owns them.
};

// Each holds strings. The lines at a branch's start come before anything else in it.
struct proposal {
    struct drafter *drafter;
    unsigned line;
    bool has_room; // Or `before` and `after` stay empty.
    GPtrArray *before, *after;
    GPtrArray *body_start, *else_start;
};

struct proposal *proposal_new(struct drafter *drafter, CXCursor statement, bool is_in_block);
void proposal_free(struct proposal *proposal);
DEFINE_OWNED(proposal)

// The rest is for those who fill it in.

// Like "sort_if_12", which no other candidate or identifier has. The drafter owns it.
const char *proposal_name(struct proposal *proposal, const char *kind);
void proposal_add(GPtrArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

void propose_for_branch(struct proposal *proposal, CXCursor statement);
void propose_for_loop(struct proposal *proposal, CXCursor statement);
// These two are false if they found nothing.
bool propose_for_assignment(struct proposal *proposal, CXCursor statement);
bool propose_for_declaration(struct proposal *proposal, CXCursor statement);
void propose_for_array_reads(struct proposal *proposal, CXCursor statement);

#endif
