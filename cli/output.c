#include "cli/output.h"

#include <stdio.h>

#include "cli/escape.h"

void print_labelled(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable(text);
    printf("%-9s%s\n", label, shown);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable(text);
    // It then follows what it is about, even when both streams go to one file.
    (void)fflush(stdout);
    fprintf(stderr, "flipsim: warning: %s\n", shown);
}

// GLib's message names a temporary file, so only its end is of use.
bool save_text(const char *path, const char *text, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, text, -1, &cause))
        return true;
    error_set(error, cause->code == G_FILE_ERROR_NOENT ? ERROR_BAD_INPUT : ERROR_JOB_FAILED,
              "cannot write %s: %s; check its folder", path, strrchr(cause->message, ':') + 2);
    return false;
}
