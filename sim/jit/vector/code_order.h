// The order in which diverged lanes run, so that they meet again. The lanes at the least priority
// run first. A function comes before its callers, and its instructions are in weak topological
// order (Bourdoncle, 1993): each follows those that lead to it, and a loop is whole before its
// exits. This affects speed, and never a result, so it is not updated when code changes.
#ifndef SIM_JIT_VECTOR_CODE_ORDER_H
#define SIM_JIT_VECTOR_CODE_ORDER_H

#include "sim/machine/machine.h"

// The priority of an instruction has this bit if a branch or a jump leads there.
enum { PRIORITY_OF_TARGET = 1 };

struct code_order {
    const struct machine *machine;
    uint32_t *priorities; // By code index. 0 until its function has been analysed.
};

// These two analyse the function when it is first needed. They never give UINT32_MAX.
uint32_t code_order_priority(const struct code_order *order, uint32_t index);
// For lanes that go from one instruction to another. Those that go back to the start of a loop
// wait until the others have finished the iteration.
uint32_t code_order_edge(const struct code_order *order, uint32_t from, uint32_t to);

#endif
