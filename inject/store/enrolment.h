// Gives a campaign its place in the database, new or as it was left. Private to this folder.
#ifndef INJECT_STORE_ENROLMENT_H
#define INJECT_STORE_ENROLMENT_H

#include "inject/store/reader.h"
#include "inject/store/recorder.h"

// The campaign as it then stands in the database. On failure nothing has changed.
struct stored_campaign *enrol_campaign(struct store *store, const struct new_campaign *campaign,
                                       GError **error);

#endif
