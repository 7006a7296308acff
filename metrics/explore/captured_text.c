#include "metrics/explore/captured_text.h"

#include "metrics/page/page_json.h"
#include "metrics/render/escape.h"

enum { CONSOLE_BYTE_LIMIT = 64 << 10 };

static void keep_warning(void *warnings, const char *warning) {
    json_array_append_new(warnings, text_json(warning));
}

static void close_stream(FILE *stream) {
    (void)fclose(stream);
}

struct capture *capture_new(enum format format) {
    struct capture *capture = OBJECT_NEW(capture, .text = NULL);
    capture->warnings = OWN(capture, json_array(), json_decref);
    OWN_FIELD(capture, capture->text, free);
    FILE *stream = OWN(capture, open_memstream(&capture->text, &capture->size), close_stream);
    g_assert(stream);
    capture->printer = (struct printer){
        stream, format, keep_warning, capture->warnings, options_render_flags, NULL};
    return capture;
}

const char *capture_text(struct capture *capture) {
    (void)fflush(capture->printer.stream);
    return capture->text;
}

json_t *console_text_json(const GByteArray *bytes) {
    if (!bytes || bytes->len == 0)
        return json_string("");
    g_autofree char *text =
        g_utf8_make_valid((const char *)bytes->data, MIN(bytes->len, CONSOLE_BYTE_LIMIT));
    return json_sprintf("%s%s", text, bytes->len > CONSOLE_BYTE_LIMIT ? "…" : "");
}

json_t *warnings_json(const GPtrArray *warnings) {
    json_t *list = json_array();
    for (unsigned i = 0; i < warnings->len; i++)
        json_array_append_new(list, message_json(warnings->pdata[i]));
    return list;
}
