// Loads and stores at which the lanes of a warp have different addresses in one region of memory.
#ifndef SIM_JIT_VECTOR_WARP_ACCESS_H
#define SIM_JIT_VECTOR_WARP_ACCESS_H

#include "sim/jit/vector/warp.h"

// `rows` are those of memory, moved on to the warp's first lane. A load leaves its values in row 0.
// No register changes. Returns the wait, or -1 if it cannot serve some lane. It may then have
// stored for others, which does no harm when they store again.
typedef int warp_access(struct warp *warp, const struct op *op, uint32_t *rows);

warp_access *warp_access_for(struct access_shape shape);

#endif
