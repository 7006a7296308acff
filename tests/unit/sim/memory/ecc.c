#include <stdbool.h>

#include "sim/memory/ecc.h"
#include "tests/unit/runner.h"

enum { BITS = 39 };

static const uint32_t words[] = {0, 1, 0x80000000, 0xDEADBEEF, UINT32_MAX};

// The parity-check matrix as docs/reference/protected-memory.md defines it.
static unsigned column_of(unsigned bit) {
    if (bit >= 32)
        return 1U << (bit - 32);
    unsigned column = 0;
    for (unsigned found = 0; found <= bit;) {
        column++;
        found +=
            __builtin_popcount(column) == 3 && column != 0x07 && column != 0x38 && column != 0x43;
    }
    return column;
}

static uint32_t syndrome_of(uint64_t bits) {
    uint32_t syndrome = 0;
    for (unsigned bit = 0; bit < BITS; bit++)
        syndrome ^= bits >> bit & 1 ? column_of(bit) : 0;
    return syndrome;
}

static enum ecc_finding decode_with(enum ecc_code code, uint32_t *data, uint64_t errors) {
    uint32_t check = ecc_encode(code, *data) ^ (uint32_t)(errors >> 32);
    *data ^= (uint32_t)errors;
    return ecc_decode(code, data, check);
}

TEST_EACH(secded_corrects_every_single_error_and_detects_every_double_one, words) {
    ck_assert_uint_eq(ecc_encode(ECC_SECDED, words[_i]), syndrome_of(words[_i]));
    for (unsigned a = 0; a < BITS; a++) {
        uint32_t data = words[_i];
        ck_assert_int_eq(decode_with(ECC_SECDED, &data, 1ULL << a), ECC_CORRECTED);
        ck_assert_uint_eq(data, words[_i]);
        for (unsigned b = 0; b < a; b++)
            ck_assert_int_eq(decode_with(ECC_SECDED, &data, 1ULL << a | 1ULL << b),
                             ECC_UNCORRECTABLE);
    }
}

// False if the decoder reports them.
static bool check_three_errors(uint64_t errors) {
    uint32_t syndrome = syndrome_of(errors), data = 0;
    unsigned blamed = 0;
    while (blamed < BITS && column_of(blamed) != syndrome)
        blamed++;
    enum ecc_finding finding = decode_with(ECC_SECDED, &data, errors);
    ck_assert_int_eq(finding, blamed < BITS ? ECC_CORRECTED : ECC_UNCORRECTABLE);
    ck_assert(blamed == BITS || data == (uint32_t)(errors ^ 1ULL << blamed));
    return blamed < BITS;
}

TEST(three_errors_are_miscorrected_where_their_syndrome_is_a_column) {
    unsigned miscorrected = 0;
    for (unsigned a = 0; a < BITS; a++)
        for (unsigned b = 0; b < a; b++)
            for (unsigned c = 0; c < b; c++)
                miscorrected += check_three_errors(1ULL << a | 1ULL << b | 1ULL << c);
    ck_assert_uint_eq(miscorrected, 5452);
}

TEST_EACH(parity_sees_only_an_odd_number_of_errors, words) {
    uint32_t data = words[_i];
    ck_assert_int_eq(decode_with(ECC_PARITY, &data, 0x10), ECC_UNCORRECTABLE);
    ck_assert_int_eq(decode_with(ECC_PARITY, &data, 1ULL << 32), ECC_UNCORRECTABLE);
    ck_assert_int_eq(decode_with(ECC_PARITY, &data, 0x100000010), ECC_CLEAN);
    ck_assert_int_eq(decode_with(ECC_PARITY, &data, 0x111), ECC_UNCORRECTABLE);
}

TEST(the_scrubber_reads_the_words_in_turn) {
    struct protection scrubbed = {ECC_SECDED, 1000};
    ck_assert_uint_eq(protection_next_scrub(scrubbed, 1, 4, 0), 250);
    ck_assert_uint_eq(protection_next_scrub(scrubbed, 1, 4, 250), 250);
    ck_assert_uint_eq(protection_next_scrub(scrubbed, 1, 4, 251), 1250);
    ck_assert_uint_eq(protection_next_scrub(scrubbed, 3, 4, 5100), 5750);
}
