// An engine for faults that repeat or have several parts, all of them in protected words.
//
// Such a run follows the golden run until a word is decoded wrongly. So the golden run tells when
// the words are used, and in between the machine runs at full speed without watching them.
#ifndef INJECT_PROTECTED_LASTING_FAULTS_H
#define INJECT_PROTECTED_LASTING_FAULTS_H

#include "inject/engine/engine.h"
#include "inject/golden/golden_access_cursor.h"

bool is_lasting_protected_fault(const struct experiment_setup *setup, const struct site *site);

// The cursor must outlive it.
struct engine *lasting_fault_engine_new(const struct engine_plan *plan,
                                        struct golden_cursor *cursor);

#endif
