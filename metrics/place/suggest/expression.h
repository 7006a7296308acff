// What an expression does, and how to write it a second time.
//
// libclang names no operator, and a macro may hide the token. So an operator is told by its
// operand: only one that writes it, or takes its address, has an operand that is not loaded first.
#ifndef METRICS_PLACE_SUGGEST_EXPRESSION_H
#define METRICS_PLACE_SUGGEST_EXPRESSION_H

#include "metrics/place/suggest/source.h"

bool type_is_floating(CXType type);
// Like "char *name". NULL for a type that has no plain name. The caller frees it.
char *type_declaration(CXType type, const char *declarator);

// Without its parentheses and implicit conversions.
CXCursor expression_core(CXCursor expression);
// The declaration of the variable that it names, or the null cursor.
CXCursor expression_variable(CXCursor expression);
// If it is a scalar that is loaded, what is loaded. Otherwise the null cursor.
CXCursor expression_loaded(const struct source *source, CXCursor expression);

// It has no side effect, touches nothing volatile, and gives the same value again.
bool expression_is_repeatable(const struct source *source, CXCursor expression);
bool expression_loads(const struct source *source, CXCursor expression);
// `&` gives a plain pointer to it: it is in no bit-field, packed structure or register.
bool expression_is_addressable(CXCursor expression);

// Whether anything below `root` may write the variable; or, takes its address.
bool variable_is_written(CXCursor variable, CXCursor root);
bool variable_escapes(CXCursor variable, CXCursor root);

// These give one line, which the caller frees. The second hides what it loads from the optimiser.
char *expression_text(const struct source *source, CXCursor expression);
char *expression_hidden(const struct source *source, CXCursor expression);

#endif
