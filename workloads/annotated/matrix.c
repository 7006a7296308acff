/* The product of two square matrices of words, modulo 2^32, with candidate assertions. Each has
 * `order` rows, packed one after another. */
#include <flipsim/assert.h>

#include "board.h"
#include "scatter.h"
#include "uncleared.h"

enum { CAPACITY = 10, CELLS = CAPACITY * CAPACITY, CELL_LIMIT = 1 << 12 };

#define CELL(n) (SCATTER(n) % CELL_LIMIT)

uint32_t left[CELLS] = {HUNDRED(CELL, 0)};
uint32_t right[CELLS] = {HUNDRED(CELL, CELLS)};
uint32_t order = 8;

UNCLEARED uint32_t product[CELLS];

__attribute__((unused)) static uint32_t sum_of(const uint32_t *cells, uint32_t count,
                                               uint32_t stride) {
    uint32_t sum = 0;
    for (; count > 0; count--, cells += stride)
        sum += *cells;
    return sum;
}

/* The product's cells add up to this. */
__attribute__((unused)) static uint32_t checksum(uint32_t size) {
    uint32_t sum = 0;
    for (uint32_t k = 0; k < size; k++)
        sum += sum_of(left + k, size, size) * sum_of(right + k * size, size, 1);
    return sum;
}

static uint32_t dot(const uint32_t *row, const uint32_t *column, uint32_t size) {
    uint32_t sum = 0;
    for (uint32_t k = 0; k < size; k++) {
        uint32_t a = row[k];
        uint32_t b = column[k * size];
        FLIPSIM_ASSERT(k_in_range, FLIPSIM_OPAQUE(k) < size);
        FLIPSIM_ASSERT(left_in_range, a < CELL_LIMIT);
        FLIPSIM_ASSERT(right_in_range, b < CELL_LIMIT);
        FLIPSIM_SAVE(term_again, uint32_t expected = sum + FLIPSIM_OPAQUE(a) * b);
        sum += a * b;
        FLIPSIM_ASSERT(term_again, sum == expected);
    }
    FLIPSIM_ASSERT(sum_in_range, sum <= size * CELL_LIMIT * CELL_LIMIT);
    return sum;
}

__attribute__((noinline)) void multiply(uint32_t size) {
    FLIPSIM_SAVE(checksum, uint32_t expected = checksum(size));
    FLIPSIM_SAVE(cells_kept, uint32_t stored = 0);
    FLIPSIM_SAVE(every_cell, uint32_t cells = 0);
    for (uint32_t row = 0; row < size; row++) {
        FLIPSIM_ASSERT(row_in_range, FLIPSIM_OPAQUE(row) < order);
        for (uint32_t column = 0; column < size; column++) {
            uint32_t cell = dot(left + row * size, right + column, size);
            product[row * size + column] = cell;
            FLIPSIM_ASSERT(read_back, product[FLIPSIM_OPAQUE(row * size + column)] == cell);
            FLIPSIM_SAVE(cells_kept, stored += cell);
            FLIPSIM_SAVE(every_cell, cells = FLIPSIM_OPAQUE(cells) + 1);
        }
    }
    FLIPSIM_ASSERT(every_cell, cells == order * order);
    FLIPSIM_ASSERT(cells_kept, sum_of(product, size * size, 1) == stored);
    FLIPSIM_ASSERT(checksum, sum_of(product, size * size, 1) == expected);
}

int main(void) {
    if (order > CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    multiply(order);
    return 0;
}
