#include "sorts.h"

void insertion_sort(int32_t *items, uint32_t count) {
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        int32_t held = items[sorted];
        uint32_t gap = sorted;
        for (; gap > 0 && items[gap - 1] > held; gap--)
            items[gap] = items[gap - 1];
        items[gap] = held;
    }
}
