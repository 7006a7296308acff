// Waits for GDB and serves it a run. These do nothing unless --gdb was given.
#ifndef CLI_GDB_SESSION_H
#define CLI_GDB_SESSION_H

#include "cli/command.h"
#include "inject/experiment/experiment_setup.h"
#include "inject/gdb/sockets.h"
#include "inject/model/sites_and_verdicts.h"

// Serves the faulty run, starting at the fault. It has the type of a front end's `debug`.
bool gdb_session_at_fault(void *listener, const struct experiment_setup *setup,
                          const struct site *fault, GError **error);

// Serves a fault-free run from its start. Unless GDB kills it, the changes that GDB made are then
// applied to `golden`, for the caller to run to its end.
bool gdb_session_at_start(struct listener *listener, struct golden *golden, bool *is_killed,
                          GError **error);

#endif
