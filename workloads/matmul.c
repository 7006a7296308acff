/* Multiplies two square matrices of words, modulo 2^32. Each has `order` rows, packed one after
 * another from the start of its array. */
#include "board.h"
#include "report.h"
#include "scatter.h"
#include "uncleared.h"

enum { ORDER_CAPACITY = 25, CELLS = ORDER_CAPACITY * ORDER_CAPACITY };

#define CELL(n) (SCATTER(n) & 0xFFF)
#define MATRIX(n) FIVE_HUNDRED(CELL, n), HUNDRED(CELL, (n) + 500), TWENTY_FIVE(CELL, (n) + 600)

uint32_t left[CELLS] = {MATRIX(0)};
uint32_t right[CELLS] = {MATRIX(CELLS)};
uint32_t order = 10;

UNCLEARED uint32_t product[CELLS];

static void multiply(const uint32_t *a, const uint32_t *b, uint32_t *result, uint32_t size) {
    for (uint32_t row = 0; row < size; row++) {
        for (uint32_t column = 0; column < size; column++) {
            uint32_t sum = 0;
            for (uint32_t k = 0; k < size; k++)
                sum += a[row * size + k] * b[k * size + column];
            result[row * size + column] = sum;
        }
    }
}

int main(void) {
    if (order > ORDER_CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    multiply(left, right, product, order);
    report(product, order * order, order);
    return 0;
}
