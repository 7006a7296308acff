#include "metrics/page/assets.h"

#define FILE_AT(path) ".incbin \"" path "\"\n"
#define COMPONENT(name) FILE_AT(PAGE_ASSETS "/components/" name)
#define REPORT(name) FILE_AT(PAGE_ASSETS "/report/" name)
#define WORKBENCH(name) FILE_AT(PAGE_ASSETS "/workbench/" name)

// Defines a function that returns the files as one string.
#define JOIN(name, files)                                                            \
    __asm__(".pushsection .rodata\n" #name "_text:\n" files ".byte 0\n.popsection"); \
    extern const char name##_text[];                                                 \
    const char *name(void) {                                                         \
        return name##_text;                                                          \
    }

// clang-format off
#define COMPONENTS \
    COMPONENT("format.js") COMPONENT("widgets.js") COMPONENT("table.js") COMPONENT("address.js") \
    COMPONENT("fault_drawer.js") COMPONENT("verdict.js") COMPONENT("overview.js") \
    COMPONENT("safety.js") COMPONENT("map.js") COMPONENT("rankings.js") COMPONENT("code.js") \
    COMPONENT("details.js")

JOIN(report_style, COMPONENT("components.css") REPORT("report.css"))
JOIN(report_script, COMPONENTS REPORT("report.js"))

JOIN(workbench_html, WORKBENCH("index.html"))
JOIN(workbench_style, COMPONENT("components.css") WORKBENCH("workbench.css"))
JOIN(workbench_script, COMPONENTS
    WORKBENCH("server.js") WORKBENCH("states.js") WORKBENCH("plot.js") WORKBENCH("draft.js")
    WORKBENCH("fields.js") WORKBENCH("tree.js") WORKBENCH("open.js") WORKBENCH("program.js")
    WORKBENCH("setup.js") WORKBENCH("plan.js") WORKBENCH("progress.js") WORKBENCH("campaign.js")
    WORKBENCH("experiments.js") WORKBENCH("stepper.js") WORKBENCH("fault.js")
    WORKBENCH("compare.js") WORKBENCH("sql.js") WORKBENCH("analyses.js") WORKBENCH("workbench.js"))
JOIN(plot_library, FILE_AT(CHART_JS))
// clang-format on
