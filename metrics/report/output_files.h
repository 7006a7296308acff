// Checks the paths of the files that commands write before any work is done, so that a typing
// mistake overwrites no results. Only the setting of the page must not be NULL.
#ifndef METRICS_REPORT_OUTPUT_FILES_H
#define METRICS_REPORT_OUTPUT_FILES_H

#include "base/user_setting.h"
#include "metrics/render/plot.h"

bool output_check_plot(const struct setting *path, GError **error);
bool output_check_page(const struct setting *path, const char *database, GError **error);
// Refuses a file whose folder cannot be written to.
bool output_check_folder(const struct setting *path, GError **error);

// Does nothing if `path` is NULL.
bool output_save_plot(const struct plot *plot, const struct setting *path, GError **error);

#endif
