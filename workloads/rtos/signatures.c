/* The plain kernel links this too, so that one `--detected control_flow_error` serves both. */
#include "signatures.h"

#include "board.h"

volatile uint32_t runtime_signature;
volatile uint32_t signature_adjustment;

void control_flow_error(void) {
    _exit(EXIT_UNRECOVERABLE);
}
