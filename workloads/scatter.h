/* Default inputs that the compiler works out, so that they cost nothing at run time and `--set`
 * can replace them.
 *
 *     #define DIGIT(n) (SCATTER(n) % 10)
 *     uint8_t digits[100] = {HUNDRED(DIGIT, 0)};
 */
#ifndef WORKLOADS_SCATTER_H
#define WORKLOADS_SCATTER_H

/* The nth of a fixed series of scattered 16-bit numbers. */
#define SCATTER(n) ((SCATTER_FOLD(((n) + 1U) * 0x9E3779B1U) * 0x9E3779B1U) >> 16)
#define SCATTER_FOLD(x) ((x) ^ ((x) >> 15))

/* Lists f(n), f(n + 1) and so on. */
#define FIVE(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3), f((n) + 4)
#define TWENTY_FIVE(f, n) \
    FIVE(f, n), FIVE(f, (n) + 5), FIVE(f, (n) + 10), FIVE(f, (n) + 15), FIVE(f, (n) + 20)
#define HUNDRED(f, n) \
    TWENTY_FIVE(f, n), TWENTY_FIVE(f, (n) + 25), TWENTY_FIVE(f, (n) + 50), TWENTY_FIVE(f, (n) + 75)
#define FIVE_HUNDRED(f, n)                                                              \
    HUNDRED(f, n), HUNDRED(f, (n) + 100), HUNDRED(f, (n) + 200), HUNDRED(f, (n) + 300), \
        HUNDRED(f, (n) + 400)
#define THOUSAND(f, n) FIVE_HUNDRED(f, n), FIVE_HUNDRED(f, (n) + 500)

#endif
