// The foot of the page: detection, what runs observed, and how to repeat the campaign.

/** Octave 0 holds 0, and octave i from 2^(i-1) to 2^i - 1.
 * @param {number} octave */
const octaveStart = octave => Math.floor(2 ** (octave - 1));

/** @param {[string, Latency][]} latencies */
function latencyChart(latencies) {
    const length = Math.max(...latencies.map(([, latency]) => latency.octaves.length));
    const first = latencies.some(([, latency]) => latency.octaves[0]) ? 0 : 1;
    const tallest = Math.max(...latencies.map(([, {octaves, count}]) => Math.max(...octaves) / count));
    const stride = Math.ceil(length / 9);
    return element(
        'div.bars',
        Array.from({length: length - first}, (_, i) => {
            const octave = first + i;
            const span = `${whole(octaveStart(octave))} to ${whole(2 ** octave - 1)} cycles`;
            return element(
                'div',
                latencies.map(([name, {octaves, count}]) => {
                    const share = (octaves[octave] ?? 0) / count;
                    const height = share ? `max(1px, ${(100 * share) / tallest}%)` : '0';
                    return Object.assign(styled(element('span.' + name), {height}), {
                        title: `${span}: ${percent(100 * share)} of ${name}`,
                    });
                }),
                i % stride === 0 &&
                    element(i % (2 * stride) ? 'small.minor' : 'small', compact(octaveStart(octave))),
            );
        }),
    );
}

/** @param {Campaign} campaign */
function latencyCard(campaign) {
    const latencies = /** @type {[string, Latency][]} */ (
        Object.entries(campaign.latency).filter(([, latency]) => latency)
    );
    /** @param {string} title @param {'count'|'median'|'p90'|'p99'|'max'} field
     * @returns {Column<[string, Latency]>} */
    const column = (title, field) => ({
        title,
        style: 'number',
        key: row => row[1][field],
        cell: row => whole(row[1][field]),
    });
    if (latencies.length === 0)
        return element('div.card', element('h3', 'Latency'), element('p.lead', 'Nothing was detected.'));
    return element(
        'div.card',
        element('h3', 'Latency'),
        element('p.lead', 'Cycles from the fault to its detection. Each bar spans a doubling.'),
        latencyChart(latencies),
        table(
            [
                {
                    title: 'By',
                    cell: ([name]) => [swatch(OUTCOMES.indexOf(name)), name === 'DHW' ? 'Hardware' : 'Software'],
                },
                column('Detections', 'count'),
                column('Median', 'median'),
                column('90%', 'p90'),
                column('99%', 'p99'),
                column('Longest', 'max'),
            ],
            latencies,
        ),
    );
}

/** @param {Campaign} campaign @param {string} title @param {string} lead @param {FaultClass[]} rows */
function classesCard(campaign, title, lead, rows) {
    return (
        rows.length > 0 &&
        element(
            'div.card',
            element('h3', title),
            element('p.lead', lead),
            table(
                [
                    {title: 'Of', key: row => row.subject, cell: row => row.subject},
                    {title: 'Class', style: 'name', key: row => row.name, cell: row => row.name},
                    {
                        title: capital(campaign.perRead.unit),
                        style: 'number',
                        key: row => row.perRead.amount,
                        cell: row => whole(row.perRead.amount),
                    },
                    {
                        title: 'Share',
                        style: 'number',
                        key: row => row.perRead.percent,
                        cell: row => percent(row.perRead.percent),
                    },
                    campaign.weighted && {
                        title: 'Bit-cycles',
                        style: 'number',
                        key: row => row.weighted.amount,
                        cell: row => whole(row.weighted.amount),
                    },
                ],
                rows,
            ),
        )
    );
}

/** @param {Campaign} campaign */
function detectionSection(campaign) {
    return section(
        'detection',
        'Detection',
        'How faults come to light, and how soon.',
        element(
            'div.pair',
            latencyCard(campaign),
            element(
                'div.card',
                element('h3', 'Exceptions'),
                element('p.lead', 'The kinds of detection by hardware.'),
                rankingTable(campaign, 'exception'),
            ),
            classesCard(
                campaign,
                'Other outcomes',
                'The first output that differed, and whether a harmless fault left a trace.',
                campaign.details.filter(row => row.subject !== 'DHW'),
            ),
            classesCard(
                campaign,
                'Observations',
                'At the end of each run, whatever its outcome.',
                campaign.observations,
            ),
        ),
    );
}

/** @param {Campaign} campaign */
function originSection({origin}) {
    return section(
        'origin',
        'Reproduce it',
        `flipsim ${origin.version} made this page. The campaign ran on version ` +
            `${origin.modelVersion} of the machine model, and the database holds its files.`,
        element(
            'div.card',
            command(origin.command),
            table(
                [
                    {title: 'File', style: 'name', cell: ([path]) => path},
                    {title: 'SHA-256', style: 'name', cell: ([, hash]) => hash},
                ],
                origin.files,
            ),
            origin.console.length > 0 && [
                element('h3', 'The console without a fault'),
                element('pre', origin.console.join('\n')),
            ],
        ),
    );
}
