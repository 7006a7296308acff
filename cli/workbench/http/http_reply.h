// The answer to an HTTP request.
#ifndef CLI_WORKBENCH_HTTP_HTTP_REPLY_H
#define CLI_WORKBENCH_HTTP_HTTP_REPLY_H

#include <jansson.h>

struct http_reply {
    unsigned status;
    const char *type;
    char *body; // The server frees it.
};

// Releases the value.
struct http_reply http_json_reply(unsigned status, json_t *value);
// `field` names the parameter to correct, or is NULL.
struct http_reply http_error_reply(unsigned status, const char *message, const char *field);

#endif
