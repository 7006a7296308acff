// Lets a proof that knows no caches speak of a machine that has them.
//
// While the caches are coherent, a load gives what memory would hold if all dirty lines were
// written back, whichever lines come and go. So those are written back for the length of the
// analysis. That holds for a word's own, cached address. A fetch, a bypass or an alias may see the
// older word.
#ifndef SIM_LOOPS_HANG_PROOFS_WRITTEN_BACK_MEMORY_H
#define SIM_LOOPS_HANG_PROOFS_WRITTEN_BACK_MEMORY_H

#include "sim/loops/hang_proofs/slot_ranges.h"
#include "sim/machine/state_diff.h"

struct written_back {
    struct changes undo;
    struct slot_ranges ambiguous; // The words of which memory and a cache have different copies.
};

// False if the data cache is not coherent, as after a fault in a clean line.
bool written_back_begin(struct written_back *memory, struct machine *machine);
// Call it whatever the above has returned.
void written_back_end(struct written_back *memory, struct machine *machine);

#endif
