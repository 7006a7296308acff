// The styles and scripts of assets/, which are a part of the program. The report and the workbench
// share those in assets/components/.
#ifndef METRICS_PAGE_ASSETS_H
#define METRICS_PAGE_ASSETS_H

const char *report_style(void);
const char *report_script(void);

#endif
