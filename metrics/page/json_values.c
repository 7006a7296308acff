#include <math.h>

#include "metrics/page/page_json.h"
#include "metrics/render/escape.h"

enum { TEXT_LIMIT = 200 };

json_t *shown_text_json(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *shown = printable(text);
    if (g_utf8_strlen(shown, -1) <= TEXT_LIMIT)
        return json_string(shown);
    return json_sprintf("%.*s…", (int)(g_utf8_offset_to_pointer(shown, TEXT_LIMIT) - shown), shown);
}

json_t *take_text_json(char *text) {
    g_autofree char *taken = text;
    g_autofree char *shown = taken ? printable(taken) : NULL;
    return shown ? json_string(shown) : json_null();
}

json_t *message_json(const char *message) {
    return take_text_json(options_render_flags(message));
}

json_t *number_json(long double number) {
    if (!isfinite(number))
        return json_null();
    bool is_integer = number == roundl(number) && fabsl(number) < (long double)INT64_MAX;
    return is_integer ? json_integer((json_int_t)number) : json_real((double)number);
}

json_t *limits_json(struct interval limits) {
    json_t *low = number_json(limits.low);
    return json_is_null(low) ? low : json_pack("[oo]", low, number_json(limits.high));
}

json_t *blame_json(uint64_t blame) {
    return blame == BLAME_NONE ? json_null() : number_json(blame);
}

json_t *example_json(const struct tally *tally, const struct example *example) {
    if (!example->id)
        return json_null();
    return json_pack("[oooo]", number_json(example->id),
                     take_text_json(example_describe(example, tally->campaign)),
                     number_json(example->time), blame_json(example->blame));
}
