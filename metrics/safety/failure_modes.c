#include "metrics/safety/failure_modes.h"

#include <math.h>

static void add_mode(GArray *modes, const struct storage_row *part, enum safety_amount effect,
                     const char *mechanism, struct estimate fit) {
    struct failure_mode mode = {part, effect, mechanism, fit, percent_of(fit.value, part->raw_fit)};
    g_array_append_val(modes, mode);
}

// Each part has the rows that belong to no mechanism even where they are 0, so that a spreadsheet
// can look them up.
static void add_part(GArray *modes, const struct safety_analysis *analysis,
                     const struct storage_row *part) {
    for (unsigned i = 0; i < analysis->mechanisms->len; i++) {
        const struct mechanism *mechanism = safety_mechanism_at(analysis, i);
        struct estimate fit = safety_mechanism_amount(analysis, part, i);
        if (!mechanism_is_real(mechanism))
            add_mode(modes, part, mechanism->effect, NULL, fit);
        else if (fit.value > 0)
            add_mode(modes, part, mechanism->effect, mechanism->name, fit);
    }
    add_mode(modes, part, AMOUNT_SAFE, NULL, part->amounts[AMOUNT_SAFE]);
}

GArray *failure_modes_list(const struct safety_analysis *analysis) {
    GArray *modes = g_array_new(false, false, sizeof(struct failure_mode));
    for (unsigned i = 0; i < analysis->storage->len; i++) {
        const struct storage_row *part = safety_row_at(analysis, i);
        if (part->part < 0)
            continue;
        if (!isnan(part->raw_fit))
            add_part(modes, analysis, part);
        add_mode(modes, part, AMOUNT_UNASSESSED, NULL, part->amounts[AMOUNT_UNASSESSED]);
    }
    return modes;
}
