// The verdict of comparing two campaigns.

/** @param {Contrast} contrast */
function describeChange({before, after}) {
    if (before === null || after === null) return '–';
    if (before === after || before === 0) return before === after ? 'same' : 'new';
    return after >= 2 * before
        ? significant(after / before) + '×'
        : (after < before ? '−' : '+') + percent((100 * Math.abs(after - before)) / before);
}

/** The advice is a sentence, and then a command on each line.
 * @param {?string[]} advice */
const adviceOf = advice => advice && element('div.advice', element('p', advice[0]), advice.slice(1).map(command));

/** @param {Comparison} comparison */
function verdictCard({names, verdict, advice, outcomes, costs}) {
    const failures = outcomes[VF];
    const amounts = [failures.before ?? 0, failures.after ?? 0];
    const tone = {fewer: '.good', more: '.bad', same: '', unclear: '.unclear'}[failures.trend];
    const prices = costs.filter(({name}) => ['busy cycles', 'code bytes', 'data bytes'].includes(name));
    return element(
        'div.card.verdict' + tone,
        element('small', `${names[1]} compared with ${names[0]}`),
        element('h3', verdict),
        element(
            'div.sides',
            names.flatMap((name, side) => [
                element('span', name),
                element(
                    'div',
                    styled(element('span.VF'), {width: (100 * amounts[side]) / Math.max(...amounts, 1) + '%'}),
                ),
                element('span.number', whole(amounts[side])),
            ]),
        ),
        element(
            'p.lead',
            'Value failures, or silent corruption, in bit-cycles. Cost: ' +
                prices.map(cost => `${cost.name} ${describeChange(cost)}`).join(', ') +
                '.',
        ),
        adviceOf(advice),
    );
}
