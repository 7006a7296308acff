'use strict';
// What all sections share: the types of a campaign's JSON, numbers as text, and small elements.
// The files of this folder are joined into one script; metrics/page/page.c has their order.

/**
 * @typedef {[low: number, high: number]} Limits
 * @typedef {{amount: number, percent: ?number, amountLimits: ?Limits,
 *     percentLimits: ?Limits}} Figure
 * @typedef {{name: string, unit: string, outcomes: Figure[], detected: Figure, total: number,
 *     pruned: Figure, pending: Figure}} View
 * @typedef {[id: number, location: string, bit: number, time: number]} Example
 * @typedef {{name: string, about: ?string, pc: ?number, share: ?number,
 *     shareLimits: ?Limits, weighted: Figure, perRead: Figure, mix: number[], example: ?Example}} Rank
 * @typedef {{rows: Rank[], count: number, note: ?string,
 *     finding: {rows: Rank[], doubt: ?string}}} Ranking
 * @typedef {{count: number, median: number, p90: number, p99: number, max: number,
 *     octaves: number[]}} Latency
 * @typedef {{subject: string, name: string, perRead: Figure, weighted: Figure}} FaultClass
 * @typedef {0|number[]} Cell Empty, or each outcome's amount, then a fault's id for each amount
 *     that is not zero.
 * @typedef {{name: ?string, first: number, last: number, cells: Cell[]}} Band
 * @typedef {[pc: number, text: string, functionIndex: number, fileIndex: number, line: number,
 *     failures?: number, example?: ?Example]} Instruction
 * @typedef {{path: string, isFound: boolean, note: ?string,
 *     lines: Object<number, string>}} SourceFile
 * @typedef {{value: ?number, limits: ?Limits}} Estimate
 * @typedef {{name: string, isInKind: boolean, bits: number, rate: ?number, raw: ?number,
 *     amounts: Object<string, Estimate>, coverage: Estimate}} StorageRow
 * @typedef {{name: string, by: ?string, effect: string, amount: Estimate, share: Estimate,
 *     inTime: ?number, fromRead: ?number}} Mechanism
 * @typedef {{pool: ?string, unit: string, confidence: ?number, ftti: ?number, storage: StorageRow[],
 *     total: StorageRow, mechanisms: Mechanism[], metric: [all: ?number, used: ?number],
 *     notes: string[], terms: string[][], disclaimers: string[]}} Safety
 *
 * @typedef {object} Campaign
 * @property {string} name
 * @property {{extent: string, model: string, instructions: number, cycles: number,
 *     planned: number, done: number, confidence: ?number, whyUnweighted: ?string,
 *     subject: [label: string, text: string][]}} facts
 * @property {View} perRead
 * @property {?View} weighted
 * @property {Object<string, Ranking>} rankings
 * @property {Object<string, ?Latency>} latency
 * @property {?Safety} safety
 * @property {FaultClass[]} details
 * @property {FaultClass[]} observations
 * @property {{columns: number, parts: number, hasSpans: boolean, registers: Band[],
 *     memory: Band[]}} map
 * @property {{instructions: Instruction[], functions: string[], files: SourceFile[],
 *     isCut: boolean, note: ?string}} code
 * @property {{version: string, modelVersion: number, architecture: string,
 *     command: string, report: string, replay: [string, string], files: [string, string][],
 *     console: string[]}} origin
 *
 * @typedef {Node|string|null|undefined|false} Child
 */

/** In the order of the JSON's arrays. */
const OUTCOMES = ['NI', 'VF', 'CSW', 'DSW', 'DHW', 'TO'];
const VF = OUTCOMES.indexOf('VF');
/** Indices into OUTCOMES, in the order to show them. */
const WORST_FIRST = ['VF', 'TO', 'DHW', 'DSW', 'CSW', 'NI'].map(name => OUTCOMES.indexOf(name));
const MEANINGS = ['No impact', 'Silent corruption', 'Corrected by software',
    'Detected by software', 'Detected by hardware', 'Time-out'];

/** @param {number} number */
const whole = number => Math.round(number).toLocaleString('en-US');
/** @param {number} number */
const compact = number =>
    Math.round(number).toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3});
/** @param {number} address */
const hex = address => '0x' + address.toString(16).padStart(8, '0');
/** @param {number[]} numbers */
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
/** @param {string} text */
const capital = text => text[0].toUpperCase() + text.slice(1);

/** Only exactly none and all are shown as 0% and 100%. @param {?number} share */
function percent(share) {
    if (share === null)
        return '–';
    if (share === 0 || share === 100)
        return share + '%';
    if (share < 0.005 || share >= 99.995)
        return share < 1 ? '<0.01%' : '>99.99%';
    return share.toFixed(share < 1 || share > 99 ? 2 : 1) + '%';
}

/** @param {?Limits} limits @param {(number: number) => string} format */
const range = (limits, format) => (limits ? limits.map(format).join(' to ') : '');

/**
 * The only maker of elements. Strings become text nodes, never markup.
 * @param {string} spec A tag and its classes, like "td.number".
 * @param {...(Child|Child[])} children
 */
function element(spec, ...children) {
    const [tag, ...classes] = spec.split('.');
    const node = document.createElement(tag);
    node.classList.add(...classes);
    for (const child of children.flat())
        if (child)
            node.append(child);
    return node;
}

/** @param {HTMLElement} node @param {Object<string, string>} style */
function styled(node, style) {
    for (const [name, value] of Object.entries(style))
        node.style.setProperty(name, value);
    return node;
}

