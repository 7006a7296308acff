/* The workloads' start-up code, which here goes on to start_program() of start_program.c. */
#define main __start_program
/* In the included file, this directive would replace that file's path in the debug information. So
 * there it becomes .title, which has no effect on the object. */
        .file   "start.S"
#define file title
#include "../../workloads/de0-nano/start.S"
