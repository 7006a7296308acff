// The entries of a campaign file that are options, and how later ones override earlier ones.
// Private to this folder.
#ifndef CLI_FILES_KEYS_H
#define CLI_FILES_KEYS_H

#include "base/yaml.h"
#include "cli/command.h"

// An option as a key of a file.
struct key {
    const char *name;
    bool is_switch;
    bool repeats;
    bool takes_map;     // Its values are NAME=VALUE.
    bool merges;        // An override replaces only the value with the same NAME.
    bool is_whole_file; // No campaign has its own.
};

// Of struct key: `program` and the command's options, then a zeroed entry.
GArray *keys_of_command(const struct command *command);
// NULL if there is none.
const struct key *keys_find(const GArray *keys, const char *typed);

// The option that answers the same question, as --margin does for --samples, or NULL. An override
// with one drops the other.
const char *key_rival(const char *name);

// Overrides the options with what the node says.
bool key_apply(const struct key *key, const struct yaml *node, struct options *options,
               GError **error);
// Likewise for one NAME of a key that merges.
bool key_apply_pair(const struct key *key, const char *name, const struct yaml *value,
                    struct options *options, GError **error);
void keys_override(const GArray *keys, struct options *options, const struct options *later);

// The last value of the key, which must be NAME=VALUE if `name` is not NULL; or NULL.
const struct option_value *key_value(const struct key *key, const char *name,
                                     const struct options *options);
// Where in such a value a path starts and ends. False if it has none.
bool key_find_path(const char *key, const char *text, size_t *start, size_t *end);

#endif
