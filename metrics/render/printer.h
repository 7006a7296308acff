// Where results are printed, and in which format. The caller supplies the stream, so the same code
// serves a terminal, a file, or a buffer from open_memstream.
//
// A failed write is not reported here. It stays in the stream's error flag for the caller to check.
#ifndef METRICS_RENDER_PRINTER_H
#define METRICS_RENDER_PRINTER_H

#include <glib.h>
#include <stdio.h>

#include "metrics/render/markup.h"

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };

struct printer {
    FILE *stream;
    enum format format;
    // Receives each warning as one unescaped line, without a newline. NULL discards warnings.
    void (*warn)(void *context, const char *warning);
    void *context;
    // Returns a copy of a message in which settings have the front end's names for them, such as
    // its flags; see base/user_setting.h. NULL leaves messages as they are.
    char *(*name_settings)(const char *message);
    struct markup *markup; // With FORMAT_TEXT, the document to write it as. NULL for plain text.
};

// These print as fprintf and fwrite do. Only markup is escaped, so the first is not for text that
// came from a user.
G_GNUC_PRINTF(2, 3) void print(const struct printer *out, const char *format, ...);
void print_bytes(const struct printer *out, const void *bytes, size_t size);

// These print a whole line, with control characters escaped so that a terminal does not obey them.
// A title has an empty line above and below it. A label stands in a column of fixed width.
#define print_line(out, ...) print_labelled(out, NULL, __VA_ARGS__)
#define print_title(out, ...) (print(out, "\n"), print_line(out, __VA_ARGS__), print(out, "\n"))
#define print_labelled(out, label, ...) printer_write(out, label, g_strdup_printf(__VA_ARGS__))

// The same for messages, which may refer to settings.
#define print_message(out, ...) print_labelled_message(out, NULL, __VA_ARGS__)
#define print_labelled_message(out, label, ...) \
    printer_write(out, label, printer_render(out, g_strdup_printf(__VA_ARGS__)))
#define print_warning(out, ...) printer_warn(out, g_strdup_printf(__VA_ARGS__))

// Gives each of the texts as a warning, and empties the list.
void print_and_clear_warnings(const struct printer *out, GPtrArray *warnings);

// These free the text that they are given. The last returns it rendered, and passes NULL on.
void printer_write(const struct printer *out, const char *label, char *text);
void printer_warn(const struct printer *out, char *message);
char *printer_render(const struct printer *out, char *message);
// The caller frees the result.
GPtrArray *printer_render_all(const struct printer *out, const GPtrArray *messages);

#endif
