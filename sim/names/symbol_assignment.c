#include "sim/names/symbol_assignment.h"

#include "base/number.h"

enum { WORD_BYTES = 4 };

struct assignment {
    const struct arch *arch;
    const char *name;
    struct location location;
    GArray
        *declared; // Of struct number_run. NULL if the name has a type, or the program gives none.
    GByteArray *value;
};

static void append_number(struct assignment *to, uint64_t number, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t byte = (uint8_t)(number >> 8 * (to->arch->big_endian ? bytes - 1 - i : i));
        g_byte_array_append(to->value, &byte, 1);
    }
}

static bool is_hexadecimal(const char *text) {
    return g_regex_match_simple("^-?0x[0-9a-f]+$", text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool is_decimal(const char *text) {
    return g_regex_match_simple("^-?\\.?[0-9][0-9,.]*(e[-+]?[0-9]+)?$", text,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// Where only the width is known, a decimal point marks a floating-point number.
static bool parse_number(const char *text, struct number_type type, uint64_t *number) {
    if (type.kind != NUMBER_BITS)
        return number_type_parse_value(type, text, number);
    return number_parse_sized(text, type.bytes, number) ||
           (type.bytes >= WORD_BYTES && strchr(text, '.') &&
            number_type_parse_value((struct number_type){NUMBER_FLOAT, type.bytes}, text, number));
}

// A type in the name comes first. Without one, a hexadecimal number is a pattern of bits.
static bool append_parsed(struct assignment *to, const char *text, struct number_type type,
                          GError **error) {
    if (to->location.type.bytes)
        type = to->location.type;
    else if (is_hexadecimal(text))
        type.kind = NUMBER_BITS;
    uint64_t number;
    if (!parse_number(text, type, &number))
        return refuse(
            error,
            "'%s' is not %s that fits in %u bytes; for text, put quotes that the shell "
            "passes on around it",
            text, type.kind == NUMBER_FLOAT || type.kind == NUMBER_BITS ? "a number" : "an integer",
            type.bytes);
    append_number(to, number, type.bytes);
    return true;
}

// The type of the number that comes next. Past the end any will do, as the value is then refused.
static struct number_type next_type(const struct assignment *to) {
    uint32_t address = to->location.span.address + to->value->len;
    for (unsigned i = 0; to->declared && i < to->declared->len; i++) {
        const struct number_run *run = &g_array_index(to->declared, struct number_run, i);
        if (address - run->address < run->count * run->type.bytes || i + 1 == to->declared->len)
            return run->type;
    }
    return (struct number_type){NUMBER_BITS, WORD_BYTES};
}

static bool append_list(struct assignment *to, const char *inside, GError **error) {
    g_auto(GStrv) items = g_strsplit(inside, ",", -1);
    for (char **item = items; *item; item++) {
        struct number_type type = next_type(to);
        if (to->declared && type.kind == NUMBER_BITS)
            return refuse(
                error,
                "%s has padding, bit fields, a union or a 64-bit integer at byte %u; give "
                "the list's type, as in %s:uint32",
                to->name, to->value->len, to->name);
        if (!append_parsed(to, g_strstrip(*item), type, error))
            return false;
    }
    return true;
}

// What stands between the two marks, or NULL. The caller frees it.
static char *enclosed(const char *text, const char *marks) {
    size_t length = strlen(text);
    bool is_enclosed = length >= 2 && text[0] == marks[0] && text[length - 1] == marks[1];
    return is_enclosed ? g_strndup(text + 1, length - 2) : NULL;
}

static bool append_text(struct assignment *to, const char *text) {
    g_byte_array_append(to->value, (const uint8_t *)text, (unsigned)strlen(text));
    return true;
}

// NULL unless the location is declared as numbers of one type.
static const struct number_run *only_run(const struct assignment *to) {
    return to->declared && to->declared->len == 1 ? (struct number_run *)to->declared->data : NULL;
}

static bool is_one_number(const struct assignment *to, const char *text) {
    uint32_t size = to->location.span.size;
    const struct number_run *run = only_run(to);
    bool is_numeric = is_hexadecimal(text) || is_decimal(text);
    bool has_several = to->declared && !(run && run->type.kind == NUMBER_BITS);
    if (size != 1 && size != 2 && size != 4 && !(size == 8 && is_numeric))
        return false;
    return !has_several || to->location.is_sized || is_hexadecimal(text);
}

// A value without quotes or braces is a number or text, as the location decides.
static bool append_bare(struct assignment *to, const char *text, GError **error) {
    const struct location *at = &to->location;
    const struct number_run *run = only_run(to);
    if (at->type.bytes || (at->is_code && !at->is_sized))
        return append_parsed(to, text, (struct number_type){NUMBER_BITS, WORD_BYTES}, error);
    if (run && run->count == 1)
        return append_parsed(to, text, run->type, error);
    if (is_one_number(to, text))
        return append_parsed(to, text, (struct number_type){NUMBER_BITS, at->span.size}, error);
    bool holds_bytes = run && run->type.bytes == 1;
    // Digits are text only in an array of bytes that is too long to be meant as one number.
    if (is_hexadecimal(text) || (is_decimal(text) && (!holds_bytes || at->span.size <= 8)))
        return refuse(error,
                      "%s has %s bytes and is not one number; write a list like {%s}, a type as in "
                      "%s:int32, or text in quotes that the shell passes on",
                      to->name, GROUPED(at->span.size), text, to->name);
    if (at->is_code || (run && !holds_bytes && run->type.kind != NUMBER_BITS))
        return refuse(error, "%s holds no text; write a list like {1,2}", to->name);
    return append_text(to, text);
}

static bool read_value(struct assignment *to, const struct program *program,
                       struct setting *setting, const char *text, GError **error) {
    if (text[0] == '@') {
        GBytes *file = setting_file(setting, text + 1, error);
        if (file)
            g_byte_array_append(to->value, g_bytes_get_data(file, NULL),
                                (unsigned)g_bytes_get_size(file));
        return file != NULL;
    }
    g_autofree char *quoted = enclosed(text, text[0] == '"' ? "\"\"" : "''");
    if (quoted)
        return append_text(to, quoted);
    const struct location *at = &to->location;
    g_autoptr(GArray) declared = at->symbol && !at->is_code && !at->type.bytes
                                     ? program_declared_numbers(program, at->span)
                                     : NULL;
    to->declared = declared;
    g_autofree char *list = enclosed(text, "{}");
    return list ? append_list(to, list, error) : append_bare(to, text, error);
}

bool patch_parse(const struct program *program, struct setting *setting, struct patch *patch,
                 GError **error) {
    const char *equals = strchr(setting->text, '=');
    if (!equals)
        return refuse(error, "the value is missing; write SYMBOL=VALUE");
    g_autofree char *name = g_strndup(setting->text, (size_t)(equals - setting->text));
    g_autoptr(GByteArray) value = g_byte_array_new();
    struct assignment to = {.arch = program->arch, .name = name, .value = value};
    if (!location_parse_memory(program, name, &to.location, error) ||
        !read_value(&to, program, setting, equals + 1, error))
        return false;
    patch->span = to.location.span;
    if (value->len > patch->span.size)
        return refuse(error, "the value has %u bytes and %s only %u; shorten it or enlarge %s",
                      value->len, name, patch->span.size, name);
    if (to.location.is_code && value->len > 0)
        patch->span.size = value->len;
    patch->bytes = g_malloc0(patch->span.size);
    if (value->len > 0)
        memcpy(patch->bytes, value->data, value->len);
    return true;
}
