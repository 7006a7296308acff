// Wraps an engine, and spares it most of the work of faults in memory that has parity or an ECC.
// The code treats all single flips of a word alike, so one stands for its whole site. Other faults
// are injected only when their words are first decoded.
#ifndef INJECT_PROTECTED_PROTECTED_WORD_ENGINE_H
#define INJECT_PROTECTED_PROTECTED_WORD_ENGINE_H

#include "inject/engine/engine.h"

// It is the plan's plain engine unless the plan has SHORTCUT_PROTECTED_WORDS.
struct engine *protected_word_engine_new(const struct engine_plan *plan,
                                         const atomic_bool *is_cancelled);

#endif
