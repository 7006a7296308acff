// Writes a run's trace, for the views `pctrace` and `gprvector`.
#ifndef INJECT_STORE_TRACE_WRITER_H
#define INJECT_STORE_TRACE_WRITER_H

#include "inject/store/store.h"

// The trace may share its name with a campaign. One that is there already is written again if it
// has the same options or `replaces` is set. Nothing changes unless trace_writer_finish succeeds.
struct trace_writer *trace_writer_begin(struct store *store, const char *name, bool replaces,
                                        const struct options *options, GError **error);
void trace_writer_free(struct trace_writer *writer);
DEFINE_OWNED(trace_writer)

// `registers` are r0 to r31 before the instruction.
bool trace_writer_add(struct trace_writer *writer, uint64_t time, uint32_t pc, uint64_t cycle,
                      const uint32_t *registers, GError **error);
bool trace_writer_finish(struct trace_writer *writer, GError **error);

#endif
