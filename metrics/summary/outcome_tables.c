// The outcomes of a campaign in both views, in all or by group.

#include "base/number.h"
#include "base/text.h"
#include "isa/cpu/arch.h"
#include "metrics/summary/tables.h"

#include <math.h>

static const char *const meanings[OUTCOME_COUNT] = {
    [OUTCOME_NI] = "no impact",
    [OUTCOME_VF] = "value failure (silent)",
    [OUTCOME_CSW] = "corrected by software",
    [OUTCOME_DSW] = "detected by software",
    [OUTCOME_DHW] = "detected by hardware",
    [OUTCOME_TO] = "time-out",
};

// Most of a fault space is pruned, so the other shares of it are small and need more decimals.
enum { FAULT_SPACE_DECIMALS = 4 };

struct named_figure {
    const char *name, *meaning;
    const struct figure *figure;
};

enum { FIGURE_LIMIT = OUTCOME_COUNT + 3 }; // With the pruned, the pending and the total.

// Lists the parts that add up to the distribution's total, and returns their number.
static unsigned list_figures(const struct distribution *all, bool with_pruned,
                             struct named_figure figures[FIGURE_LIMIT]) {
    unsigned count = 0;
    for (; count < OUTCOME_COUNT; count++)
        figures[count] =
            (struct named_figure){outcome_name(count), meanings[count], &all->outcomes[count]};
    if (with_pruned)
        figures[count++] = (struct named_figure){"pruned", "never read: no impact", &all->pruned};
    if (all->pending.amount > 0)
        figures[count++] = (struct named_figure){"pending", "not run yet", &all->pending};
    return count;
}

static void print_outcomes(const struct printer *out, const struct tally *tally, enum view view) {
    struct distribution all = view_distribution(tally, NULL, view);
    struct named_figure figures[FIGURE_LIMIT];
    unsigned count = list_figures(&all, all.pruned.amount > 0, figures);
    figures[count++] = (struct named_figure){"total", "", &all.total};
    struct table *table = table_new(out, TABLE_ROWS);
    for (const struct named_figure *row = figures; row < figures + count; row++) {
        table_text(table_row(table, "outcome"), row->name);
        table_text(table_field(table, "meaning"), row->meaning);
        table_amount(table_field(table, cells_unit(tally, view)), row->figure->amount);
        table_fixed(table_field(table, "%"), row->figure->percent,
                    view == VIEW_PER_READ ? 2 : FAULT_SPACE_DECIMALS);
        cells_add_text_limits(table, tally, view, row->figure);
    }
    table_finish(table);
}

// Adds the name of the group with that index and returns its row. The total follows the last group.
static const struct tally_row *begin_group(struct table *table, const struct tally *tally,
                                           unsigned index) {
    bool is_total = index == tally->ranking->rows->len;
    const struct tally_row *row = is_total ? &tally->all : tally->ranking->rows->pdata[index];
    table_text(table_row(table, tally->ranking->grouping->name), is_total ? "total" : row->name);
    return row;
}

static void print_groups(const struct printer *out, const struct tally *tally, enum view view) {
    g_autofree char *failures = g_strconcat("VF ", cells_unit(tally, view), NULL);
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i <= tally->ranking->rows->len; i++) {
        struct distribution group = view_distribution(tally, begin_group(table, tally, i), view);
        table_amount(table_field(table, cells_unit(tally, view)), group.total.amount);
        for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            cells_add_percent(table, outcome, group.outcomes[outcome].percent);
        table_amount(table_field(table, failures), group.outcomes[OUTCOME_VF].amount);
    }
    table_finish(table);
}

// The tables of groups have no room for confidence limits, so those of VF get their own table.
static void print_group_limits(const struct printer *out, const struct tally *tally) {
    print_title(out, "Value failures, with their limits");
    struct table *table = table_new(out, TABLE_ROWS);
    for (unsigned i = 0; i <= tally->ranking->rows->len; i++) {
        const struct tally_row *row = begin_group(table, tally, i);
        for (enum view view = 0; view < view_count(tally); view++) {
            struct figure figure = view_distribution(tally, row, view).outcomes[OUTCOME_VF];
            if (view == VIEW_PER_READ)
                table_real(table_field(table, view_counts_reads(tally) ? "per read %" : "%"),
                           figure.percent);
            else
                table_amount(table_field(table, "bit-cycles"), figure.amount);
            cells_add_text_limits(table, tally, view, &figure);
        }
    }
    table_finish(table);
}

static void end_with_share(const struct printer *out, const struct tally *tally, double percent,
                           struct interval limits) {
    print(out, " = %.2f%%", percent);
    if (view_has_limits(tally))
        print(out, " (%.2f%% to %.2f%%)", limits.low, limits.high);
    print(out, "\n");
}

