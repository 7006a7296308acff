// The raw failure rates that the user gives for kinds or parts of storage. There is no default.
#ifndef METRICS_SAFETY_FAILURE_RATES_H
#define METRICS_SAFETY_FAILURE_RATES_H

#include "base/user_setting.h"
#include "inject/model/storage_inventory.h"

#define BITS_PER_MBIT 1e6

struct failure_rate {
    char *name;
    double fit_per_mbit;
    const struct setting *setting;
};

struct failure_rates {
    GArray *list; // Of struct failure_rate.
};

// Each setting is like "ram=100,registers=50". They must outlive the result.
struct failure_rates *failure_rates_read(struct setting_list settings, GError **error);
DEFINE_OBJECT(failure_rates)

// Reads a number of FIT, which may be followed by that unit.
bool fit_parse(const char *text, double *fit);

// Refuses a name that is neither a kind nor one of these parts, and rates that apply to no part.
bool failure_rates_check_names(const struct failure_rates *rates,
                               const struct storage_inventory *inventory, GError **error);

// The rate of a kind, or of a part: its own, or else its kind's. NaN if there is none.
double failure_rate_of_kind(const struct failure_rates *rates, enum storage_kind kind);
double failure_rate_of_part(const struct failure_rates *rates, const struct storage_part *part);

#endif
