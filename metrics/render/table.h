// Prints rows of results as aligned text, Markdown, LaTeX, CSV or JSON, escaping each cell.
// Add the cells from left to right, row after row, each with the name of its column:
//
//     struct table *table = table_new(out, TABLE_ROWS);
//     table_text(table_row(table, "name"), name);
//     table_count(table_field(table, "faults"), faults);
//     table_finish(table);
//
// A stream, or a table that needs its heading even without rows, declares its columns first. Its
// cells then need no names.
#ifndef METRICS_RENDER_TABLE_H
#define METRICS_RENDER_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/user_setting.h"
#include "metrics/render/escape.h"
#include "metrics/render/printer.h"

enum table_shape {
    TABLE_ROWS,   // In JSON an array of objects. Text columns are as wide as their widest cell.
    TABLE_STREAM, // The same, but printed row by row, so text columns have their stated widths.
    TABLE_RECORD, // A single row, which in JSON is an object.
};

struct column {
    const char *name;
    bool is_number; // Numbers are aligned to the right. With only a name, the cells decide.
    int width;      // Only TABLE_STREAM needs one.
};

struct table *table_new(const struct printer *out, enum table_shape shape);
// Prints what is left of the table, and frees it.
void table_finish(struct table *table);
enum format table_format(const struct table *table);

// These append columns, and copy their names. A list ends at its first NULL name.
void table_add_column(struct table *table, struct column column);
void table_add_columns(struct table *table, const struct column *columns);
void table_add_named_columns(struct table *table, const char *const *names);
#define table_columns(table, ...) table_add_named_columns(table, NAMES(__VA_ARGS__))

// Appends the columns for labels with these keys, which must outlive the table. JSON has a single
// one, PREFIXlabels, that holds an object. The other formats have PREFIXlabel_KEY for each key. All
// such columns of a table have the same keys.
void table_add_label_columns(struct table *table, const char *prefix, const GPtrArray *keys);
// Fills them from texts like KEY=VALUE. `labels` may be NULL.
void table_labels(struct table *table, const GPtrArray *labels);

// These name the next cell, and return the table. The first also begins a row. Only the names in
// the first row count, and none do if the columns were declared.
struct table *table_row(struct table *table, const char *name);
struct table *table_field(struct table *table, const char *name);

// Each of the rest adds one cell. NULL, NaN and infinity give a null cell.
void table_null(struct table *table);
void table_text(struct table *table, const char *text);
void table_take_text(struct table *table, char *text);         // Frees the text.
void table_texts(struct table *table, const GPtrArray *texts); // An array in JSON, else joined.
// These render the settings that messages refer to. The first frees its message, or takes NULL.
void table_take_message(struct table *table, char *message);
void table_messages(struct table *table, const GPtrArray *messages);
void table_flag(struct table *table, bool flag); // Text has "yes" or "no".

void table_number(struct table *table, uint64_t number);
void table_number_if(struct table *table, bool has_number, uint64_t number);
void table_count(struct table *table, uint64_t count); // Text groups the thousands.
// A count that is estimated, negative or wider than 64 bits. It is rounded to a whole number.
void table_amount(struct table *table, long double amount);
void table_word(struct table *table, uint32_t word); // A number in JSON, else like 0x0000002a.
void table_word_if(struct table *table, bool has_word, uint32_t word);
void table_real(struct table *table, double number); // Text has two decimals, CSV and JSON six.
void table_fixed(struct table *table, double number, int decimals);
// For a number of any magnitude. Text has four significant digits, CSV and JSON twelve.
void table_significant(struct table *table, double number);

// A number that is already formatted. It is not escaped, so it keeps its minus sign in CSV.
void table_literal(struct table *table, const char *number);
// A nested value, which the other formats show as JSON text. The first releases the value.
void table_json(struct table *table, json_t *value);
void table_json_text(struct table *table, const char *json);

#endif
