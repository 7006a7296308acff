// A program that calls the library may have set a decimal comma, another rounding mode or
// flush-to-zero. Any of them would change results, so the library's threads do without them.
#ifndef BASE_NUMERIC_DEFAULTS_H
#define BASE_NUMERIC_DEFAULTS_H

#include <fenv.h>
#include <locale.h>

struct numeric_settings {
    femode_t modes;
    locale_t locale; // NULL if it was left alone.
};

// Returns what this thread had before.
struct numeric_settings numeric_defaults_enter(void);
void numeric_defaults_leave(const struct numeric_settings *before);

// Until the end of the scope, this thread has a decimal point and the default floating-point modes.
#define USE_NUMERIC_DEFAULTS()                               \
    __attribute__((cleanup(numeric_defaults_leave), unused)) \
    const struct numeric_settings settings_before = numeric_defaults_enter()

#endif
