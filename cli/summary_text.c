#include "cli/summary_text.h"

#include <stdio.h>

#include "base/number.h"
#include "cli/table.h"
#include "metrics/report/view.h"

// Most of a fault space is pruned, so shares of it are small.
enum { DECIMALS = 2, FAULT_SPACE_DECIMALS = 4 };

static const char *const units[VIEW_COUNT] = {
    [VIEW_PER_READ] = "faults",
    [VIEW_WEIGHTED] = "bit-cycles",
};

static const char *const meanings[OUTCOME_COUNT] = {
    [OUTCOME_NI] = "no impact",
    [OUTCOME_VF] = "value failure (silent)",
    [OUTCOME_CSW] = "corrected by software",
    [OUTCOME_DSW] = "detected by software",
    [OUTCOME_DHW] = "detected by hardware",
    [OUTCOME_TO] = "time-out",
};

static struct column number_column(const char *name) {
    return (struct column){.name = name, .is_number = true};
}

static void print_title(const struct tally *tally) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    g_autofree char *name = printable(tally->campaign->name);
    if (facts->is_sampled)
        printf("Campaign %s: a sample of %s out of %s faults\n", name, GROUPED(facts->planned),
               GROUPED(facts->population));
    else
        printf("Campaign %s: exhaustive, %s faults\n", name, GROUPED(facts->planned));
    printf("Golden run: %s instructions, %s cycles\n", GROUPED(facts->instructions),
           GROUPED(facts->cycles));
}

static void print_labels(const GPtrArray *labels) {
    for (unsigned i = 0; i < labels->len; i++) {
        g_autofree char *label = printable(labels->pdata[i]);
        printf("%s%s%s", i ? ", " : "Labels: ", label, i + 1 == labels->len ? "\n" : "");
    }
}

static void print_heading(const struct tally *tally, double confidence) {
    print_title(tally);
    print_labels(tally->campaign->labels);
    if (view_has_limits(tally))
        printf("Weighted figures are estimates. Low and high are %g%% confidence limits.\n",
               100 * confidence);
    if (!tally_is_complete(tally))
        printf("PARTIAL: only %s of %s faults have run, and they are not a fair sample.\n"
               "Run the same campaign again to finish it.\n",
               GROUPED(tally->all.total.faults), GROUPED(tally->campaign->facts.planned));
}

// Per read it is the share that is uncertain; weighted, it is the amount that matters.
static void add_limits(struct table *table, enum view view, const struct figure *figure) {
    if (view == VIEW_PER_READ) {
        table_real(table, figure->percent_limits.low, DECIMALS);
        table_real(table, figure->percent_limits.high, DECIMALS);
    } else {
        table_amount(table, figure->amount_limits.low);
        table_amount(table, figure->amount_limits.high);
    }
}

struct outcome_table {
    struct table *table;
    enum view view;
    bool has_limits;
};

static void add_outcome(const struct outcome_table *outcomes, const char *name, const char *meaning,
                        const struct figure *figure) {
    table_text(outcomes->table, name);
    table_text(outcomes->table, meaning);
    table_amount(outcomes->table, figure->amount);
    table_real(outcomes->table, figure->percent,
               outcomes->view == VIEW_PER_READ ? DECIMALS : FAULT_SPACE_DECIMALS);
    if (outcomes->has_limits)
        add_limits(outcomes->table, outcomes->view, figure);
}

static void add_outcomes(const struct outcome_table *outcomes, const struct distribution *all) {
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        add_outcome(outcomes, outcome_name(outcome), meanings[outcome], &all->outcomes[outcome]);
    if (outcomes->view == VIEW_WEIGHTED)
        add_outcome(outcomes, "pruned", "never read: no impact", &all->pruned);
    if (all->pending.amount > 0)
        add_outcome(outcomes, "pending", "not run yet", &all->pending);
    add_outcome(outcomes, "total", "", &all->total);
}

static void print_outcomes(const struct tally *tally, enum view view, double confidence) {
    bool has_limits = view_has_limits(tally), is_per_read = view == VIEW_PER_READ;
    const struct column columns[] = {
        {.name = "outcome"},
        {.name = "meaning"},
        number_column(units[view]),
        number_column("%"),
        number_column(!has_limits   ? NULL
                      : is_per_read ? "low %"
                                    : "low"),
        number_column(is_per_read ? "high %" : "high"),
        {0},
    };
    OWNED(table) table = table_new(FORMAT_TEXT, TABLE_ROWS, columns);
    struct distribution all = view_distribution(tally, NULL, view, confidence);
    add_outcomes(&(struct outcome_table){table, view, has_limits}, &all);
    table_finish(table);
}

