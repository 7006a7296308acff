// Makes sure that the source that a report shows is the source that was compiled.
//
// A campaign stores a fact `source` for each file: its SHA-256 or why it has none, a space, and its
// path. A report reads a file that has this hash. Without one it reads only under --source, so that
// someone else's database cannot copy local files into a page.
#ifndef INJECT_SOURCES_VERIFIED_SOURCES_H
#define INJECT_SOURCES_VERIFIED_SOURCES_H

#include "base/key_values.h"
#include "base/owning_object.h"
#include "base/user_setting.h"
#include "sim/elf/line_table.h"

#define SOURCE_FACT "source"

// What has been recorded so far, so that campaigns of one program read its sources once. Threads
// may share it.
struct source_records *source_records_new(void);
DEFINE_OBJECT(source_records)

// `shared` may be NULL.
void sources_record(struct source_records *shared, const struct program *program,
                    struct key_values *facts);

// It also looks in `folders`. All four must outlive it.
struct sources *sources_new(const struct program *program, const struct key_values *facts,
                            struct setting_list folders);
DEFINE_OBJECT(sources)

// The lines of the file that holds `line`, or NULL. Free them with g_strfreev. `*note` completes a
// sentence that begins with the file's name, and says why it is missing or in doubt; else NULL.
char **sources_read(struct sources *sources, const struct line *line, const char **note);

#endif
