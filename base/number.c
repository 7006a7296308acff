#include "base/number.h"

static bool parse_grouped(const char *text, uint64_t *number) {
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    return number_parse(digits->str, number) && g_str_equal(GROUPED(*number), text);
}

bool number_parse(const char *text, uint64_t *number) {
    if (strchr(text, ','))
        return parse_grouped(text, number);
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(is_hex ? text + 2 : text, is_hex ? 16 : 10, 0, UINT64_MAX,
                                      number, NULL);
}

bool number_parse_sized(const char *text, unsigned bytes, uint64_t *number) {
    uint64_t most = UINT64_MAX >> (64 - 8 * bytes);
    bool is_negative = text[0] == '-';
    // Commas are refused here, because a user who writes 1,500 for a float may mean one and a half.
    if (strchr(text, ',') || !number_parse(text + is_negative, number) ||
        *number > (is_negative ? most / 2 + 1 : most))
        return false;
    *number = (is_negative ? -*number : *number) & most;
    return true;
}

bool number_parse_share(const char *text, double least, double most, double *share) {
    char *rest;
    double number = g_ascii_strtod(text, &rest);
    bool has_sign = g_str_equal(rest + strspn(rest, " "), "%");
    *share = has_sign || number >= 1 ? number / 100 : number;
    return rest != text && (has_sign || !*rest) && *share >= least && *share <= most;
}

void number_group_digits(GString *number) {
    for (gssize at = (gssize)number->len - 3; at > 0 && g_ascii_isdigit(number->str[at - 1]);
         at -= 3)
        g_string_insert_c(number, at, ',');
}

struct number_text number_grouped(uint64_t number) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%" PRIu64, number);
    number_group_digits(digits);
    struct number_text grouped;
    g_strlcpy(grouped.text, digits->str, sizeof grouped.text);
    return grouped;
}

struct number_text number_significant(double number) {
    if (number >= 1000 && number < 1e15)
        return number_grouped((uint64_t)(number + 0.5));
    struct number_text text;
    g_snprintf(text.text, sizeof text.text, "%.4g", number);
    return text;
}

char *describe_seconds(double seconds) {
    uint64_t whole = (uint64_t)MIN(seconds + 0.5, 1e18);
    if (whole < 10)
        return g_strdup_printf("%.1f s", seconds);
    if (whole < 60)
        return g_strdup_printf("%" PRIu64 " s", whole);
    if (whole < 3600)
        return g_strdup_printf("%" PRIu64 " min %" PRIu64 " s", whole / 60, whole % 60);
    return g_strdup_printf("%s h %" PRIu64 " min", GROUPED(whole / 3600), whole / 60 % 60);
}