static void print_unmodelled(const struct printer *out, const struct tally *tally) {
    g_autoptr(GString) causes = g_string_new(NULL);
    struct count sum = {0};
    for (unsigned i = 0; i < tally->details->len; i++) {
        const struct fault_class *detail = &g_array_index(tally->details, struct fault_class, i);
        if (!detail->name || !g_str_has_prefix(detail->name, UNMODELLED_PREFIX))
            continue;
        sum = count_sum(&sum, &detail->count);
        text_append_item(causes, ", ", detail->name + strlen(UNMODELLED_PREFIX));
    }
    if (sum.faults > 0)
        print(out, "Unmodelled: %s counted as VF, as flipsim cannot tell what would follow (%s)\n",
              GROUPED(sum.faults), causes->str);
}

static void print_coverage(const struct printer *out, const struct tally *tally) {
    struct distribution all = view_distribution(tally, NULL, VIEW_PER_READ);
    if (all.total.faults == 0)
        return;
    // Coverage is defined per read, so the share of runs that were chosen otherwise has another
    // name.
    print(out, "\n%s: 1 - %s/%s",
          view_counts_reads(tally) ? "Coverage" : "Runs without a value failure",
          GROUPED(all.outcomes[OUTCOME_VF].faults), GROUPED(all.total.faults));
    end_with_share(out, tally, all.coverage, all.coverage_limits);
    print(out, "Detected: %s/%s", GROUPED(all.detected.faults), GROUPED(all.total.faults));
    end_with_share(out, tally, all.detected.percent, all.detected.percent_limits);
}

static void print_corrections(const struct printer *out, const struct tally *tally) {
    uint64_t all = 0, failed = tally->hardware_corrected[OUTCOME_VF].per_read;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        all += tally->hardware_corrected[outcome].per_read;
    if (all > 0)
        print(out, "Corrected by an ECC: %s, of which %s still ended as VF\n", GROUPED(all),
              GROUPED(failed));
}

static void print_per_read(const struct printer *out, const struct tally *tally) {
    print_title(out, "%s",
                view_counts_reads(tally) ? "Per read: each flip before a read counts once"
                                         : "Per experiment: each run counts once");
    (tally->ranking ? print_groups : print_outcomes)(out, tally, VIEW_PER_READ);
    print_coverage(out, tally);
    print_corrections(out, tally);
    print_unmodelled(out, tally);
    uint64_t further = tally->all.total.faults - tally->all.total.per_read;
    if (further > 0)
        print(out, "%s further %s in the weighted view only.\n", GROUPED(further),
              further == 1 ? "fault counts" : "faults count");
}

static void print_weighted(const struct printer *out, const struct tally *tally) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    print(out, "\nWeighted: ");
    if (facts->target_bits > 1)
        print(out, "each of %s bits at ", GROUPED(facts->target_bits));
    print(out, "each of %s cycles\n\n", GROUPED(facts->scope_cycles));
    (tally->ranking ? print_groups : print_outcomes)(out, tally, VIEW_WEIGHTED);
    struct figure pruned = view_estimates(tally, VIEW_WEIGHTED).pruned;
    if (tally->ranking && pruned.amount > 0)
        print(out, "\nBesides these, %.*f%% of all bit-cycles are never read and have no impact.\n",
              FAULT_SPACE_DECIMALS, pruned.percent);
}

static void print_text(const struct printer *out, const struct tally *tally) {
    print_per_read(out, tally);
    if (view_why_unweighted(tally)) {
        print(out, "\n");
        print_message(out, "No weighted view: %s.", view_why_unweighted(tally));
    } else
        print_weighted(out, tally);
    if (tally->ranking && view_has_limits(tally))
        print_group_limits(out, tally);
}

// Adds a record for each outcome of a row, or of the whole campaign if `row` is NULL.
static void add_distribution(struct table *table, const struct tally *tally,
                             const struct tally_row *row, enum view view) {
    struct distribution all = view_distribution(tally, row, view);
    struct named_figure figures[FIGURE_LIMIT];
    for (unsigned i = 0, count = list_figures(&all, view == VIEW_WEIGHTED && !row, figures);
         i < count; i++) {
        const struct figure *figure = figures[i].figure;
        cells_add_campaign(table, tally, view);
        table_text(table, row ? row->name : NULL);
        table_text(table, figures[i].name);
        table_count(table, figure->faults);
        table_amount(table, figure->amount);
        table_amount(table, all.total.amount);
        table_real(table, figure->percent);
        table_real(table, view_counts_reads(tally) ? all.coverage : NAN);
        cells_add_limits(table, tally, figure);
    }
}

static void add_records(struct table *table, const struct tally *tally) {
    for (enum view view = 0; view < view_count(tally); view++)
        for (unsigned i = 0; i < (tally->ranking ? tally->ranking->rows->len : 1); i++)
            add_distribution(table, tally, tally->ranking ? tally->ranking->rows->pdata[i] : NULL,
                             view);
}

const struct summary_table outcomes_table = {"outcomes", print_text, add_records,
                                             NAMES(CAMPAIGN_COLUMNS, "group", "outcome", "faults",
                                                   "count", "total", "percent", "coverage",
                                                   LIMIT_COLUMNS),
                                             NULL};
