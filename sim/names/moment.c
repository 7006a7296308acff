#include "sim/names/moment.h"

#include <math.h>

#include "base/number.h"
#include "sim/names/source_line.h"

// This is far beyond any run, yet adding to it or multiplying it does not overflow.
#define LATEST 1e18

static const struct {
    const char *name;
    double per_second; // 0 for cycles.
} units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"µs", 1e6}, {"ns", 1e9}, {"cycles", 0}};

static bool parse_amount(uint64_t clock_hz, const char *text, struct when *when, GError **error) {
    uint64_t count;
    if (number_parse(text, &count) && count <= (uint64_t)LATEST) {
        when->limit.time = count;
        return true;
    }
    char *unit;
    double amount = g_ascii_strtod(text, &unit);
    unit += strspn(unit, " ");
    if (!*unit && amount == floor(amount) && amount <= LATEST) {
        when->limit.time = (uint64_t)amount;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double scale = units[i].per_second > 0 ? (double)clock_hz / units[i].per_second : 1;
        if (g_ascii_strcasecmp(unit, units[i].name) == 0 && amount * scale <= LATEST) {
            when->limit.cycles = (uint64_t)llround(amount * scale);
            return true;
        }
    }
    return refuse(error,
                  "'%s' is not a moment; give a count of instructions, a time in s, ms, us, "
                  "ns or cycles, a symbol or a 0x address",
                  text);
}

bool code_address_parse(const struct program *program, const char *text, uint32_t *address,
                        GError **error) {
    if (source_line_is_named(text)) {
        g_autoptr(GArray) spans = source_line_spans(program, text, error);
        if (spans)
            *address = g_array_index(spans, struct span, 0).address;
        return spans != NULL;
    }
    struct location location;
    if (!location_parse_memory(program, text, &location, error))
        return false;
    *address = location.span.address;
    return (*address % program->arch->parcel_bytes == 0 &&
            (!location.symbol || !location.symbol->size || location.is_code)) ||
           refuse(error, "'%s' is not the address of an instruction; name a function or a label",
                  text);
}

static bool parse_visit(const struct program *program, const char *text, struct when *when,
                        GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "#", 2);
    uint64_t visit = 1;
    if (!parts[0])
        return refuse(error, "the moment is empty; give a count, a time or a symbol");
    if (parts[1] && (!number_parse(parts[1], &visit) || visit == 0 || visit > UINT32_MAX))
        return refuse(error, "'%s' is not a visit; they count from 1, as in loop#5", parts[1]);
    if (!code_address_parse(program, parts[0], &when->address, error))
        return false;
    when->visit = (uint32_t)visit;
    return true;
}

bool when_parse(const struct program *program, const struct board *board, const char *text,
                struct when *when, GError **error) {
    *when = (struct when){.limit = {NEVER, NEVER}};
    bool is_amount = g_ascii_isdigit(text[0]) && g_ascii_strncasecmp(text, "0x", 2) != 0;
    return is_amount ? parse_amount(board->clock_hz, text, when, error)
                     : parse_visit(program, text, when, error);
}

bool length_parse(const struct board *board, const char *text, struct when *length,
                  GError **error) {
    *length = (struct when){.limit = {NEVER, NEVER}};
    return (g_ascii_isdigit(text[0]) && parse_amount(board->clock_hz, text, length, NULL)) ||
           refuse(error,
                  "'%s' is not a length of time; give one like 20us, or a count of instructions",
                  text);
}

bool cycles_parse(uint64_t clock_hz, const char *text, uint64_t *cycles, GError **error) {
    struct when length = {.limit = {NEVER, NEVER}};
    bool is_amount = g_ascii_isdigit(text[0]) && parse_amount(clock_hz, text, &length, NULL);
    *cycles = length.limit.cycles;
    return (is_amount && *cycles != NEVER) ||
           refuse(error, "give a time with its unit, such as 10ms, 500us or 4000cycles");
}

char **when_split_range(const char *text) {
    bool is_uniform = g_ascii_strncasecmp(text, "U(", 2) == 0 && g_str_has_suffix(text, ")");
    g_autofree char *inside = is_uniform ? g_strndup(text + 2, strlen(text) - 3) : g_strdup(text);
    g_auto(GStrv) ends = g_strsplit(inside, is_uniform ? "," : "..", 2);
    if (g_strv_length(ends) != 2)
        return NULL;
    g_strstrip(ends[0]);
    g_strstrip(ends[1]);
    return g_steal_pointer(&ends);
}

bool period_parse(const struct program *program, const struct board *board, const char *text,
                  struct period *period, GError **error) {
    g_auto(GStrv) ends = when_split_range(text);
    *period = period_of_all_time();
    if (!ends)
        return refuse(error, "give a start and an end, as in 1000..2000 or main..report");
    return (!*ends[0] || when_parse(program, board, ends[0], &period->start.when, error)) &&
           (!*ends[1] || when_parse(program, board, ends[1], &period->end.when, error));
}
