// One fault: both runs step by step, their signals and consoles, and the whole story.

/** @param {Signal} signal */
function signalCard({name, golden, faulty}) {
    const errors = golden.map((value, i) => {
        const own = faulty[i] ?? null;
        return value === null || own === null ? null : own - value;
    });
    const wrong = golden.filter((value, i) => value !== faulty[i]).length;
    const largest = errors.reduce((most, error) => Math.max(most ?? 0, Math.abs(error ?? 0)), 0);
    /** @param {(?number)[]} values */
    const points = values => values.map((y, i) => ({x: i + 1, y}));
    const both = [
        {label: 'Golden', data: points(golden), isDashed: true},
        {label: 'Faulty', data: points(faulty)},
    ];
    const difference = [{label: 'Faulty − golden', data: points(errors), colour: SERIES_COLOURS[1]}];
    const holder = element('div');
    const chooser = tabs(['Both', 'Difference'], index =>
        fill(holder, plotOf('line', {x: 'Loop', y: index ? difference[0].label : name}, index ? difference : both)),
    );
    const lead = wrong
        ? `Differs in ${whole(wrong)} of ${counted(golden.length, 'loop')}` +
          (largest ? `, by up to ${significant(largest)}.` : '.')
        : 'The same in every loop.';
    return element(
        'div.card.signal',
        element('div.toolbar', element('h3', name), chooser.node),
        element('p.lead', lead),
        holder,
    );
}

/** @param {Fault} fault */
function consolesCard({console: {golden, faulty}}) {
    let same = 0;
    while (same < golden.length && golden[same] === faulty[same]) same++;
    /** @param {string} title @param {string} text */
    const side = (title, text) =>
        element(
            'div',
            element('small.faint', title),
            element(
                'pre',
                text.slice(0, same),
                same < text.length && element('mark', text.slice(same)),
                !text && '(nothing)',
            ),
        );
    return (
        (golden || faulty) &&
        card(
            'Console',
            golden === faulty ? 'Both runs print the same.' : 'Marked from the first difference on.',
            element('div.runs', side('Golden', golden), side('Faulty', faulty)),
        )
    );
}

const faultPage = withCampaign('experiments', async progress => {
    /** @type {Fault} */
    const fault = await get('fault', {campaign: progress.name, id: param('id')});
    const stepper = new Stepper(progress.name, fault);
    await stepper.go(numberParam('step') ?? fault.time);
    requestAnimationFrame(() => stepper.reveal());
    return element(
        'section.cards',
        element(
            'div',
            element('h2', `Fault ${fault.id}`),
            element(
                'p.summary',
                outcomeLabel(fault.outcome),
                fault.detail && element('span.faint', fault.detail),
                element('span.faint', fault.explanation.split('\n')[1]?.replace(/ +/g, ' ')),
            ),
        ),
        fault.warnings.map(warning => note(sentenceOf(warning))),
        stepper.node,
        fault.signals.length > 0 && element('div.pair', fault.signals.map(signalCard)),
        consolesCard(fault),
        card('What happened', null, element('pre.story', fault.explanation), command(fault.command)),
    );
});
