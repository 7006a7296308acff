#include "metrics/render/table.h"

#include <math.h>

#include "base/labels.h"
#include "base/number.h"
#include "base/owning_object.h"
#include "base/text.h"

enum { TEXT_DECIMALS = 2, RECORD_DECIMALS = 6 };

static const char *const nulls[] = {[FORMAT_TEXT] = "-", [FORMAT_CSV] = "", [FORMAT_JSON] = "null"};

struct table {
    struct printer out;
    enum table_shape shape;
    GArray *columns; // Of struct column. The table owns their names.
    unsigned column; // The index of the next cell to lay out.
    uint64_t rows;   // The number printed so far, with the heading.
    GString *cell, *line;
    // Cells that wait until all columns and their widths are known. NULL once they are.
    GPtrArray *held;
    const GPtrArray *label_keys;
    bool has_all_columns;
    bool aligns_by_cells; // Its columns have only names, so those with numbers go to the right.
};

static struct column *column_at(const struct table *table, unsigned index) {
    return &g_array_index(table->columns, struct column, index);
}

static int display_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char(text);
        bool is_ascii = character < 0x80;
        width += is_ascii ? 1 : !g_unichar_iszerowidth(character) + g_unichar_iswide(character);
    }
    return width;
}

static void pad(GString *line, int spaces) {
    for (int i = 0; i < spaces; i++)
        g_string_append_c(line, ' ');
}

static bool is_latex(const struct table *table) {
    return table->out.markup && table->out.markup->language == MARKUP_LATEX;
}

static void lay_out_text(struct table *table, const char *cell, bool is_last) {
    static const struct borders {
        const char *left, *between, *right;
    } plain = {"", "  ", "\n"}, markdown = {"| ", " | ", " |\n"}, latex = {"", " & ", " \\\\\n"};
    const struct borders *borders = is_latex(table)     ? &latex
                                    : table->out.markup ? &markdown
                                                        : &plain;
    const struct column *column = column_at(table, table->column);
    int spare = column->width - display_width(cell);
    g_string_append(table->line, table->column ? borders->between : borders->left);
    pad(table->line, column->is_number ? spare : 0);
    g_string_append(table->line, cell);
    pad(table->line, column->is_number || (is_last && borders == &plain) ? 0 : spare);
    if (is_last)
        g_string_append(table->line, borders->right);
}

static void lay_out_json(struct table *table, const char *cell, bool is_last) {
    if (table->column == 0 && table->shape != TABLE_RECORD)
        g_string_append(table->line, table->rows ? ",\n" : "[\n");
    g_string_append(table->line, table->column ? ", " : "{");
    escape_json(table->line, column_at(table, table->column)->name);
    g_string_append(table->line, ": ");
    g_string_append(table->line, cell);
    if (is_last)
        g_string_append_c(table->line, '}');
}

// Appends an escaped cell to the current line, and prints the line after its last cell.
static void lay_out(struct table *table, const char *cell) {
    bool is_last = table->column + 1 == table->columns->len;
    if (table->out.format == FORMAT_JSON)
        lay_out_json(table, cell, is_last);
    else if (table->out.format == FORMAT_CSV)
        g_string_append_c(g_string_append(table->line, cell), is_last ? '\n' : ',');
    else
        lay_out_text(table, cell, is_last);
    table->column++;
    if (!is_last)
        return;
    (void)fwrite(table->line->str, 1, table->line->len, table->out.stream);
    g_string_truncate(table->line, 0);
    table->column = 0;
    table->rows++;
}

static const char *escape(const struct table *table, GString *buffer, const char *text) {
    static void (*const escapes[])(GString *, const char *) = {
        [FORMAT_TEXT] = escape_terminal, [FORMAT_CSV] = escape_csv, [FORMAT_JSON] = escape_json};
    g_string_truncate(buffer, 0);
    if (table->out.markup)
        markup_escape(table->out.markup, buffer, text);
    else
        escapes[table->out.format](buffer, text);
    return buffer->str;
}

// What precedes the heading waits in the line, and is printed with it.
static void begin_markup(struct table *table) {
    markup_end_paragraph(table->out.markup, table->out.stream);
    if (!is_latex(table))
        return;
    g_string_append(table->line, "\\begin{tabular}{");
    for (unsigned i = 0; i < table->columns->len; i++)
        g_string_append_c(table->line, column_at(table, i)->is_number ? 'r' : 'l');
    g_string_append(table->line, "}\n\\hline\n");
}

