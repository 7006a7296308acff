// Pre-injection analysis: every read of a target in the golden run, in order, with its weight.
// It walks the run as sites are asked for, so its memory does not grow with the run's length.
//
//     OWNED(sites) sites = sites_new(rig, options, error);
//     for (struct site site; sites_next(sites, &site);)
//         use(&site);
#ifndef INJECT_ANALYSIS_SITES_H
#define INJECT_ANALYSIS_SITES_H

#include "inject/results.h"
#include "inject/rig.h"

// Reads --targets and the options of the scope.
struct sites *sites_new(const struct rig *rig, const struct options *options, GError **error);
void sites_free(struct sites *sites);
DEFINE_OWNED(sites)

// False after the last.
bool sites_next(struct sites *sites, struct site *site);

// Passes over the sites that are left, and describes an exhaustive campaign of them all.
struct campaign_facts sites_census(struct sites *sites);

// Fills in the site's register name or address, and counts its first bit from the location's.
void site_name_place(struct site *site, const struct system *system);

#endif
