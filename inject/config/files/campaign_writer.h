// Writes a configuration as a campaign file.
#ifndef INJECT_CONFIG_FILES_CAMPAIGN_WRITER_H
#define INJECT_CONFIG_FILES_CAMPAIGN_WRITER_H

#include "inject/config/config.h"

// The file gives the same campaign if it is saved in the working folder. The caller frees the text.
char *campaign_file_text(const struct config *command_line, const char *program, GError **error);

#endif
