/* A hash of the input under triple time redundancy with forward recovery (TTR-FR): three runs,
 * each on its own copy of the input, and a majority vote. */
#include "board.h"
#include "hash.h"
#include "input.h"
#include "report.h"

/* Any two of these differ in four bits, so no single flip turns one into another. */
enum { STATUS_UNANIMOUS = 0, STATUS_CORRECTED = 85, STATUS_UNRECOVERABLE = 195 };

uint32_t digest[DIGEST_WORDS];
uint32_t status;

/* Elects a whole digest. It calls nothing, so that `--in vote` covers all of the voter. */
static void vote(const uint32_t *first, const uint32_t *second, const uint32_t *third) {
    uint32_t first_to_second = 0;
    uint32_t first_to_third = 0;
    uint32_t second_to_third = 0;
    for (int i = 0; i < DIGEST_WORDS; i++) {
        first_to_second |= first[i] ^ second[i];
        first_to_third |= first[i] ^ third[i];
        second_to_third |= second[i] ^ third[i];
    }
    if (first_to_second && first_to_third && second_to_third) {
        status = STATUS_UNRECOVERABLE;
        return;
    }
    status = first_to_second || first_to_third ? STATUS_CORRECTED : STATUS_UNANIMOUS;
    const uint32_t *elected = first_to_second ? third : first;
    for (int i = 0; i < DIGEST_WORDS; i++)
        digest[i] = elected[i];
}

int main(void) {
    /* On the stack, where start-up does not have to clear them. */
    uint32_t copies[2][INPUT_WORDS];
    uint32_t results[3][DIGEST_WORDS];

    /* Measured apart and copied before the first run, so that a later flip reaches one run only. */
    uint32_t sizes[3] = {input_size(), input_size(), input_size()};
    input_copy(copies[0], sizes[1]);
    input_copy(copies[1], sizes[2]);

    HASH(input, sizes[0], results[0]);
    HASH((const uint8_t *)copies[0], sizes[1], results[1]);
    HASH((const uint8_t *)copies[1], sizes[2], results[2]);
    vote(results[0], results[1], results[2]);

    if (status == STATUS_UNRECOVERABLE)
        return EXIT_UNRECOVERABLE;
    report(digest, DIGEST_WORDS, DIGEST_WORDS);
    return 0;
}
