/* Sorts the first `length` of `values` in place, as signed integers. */
#include "board.h"
#include "report.h"

enum { VALUES_CAPACITY = 1000 };

/* The compiler fills the whole array with scattered 16-bit numbers, so any `length` has data. */
#define FOLD(x) ((x) ^ ((x) >> 15))
#define SCATTER(n) (int32_t)((FOLD(((n) + 1U) * 0x9E3779B1U) * 0x9E3779B1U) >> 16)
#define FIVE_FROM(n) \
    SCATTER(n), SCATTER((n) + 1), SCATTER((n) + 2), SCATTER((n) + 3), SCATTER((n) + 4)
#define TWENTY_FROM(n) FIVE_FROM(n), FIVE_FROM((n) + 5), FIVE_FROM((n) + 10), FIVE_FROM((n) + 15)
#define HUNDRED_FROM(n)                                                                  \
    TWENTY_FROM(n), TWENTY_FROM((n) + 20), TWENTY_FROM((n) + 40), TWENTY_FROM((n) + 60), \
        TWENTY_FROM((n) + 80)

int32_t values[VALUES_CAPACITY] = {
    HUNDRED_FROM(0),   HUNDRED_FROM(100), HUNDRED_FROM(200), HUNDRED_FROM(300), HUNDRED_FROM(400),
    HUNDRED_FROM(500), HUNDRED_FROM(600), HUNDRED_FROM(700), HUNDRED_FROM(800), HUNDRED_FROM(900),
};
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