typedef void row_adder(struct table *table, const struct tally *tally, const struct tally_row *row,
                       enum view view, double confidence);

static void print_rows(const struct tally *tally, const struct column *columns, row_adder *add,
                       enum view view, double confidence) {
    OWNED(table) table = table_new(FORMAT_TEXT, TABLE_ROWS, columns);
    for (unsigned i = 0; i <= tally->rows->len; i++) {
        bool is_total = i == tally->rows->len;
        const struct tally_row *row = is_total ? &tally->all : tally->rows->pdata[i];
        table_text(table, is_total ? "total" : row->name);
        add(table, tally, row, view, confidence);
    }
    table_finish(table);
}

static void add_group(struct table *table, const struct tally *tally, const struct tally_row *row,
                      enum view view, double confidence) {
    struct distribution group = view_distribution(tally, row, view, confidence);
    table_amount(table, group.total.amount);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        table_real(table, group.outcomes[outcome].percent, DECIMALS);
    table_amount(table, group.outcomes[OUTCOME_VF].amount);
}

static void print_groups(const struct tally *tally, enum view view, double confidence) {
    const struct column columns[] = {
        {.name = tally->grouping->name},
        number_column(units[view]),
        number_column("NI %"),
        number_column("VF %"),
        number_column("CSW %"),
        number_column("DSW %"),
        number_column("DHW %"),
        number_column("TO %"),
        number_column(view == VIEW_PER_READ ? "VF faults" : "VF bit-cycles"),
        {0},
    };
    print_rows(tally, columns, add_group, view, confidence);
}

static void add_group_limits(struct table *table, const struct tally *tally,
                             const struct tally_row *row, enum view first, double confidence) {
    for (enum view view = first; view < VIEW_COUNT; view++) {
        struct figure figure = view_distribution(tally, row, view, confidence).outcomes[OUTCOME_VF];
        if (view == VIEW_PER_READ)
            table_real(table, figure.percent, DECIMALS);
        else
            table_amount(table, figure.amount);
        add_limits(table, view, &figure);
    }
}

// The tables of groups have no room for these.
static void print_group_limits(const struct tally *tally, double confidence) {
    const struct column columns[] = {
        {.name = tally->grouping->name}, number_column("per read %"),
        number_column("low %"),          number_column("high %"),
        number_column("bit-cycles"),     number_column("low"),
        number_column("high"),           {0},
    };
    printf("\nValue failures, with their limits\n\n");
    print_rows(tally, columns, add_group_limits, VIEW_PER_READ, confidence);
}

static void print_coverage(const struct tally *tally, double confidence) {
    struct distribution all = view_distribution(tally, NULL, VIEW_PER_READ, confidence);
    if (all.total.faults == 0)
        return;
    printf("\nCoverage: 1 - %s/%s = %.2f%%", GROUPED(all.outcomes[OUTCOME_VF].faults),
           GROUPED(all.total.faults), all.coverage);
    if (view_has_limits(tally))
        printf(" (%.2f%% to %.2f%%)", all.coverage_limits.low, all.coverage_limits.high);
    printf("\n");
}

static void print_per_read(const struct tally *tally, double confidence) {
    printf("\nPer read: each flip before a read counts once\n\n");
    (tally->grouping ? print_groups : print_outcomes)(tally, VIEW_PER_READ, confidence);
    print_coverage(tally, confidence);
    uint64_t further = tally->all.total.faults - tally->all.total.per_read;
    if (further > 0)
        printf("%s further %s in the weighted view only.\n", GROUPED(further),
               further == 1 ? "fault counts" : "faults count");
}

static void print_weighted(const struct tally *tally, double confidence) {
    const struct campaign_facts *facts = &tally->campaign->facts;
    printf("\nWeighted: each of %s bits at each of %s cycles\n\n", GROUPED(facts->target_bits),
           GROUPED(facts->scope_cycles));
    (tally->grouping ? print_groups : print_outcomes)(tally, VIEW_WEIGHTED, confidence);
    if (tally->grouping && facts->total_weight > 0)
        printf("\nBesides these, %.*f%% of all bit-cycles are never read and have no impact.\n",
               FAULT_SPACE_DECIMALS,
               view_distribution(tally, NULL, VIEW_WEIGHTED, confidence).pruned.percent);
}

void summary_text_print(const GPtrArray *tallies, double confidence) {
    for (unsigned i = 0; i < tallies->len; i++) {
        const struct tally *tally = tallies->pdata[i];
        printf("%s", i ? "\n\n" : "");
        print_heading(tally, confidence);
        print_per_read(tally, confidence);
        print_weighted(tally, confidence);
        if (tally->grouping && view_has_limits(tally))
            print_group_limits(tally, confidence);
    }
}
