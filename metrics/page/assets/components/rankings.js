// The rankings: a table for each grouping.

/** @param {?number} pc @param {string} name */
const placeLink = (pc, name) => (pc === null ? name : codeLink(pc, name));

/** @param {Campaign} campaign @param {string} kind */
function rankingTable(campaign, kind) {
    const {rows, count, note: missing, finding} = campaign.rankings[kind];
    const isException = kind === 'exception';
    const hasLimits = Boolean(campaign.facts.confidence);
    const locate = locatorOf(campaign.code, kind);
    /** @param {Rank} row */
    const name = row => [placeLink(locate(row), row.name), row.about && element('abbr', row.about)];
    const {backend} = campaign;
    /** @param {Rank} row */
    const faults = row =>
        backend && ['function', 'line', 'variable', 'register'].includes(kind)
            ? link(backend.experimentsAddress({[kind]: row.name, outcome: 'VF'}), whole(row.perRead.amount))
            : whole(row.perRead.amount);
    const list = table(
        [
            {title: capital(kind), style: 'name', key: row => row.name, cell: name},
            {
                title: isException ? 'Share' : 'Share of the corruption',
                key: row => row.share,
                cell: row => meter(row.share, isException ? 'DHW' : 'VF'),
            },
            hasLimits &&
                !campaign.weighted && {
                    title: 'Range',
                    style: 'number.faint',
                    cell: row => range(row.shareLimits, percent),
                },
            campaign.weighted && {
                title: 'Bit-cycles',
                style: 'number',
                key: row => row.weighted.amount,
                cell: row => whole(row.weighted.amount),
            },
            hasLimits &&
                campaign.weighted &&
                !isException && {
                    title: 'Range',
                    style: 'number.faint',
                    cell: row => range(row.weighted.amountLimits, compact),
                },
            {
                title: campaign.perRead.name === 'per-read' ? 'Per read' : 'Runs',
                style: 'number',
                key: row => row.perRead.amount,
                cell: faults,
            },
            !isException && {
                title: 'Of its ' + campaign.perRead.unit,
                style: 'number',
                key: row => row.perRead.percent,
                cell: row => percent(row.perRead.percent),
            },
            !isException && {
                title: campaign.weighted ? 'Its outcomes, weighted' : 'Its outcomes',
                key: row => row.mix[VF] / sum(row.mix),
                cell: row => stack(row.mix),
            },
            {title: 'Replay', style: 'number', cell: row => exampleButton(campaign, row.example)},
        ],
        rows,
    );
    return element(
        'div',
        note(missing),
        note(!isException && finding.doubt),
        rows.length ? list : element('p.lead', 'There is none.'),
        count > rows.length && [
            element('p.lead', `These are the first ${rows.length} of ${whole(count)}. This gives all:`),
            command(`${campaign.origin.report} --by ${kind} --format csv`),
        ],
    );
}

/** @param {Campaign} campaign */
function rankingsSection(campaign) {
    const kinds = Object.keys(campaign.rankings).filter(kind => kind !== 'exception');
    const holder = element('div');
    const chooser = tabs(
        kinds.map(capital),
        (index, isChosen) => {
            if (isChosen) remember('rankings', {ranking: kinds[index]});
            holder.replaceChildren(rankingTable(campaign, kinds[index]));
        },
        kinds.indexOf(param('ranking') ?? ''),
    );
    return section(
        'rankings',
        'Rankings',
        'Silent corruption counts for the code that was struck, that reads the bit, or that stored it ' +
            'as an output. Click a heading to sort.',
        element('div.card', chooser.node, holder),
    );
}
