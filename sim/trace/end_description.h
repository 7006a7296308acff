// How a run ended, in words.
#ifndef SIM_TRACE_END_DESCRIPTION_H
#define SIM_TRACE_END_DESCRIPTION_H

#include "sim/machine/machine.h"

// One word, for scripts. A run that is still going has passed its limit: "timeout".
const char *ending_name(enum run_end end);

// Like "machine check at PC 0x00000124 (main+0x18), storing to 0x00000000". The caller frees it.
char *ending_describe_crash(const struct system *system, const struct crash *crash);
char *ending_describe_exception(const struct machine *machine);
char *ending_describe_bad_word(const struct machine *machine);

// Where a run that does not end has got to, and what it polls. This runs the machine further.
char *ending_describe_hang(struct machine *machine);

#endif
