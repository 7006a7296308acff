// A searchable tree, whose rows have buttons that put them into the draft's options.

/**
 * @typedef {{label: string, option: string, value: string}} Toggle
 * @typedef {{name: string, type?: ?string, value?: ?string, toggles?: (?Toggle)[], children?: TreeItem[],
 *     isOpen?: boolean}} TreeItem
 */

const TREE_ROWS = 400;

/** The items whose name or type has the text, and those on the way to them.
 * @param {TreeItem[]} items @param {string} text @returns {TreeItem[]} */
const searchTree = (items, text) =>
    items.flatMap(item => {
        if (`${item.name} ${item.type ?? ''}`.toLowerCase().includes(text)) return [item];
        const children = searchTree(item.children ?? [], text);
        return children.length ? [{...item, children, isOpen: true}] : [];
    });

/** @param {string} label What it lists. @param {TreeItem[]} initial
 * @param {string} [heading] The first column's, if its items have types and golden values. */
function tree(label, initial, heading) {
    const search = textInput('Search ' + label, '', {type: 'search', placeholder: 'Search ' + label});
    const list = element('div.rows');
    /** By the names on the way to a row.
     * @type {Map<string, boolean>} */
    const opened = new Map();
    /** @type {[HTMLElement, Toggle][]} */
    let buttons = [];
    let roots = initial;

    const showPressed = () =>
        buttons.forEach(([node, {option, value}]) =>
            node.setAttribute('aria-pressed', String(draft.values(option).includes(value))),
        );

    /** @param {TreeItem} item @param {?Toggle} toggle */
    function toggleButton(item, toggle) {
        if (!toggle) return element('span.toggle.absent');
        const node = withAttributes(
            button('button.toggle', toggle.label, () => draft.toggle(toggle.option, toggle.value)),
            {'aria-label': `${toggle.label}: ${item.name}`},
        );
        buttons.push([node, toggle]);
        return node;
    }

    /** @param {TreeItem[]} items @param {string[]} path @param {HTMLElement[]} rows */
    function addRows(items, path, rows) {
        for (const item of items.slice(0, TREE_ROWS)) {
            const key = [...path, item.name].join('\n'),
                isOpen = opened.get(key) ?? Boolean(item.isOpen);
            const name = item.children?.length
                ? withAttributes(
                      button('button.branch', item.name, () => {
                          const index = rows.indexOf(row);
                          opened.set(key, !isOpen);
                          draw();
                          controlsOf(list.children[index])[0].focus();
                      }),
                      {'aria-expanded': String(isOpen)},
                  )
                : element('span.leaf', item.name);
            const row = styled(
                element(
                    'div.item',
                    name,
                    element('span.type', item.type),
                    Object.assign(element('span.value', item.value), {title: item.value ?? ''}),
                    element(
                        'span.toggles',
                        item.toggles?.map(toggle => toggleButton(item, toggle)),
                    ),
                ),
                {'--depth': String(path.length)},
            );
            rows.push(row);
            if (isOpen) addRows(item.children ?? [], [...path, item.name], rows);
        }
        if (items.length > TREE_ROWS)
            rows.push(element('p.lead', `Search to find the other ${whole(items.length - TREE_ROWS)}.`));
        return rows;
    }

    function draw() {
        const text = search.value.trim().toLowerCase();
        buttons = [];
        const rows = addRows(text ? searchTree(roots, text) : roots, [], []);
        fill(list, rows.length ? rows : element('p.lead', text ? 'Nothing matches.' : `There are no ${label}.`));
        makeOneTabStop(list);
        showPressed();
    }
    search.oninput = () => {
        opened.clear();
        draw();
    };
    draft.watch(showPressed);
    draw();
    /** @param {TreeItem[]} items */
    function replace(items) {
        roots = items;
        draw();
    }
    const toggles = initial.flatMap(item => item.children ?? []).find(item => item.toggles)?.toggles ?? [];
    const columns =
        heading &&
        element(
            'div.item.titles',
            element('span', heading),
            element('span', 'Type'),
            element('span', 'Golden value'),
            element(
                'span.toggles',
                toggles.map(() => element('span.toggle.absent')),
            ),
        );
    return {node: element('div.tree', search, columns, list), replace};
}

/** @param {Variable[]} variables @param {(variable: Variable) => (?Toggle)[]} togglesOf @returns {TreeItem[]} */
const variableItems = (variables, togglesOf) =>
    variables.map(variable => ({
        name: variable.name,
        type: variable.type,
        value: variable.value,
        toggles: togglesOf(variable),
        children: variableItems(variable.children ?? [], togglesOf),
    }));
