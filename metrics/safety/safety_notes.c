#include "metrics/safety/safety_notes.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "metrics/safety/applicability.h"
#include "metrics/safety/safety_members.h"

const struct safety_term *safety_term_of(enum safety_amount amount) {
    static const char undetected_iso[] = "single-point or residual";
    static const char undetected_iec[] = "dangerous undetected";
    static const struct safety_term terms[AMOUNT_COUNT] = {
        [AMOUNT_SILENT] = {"silent", undetected_iso, undetected_iec},
        [AMOUNT_HANG] = {"hang", undetected_iso, undetected_iec},
        [AMOUNT_LATE] = {"late", undetected_iso, undetected_iec},
        [AMOUNT_DETECTED] = {"detected", "multiple-point", "dangerous detected"},
        [AMOUNT_CORRECTED] = {"corrected", "multiple-point", "dangerous detected"},
        [AMOUNT_SAFE] = {"safe", "safe", "no effect"},
        [AMOUNT_UNASSESSED] = {"not assessed", NULL, NULL},
        [AMOUNT_RESIDUAL] = {"silent, hang, late", undetected_iso, undetected_iec},
        [AMOUNT_COVERED] = {"detected, corrected", "multiple-point", "dangerous detected"},
        [AMOUNT_UNMODELLED] = {"silent, beyond the model", NULL, NULL},
        [AMOUNT_WRONG_STATE] = {"safe, final state wrong", NULL, NULL},
    };
    return &terms[amount];
}

const enum safety_amount safety_classes[] = {AMOUNT_RESIDUAL, AMOUNT_COVERED, AMOUNT_SAFE,
                                             AMOUNT_COUNT};

const char *const safety_disclaimers[] = {
    "These terms apply if each wrong output or hang violates the safety goal, and each detection "
    "leads to a safe state.",
    "Coverage counts faults that would have been harmless undetected, so compare designs by their "
    "residual rate.",
    "The figures cover the listed storage, one fault model and the inputs that ran. They omit "
    "logic "
    "and pipeline latches, latent and dependent faults, and establish no ASIL or SIL.",
    NULL};

char *safety_unrated_parts(const struct safety_analysis *analysis) {
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < analysis->storage->len; i++) {
        const struct storage_row *row = safety_row_at(analysis, i);
        if (row->part >= 0 && isnan(row->raw_fit) && row->used_bits > 0)
            text_append_item(names, ", ", row->name);
    }
    return g_string_free(names, names->len == 0);
}

static void note_unstruck(const struct safety_analysis *analysis, GPtrArray *notes) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < analysis->storage->len; i++) {
        const struct storage_row *row = safety_row_at(analysis, i);
        if (row->part < 0 || row->unstruck_bits == 0)
            continue;
        uint64_t bits = (uint64_t)ceil(row->unstruck_bits);
        g_string_append_printf(list, "%s%s bit%s of %s", list->len ? ", " : "", GROUPED(bits),
                               plural(bits), row->name);
        if (row->unstruck_code_bits > 0)
            g_string_append_printf(list, " (%s of them code)",
                                   GROUPED((uint64_t)ceil(row->unstruck_code_bits)));
    }
    if (list->len)
        text_list_add(
            notes,
            "Not assessed, as the run used them and no fault struck them: %s. Add them to "
            "`targets`, or `pool` with a campaign that has them.",
            list->str);
}

static void note_missing_rates(const struct safety_analysis *analysis, GPtrArray *notes) {
    g_autofree char *unrated = safety_unrated_parts(analysis);
    if (unrated)
        text_list_add(notes, "Left out of the total for want of a `rate`, although in use: %s.",
                      unrated);
    if (key_values_last(safety_first_tally(analysis)->campaign->text_facts, "unmodelled"))
        text_list_add(notes, "The peripherals that are used but not modelled are not assessed and "
                             "not in the total.");
    for (enum storage_kind kind = 0; kind < STORAGE_KIND_COUNT; kind++) {
        bool exists = false;
        for (unsigned i = 0; i < analysis->storage->len; i++)
            exists |= safety_row_at(analysis, i)->kind == kind;
        if (!exists && !isnan(failure_rate_of_kind(analysis->rates, kind)))
            text_list_add(notes,
                          "The simulated machine has no %s. If the chip has, that is not assessed "
                          "and not in the total.",
                          storage_kind_names[kind]);
    }
}

static void note_time(const struct safety_analysis *analysis, GPtrArray *notes) {
    const struct tally *tally = safety_first_tally(analysis);
    const struct campaign_facts *facts = &tally->campaign->facts;
    unsigned inputs = 0;
    for (unsigned i = 0; i < analysis->members->len; i++)
        inputs += safety_member_at(analysis, i)->input == i;
    if (inputs > 1)
        text_list_add(notes, "The rates are means over %u inputs, which are taken to run in turn.",
                      inputs);
    if (campaign_is_permanent(tally))
        text_list_add(notes, "The rates must be those of permanent faults of this model. Each is "
                             "present from its trigger to the end of the run.");
    else if (campaign_has_code_scope(tally))
        text_list_add(notes, "The scope has %.3g%% of the run's cycles. The rest is not assessed.",
                      100 * safety_scope_share(safety_member_at(analysis, 0)));
    else if (facts->scope_cycles < facts->cycles)
        text_list_add(notes, "The scope's %s of %s cycles stand for the whole time of operation.",
                      GROUPED(facts->scope_cycles), GROUPED(facts->cycles));
    uint64_t bits = tally->campaign->config->experiment.model.bits.value;
    if (bits > 1)
        text_list_add(notes, "The rates must count only upsets of %s bits in one word.",
                      GROUPED(bits));
}

static void note_doubtful(const struct safety_analysis *analysis, GPtrArray *notes) {
    const struct storage_row *total = &analysis->total;
    if (total->amounts[AMOUNT_UNMODELLED].value > 0)
        text_list_add(notes,
                      "%s FIT count as silent only because the simulator cannot follow their runs; "
                      "a report without `rate` names the causes.",
                      SIGNIFICANT(total->amounts[AMOUNT_UNMODELLED].value));
    if (total->unused_fit > 0)
        text_list_add(notes,
                      "%s FIT are in bits that the run never uses. They are safe only until "
                      "another input or an error handler uses them.",
                      SIGNIFICANT(total->unused_fit));
    if (total->amounts[AMOUNT_WRONG_STATE].value > 0)
        text_list_add(
            notes,
            "At least %s FIT of the safe faults left the final state wrong, and may do harm in a "
            "longer run.",
            SIGNIFICANT(total->amounts[AMOUNT_WRONG_STATE].value));
}

GPtrArray *safety_notes(const struct safety_analysis *analysis) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    const char *why_unweighted = view_why_unweighted(safety_first_tally(analysis));
    if (analysis->rates) {
        note_unstruck(analysis, notes);
        note_missing_rates(analysis, notes);
        note_time(analysis, notes);
        note_doubtful(analysis, notes);
    } else if (why_unweighted) {
        text_list_add(notes, "Each experiment counts once, as %s.", why_unweighted);
    } else {
        text_list_add(notes, "All target bits count alike; `rate` weighs each kind of storage.");
    }
    if (analysis->ftti != NEVER)
        text_list_add(notes,
                      "A detection is late, and so residual, if it comes over %s cycles after the "
                      "fault struck.",
                      GROUPED(analysis->ftti));
    if (analysis->total.amounts[AMOUNT_HANG].value > 0)
        text_list_add(notes, "A hang is residual: no watchdog ended it within `timeout`.");
    return notes;
}
