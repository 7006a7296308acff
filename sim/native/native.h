// Translations of a machine's hot code into the host's own, where that is x86-64.
//
// A "block" is the straight run of instructions from a place that is often jumped to. The scalar
// interpreter hands over to it, and gets back all that a translation does not do itself.
#ifndef SIM_NATIVE_NATIVE_H
#define SIM_NATIVE_NATIVE_H

#include "sim/machine.h"

// NULL when the host is another, or gives no executable memory.
struct native *native_new(struct machine *machine);
void native_free(struct native *native);

// Notes a jump to the place, and tells whether a block can run from there.
bool native_is_ready(struct native *native, uint32_t place);

// Runs from a place that is ready, within the window and the limit, and advances the counters.
// Gives the next instruction's place, and leaves the PC as it was.
uint32_t native_run(struct native *native, uint32_t place, const struct window *window,
                    struct limit limit);

// Sets aside the blocks that hold any of these places, until their words are seen to be as before.
void native_suspend(struct native *native, uint32_t first_place, uint32_t count);

#endif
