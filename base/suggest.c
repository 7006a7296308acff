#include "base/suggest.h"

#include <glib.h>

enum { LONGEST_NAME = 64 };

// Levenshtein's, without regard to letter case.
static size_t edit_distance(const char *from, const char *to, size_t to_length) {
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= to_length; j++) {
            size_t changed = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            size_t lengthened = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(changed, lengthened);
        }
    }
    return row[to_length];
}

void suggest(struct suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->typed);
    if (length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(candidate, suggestion->typed, length);
    if (distance <= (length + 1) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
