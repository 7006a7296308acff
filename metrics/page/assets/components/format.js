'use strict';
// The outcomes, and numbers as text. metrics/page/assets.c joins the scripts, with this one first.

/** In the order of the JSON's arrays. */
const OUTCOMES = ['NI', 'VF', 'CSW', 'DSW', 'DHW', 'TO'];
const VF = OUTCOMES.indexOf('VF');
/** Indices into OUTCOMES, in the order to show them. */
const WORST_FIRST = ['VF', 'TO', 'DHW', 'DSW', 'CSW', 'NI'].map(name => OUTCOMES.indexOf(name));
const MEANINGS = [
    'No impact',
    'Silent corruption',
    'Corrected by software',
    'Detected by software',
    'Detected by hardware',
    'Time-out',
];

/** @param {number} number */
const whole = number => Math.round(number).toLocaleString('en-US');
/** @param {number} number */
const compact = number =>
    Math.abs(number) < 10000
        ? whole(number)
        : Math.round(number).toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3});
/** @param {number} address */
const hex = address => '0x' + address.toString(16).padStart(8, '0');
/** @param {number[]} numbers */
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
/** @param {string} text */
const capital = text => text[0].toUpperCase() + text.slice(1);

/** Only exactly none and all are shown as 0% and 100%.
 * @param {?number} share */
function percent(share) {
    if (share === null) return '–';
    if (share === 0 || share === 100) return share + '%';
    if (share < 0.005 || share >= 99.995) return share < 1 ? '<0.01%' : '>99.99%';
    return share.toFixed(share < 1 || share > 99 ? 2 : 1) + '%';
}

/** @param {?Limits} limits @param {(number: number) => string} format */
const range = (limits, format) => (limits ? limits.map(format).join(' to ') : '');

/** Three significant digits.
 * @param {?number} number */
function significant(number) {
    if (number === null) return '–';
    return number !== 0 && number < 1e-4
        ? number.toExponential(2).replace('-', '−')
        : number.toLocaleString('en-US', {maximumSignificantDigits: 3});
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
/** @param {string} path */
const baseName = path => path.slice(path.lastIndexOf('/') + 1);

/** @template Item @param {Item[]} items @param {(item: Item) => string} keyOf */
function groupBy(items, keyOf) {
    /** @type {Map<string, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
}
