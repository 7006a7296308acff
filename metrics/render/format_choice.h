// The values of the option `format`, and the printer for each.
#ifndef METRICS_RENDER_FORMAT_CHOICE_H
#define METRICS_RENDER_FORMAT_CHOICE_H

#include "metrics/render/printer.h"

// These come after those of enum format, in the order of enum markup_language. The last two are
// documents of their own, which get a plain printer.
enum {
    FIRST_MARKUP = FORMAT_JSON + 1,
    CHOICE_JUNIT = FIRST_MARKUP + MARKUP_LATEX + 1,
    CHOICE_SARIF
};

// `out` is a printer for plain text, and `markup` is zeroed and lasts as long.
static inline const struct printer *printer_choose_format(struct printer *out,
                                                          struct markup *markup, unsigned choice) {
    if (choice < FIRST_MARKUP) {
        out->format = choice;
    } else if (choice < CHOICE_JUNIT) {
        markup->language = choice - FIRST_MARKUP;
        out->markup = markup;
    }
    return out;
}

#endif
