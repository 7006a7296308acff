// What an environment read and wrote in each of its calls in the golden run.
//
// The engines repeat the golden run, and rely on its being the same each time. When an environment
// has failed, this stands in for it until they have stopped.
#ifndef INJECT_OBSERVE_GOLDEN_CALLS_H
#define INJECT_OBSERVE_GOLDEN_CALLS_H

#include "base/owning_object.h"
#include "sim/machine/machine.h"

struct golden_calls *golden_calls_new(void);
DEFINE_OBJECT(golden_calls)

// The accesses that follow are those of the call with that number, and replace any that it had.
void golden_calls_begin(struct golden_calls *calls, uint64_t number);
void golden_calls_add(struct golden_calls *calls, struct span span, bool is_write, uint64_t bits);

// Does nothing for a call that the golden run did not make.
void golden_calls_repeat(const struct golden_calls *calls, uint64_t number,
                         struct machine *machine);

#endif
