#include "sorts.h"

void selection_sort(int32_t *items, uint32_t count) {
    for (uint32_t sorted = 0; sorted + 1 < count; sorted++) {
        uint32_t least = sorted;
        for (uint32_t i = sorted + 1; i < count; i++)
            if (items[i] < items[least])
                least = i;
        int32_t held = items[least];
        items[least] = items[sorted];
        items[sorted] = held;
    }
}
