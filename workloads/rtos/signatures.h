/* Control-flow checking by software signatures (CFCSS), compiled in when CFCSS is defined.
 *
 * Each basic block has a constant signature. Entering a block changes the run-time signature by
 * the difference between its own and its predecessor's, which gives its own only if control came
 * from there. A block with several predecessors counts from one of them, its base, and each of
 * them leaves its own difference from the base in the adjustment. */
#ifndef WORKLOADS_RTOS_SIGNATURES_H
#define WORKLOADS_RTOS_SIGNATURES_H

#include <stdint.h>

/* Ends the program. */
_Noreturn void control_flow_error(void);

#ifdef CFCSS

/* G and D in the literature. Volatile, or an optimiser would prove the checks away. */
extern volatile uint32_t runtime_signature;
extern volatile uint32_t signature_adjustment;

#define CHECK_SIGNATURE(block, difference) \
    ((runtime_signature ^= (difference)) == (block) ? (void)0 : control_flow_error())

#define FIRST_BLOCK(block) (runtime_signature = (block))
#define BLOCK(block, predecessor) CHECK_SIGNATURE(block, (block) ^ (predecessor))
#define JOIN_BLOCK(block, base) CHECK_SIGNATURE(block, (block) ^ (base) ^ signature_adjustment)
#define BEFORE_JOIN(block, base) (signature_adjustment = (block) ^ (base))

#else

#define FIRST_BLOCK(block)
#define BLOCK(block, predecessor)
#define JOIN_BLOCK(block, base)
#define BEFORE_JOIN(block, base)

#endif

#endif
