// What --set SYMBOL=VALUE asks for, as bytes at an address.
#ifndef SIM_NAMES_SYMBOL_ASSIGNMENT_H
#define SIM_NAMES_SYMBOL_ASSIGNMENT_H

#include "base/user_setting.h"
#include "sim/names/location.h"

struct patch {
    struct span span; // At run time.
    uint8_t *bytes;   // All of the span: short data is padded with zeros. The caller frees it.
};

bool patch_parse(const struct program *program, struct setting *setting, struct patch *patch,
                 GError **error);

#endif
