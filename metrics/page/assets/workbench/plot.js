// Plots, which Chart.js draws.

/** @typedef {{label: string, data: unknown[], colour?: string, isDashed?: boolean}} Series */

/** Okabe and Ito's colours. */
const SERIES_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
/** These read well on light and on dark. */
const AXIS_COLOUR = '#7d8896',
    GRID_COLOUR = '#8893a126';

/** @type {Set<{canvas: HTMLCanvasElement, destroy: () => void}>} */
const charts = new Set();

/** @param {'bar'|'line'|'scatter'} type @param {{x: string, y: string, labels?: unknown[]}} axes
 * @param {Series[]} series */
function plotOf(type, {x, y, labels}, series) {
    const canvas = withAttributes(element('canvas'), {role: 'img', 'aria-label': `${y} against ${x}`});
    /** @param {string} text */
    const axis = text => ({
        title: {display: true, text, color: AXIS_COLOUR},
        grid: {color: GRID_COLOUR, display: text === y || type !== 'bar'},
        ticks: {color: AXIS_COLOUR, maxRotation: 45},
    });
    const datasets = series.map(({label, data, colour, isDashed}, i) => ({
        label,
        data,
        borderWidth: type === 'bar' ? 0 : 2,
        borderColor: colour ?? SERIES_COLOURS[i % SERIES_COLOURS.length],
        borderDash: isDashed ? [5, 4] : [],
        backgroundColor: colour ?? SERIES_COLOURS[i % SERIES_COLOURS.length],
        maxBarThickness: 64,
        pointRadius: type === 'line' && data.length > 1 ? 0 : 2.5,
    }));
    // The library measures the canvas, which is in the document by the next frame.
    requestAnimationFrame(() => {
        for (const chart of [...charts].filter(other => !other.canvas.isConnected)) {
            chart.destroy();
            charts.delete(chart);
        }
        const {Chart} = /** @type {any} */ (window);
        Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
        charts.add(
            new Chart(canvas, {
                type,
                data: {labels, datasets},
                options: {
                    animation: false,
                    maintainAspectRatio: false,
                    locale: 'en-US',
                    interaction: {mode: type === 'scatter' ? 'nearest' : 'index', intersect: false},
                    scales: {x: {...axis(x), ...(!labels && {type: 'linear', bounds: 'data'})}, y: axis(y)},
                    plugins: {
                        legend: {
                            display: series.length > 1,
                            align: 'end',
                            labels: {color: AXIS_COLOUR, boxWidth: 14, boxHeight: 2},
                        },
                    },
                },
            }),
        );
    });
    return element('div.chart', canvas);
}