static void underline_heading(struct table *table) {
    if (is_latex(table)) {
        (void)fputs("\\hline\n", table->out.stream);
        return;
    }
    for (unsigned i = 0; i < table->columns->len; i++) {
        const struct column *column = column_at(table, i);
        g_autofree char *rule = g_strnfill((size_t)column->width + 1, '-');
        (void)fprintf(table->out.stream, "|%s%c", rule, column->is_number ? ':' : '-');
    }
    (void)fputs("|\n", table->out.stream);
}

static void print_heading_once(struct table *table) {
    if (table->rows > 0 || table->out.format == FORMAT_JSON || table->columns->len == 0)
        return;
    if (table->out.markup)
        begin_markup(table);
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (unsigned i = 0; i < table->columns->len; i++) {
        struct column *column = column_at(table, i);
        const char *name = escape(table, buffer, column->name);
        column->width = MAX(column->width, display_width(name));
        lay_out(table, name);
    }
    if (table->out.markup)
        underline_heading(table);
}

// The cell is already escaped for the table's format.
static void add_cell(struct table *table, const char *cell) {
    if (table->held) {
        struct column *column = column_at(table, table->held->len % table->columns->len);
        column->width = MAX(column->width, display_width(cell));
        g_ptr_array_add(table->held, g_strdup(cell));
    } else {
        print_heading_once(table);
        lay_out(table, cell);
    }
}

struct table *table_new(const struct printer *out, enum table_shape shape) {
    struct table *table = OBJECT_NEW(table, .out = *out, .shape = shape);
    table->columns = OWN_ARRAY(table, struct column);
    table->cell = OWN(table, g_string_new(NULL), string_free);
    table->line = OWN(table, g_string_new(NULL), string_free);
    table->held = shape == TABLE_STREAM ? NULL : g_ptr_array_new_with_free_func(g_free);
    return table;
}

static void print_held(struct table *table) {
    g_autoptr(GPtrArray) held = g_steal_pointer(&table->held);
    print_heading_once(table);
    for (unsigned i = 0; held && i < held->len; i++)
        lay_out(table, held->pdata[i]);
}

void table_finish(struct table *table) {
    print_held(table);
    g_assert(table->column == 0);
    if (table->out.format == FORMAT_JSON)
        print(&table->out, "%s\n", table->shape == TABLE_RECORD ? "" : table->rows ? "\n]" : "[]");
    if (table->out.markup && table->rows > 0)
        (void)fputs(is_latex(table) ? "\\hline\n\\end{tabular}\n\n" : "\n", table->out.stream);
    object_free(table);
}

enum format table_format(const struct table *table) {
    return table->out.format;
}

void table_add_column(struct table *table, struct column column) {
    column.name = OWN(table, g_strdup(column.name), g_free);
    g_array_append_val(table->columns, column);
}

void table_add_columns(struct table *table, const struct column *columns) {
    for (; columns->name; columns++)
        table_add_column(table, *columns);
}

void table_add_named_columns(struct table *table, const char *const *names) {
    table->aligns_by_cells = table->shape == TABLE_ROWS;
    for (; *names; names++)
        table_add_column(table, (struct column){.name = *names});
}

void table_add_label_columns(struct table *table, const char *prefix, const GPtrArray *keys) {
    bool is_json = table->out.format == FORMAT_JSON;
    table->label_keys = keys;
    for (unsigned i = 0; i < (is_json ? 1 : keys->len); i++) {
        g_autofree char *name = is_json ? g_strconcat(prefix, "labels", NULL)
                                        : g_strconcat(prefix, "label_", keys->pdata[i], NULL);
        table_columns(table, name);
    }
}

// A negative number is no formula, and must keep its sign in CSV.
static void add_label(struct table *table, const char *value) {
    if (value && value[0] == '-' && value[1] && !value[1 + strspn(value + 1, "0123456789.")])
        table_literal(table, value);
    else
        table_text(table, value);
}

void table_labels(struct table *table, const GPtrArray *labels) {
    json_t *object = table->out.format == FORMAT_JSON ? json_object() : NULL;
    for (unsigned i = 0; i < table->label_keys->len; i++) {
        const char *value = labels ? labels_value(labels, table->label_keys->pdata[i]) : NULL;
        if (!object) {
            add_label(table, value);
        } else if (value) {
            g_autofree char *key = g_utf8_make_valid(table->label_keys->pdata[i], -1);
            json_object_set_new(object, key, text_json(value));
        }
    }
    if (object)
        table_json(table, object);
}

