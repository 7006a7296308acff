// The ways in which the MPC565 model is meant to differ from Unicorn's PowerPC 750. They show when
// a fault sends the PC into data. docs/testing.md lists them.
#ifndef TESTS_ORACLE_DIFFERENCES_H
#define TESTS_ORACLE_DIFFERENCES_H

#include "tests/oracle/replay.h"

// Names the difference between the cores that made the replay's last run, which gave `unicorn`,
// end otherwise than the experiment. NULL when there is none.
const char *difference_behind(struct replay *replay, const struct experiment *experiment,
                              struct ending unicorn);

#endif
