#include "metrics/predict/profile_method.h"

#include <math.h>

#include "metrics/predict/weighted_view.h"

// The columns are padded to whole groups, which lets the compiler use vectors.
enum { COLUMN_GROUP = 4 };

// After the faults of each outcome come their variance, and 1 for what the base executes at all.
enum { RATE_VARIANCE = OUTCOME_COUNT, RATE_CLOSENESS, RATE_COUNT };

// What a base has for each execution, or a sum of that over the bases, weighted by their closeness.
// A base has NULL for a rate that is 0 in all columns.
struct rates {
    double *by_column[RATE_COUNT];
};

// A validation adds up every base for every target, which takes as long as reading their rates. So
// those are worked out once, in the same columns for all: the categories, and then the
// instructions.
struct profile_table {
    GHashTable *columns; // By the key of an instruction.
    GHashTable *rows;    // The rates, by base.
    unsigned column_count;
};

static const struct flow_instruction *instruction_at(const struct flow *flow, unsigned index) {
    return &g_array_index(flow->instructions, struct flow_instruction, index);
}

static uint64_t key_of(const struct flow_instruction *instruction) {
    return (uint64_t)instruction->word << 32 | instruction->pc;
}

// 0 if no flow of the table has it.
static unsigned column_of(const struct profile_table *table,
                          const struct flow_instruction *instruction) {
    uint64_t key = key_of(instruction);
    return GPOINTER_TO_UINT(g_hash_table_lookup(table->columns, &key));
}

static void add_rate(struct profile_table *table, double **rate, unsigned column, double value) {
    if (value == 0)
        return;
    if (!*rate)
        *rate = OWN(table, g_new0(double, table->column_count), g_free);
    (*rate)[column] += value;
}

// Of a weighted view only the share of value failures is used, so the rest count as one outcome.
static void add_rates(struct profile_table *table, const struct flow *base, bool is_weighted,
                      unsigned column, const struct fault_counts *counts) {
    if (counts->executions <= 0)
        return;
    double **rates = ((struct rates *)g_hash_table_lookup(table->rows, base))->by_column;
    double variance = fault_counts_total(counts) * base->variance_per_fault;
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        add_rate(table, &rates[is_weighted && outcome != OUTCOME_VF ? OUTCOME_NI : outcome], column,
                 counts->faults[outcome] / counts->executions);
    add_rate(table, &rates[RATE_VARIANCE], column, variance / pow(counts->executions, 2));
    add_rate(table, &rates[RATE_CLOSENESS], column, 1);
}

static void add_columns(struct profile_table *table, const struct flow *base) {
    for (unsigned i = 0; i < base->instructions->len; i++) {
        uint64_t key = key_of(instruction_at(base, i));
        if (!column_of(table, instruction_at(base, i)))
            g_hash_table_insert(table->columns, g_memdup2(&key, sizeof key),
                                GUINT_TO_POINTER(table->column_count++));
    }
}

static void add_row(struct profile_table *table, const struct flow *base, bool is_weighted) {
    g_hash_table_insert(table->rows, (void *)base, g_new0(struct rates, 1));
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        add_rates(table, base, is_weighted, category, &base->categories[category]);
    for (unsigned i = 0; i < base->instructions->len; i++)
        add_rates(table, base, is_weighted, column_of(table, instruction_at(base, i)),
                  &instruction_at(base, i)->counts);
}

struct profile_table *profile_table_new(const GPtrArray *bases) {
    struct profile_table *table = OBJECT_NEW(profile_table, .column_count = CATEGORY_COUNT);
    table->columns = OWN(table, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                         g_hash_table_unref);
    table->rows = OWN(table, g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_unref);
    for (unsigned i = 0; i < bases->len; i++) {
        add_columns(table, flow_at(bases, i));
        if (flow_at(bases, i)->weighted)
            add_columns(table, flow_at(bases, i)->weighted->observed);
    }
    table->column_count += -table->column_count % COLUMN_GROUP;
    for (unsigned i = 0; i < bases->len; i++) {
        add_row(table, flow_at(bases, i), false);
        if (flow_at(bases, i)->weighted)
            add_row(table, flow_at(bases, i)->weighted->observed, true);
    }
    return table;
}

