// Failure rates, the coverage of each safety mechanism, and what they mean in the standards' terms.

/** The outcome whose colour stands for each effect.
 * @type {Object<string, string>} */
const EFFECT_COLOURS = {silent: 'VF', hang: 'TO', late: 'late', detected: 'DHW', corrected: 'CSW'};

/** A value, with a sample's limits below it.
 * @param {Estimate} estimate @param {(number: ?number) => string} format */
function estimateCell({value, limits}, format, showsLimits = true) {
    if (!showsLimits || value === null || !limits || format(limits[0]) === format(limits[1])) return format(value);
    return [format(value), element('small', limits[0] ? range(limits, format) : '≤' + format(limits[1]))];
}

/** @param {Safety} safety */
function safetyHeadlines({total, metric}) {
    const {residual, unassessed} = total.amounts;
    /** It is a lower bound, so it is rounded down.
     * @param {?number} share */
    const least = share => (share === null ? '–' : (Math.floor(100 * share) / 100).toFixed(2) + '%');
    return element(
        'div.headlines',
        headline(
            significant(residual.value),
            'FIT are residual',
            range(residual.limits, significant) || 'Silent, hanging or detected late',
            '.grave',
        ),
        headline(
            significant(unassessed.value),
            'FIT are not assessed',
            'In use, but not struck',
            unassessed.value ? '.grave' : '',
        ),
        headline(
            percent(total.coverage.value),
            'diagnostic coverage',
            range(total.coverage.limits, percent) || 'Of the faults that have an effect',
        ),
        headline(
            least(metric[0]),
            'single-point fault metric',
            `Of this storage; ${least(metric[1])} of its used bits`,
        ),
    );
}

/** @param {Safety} safety */
function ratesCard({storage, total, ftti}) {
    /** @param {string} title @param {string} name @returns {Column<StorageRow>} */
    const amount = (title, name) => ({
        title,
        style: 'number',
        cell: row => estimateCell(row.amounts[name], significant, !row.isInKind),
    });
    return element(
        'div.card.rates',
        element('h3', 'Failure rates'),
        element('p.lead', 'In FIT, or failures in 10⁹ hours. One Mbit is 10⁶ bits.'),
        table(
            [
                {title: 'Storage', cell: row => element(row.isInKind ? 'span.part' : 'span', row.name)},
                {title: 'Bits', style: 'number', cell: row => whole(row.bits)},
                {title: 'FIT/Mbit', style: 'number', cell: row => significant(row.rate)},
                {title: 'Raw', style: 'number', cell: row => significant(row.raw)},
                amount('Silent', 'silent'),
                amount('Hang', 'hang'),
                ftti !== null && amount('Late', 'late'),
                amount('Detected', 'detected'),
                amount('Corrected', 'corrected'),
                amount('Safe', 'safe'),
                amount('Not assessed', 'unassessed'),
                {
                    title: 'Coverage',
                    style: 'number',
                    cell: row => estimateCell(row.coverage, percent, !row.isInKind),
                },
            ],
            [...storage, total],
        ),
    );
}

/** @param {Safety} safety */
function mechanismsCard({mechanisms, unit, ftti, confidence, total}) {
    /** @param {?number} number */
    const format = number => (unit === 'FIT' ? significant(number) : whole(number ?? 0));
    /** @param {Mechanism} row */
    const colour = row => (row.by === 'software' && row.effect === 'detected' ? 'DSW' : EFFECT_COLOURS[row.effect]);
    return element(
        'div.card',
        element('h3', 'Coverage by mechanism'),
        element(
            'p.lead',
            total.coverage.value === null
                ? 'No fault had an effect.'
                : `Of the faults that have an effect, ${percent(total.coverage.value)} are detected ` +
                      `${ftti === null ? '' : 'in time '}or corrected.`,
        ),
        table(
            [
                {title: 'Mechanism', cell: row => (row.by ? row.name : 'None: ' + row.name)},
                {title: 'How', style: 'faint', cell: row => row.by && `${row.effect} by ${row.by}`},
                {title: capital(unit), style: 'number', cell: row => estimateCell(row.amount, format)},
                {title: 'Share', cell: row => meter(row.share.value, colour(row))},
                confidence !== null && {
                    title: 'Range',
                    style: 'number.faint',
                    cell: row => range(row.share.limits, percent),
                },
                ftti !== null && {title: 'In time', style: 'number', cell: row => percent(row.inTime)},
                ftti !== null && {title: 'From first read', style: 'number', cell: row => percent(row.fromRead)},
            ],
            mechanisms,
        ),
    );
}

/** @param {string[]} sentences */
const bullets = sentences =>
    element(
        'ul',
        sentences.map(sentence => element('li', sentence)),
    );

/** @param {Safety} safety */
function termsCard({terms, disclaimers}) {
    return element(
        'div.card.terms',
        element('h3', 'In the terms of the standards'),
        table(
            ['Here', 'ISO 26262-5 fault', 'IEC 61508 failure'].map((title, i) => ({
                title,
                cell: (/** @type {string[]} */ row) => row[i],
            })),
            terms,
        ),
        bullets(disclaimers),
    );
}

/** @param {Safety} safety */
function safetySection(safety) {
    const hasRates = safety.storage.length > 0;
    const lead =
        (safety.pool ? `For the pool ${safety.pool}. ` : '') +
        (hasRates ? 'What becomes of the storage’s raw failure rate.' : 'What catches the faults.') +
        (safety.confidence ? ` Ranges are ${safety.confidence}% confidence limits.` : '');
    return section(
        'safety',
        'Safety',
        lead,
        hasRates && safetyHeadlines(safety),
        element(
            'div.cards',
            hasRates && ratesCard(safety),
            mechanismsCard(safety),
            element(
                'div.pair',
                safety.notes.length > 0 &&
                    element('div.card', element('h3', 'Assumptions and gaps'), bullets(safety.notes)),
                hasRates && termsCard(safety),
            ),
        ),
    );
}
