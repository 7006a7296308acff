// Takes the inventory of a campaign's storage from its board, its targets and its golden run.
#ifndef INJECT_CAMPAIGN_STORAGE_SURVEY_H
#define INJECT_CAMPAIGN_STORAGE_SURVEY_H

#include "inject/campaign/struck_bits.h"
#include "inject/model/storage_inventory.h"

struct storage_inventory *storage_survey(const struct experiment_setup *setup,
                                         const struct struck_bits *struck);

#endif
