#include "sim/location.h"

#include "base/number.h"
#include "sim/state.h"

const struct register_info pc_register = {"pc", NULL, PLACE_PC, 1, REGISTERS_USER, UINT32_MAX};

static bool parse_word(const char *text, uint32_t *word, GError **error) {
    uint64_t number;
    if (!number_parse(text, &number) || number > UINT32_MAX)
        return refuse(error, "'%s' is not a 32-bit number; write it like 0x3f7000 or 16", text);
    *word = (uint32_t)number;
    return true;
}

static bool parse_name(const struct program *program, const char *name, struct location *location,
                       GError **error) {
    const struct section *section = program_section(program, name);
    if (section && section->is_allocated) {
        location->span = (struct span){section->address, section->size};
        location->is_code = section->is_code;
        return true;
    }
    if (g_ascii_isdigit(name[0]) && !strchr(name, ':')) {
        location->span.size = 4;
        return parse_word(name, &location->span.address, error);
    }
    const struct symbol *symbol = program_find_symbol(program, name, error);
    if (!symbol)
        return false;
    location->symbol = symbol;
    location->is_code = symbol->is_code;
    location->span = (struct span){symbol->address, symbol->extent ? symbol->extent : 4};
    return true;
}

// Cuts `text` at its last `separator` if a number follows, and gives that.
static const char *cut_number(char *text, char separator) {
    char *found = strrchr(text, separator);
    if (!found || !g_ascii_isdigit(found[1]))
        return NULL;
    *found = '\0';
    return found + 1;
}

static bool parse_start(const struct program *program, char *text, struct location *location,
                        GError **error) {
    const char *offset_text = cut_number(text, '+');
    uint32_t offset = 0;
    if (!parse_name(program, text, location, error) ||
        (offset_text && !parse_word(offset_text, &offset, error)))
        return false;
    if (location->symbol && location->symbol->size && offset >= location->symbol->size)
        return refuse(error, "%s has only %u bytes; give a smaller offset", text,
                      location->symbol->size);
    location->span.address += offset;
    location->span.size = offset < location->span.size ? location->span.size - offset : 4;
    return true;
}

static bool parse_range(const struct program *program, char *from, char *to,
                        struct location *location, GError **error) {
    struct location end = {0};
    if (!parse_start(program, from, location, error) || !parse_start(program, to, &end, error))
        return false;
    if (end.span.address <= location->span.address)
        return refuse(error, "the range is empty; give its start, then the address after its end");
    location->span.size = end.span.address - location->span.address;
    return true;
}

bool location_parse_memory(const struct program *program, const char *text,
                           struct location *location, GError **error) {
    g_autofree char *copy = g_strdup(text);
    *location = (struct location){0};
    char *dots = strstr(copy, "..");
    if (dots) {
        *dots = '\0';
        return parse_range(program, copy, dots + 2, location, error);
    }
    const char *size = cut_number(copy, ':');
    if (!parse_start(program, copy, location, error) ||
        (size && !parse_word(size, &location->span.size, error)))
        return false;
    return !size || location->span.size > 0 || refuse(error, "give a size of at least one byte");
}

static bool looks_like_a_register(const struct program *program, const char *text) {
    return g_regex_match_simple("^[a-z]{1,3}[0-9]+$", text, G_REGEX_CASELESS, 0) &&
           !program_find_symbol(program, text, NULL);
}

bool location_parse(const struct program *program, const char *text, struct location *location,
                    GError **error) {
    *location = (struct location){.info = arch_register_named(program->arch, text)};
    if (g_ascii_strcasecmp(text, pc_register.name) == 0)
        location->info = &pc_register;
    if (location->info)
        return true;
    if (looks_like_a_register(program, text))
        return refuse(error,
                      "'%s' is neither a %s register nor a symbol of %s; the general "
                      "registers are r0 to r31",
                      text, program->arch->name, program->path);
    return location_parse_memory(program, text, location, error);
}
