/* Insertion sort of the first `length` of `values`, with candidate assertions. */
#include <flipsim/assert.h>

#include "board.h"
#include "scatter.h"

enum { CAPACITY = 100 };

uint32_t values[CAPACITY] = {HUNDRED(SCATTER, 0)};
uint32_t length = 40;

__attribute__((unused)) static uint32_t sum_of(const uint32_t *items, uint32_t count) {
    uint32_t sum = 0;
    while (count > 0)
        sum += items[--count];
    return sum;
}

__attribute__((unused)) static int is_sorted(const uint32_t *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (items[i - 1] > items[i])
            return 0;
    return 1;
}

/* Moves items[last] down to its place among those before it. */
__attribute__((noinline)) void insert(uint32_t *items, uint32_t last) {
    uint32_t item = items[last];
    FLIPSIM_SAVE(item_kept, uint32_t copy = items[FLIPSIM_OPAQUE(last)]);
    uint32_t place = last;
    for (; place > 0 && items[place - 1] > item; place--) {
        FLIPSIM_ASSERT(place_in_range, FLIPSIM_OPAQUE(place) <= last);
        FLIPSIM_ASSERT(larger, FLIPSIM_OPAQUE(items[place - 1]) > item);
        items[place] = items[place - 1];
        FLIPSIM_ASSERT(moved, items[FLIPSIM_OPAQUE(place)] == items[FLIPSIM_OPAQUE(place) - 1]);
    }
    items[place] = item;
    FLIPSIM_ASSERT(item_kept, items[FLIPSIM_OPAQUE(place)] == copy);
    FLIPSIM_ASSERT(above_left, place == 0 || items[FLIPSIM_OPAQUE(place) - 1] <= item);
    FLIPSIM_ASSERT(below_right, place == last || items[FLIPSIM_OPAQUE(place) + 1] > item);
}

__attribute__((noinline)) void sort(uint32_t *items, uint32_t count) {
    FLIPSIM_SAVE(same_sum, uint32_t sum = sum_of(items, count));
    FLIPSIM_SAVE(every_turn, uint32_t turns = 0);
    for (uint32_t last = 0; last < count; last++) {
        FLIPSIM_ASSERT(last_in_range, FLIPSIM_OPAQUE(last) < CAPACITY);
        insert(items, last);
        FLIPSIM_SAVE(every_turn, turns = FLIPSIM_OPAQUE(turns) + 1);
        FLIPSIM_ASSERT(prefix_sorted, is_sorted(items, last + 1));
    }
    FLIPSIM_ASSERT(every_turn, turns == count);
    FLIPSIM_ASSERT(all_sorted, is_sorted(items, count));
    FLIPSIM_ASSERT(same_sum, sum_of(items, count) == sum);
}

int main(void) {
    if (length > CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    sort(values, length);
    return 0;
}