struct table *table_field(struct table *table, const char *name) {
    if (!table->has_all_columns)
        table_columns(table, name);
    return table;
}

struct table *table_row(struct table *table, const char *name) {
    table->has_all_columns = table->columns->len > 0;
    if (table->has_all_columns && table->held && table->out.format != FORMAT_TEXT)
        print_held(table);
    return table_field(table, name);
}

void table_null(struct table *table) {
    add_cell(table, nulls[table->out.format]);
}

void table_text(struct table *table, const char *text) {
    if (text)
        add_cell(table, escape(table, table->cell, text));
    else
        table_null(table);
}

void table_take_text(struct table *table, char *text) {
    table_text(table, text);
    g_free(text);
}

void table_texts(struct table *table, const GPtrArray *texts) {
    if (table->out.format == FORMAT_JSON)
        table_json(table, text_list_json(texts));
    else
        table_take_text(table, text_join(texts, " | "));
}

void table_take_message(struct table *table, char *message) {
    table_take_text(table, printer_render(&table->out, message));
}

void table_messages(struct table *table, const GPtrArray *messages) {
    g_autoptr(GPtrArray) rendered = printer_render_all(&table->out, messages);
    table_texts(table, rendered);
}

void table_flag(struct table *table, bool flag) {
    if (table->out.format == FORMAT_TEXT)
        add_cell(table, flag ? "yes" : "no");
    else
        add_cell(table, flag ? "true" : "false");
}

void table_literal(struct table *table, const char *number) {
    if (table->held && table->aligns_by_cells)
        column_at(table, table->held->len % table->columns->len)->is_number = true;
    if (!table->out.markup) {
        add_cell(table, number);
        return;
    }
    bool has_minus = is_latex(table) && number[0] == '-' && number[1];
    g_autoptr(GString) cell = g_string_new(has_minus ? "$-$" : "");
    markup_escape(table->out.markup, cell, number + has_minus);
    add_cell(table, cell->str);
}

// This is several times faster than printf, which would dominate the time of a long trace.
void table_number(struct table *table, uint64_t number) {
    char digits[sizeof "18446744073709551615"] = {0};
    char *first = &digits[sizeof digits - 1];
    do
        *--first = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    table_literal(table, first);
}

void table_number_if(struct table *table, bool has_number, uint64_t number) {
    if (has_number)
        table_number(table, number);
    else
        table_null(table);
}

void table_count(struct table *table, uint64_t count) {
    if (table->out.format == FORMAT_TEXT)
        table_literal(table, GROUPED(count));
    else
        table_number(table, count);
}

static void add_if_finite(struct table *table, long double number) {
    table_literal(table, isfinite(number) ? table->cell->str : nulls[table->out.format]);
}

void table_amount(struct table *table, long double amount) {
    g_string_printf(table->cell, "%.0Lf", amount);
    if (table->out.format == FORMAT_TEXT)
        number_group_digits(table->cell);
    add_if_finite(table, amount);
}

void table_word(struct table *table, uint32_t word) {
    if (table->out.format == FORMAT_JSON) {
        table_number(table, word);
        return;
    }
    char text[] = "0x00000000";
    for (char *digit = &text[sizeof text - 2]; word; word >>= 4)
        *digit-- = "0123456789abcdef"[word % 16];
    add_cell(table, text);
}

void table_word_if(struct table *table, bool has_word, uint32_t word) {
    if (has_word)
        table_word(table, word);
    else
        table_null(table);
}

void table_real(struct table *table, double number) {
    table_fixed(table, number, table->out.format == FORMAT_TEXT ? TEXT_DECIMALS : RECORD_DECIMALS);
}

void table_fixed(struct table *table, double number, int decimals) {
    g_string_printf(table->cell, "%.*f", decimals, number);
    add_if_finite(table, number);
}

void table_significant(struct table *table, double number) {
    if (table->out.format == FORMAT_TEXT)
        g_string_assign(table->cell, SIGNIFICANT(number));
    else
        g_string_printf(table->cell, "%.12g", number);
    add_if_finite(table, number);
}

void table_json(struct table *table, json_t *value) {
    g_autoptr(GString) json = g_string_new(NULL);
    append_json(json, value);
    table_json_text(table, json->str);
}

void table_json_text(struct table *table, const char *json) {
    (table->out.format == FORMAT_JSON ? add_cell : table_text)(table, json);
}
