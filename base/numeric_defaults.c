#include "base/numeric_defaults.h"

#include <glib.h>
#include <langinfo.h>

// The other categories stay, as callbacks may need the program's character set.
static locale_t use_decimal_point(void) {
    locale_t copy = duplocale(uselocale(NULL));
    locale_t own = copy ? newlocale(LC_NUMERIC_MASK, "C", copy) : NULL;
    g_assert(own); // Only a lack of memory can fail here.
    return uselocale(own);
}

struct numeric_settings numeric_defaults_enter(void) {
    struct numeric_settings before = {0};
    fegetmode(&before.modes);
    fesetmode(FE_DFL_MODE);
    if (*nl_langinfo(RADIXCHAR) != '.')
        before.locale = use_decimal_point();
    return before;
}

void numeric_defaults_leave(const struct numeric_settings *before) {
    if (before->locale)
        freelocale(uselocale(before->locale));
    fesetmode(&before->modes);
}
