// Short words for the values on an axis of a matrix, to name and label campaigns with. Private to
// this folder.
#ifndef CLI_FILES_WORDS_H
#define CLI_FILES_WORDS_H

#include "cli/files/keys.h"

// What the options say for that key, or for one NAME of it. With `has_folder`, a file is told by
// its folder too. The caller frees it.
char *word_of_value(const struct key *key, const char *name, const struct options *options,
                    bool has_folder);

// That word as a part of a name: `stuck0`, but `length10` and `no-lockstep`. Text that is long or
// odd gives way to its number on the axis. The caller frees it.
char *word_for_name(const char *axis, const char *word, unsigned number);

#endif
