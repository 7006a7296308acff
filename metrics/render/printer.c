#include "metrics/render/printer.h"

#include "metrics/render/escape.h"

enum { LABEL_WIDTH = 9 };

void print_bytes(const struct printer *out, const void *bytes, size_t size) {
    if (!out->markup) {
        (void)fwrite(bytes, 1, size, out->stream);
        return;
    }
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    markup_write_text(out->markup, out->stream, text);
}

void print(const struct printer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_bytes(out, text, strlen(text));
}

void printer_write(const struct printer *out, const char *label, char *text) {
    g_autofree char *escaped = printable(text);
    print(out, "%-*s%s\n", label ? LABEL_WIDTH : 0, label ? label : "", escaped);
    g_free(text);
}

char *printer_render(const struct printer *out, char *message) {
    g_autofree char *taken = message;
    return taken && out->name_settings ? out->name_settings(taken) : g_steal_pointer(&taken);
}

GPtrArray *printer_render_all(const struct printer *out, const GPtrArray *messages) {
    GPtrArray *rendered = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < messages->len; i++)
        g_ptr_array_add(rendered, printer_render(out, g_strdup(messages->pdata[i])));
    return rendered;
}

void printer_warn(const struct printer *out, char *message) {
    g_autofree char *text = printer_render(out, message);
    if (out->warn)
        out->warn(out->context, text);
}

void print_and_clear_warnings(const struct printer *out, GPtrArray *warnings) {
    for (unsigned i = 0; i < warnings->len; i++)
        print_warning(out, "%s", (char *)warnings->pdata[i]);
    g_ptr_array_set_size(warnings, 0);
}
