// Text files as people save them.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"

// UTF-8, without a byte-order mark. The caller frees it.
char *text_of_file(GBytes *file, GError **error);

#endif
