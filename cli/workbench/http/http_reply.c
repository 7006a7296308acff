#include "cli/workbench/http/http_reply.h"

#include <glib.h>
#include <stdbool.h>

enum { JSON_DIGITS = 15 };

static int append_piece(const char *piece, size_t size, void *text) {
    g_string_append_len(text, piece, (gssize)size);
    return 0;
}

struct http_reply http_json_reply(unsigned status, json_t *value) {
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append_piece, text, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(value);
    return (struct http_reply){status, "application/json", g_string_free(text, false)};
}

struct http_reply http_error_reply(unsigned status, const char *message, const char *field) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return http_json_reply(status, json_pack("{ss ss?}", "error", valid, "field", field));
}
