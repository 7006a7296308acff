#include "base/error.h"

void error_set(GError **error, enum error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    GQuark domain = g_quark_from_static_string("flipsim");
    g_propagate_error(error, g_error_new_valist(domain, (int)code, format, arguments));
    va_end(arguments);
}
