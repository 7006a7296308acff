// One fault: both runs step by step, their signals and consoles, and the whole story.

/** @param {Signal} signal */
function signalCard({name, golden, faulty}) {
    const wrong = golden.filter((value, i) => value !== faulty[i]).length;
    /** @param {(?number)[]} values */
    const points = values => values.map((y, i) => ({x: i + 1, y}));
    return card(
        name,
        wrong ? `Differs in ${whole(wrong)} of ${counted(golden.length, 'loop')}.` : 'The same in every loop.',
        plotOf('line', {x: 'Loop', y: name}, [
            {label: 'Golden', data: points(golden), isDashed: true},
            {label: 'Faulty', data: points(faulty)},
        ]),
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
                element('span.faint', `At cycle ${whole(fault.cycle)}. The arrow keys step.`),
            ),
        ),
        stepper.node,
        fault.signals.length > 0 && element('div.pair', fault.signals.map(signalCard)),
        consolesCard(fault),
        card('What happened', null, element('pre.story', fault.explanation), command(fault.command)),
    );
});
