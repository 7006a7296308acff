// Collects what a printer prints, and its warnings, for a page.
#ifndef METRICS_EXPLORE_CAPTURED_TEXT_H
#define METRICS_EXPLORE_CAPTURED_TEXT_H

#include <jansson.h>

#include "base/owning_object.h"
#include "metrics/render/printer.h"

struct capture {
    struct printer printer;
    json_t *warnings;
    char *text;
    size_t size;
};

struct capture *capture_new(enum format format);
DEFINE_OBJECT(capture)

// All that has been printed. It lasts until more is.
const char *capture_text(struct capture *capture);

// What a program sent to its console, cut to a size that a page can show. NULL is empty.
json_t *console_text_json(const GByteArray *bytes);
// Of the messages in the array.
json_t *warnings_json(const GPtrArray *warnings);

#endif
