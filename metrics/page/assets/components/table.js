// Tables that sort, and that the arrow keys move through.

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Child|Child[], key?: (row: Row) => string|?number,
 *     style?: string}} Column
 */

/** @param {string|?number} a @param {string|?number} b */
const compareKeys = (a, b) =>
    typeof a === 'string'
        ? a.localeCompare(String(b), 'en', {numeric: !a.startsWith('0x')})
        : (a ?? -1) - Number(b ?? -1);

/** @param {Element} node @returns {HTMLElement[]} */
const controlsOf = node => [.../** @type {NodeListOf<HTMLElement>} */ (node.querySelectorAll('a, button, input'))];

/** Tab stops in only one row of a list, and the arrow keys go to the others.
 * @param {HTMLElement} list */
function makeOneTabStop(list) {
    const rows = [...list.children].map(controlsOf).filter(controls => controls.length);
    /** @param {number} index */
    const stopAt = index =>
        rows.forEach((controls, i) => controls.forEach(node => (node.tabIndex = i === index ? 0 : -1)));
    stopAt(0);
    list.onkeydown = event => {
        const target = /** @type {HTMLElement} */ (event.target);
        const index = rows.findIndex(controls => controls.includes(target));
        const next = index < 0 ? null : indexAfterKey(event, index, rows.length);
        if (next !== null) {
            stopAt(next);
            rows[next][Math.min(rows[index].indexOf(target), rows[next].length - 1)].focus();
        }
    };
}

/**
 * A click on a heading sorts by that column, numbers largest first, and another reverses it.
 * @template Row
 * @param {(Column<Row>|false|null)[]} wanted
 * @param {Row[]} rows
 */
function table(wanted, rows) {
    const columns = wanted.flatMap(column => (column ? [column] : []));
    const classes = columns.map(column => (column.style ? '.' + column.style : ''));
    // A narrow window shows each cell below its label, as the columns do not fit side by side.
    const lines = new Map(
        rows.map(row => [
            row,
            element(
                'tr',
                columns.map((column, i) =>
                    withAttributes(element('td' + classes[i], column.cell(row)), {'data-label': column.title}),
                ),
            ),
        ]),
    );
    const body = element('tbody', [...lines.values()]);
    makeOneTabStop(body);
    /** @type {HTMLElement[]} */
    const heads = columns.map(({title, key}, i) =>
        element('th' + classes[i], key ? button('button', title, () => sortBy(heads[i], key)) : title),
    );

    /** @param {HTMLElement} head @param {(row: Row) => string|?number} key */
    function sortBy(head, key) {
        const before = head.getAttribute('aria-sort');
        const rises = before ? before === 'descending' : typeof key(rows[0]) === 'string';
        heads.forEach(other => other.removeAttribute('aria-sort'));
        head.setAttribute('aria-sort', rises ? 'ascending' : 'descending');
        const sorted = [...lines].sort(([a], [b]) => (rises ? 1 : -1) * compareKeys(key(a), key(b)));
        body.append(...sorted.map(([, line]) => line));
        makeOneTabStop(body);
    }
    return element(
        'div.table' + (columns.length > 2 ? '.wide' : ''),
        element('table', element('thead', element('tr', heads)), body),
    );
}
