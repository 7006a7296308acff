// The styles and scripts of assets/, which are a part of the program. The report and the workbench
// share those in assets/components/.
#ifndef METRICS_PAGE_ASSETS_H
#define METRICS_PAGE_ASSETS_H

const char *report_style(void);
const char *report_script(void);

const char *workbench_html(void);
const char *workbench_style(void);
const char *workbench_script(void);
// Chart.js, as the build found it.
const char *plot_library(void);

#endif