static const struct rates *row_of(const struct predictor *predictor, unsigned base) {
    return g_hash_table_lookup(predictor->profiles->rows, flow_at(predictor->bases, base));
}

static double closeness(const struct predictor *predictor, unsigned base) {
    double distance = fmax(predictor->distances[base], ROUNDING);
    return 1 / (distance * distance);
}

static void add_scaled(double *restrict sums, const double *restrict values, double factor,
                       unsigned count) {
    for (size_t i = 0; i < (size_t)count / COLUMN_GROUP * COLUMN_GROUP; i++)
        sums[i] += factor * values[i];
}

// Several partial sums, so that no addition waits for the one before.
static double dot_product(const double *a, const double *b, unsigned count) {
    double sums[COLUMN_GROUP] = {0};
    for (size_t i = 0; i < count; i += COLUMN_GROUP)
        for (size_t j = 0; j < COLUMN_GROUP; j++)
            sums[j] += a[i + j] * b[i + j];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void add_base(const struct predictor *predictor, unsigned base, const struct rates *sums) {
    const struct rates *row = row_of(predictor, base);
    double weight = closeness(predictor, base);
    for (int rate = 0; rate < RATE_COUNT; rate++)
        if (row->by_column[rate])
            add_scaled(sums->by_column[rate], row->by_column[rate],
                       rate == RATE_VARIANCE ? weight * weight : weight,
                       predictor->profiles->column_count);
}

// `shares` gets for each column the target's executions that it stands for, over its closeness.
static struct fault_counts add_up(const struct predictor *predictor, const struct rates *sums,
                                  double *shares, double *variance) {
    const struct flow *target = predictor->target;
    struct fault_counts result = {0};
    for (unsigned i = 0; i < target->instructions->len; i++) {
        const struct flow_instruction *instruction = instruction_at(target, i);
        unsigned column = column_of(predictor->profiles, instruction);
        if (!column || sums->by_column[RATE_CLOSENESS][column] == 0)
            column = instruction->category;
        if (sums->by_column[RATE_CLOSENESS][column] == 0)
            continue;
        double factor = instruction->counts.executions / sums->by_column[RATE_CLOSENESS][column];
        shares[column] += factor;
        result.executions += instruction->counts.executions;
        *variance += factor * factor * sums->by_column[RATE_VARIANCE][column];
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            result.faults[outcome] += factor * sums->by_column[outcome][column];
    }
    return result;
}

struct fault_counts profile_predict(const struct predictor *predictor,
                                    struct prediction *prediction) {
    unsigned count = predictor->profiles->column_count;
    g_autofree double *storage = g_new0(double, (size_t)count *RATE_COUNT);
    g_autofree double *shares = g_new0(double, count);
    struct rates sums;
    for (size_t rate = 0; rate < RATE_COUNT; rate++)
        sums.by_column[rate] = storage + rate * count;
    for (unsigned base = 0; base < predictor->bases->len; base++)
        add_base(predictor, base, &sums);
    struct fault_counts result = add_up(predictor, &sums, shares, &prediction->variance);

    for (unsigned base = 0; prediction->weights && base < predictor->bases->len; base++) {
        const double *executes = row_of(predictor, base)->by_column[RATE_CLOSENESS];
        double sum = executes ? dot_product(executes, shares, count) : 0;
        prediction->weights[base] = sum * closeness(predictor, base) / fmax(result.executions, 1);
    }
    return result;
}

double profile_unseen_share(const GPtrArray *bases, const struct flow *target) {
    double unseen = 0;
    for (unsigned i = 0; i < target->instructions->len; i++) {
        const struct flow_instruction *instruction = instruction_at(target, i);
        bool is_known = false;
        for (unsigned base = 0; !is_known && base < bases->len; base++) {
            const struct flow_instruction *found = flow_find(flow_at(bases, base), instruction->pc);
            is_known = found && found->word == instruction->word;
        }
        unseen += is_known ? 0 : instruction->counts.executions;
    }
    return unseen / target->all.executions;
}
