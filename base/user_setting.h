// Settings: the values that a user gave, each of which knows where it came from.
//
// inject/config/ parses options into the typed fields below. A value that only the program can give
// a meaning, such as a symbol or a moment, stays a `struct setting` until its layer resolves it:
//
//     if (!settings_resolve(config->outputs, add_output, criteria, error))
//         return false;
//
// A message refers to a setting by its name in backquotes, as in "raise `limit`". Each front end
// renders that in its own way; see options_render_flags. A key of a YAML file differs by its colon,
// as in `from:`.
#ifndef BASE_USER_SETTING_H
#define BASE_USER_SETTING_H

#include <stdint.h>

#include "base/error.h"
#include "base/scoped_pointer.h"

struct setting {
    const struct option_spec *option; // Its row of the option table, which is opaque here.
    const char *label; // The name that errors show before the text. NULL if they show neither.
    char *origin;      // FILE:LINE if a campaign file gave it; else NULL.
    char *text;        // Empty for a switch.
    bool is_stored;    // It comes from a database, so its path is never opened.

    // These are filled in when the file that the text names is first read.
    GBytes *file;
    struct program *program; // The file as parsed, if it is the program. It is opaque here.
    size_t path_start;       // Where in `text` the path begins.
    char *digest;            // Of a library, which is never stored. Its name ends at `path_start`.

    // Instead of a library, code of the calling program. It is opaque here, and not owned.
    const struct hosted_environment *hosted;
};

// The values of a repeatable option, in the order given.
struct setting_list {
    struct setting **items;
    unsigned count;
};

// In these, `given` is NULL when `value` is the default.
struct number_setting {
    uint64_t value;
    struct setting *given;
};

struct real_setting {
    double value;
    struct setting *given;
};

struct choice_setting {
    unsigned value; // An index into the option's choices.
    struct setting *given;
};

// Returns NULL for a NULL setting.
static inline const char *setting_text(const struct setting *setting) {
    return setting ? setting->text : NULL;
}

// NULL if the list is empty.
static inline struct setting *settings_last(struct setting_list list) {
    return list.count ? list.items[list.count - 1] : NULL;
}

// The caller frees the array, whose strings are borrowed from the settings.
GPtrArray *settings_texts(struct setting_list list);

// A list of texts that ends with NULL.
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The first of the arguments that is not NULL, or NULL.
#define FIRST_GIVEN(...)                                      \
    first_given((const struct setting *const[]){__VA_ARGS__}, \
                sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))
const struct setting *first_given(const struct setting *const *settings, size_t count);

typedef bool setting_resolver(void *context, struct setting *setting, GError **error);

// These apply `resolve` to the setting unless it is NULL, or to each of the list, and blame the one
// that fails.
bool setting_resolve(struct setting *setting, setting_resolver *resolve, void *context,
                     GError **error);
bool settings_resolve(struct setting_list list, setting_resolver *resolve, void *context,
                      GError **error);

// Finds the text in `choices`, which ends with NULL, whatever its letter case. It leaves `*choice`
// alone if the setting is NULL.
bool setting_choose(const struct setting *setting, const char *const *choices, unsigned *choice,
                    GError **error);

// The contents of `path`, which is the end of the setting's text. The setting owns them.
GBytes *setting_file(struct setting *setting, const char *path, GError **error);

// Refuses the setting for this reason, unless it is NULL.
bool setting_forbid(const struct setting *setting, const char *why, GError **error);

// Both return false. The first puts the setting's origin, label and text before the message of a
// set error. The second is for a message that names the setting itself, and adds only the origin.
// It does nothing if the setting is NULL.
bool prefix_error_with_setting(const struct setting *setting, GError **error);
bool setting_locate(const struct setting *setting, GError **error);
// Whether either of those has attributed the error, and whether to a line of a campaign file.
bool error_is_located(const GError *error);
bool error_is_in_file(const GError *error);

#endif
