#include "inject/results.h"

const char *outcome_name(enum outcome outcome) {
    static const char *const names[OUTCOME_COUNT] = {
        [OUTCOME_NI] = "NI",   [OUTCOME_VF] = "VF",   [OUTCOME_CSW] = "CSW",
        [OUTCOME_DSW] = "DSW", [OUTCOME_DHW] = "DHW", [OUTCOME_TO] = "TO",
    };
    return names[outcome];
}

struct chunk *chunk_new(void) {
    struct chunk *chunk = g_new0(struct chunk, 1);
    chunk->sites = g_array_new(false, false, sizeof(struct site));
    return chunk;
}

void chunk_add(struct chunk *chunk, const struct site *site) {
    g_array_append_vals(chunk->sites, site, 1);
    chunk->faults += site->bits;
}

void chunk_free(struct chunk *chunk) {
    if (!chunk)
        return;
    g_array_unref(chunk->sites);
    g_free(chunk->verdicts);
    g_free(chunk);
}

struct location_text site_location(const struct site *site) {
    struct location_text location;
    if (site->register_name)
        g_strlcpy(location.text, site->register_name, sizeof location.text);
    else
        g_snprintf(location.text, sizeof location.text, "0x%08x", site->address);
    return location;
}