/** @param {string} spec @param {Child|Child[]} label @param {() => void} onclick */
const button = (spec, label, onclick) => Object.assign(element(spec, label), {onclick});
/** @param {number} outcome */
const swatch = outcome => element('span.swatch.' + OUTCOMES[outcome]);
/** @param {?string|false} text */
const note = text => text && element('p.note', text);

/** @param {string} id @param {string} title @param {string} lead @param {...Child} children */
function section(id, title, lead, ...children) {
    const node = element('section', element('h2', title), element('p.lead', lead), children);
    return Object.assign(node, {id});
}

/** A stacked bar of the outcomes' shares. @param {number[]} amounts */
function stack(amounts) {
    const total = sum(amounts);
    return element('div.stack', WORST_FIRST.filter(i => amounts[i] > 0).map(i => {
        const share = 100 * amounts[i] / total;
        const part = styled(element('span.' + OUTCOMES[i]), {'flex-grow': String(share)});
        return Object.assign(part, {title: `${MEANINGS[i]}: ${percent(share)}`});
    }));
}

/** @param {?number} share In percent. @param {string} outcome */
function meter(share, outcome) {
    const bar = styled(element('span.' + outcome), {width: (share ?? 0) + '%'});
    return element('div.meter', element('b', percent(share)), element('div', bar));
}

/** Buttons of which one is pressed. @param {Child[]} labels @param {(index: number) => void} show */
function tabs(labels, show) {
    const buttons = labels.map((label, index) => button('button', label, () => press(index)));
    /** @param {number} index */
    function press(index) {
        buttons.forEach((node, i) => node.setAttribute('aria-pressed', String(i === index)));
        show(index);
    }
    press(0);
    return {node: element('div.tabs', buttons), press};
}

/** @param {string} label @param {string[]} choices @param {(index: number) => void} show */
function menu(label, choices, show) {
    const node = /** @type {HTMLSelectElement} */ (
        element('select', choices.map(choice => element('option', choice))));
    node.setAttribute('aria-label', label);
    // After Back or a reload the browser would put its last choice over what the page shows.
    node.autocomplete = 'off';
    node.onchange = () => show(node.selectedIndex);
    return node;
}

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Child|Child[], key?: (row: Row) => string|?number,
 *     style?: string}} Column
 */

/** @param {string|?number} a @param {string|?number} b */
const compareKeys = (a, b) => typeof a === 'string' ?
    a.localeCompare(String(b), 'en', {numeric: !a.startsWith('0x')}) :
    (a ?? -1) - Number(b ?? -1);

/**
 * A click on a heading sorts by that column, numbers largest first, and another reverses it.
 * @template Row
 * @param {(Column<Row>|false|null)[]} wanted
 * @param {Row[]} rows
 */
function table(wanted, rows) {
    const columns = wanted.flatMap(column => (column ? [column] : []));
    const classes = columns.map(column => (column.style ? '.' + column.style : ''));
    const lines = new Map(rows.map(row =>
        [row, element('tr', columns.map((column, i) => element('td' + classes[i], column.cell(row))))]));
    const body = element('tbody', [...lines.values()]);
    const heads = columns.map(({title, key}, i) =>
        element('th' + classes[i], key ? button('button', title, () => sortBy(heads[i], key)) : title));

    /** @param {HTMLElement} head @param {(row: Row) => string|?number} key */
    function sortBy(head, key) {
        const before = head.getAttribute('aria-sort');
        const rises = before ? before === 'descending' : typeof key(rows[0]) === 'string';
        heads.forEach(other => other.removeAttribute('aria-sort'));
        head.setAttribute('aria-sort', rises ? 'ascending' : 'descending');
        const sorted = [...lines].sort(([a], [b]) => (rises ? 1 : -1) * compareKeys(key(a), key(b)));
        body.append(...sorted.map(([, line]) => line));
    }
    return element('div.table', element('table', element('thead', element('tr', heads)), body));
}

/** A shell command with a button that copies it. @param {string} text */
function command(text) {
    // A line then breaks between words, and not after the dashes of an option.
    const code = element('code', text.split(/( +)/).map((part, i) => (i % 2 ? part : element('span', part))));
    const copy = button('button.copy', 'Copy', () => {
        // The newer clipboard interface is missing on pages that come by plain HTTP.
        getSelection()?.selectAllChildren(code);
        document.execCommand('copy');
        copy.textContent = 'Copied';
        setTimeout(() => (copy.textContent = 'Copy'), 1500);
    });
    return element('div.command', code, copy);
}

/** @param {Campaign} campaign @param {number} id */
const replayCommand = (campaign, id) => command(campaign.origin.replay.join(String(id)));
/** @param {Example} example */
const describeExample = ([, location, bit, time]) =>
    `bit ${bit} of ${location}, before instruction ${whole(time)}`;

const hideReplay = () => document.querySelector('.drawer')?.remove();

/** Shows a fault's command at the foot of the window.
 * @param {Campaign} campaign @param {number} id @param {string} description */
function showReplay(campaign, id, description) {
    hideReplay();
    const drawer = element('aside.drawer',
        element('p', element('b', `Fault ${id}`), ' ' + description), replayCommand(campaign, id),
        button('button.copy', 'Close', hideReplay));
    document.querySelector('main')?.append(drawer);
}

/** @param {Campaign} campaign @param {?Example} example */
function exampleButton(campaign, example) {
    return example && button('button.link', String(example[0]),
        () => showReplay(campaign, example[0], 'strikes ' + describeExample(example)));
}
