#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *text_of_file(GBytes *file, GError **error) {
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    if (size && !g_utf8_validate_len(bytes, size, NULL)) {
        error_set(error, ERROR_BAD_INPUT, "it is not UTF-8 text; save it as that");
        return NULL;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skipped = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    return g_strndup(size ? bytes + skipped : "", size - skipped);
}
