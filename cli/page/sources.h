// Finds the source files that a program's debug information names.
//
// The program may come from anyone's database, and the page may go to anyone. So only plain files
// with the suffix of a C, C++ or assembly source are read.
#ifndef CLI_PAGE_SOURCES_H
#define CLI_PAGE_SOURCES_H

#include "base/options.h"
#include "sim/load/lines.h"

// The lines of the file that holds `line`, or NULL. Reads --source. Free them with g_strfreev.
char **sources_read(const struct options *options, const struct program *program,
                    const struct line *line);

// Whether the file at the program's path has other contents by now.
bool sources_were_rebuilt(const struct program *program);

#endif
