// Reads and writes whole files, and works with their paths. The caller frees what these return.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"

// Reads a file or a pipe, and refuses one that is too large.
GBytes *file_read(const char *path, GError **error);
// From now on, file_read takes only plain files that are, after any links, these paths or under
// them. It also refuses `withheld`, a database whose locks would be lost by closing it elsewhere.
// The list ends with NULL. Call this once, before starting a thread.
void file_confine(const char *const *paths, const char *withheld);
// Refuses a path that file_confine rules out.
bool file_check_confines(const char *path, GError **error);

// Replaces the file atomically, or leaves it as it was.
bool file_write(const char *path, const char *text, GError **error);

// Returns the name without its folder and extension.
char *file_stem(const char *path);
// `extension` has no dot. Letter case does not matter.
bool file_has_extension(const char *path, const char *extension);
// Returns the absolute form of `path` as seen from `folder`, or from the current folder if that is
// NULL. The file need not exist.
char *file_absolute(const char *folder, const char *path);
// Whether that is a plain file with exactly these contents.
bool file_holds(const char *path, GBytes *contents);
// Whether both paths exist and name the same file.
bool files_are_same(const char *a, const char *b);

// Returns the folder that holds this code: the executable, or else the shared library.
char *file_program_folder(void);
// A module is beside the program in a build tree, and in the library folder once installed.
char *file_module_path(const char *name);

#endif
