#include "sorts.h"

/* Only the first run is set aside: the merged items never overtake the rest of the second. */
static void merge(int32_t *items, uint32_t split, uint32_t count) {
    int32_t first_run[SORT_CAPACITY / 2];
    for (uint32_t i = 0; i < split; i++)
        first_run[i] = items[i];
    uint32_t first = 0;
    uint32_t second = split;
    for (uint32_t to = 0; first < split; to++) {
        if (second < count && items[second] < first_run[first])
            items[to] = items[second++];
        else
            items[to] = first_run[first++];
    }
}

void merge_sort(int32_t *items, uint32_t count) {
    if (count < 2)
        return;
    uint32_t split = count / 2;
    merge_sort(items, split);
    merge_sort(items + split, count - split);
    merge(items, split, count);
}
