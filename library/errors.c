#include "library/errors.h"

#include "base/owning_object.h"
#include "inject/config/options.h"

_Static_assert((int)FLIPSIM_JOB_FAILED == ERROR_JOB_FAILED &&
                   (int)FLIPSIM_BAD_INPUT == ERROR_BAD_INPUT,
               "the public codes are the exit statuses");

struct published_error {
    struct flipsim_error shown; // First, so that a pointer to it leads to the rest.
    GError *cause;
};

const char *flipsim_version(void) {
    return FLIPSIM_VERSION;
}

bool error_publish_as(enum flipsim_error_code code, const GError *cause,
                      struct flipsim_error **error) {
    if (!error)
        return false;
    struct published_error *made =
        OBJECT_NEW(published_error, {code, "the job failed", NULL}, NULL);
    if (cause) {
        made->cause = OWN(made, g_error_copy(cause), g_error_free);
        made->shown.message = made->cause->message;
        const struct option_spec *option = option_first_in(cause->message);
        made->shown.option = option ? option->name : NULL;
    }
    *error = &made->shown;
    return false;
}

bool error_publish(const GError *cause, struct flipsim_error **error) {
    return error_publish_as(cause ? (enum flipsim_error_code)cause->code : FLIPSIM_JOB_FAILED,
                            cause, error);
}

bool error_publish_refusal(struct flipsim_error **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) cause = NULL;
    error_set(&cause, ERROR_BAD_INPUT, "%s", message);
    return error_publish(cause, error);
}

bool error_take_cause(struct flipsim_error *failure, GError **error) {
    const GError *cause = ((struct published_error *)failure)->cause;
    if (cause)
        g_propagate_error(error, g_error_copy(cause));
    flipsim_error_free(failure);
    return false;
}

void flipsim_error_free(struct flipsim_error *error) {
    object_free(error);
}
