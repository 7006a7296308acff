// Parity, ECC and scrubbing as users give them, in a board file or as a setting of the run.
#ifndef SIM_BOARDS_PROTECTION_SETTING_H
#define SIM_BOARDS_PROTECTION_SETTING_H

#include "base/user_setting.h"
#include "base/yaml.h"
#include "sim/memory/board.h"

// Applies the keys `protection` and `scrub` of a board file's entry.
bool protection_read_yaml(const struct board *board, const struct yaml *entry,
                          struct protection *protection, GError **error);
// Appends those keys, each after a comma, unless there is no protection.
void protection_write_yaml(GString *text, struct protection protection);

// Applies lists of NAME=CODE or NAME=CODE:PERIOD. It also refuses a board on which a read-only
// memory is scrubbed.
bool board_apply_protections(struct board *board, struct setting_list lists, GError **error);

#endif
