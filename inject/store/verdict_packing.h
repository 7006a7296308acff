// Packs a site's verdicts into text that plain SQL can take apart. Private to inject/store.
#ifndef INJECT_STORE_VERDICT_PACKING_H
#define INJECT_STORE_VERDICT_PACKING_H

#include "inject/model/sites_and_verdicts.h"

enum {
    PACKED_SITE_BITS = 32,
    PACKED_FIRST_KIND = '#',
    PACKED_CORRECTED = 128, // Is added to the code point of a fault that the hardware corrected.
    PACKED_ZERO = '0',
    PACKED_DIGIT_BITS = 6,
    PACKED_WIDTH_LIMIT = 10,
};

struct packed_verdicts {
    const char *kinds; // A character for each bit, in UTF-8.
    // A number for each bit, all of one width, lowest digit first. Empty if none was detected.
    const char *latencies, *cycle_latencies;
};

// The result's text belongs to `strings`.
struct packed_verdicts packing_pack(const struct site *site, const struct verdict *verdicts,
                                    const struct verdict_kind *kinds, unsigned kind_count,
                                    GStringChunk *strings);

// For a site that has the kinds of verdict of a pattern. It packs only the latencies that differ
// from the pattern's, and in place of the kinds a digit for each, which is the number of its bit.
struct packed_verdicts
packing_pack_exceptions(const struct site *site, const struct verdict *verdicts,
                        const struct site *pattern, const struct verdict *pattern_verdicts,
                        const struct verdict_kind *kinds, GStringChunk *strings);
// Gives those bits their own latencies. False if the text cannot have been made so.
bool packing_unpack_exceptions(const struct packed_verdicts *packed, const struct site *site,
                               struct verdict *verdicts);

// Sets `site->bits` and that many verdicts. False if packing_pack cannot have made the text.
bool packing_unpack(const struct packed_verdicts *packed, const struct verdict_kind *kinds,
                    unsigned kind_count, struct site *site,
                    struct verdict verdicts[PACKED_SITE_BITS]);

#endif
