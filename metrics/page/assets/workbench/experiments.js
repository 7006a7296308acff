// A campaign's experiments, filtered and in pages.

const EXPERIMENT_ROWS = 50;
const EXPERIMENT_FILTERS = {
    function: 'Function',
    line: 'Line',
    variable: 'Variable',
    register: 'Register',
    from: 'From cycle',
    to: 'Before cycle',
};

/** @param {Campaign} campaign */
function experimentFilters({rankings}) {
    const inputs = Object.entries(EXPERIMENT_FILTERS).map(([key, label]) => {
        const input = textInput(label, param(key) ?? '', {name: key, placeholder: 'Any'});
        return {
            key,
            input,
            node: labelled(
                label,
                input,
                rankings[key] &&
                    suggestions(
                        input,
                        rankings[key].rows.map(row => row.name),
                    ),
            ),
        };
    });
    const first = numberParam('first');
    const form = element(
        'form.filters',
        inputs.map(({node}) => node),
        element(
            'div.actions',
            element('button.button', 'Filter'),
            first !== null && element('span.chip', `${hex(first)} to ${hex(numberParam('last') ?? first)}`),
            (first !== null || inputs.some(({input}) => input.value)) &&
                link(addressOf('experiments', {campaign: param('campaign')}), 'Clear'),
        ),
    );
    form.onsubmit = event => {
        event.preventDefault();
        location.hash = nearby('experiments', {
            offset: null,
            ...Object.fromEntries(
                inputs.map(({key, input}) => [
                    key,
                    key in rankings ? input.value.trim() : input.value.replace(/[,\s]/g, ''),
                ]),
            ),
        });
    };
    return form;
}

/** @param {number[]} counts */
function outcomeFilter(counts) {
    const present = WORST_FIRST.filter(i => counts[i] > 0 || OUTCOMES[i] === param('outcome'));
    /** @param {Child} mark @param {string} text @param {number} count */
    const label = (mark, text, count) => element('span', mark, text, element('abbr', whole(count)));
    return tabs(
        [label(null, 'All', sum(counts)), ...present.map(i => label(swatch(i), MEANINGS[i], counts[i]))],
        (index, isChosen) => {
            if (isChosen)
                location.hash = nearby('experiments', {outcome: OUTCOMES[present[index - 1]], offset: null});
        },
        1 + present.indexOf(OUTCOMES.indexOf(param('outcome') ?? '')),
    ).node;
}

/** @param {string} view @param {number} offset @param {number} size @param {number} total */
function pager(view, offset, size, total) {
    /** @param {string} label @param {number} to */
    const turn = (label, to) =>
        Object.assign(
            button('button.button', label, () => (location.hash = nearby(view, {offset: to || null}))),
            {disabled: to === offset || to >= total},
        );
    return element(
        'div.pager',
        element('span', `${whole(offset + 1)} to ${whole(Math.min(offset + size, total))} of ${whole(total)}`),
        turn('Previous', Math.max(0, offset - size)),
        turn('Next', offset + size),
    );
}

/** @param {Campaign} campaign @param {string} name @param {Experiment[]} rows */
const experimentsTable = ({facts, weighted}, name, rows) =>
    table(
        [
            {title: 'Fault', cell: ({id}) => link(addressOf('fault', {campaign: name, id}), String(id))},
            {title: 'Cycle', style: 'number', cell: row => whole(row.cycle)},
            !facts.model.startsWith('skip') && {
                title: 'Struck',
                style: 'mono',
                cell: row => [row.location, element('abbr', 'bit ' + row.bit)],
            },
            {title: 'Variable', style: 'mono', cell: row => row.variable},
            {
                title: 'Line',
                style: 'mono',
                cell: row =>
                    row.line && [
                        link(addressOf('code', {campaign: name, line: row.line}), row.line),
                        element('abbr', row.function),
                    ],
            },
            {title: 'Outcome', cell: row => [outcomeLabel(row.outcome), element('abbr', row.detail)]},
            weighted && {title: 'Bit-cycles', style: 'number', cell: row => whole(row.weight ?? 0)},
        ],
        rows,
    );

const experimentsPage = reportPage('experiments', async (campaign, name) => {
    const offset = numberParam('offset') ?? 0;
    const filter = Object.fromEntries(
        [...Object.keys(EXPERIMENT_FILTERS), 'outcome', 'first', 'last'].map(key => [key, param(key)]),
    );
    const list = await get('experiments', {campaign: name, ...filter, offset, limit: EXPERIMENT_ROWS}).then(
        (/** @type {Experiments} */ {total, outcomes, rows}) => [
            outcomeFilter(outcomes),
            ...(rows.length
                ? [experimentsTable(campaign, name, rows), pager('experiments', offset, EXPERIMENT_ROWS, total)]
                : [emptyState('No experiment matches', 'Widen the filter. Names are those of the rankings.')]),
        ],
        errorState,
    );
    return section(
        'experiments',
        'Experiments',
        'One run for each fault. Click a number to follow it. Cycles select the faults whose bits are exposed then.',
        element('div.card', experimentFilters(campaign), list),
    );
});
