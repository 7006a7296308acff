// The tables of a report, and the cells that they share. `tallies` is an array of struct tally.
#ifndef METRICS_SUMMARY_TABLES_H
#define METRICS_SUMMARY_TABLES_H

#include "metrics/render/table.h"
#include "metrics/tally/report_figures.h"

// The number of rows in a text ranking, unless the caller asks for another.
enum { TEXT_ROWS = 20 };

void heading_print(const struct printer *out, const struct tally *tally);
// One heading for all, which gives the values of each line with their numbers of campaigns.
void heading_print_many(const struct printer *out, const GPtrArray *tallies);
// Prints each sentence of the note on a line of its own.
void heading_print_note(const struct printer *out, const char *note);
// These return text like "exhaustive, 1,000 faults" and "flip. Trigger: read". The caller frees it.
char *heading_extent(const struct tally *tally);
char *heading_model(const struct tally *tally);
char *heading_fault_model(const struct tally *tally); // The same without the trigger.

// A table that text has once for each campaign, and CSV and JSON once for all.
struct summary_table {
    const char *name;
    void (*print_text)(const struct printer *out, const struct tally *tally);
    void (*add_records)(struct table *table, const struct tally *tally);
    const char *const *columns; // Of the records.
    // Optional. Returns the reason that the table has no rows, or NULL if it has some.
    const char *(*why_empty)(const struct tally *tally);
};

extern const struct summary_table outcomes_table, details_table, latency_table, observations_table,
    ranking_table;

void side_by_side_print(const struct printer *out, const GPtrArray *tallies);
// One text table, of the outcomes and the weighted value failures.
void side_by_side_print_briefly(const struct printer *out, const GPtrArray *tallies);

// A record starts with these cells.
#define CAMPAIGN_COLUMNS "campaign", "sampling", "complete", "view"
void cells_add_campaign(struct table *table, const struct tally *tally, enum view view);
// A record of one figure ends with these.
#define LIMIT_COLUMNS \
    "confidence", "count_low", "count_high", "percent_low", "percent_high", CONDITION_COLUMNS
void cells_add_limits(struct table *table, const struct tally *tally, const struct figure *figure);

// Adds the confidence limits, if the campaign has any: of the percentage in the per-read view, and
// of the amount in the weighted view.
void cells_add_text_limits(struct table *table, const struct tally *tally, enum view view,
                           const struct figure *figure);
// Adds a column like "VF %".
void cells_add_percent(struct table *table, enum outcome outcome, double percent);
// What the view counts: bit-cycles, faults, or runs if each run has several faults.
const char *cells_unit(const struct tally *tally, enum view view);
// Returns the class's name, or text like "= 0" for the class that has the golden run's value. The
// caller frees it.
char *cells_class_title(const struct fault_class *class);
// Returns the campaign's name, with a mark if it is unfinished. The caller frees it.
char *cells_campaign_name(const struct tally *tally);
// Returns a plot's title, which names the confidence unless that is 0. The caller frees it.
char *cells_plot_title(const char *subject, double confidence);
// Says below a table how many rows were left out, if any.
void cells_print_rest(const struct printer *out, unsigned shown, unsigned rows);

// Returns the conditions under which the results hold, as texts under labels for a person to read.
// A campaign of format 1 has only those that its options imply. The caller frees them.
struct key_values *conditions_describe(const struct stored_campaign *campaign);

// The same facts as the last cells of a CSV or JSON record. The columns of the labels must follow.
#define CONDITION_COLUMNS                                                                \
    "board", "targets", "outputs", "golden_end", "golden_status", "unstruck_code_bytes", \
        "unstruck_data_bytes", "unmodelled", "uncovered", "cycles", "instructions"
void conditions_add_cells(struct table *table, const struct stored_campaign *campaign);

#endif
