#include "sorts.h"

void bubble_sort(int32_t *items, uint32_t count) {
    for (uint32_t unsorted = count; unsorted > 1; unsorted--) {
        for (uint32_t i = 1; i < unsorted; i++) {
            if (items[i - 1] > items[i]) {
                int32_t held = items[i];
                items[i] = items[i - 1];
                items[i - 1] = held;
            }
        }
    }
}
