// The bits that --targets opens to faults.
#ifndef INJECT_FAULTS_TARGETS_H
#define INJECT_FAULTS_TARGETS_H

#include "base/owning_object.h"
#include "inject/experiment/experiment_setup.h"
#include "sim/trace/tracer.h"

struct targets *targets_new(const struct system *system, struct setting_list lists, GError **error);
DEFINE_OBJECT(targets)

// With `code`, adds what the golden run fetches from outside the program's code sections. Faults at
// reads need not wait for this, as targets_read_by adds each such instruction when it is fetched.
void targets_add_fetched_code(struct targets *targets, const struct experiment_setup *setup);

// It is the same for lists that name the same bits. The caller frees it.
char *targets_hash(const struct targets *targets);

// As --targets takes them, with the default written out. The caller frees it.
char *targets_describe(const struct system *system, struct setting_list lists);

// Returns the bits of that use which are targets and are read.
uint32_t targets_read_by(struct targets *targets, const struct use *use);
// The bits of a word of memory that are targets when a load reads them.
uint32_t targets_of_loads(const struct targets *targets, uint32_t slot);
bool targets_have_code(const struct targets *targets);
bool targets_have_devices(const struct targets *targets);

// The check bits of a word that are targets if those data bits are: all, if the whole word is.
uint32_t targets_check_bits(const struct targets *targets, uint32_t slot, uint32_t data_bits);

uint32_t targets_bits_of(const struct targets *targets, uint32_t slot);
// How many words from that slot on are known to have the same bits: one at least.
uint32_t targets_alike_from(const struct targets *targets, uint32_t slot);

// With `code`, this grows as instructions are fetched from outside the program's code sections.
uint64_t targets_count_bits(const struct targets *targets);

#endif
