// A job as the user asked for it: named values in order, with the contents of the files they name.
//
// Options are all that a run depends on, so storing them makes it repeatable elsewhere. Each layer
// interprets its own:
//
//     if (!options_each(options, "output", add_output, plan, error))
//         return false;
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stdint.h>

#include "base/error.h"
#include "base/owned.h"

struct option_value {
    char *name;        // The long option without its dashes, or "program".
    char *text;        // Empty for a switch.
    GBytes *file;      // What the value's path held, once read; else NULL.
    size_t path_start; // Where in `text` that path begins.
    char *digest;      // Of a library, which is never stored; its name ends at `path_start`.
    char *origin;      // FILE:LINE if a campaign file gave it; else NULL.
    bool is_stored;    // From a database: its path is never opened.
};

struct options {
    GPtrArray *values; // Of struct option_value.
};

struct options *options_new(void);
void options_free(struct options *options);
DEFINE_OWNED(options)

struct option_value *options_add(struct options *options, const char *name, const char *text);
void options_add_copy(struct options *options, const struct option_value *option);

// The last of that name, or NULL.
struct option_value *options_find(const struct options *options, const char *name);
const char *options_text(const struct options *options, const char *name);

unsigned options_count(const struct options *options, const char *name);
// The texts of all of that name, which stay the options'. The caller frees the array.
GPtrArray *options_texts(const struct options *options, const char *name);

// A list that ends with NULL.
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
// The first of these that is given, or NULL.
const char *options_first(const struct options *options, const char *const *names);
// Refuses that one, for this reason.
bool options_forbid(const struct options *options, const char *const *names, const char *why,
                    GError **error);

typedef bool option_reader(void *context, struct option_value *option, GError **error);

// These apply `read` to each value of that name, or to the last only. Errors name the option.
bool options_each(const struct options *options, const char *name, option_reader *read,
                  void *context, GError **error);
bool options_last(const struct options *options, const char *name, option_reader *read,
                  void *context, GError **error);

// Leaves `*number` alone when the option is absent.
bool options_number(const struct options *options, const char *name, uint64_t least, uint64_t most,
                    uint64_t *number, GError **error);
// Likewise, as number_parse_share reads it.
bool options_share(const struct options *options, const char *name, double least, double most,
                   double *share, GError **error);
// Likewise. `choices` ends with NULL; letter case does not matter.
bool options_choice(const struct options *options, const char *name, const char *const *choices,
                    unsigned *choice, GError **error);

// The contents of `path`, which is the end of the option's text. The option owns them.
GBytes *option_file(struct option_value *option, const char *path, GError **error);

// Puts the option and its origin before the message of a set error. Evaluates to false.
bool option_blame(const struct option_value *option, GError **error);

#endif
