/* Sorts the first `length` of `values` in place, as signed integers. */
#include "board.h"
#include "report.h"
#include "scatter.h"

enum { VALUES_CAPACITY = 1000 };

/* The whole array is filled, so any `length` has data. */
#define VALUE(n) (int32_t) SCATTER(n)

int32_t values[VALUES_CAPACITY] = {THOUSAND(VALUE, 0)};
uint32_t length = 100;

/* Hoare's scheme. Returns `split`, such that nothing in low..split exceeds anything after it. */
static int partition(int32_t *items, int low, int high) {
    int32_t pivot = items[low + (high - low) / 2];
    for (;; low++, high--) {
        while (items[low] < pivot)
            low++;
        while (items[high] > pivot)
            high--;
        if (low >= high)
            return high;
        int32_t held = items[low];
        items[low] = items[high];
        items[high] = held;
    }
}

/* Recursing into the smaller part only keeps the stack within the board's RAM on any input. */
static void quicksort(int32_t *items, int low, int high) {
    while (low < high) {
        int split = partition(items, low, high);
        if (split - low < high - split) {
            quicksort(items, low, split);
            low = split + 1;
        } else {
            quicksort(items, split + 1, high);
            high = split;
        }
    }
}

int main(void) {
    if (length > VALUES_CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    quicksort(values, 0, (int)length - 1);
    report((const uint32_t *)values, length, 1);
    return 0;
}
