#include "inject/store/verdict_packing.h"

enum { BASE = 1 << PACKED_DIGIT_BITS };

G_STATIC_ASSERT(PACKED_FIRST_KIND + VERDICT_KIND_LIMIT <= '~');

static unsigned width_for(const uint64_t *numbers, unsigned count) {
    uint64_t all = 0;
    for (unsigned i = 0; i < count; i++)
        all |= numbers[i];
    unsigned width = 1;
    while ((all /= BASE) > 0)
        width++;
    g_assert(width <= PACKED_WIDTH_LIMIT); // Else a detection came before its fault.
    return width;
}

static const char *pack_numbers(const uint64_t *numbers, unsigned count, GStringChunk *strings) {
    char text[PACKED_SITE_BITS * PACKED_WIDTH_LIMIT];
    unsigned width = width_for(numbers, count);
    for (unsigned digit = 0; digit < width; digit++)
        for (unsigned i = 0; i < count; i++)
            text[i * width + digit] =
                (char)(PACKED_ZERO + (numbers[i] >> (PACKED_DIGIT_BITS * digit)) % BASE);
    return g_string_chunk_insert_len(strings, text, (gssize)count * width);
}

struct packed_verdicts packing_pack(const struct site *site, const struct verdict *verdicts,
                                    const struct verdict_kind *kinds, unsigned kind_count,
                                    GStringChunk *strings) {
    char codes[2 * PACKED_SITE_BITS], *end = codes;
    uint64_t latencies[PACKED_SITE_BITS], cycle_latencies[PACKED_SITE_BITS];
    bool has_detection = false;
    g_assert(site->bits >= 1 && site->bits <= PACKED_SITE_BITS);
    for (unsigned i = 0; i < site->bits; i++) {
        g_assert(verdicts[i].kind < kind_count);
        bool is_detected = outcome_is_detection(kinds[verdicts[i].kind].outcome);
        if (verdicts[i].is_hardware_corrected)
            end += g_unichar_to_utf8(PACKED_CORRECTED + PACKED_FIRST_KIND + verdicts[i].kind, end);
        else
            *end++ = (char)(PACKED_FIRST_KIND + verdicts[i].kind);
        latencies[i] = is_detected * (verdicts[i].time - site->time);
        cycle_latencies[i] = is_detected * (verdicts[i].cycle - site->cycle);
        has_detection |= is_detected;
    }
    return (struct packed_verdicts){
        .kinds = g_string_chunk_insert_len(strings, codes, end - codes),
        .latencies = has_detection ? pack_numbers(latencies, site->bits, strings) : "",
        .cycle_latencies = has_detection ? pack_numbers(cycle_latencies, site->bits, strings) : "",
    };
}

struct packed_verdicts
packing_pack_exceptions(const struct site *site, const struct verdict *verdicts,
                        const struct site *pattern, const struct verdict *pattern_verdicts,
                        const struct verdict_kind *kinds, GStringChunk *strings) {
    char bits[PACKED_SITE_BITS];
    uint64_t latencies[PACKED_SITE_BITS], cycle_latencies[PACKED_SITE_BITS];
    unsigned count = 0;
    for (unsigned i = 0; i < site->bits; i++) {
        if (!outcome_is_detection(kinds[verdicts[i].kind].outcome))
            continue;
        bits[count] = (char)(PACKED_ZERO + i);
        latencies[count] = verdicts[i].time - site->time;
        cycle_latencies[count] = verdicts[i].cycle - site->cycle;
        count += latencies[count] != pattern_verdicts[i].time - pattern->time ||
                 cycle_latencies[count] != pattern_verdicts[i].cycle - pattern->cycle;
    }
    if (count == 0)
        return (struct packed_verdicts){"", "", ""};
    return (struct packed_verdicts){g_string_chunk_insert_len(strings, bits, count),
                                    pack_numbers(latencies, count, strings),
                                    pack_numbers(cycle_latencies, count, strings)};
}

// 0 unless the text divides into `count` numbers.
static size_t width_of(const char *text, size_t count) {
    size_t length = strlen(text);
    return length % count == 0 && length / count <= PACKED_WIDTH_LIMIT ? length / count : 0;
}

static bool add_number(const char *digits, size_t width, uint64_t *sum) {
    for (size_t i = 0; i < width; i++) {
        uint64_t digit = (uint64_t)(digits[i] - PACKED_ZERO);
        if (digit >= BASE)
            return false;
        *sum += digit << (PACKED_DIGIT_BITS * i);
    }
    return width > 0;
}

bool packing_unpack_exceptions(const struct packed_verdicts *packed, const struct site *site,
                               struct verdict *verdicts) {
    if (!packed->kinds || !packed->latencies || !packed->cycle_latencies)
        return false;
    size_t count = strlen(packed->kinds);
    size_t width = count ? width_of(packed->latencies, count) : 0;
    size_t cycle_width = count ? width_of(packed->cycle_latencies, count) : 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t bit = (uint8_t)(packed->kinds[i] - PACKED_ZERO);
        if (bit >= site->bits)
            return false;
        verdicts[bit].time = site->time;
        verdicts[bit].cycle = site->cycle;
        if (!add_number(packed->latencies + i * width, width, &verdicts[bit].time) ||
            !add_number(packed->cycle_latencies + i * cycle_width, cycle_width,
                        &verdicts[bit].cycle))
            return false;
    }
    return true;
}

// Returns how many there are, or 0 if the text is malformed.
static size_t unpack_kinds(const char *text, unsigned kind_count, const struct site *site,
                           struct verdict verdicts[PACKED_SITE_BITS]) {
    size_t count = 0;
    while (*text) {
        bool is_corrected = (uint8_t)*text >= PACKED_CORRECTED;
        uint32_t code =
            is_corrected ? g_utf8_get_char_validated(text, -1) - PACKED_CORRECTED : (uint8_t)*text;
        if (count == PACKED_SITE_BITS || code - PACKED_FIRST_KIND >= kind_count)
            return 0;
        verdicts[count++] = (struct verdict){.kind = (uint8_t)(code - PACKED_FIRST_KIND),
                                             .is_hardware_corrected = is_corrected,
                                             .time = site->time,
                                             .cycle = site->cycle};
        text += 1 + is_corrected;
    }
    return count;
}

bool packing_unpack(const struct packed_verdicts *packed, const struct verdict_kind *kinds,
                    unsigned kind_count, struct site *site,
                    struct verdict verdicts[PACKED_SITE_BITS]) {
    size_t bits = packed->kinds ? unpack_kinds(packed->kinds, kind_count, site, verdicts) : 0;
    if (bits == 0 || !packed->latencies || !packed->cycle_latencies)
        return false;
    site->bits = (uint8_t)bits;
    size_t width = width_of(packed->latencies, bits);
    size_t cycle_width = width_of(packed->cycle_latencies, bits);
    for (size_t i = 0; i < bits; i++) {
        if (outcome_is_detection(kinds[verdicts[i].kind].outcome) &&
            !(add_number(packed->latencies + i * width, width, &verdicts[i].time) &&
              add_number(packed->cycle_latencies + i * cycle_width, cycle_width,
                         &verdicts[i].cycle)))
            return false;
    }
    return true;
}
