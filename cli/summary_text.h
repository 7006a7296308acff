// The results of campaigns, laid out for a person.
#ifndef CLI_SUMMARY_TEXT_H
#define CLI_SUMMARY_TEXT_H

#include <glib.h>

// `tallies` holds struct tally.
void summary_text_print(const GPtrArray *tallies, double confidence);

#endif
