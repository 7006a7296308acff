// Takes the inventory of a campaign's storage from its board, its targets and its golden run.
#ifndef INJECT_CAMPAIGN_STORAGE_SURVEY_H
#define INJECT_CAMPAIGN_STORAGE_SURVEY_H

#include "inject/experiment/experiment_setup.h"
#include "inject/model/storage_inventory.h"

// `trigger` is the name of the campaign's injection trigger.
struct storage_inventory *storage_survey(struct experiment_setup *setup, const char *trigger);

#endif
