/* A hash of the input, with no protection against faults. */
#include "hash.h"
#include "input.h"
#include "report.h"

uint32_t digest[DIGEST_WORDS];

int main(void) {
    HASH(input, input_size(), digest);
    report(digest, DIGEST_WORDS, DIGEST_WORDS);
    return 0;
}
