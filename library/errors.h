// Between the GErrors of the lower layers and the public errors.
//
//     g_autoptr(GError) cause = NULL;
//     return do_work(&cause) || error_publish(cause, error);
#ifndef LIBRARY_ERRORS_H
#define LIBRARY_ERRORS_H

#include "base/error.h"
#include "include/flipsim/flipsim.h"

// These return false. A NULL cause stands for a failure that the front end has been told of.
bool error_publish(const GError *cause, struct flipsim_error **error);
bool error_publish_as(enum flipsim_error_code code, const GError *cause,
                      struct flipsim_error **error);
G_GNUC_PRINTF(2, 3)
bool error_publish_refusal(struct flipsim_error **error, const char *format, ...);

// The inverse, for the command line. It frees the failure, and returns false.
bool error_take_cause(struct flipsim_error *failure, GError **error);

#endif
