// Small elements that all sections use.

/**
 * The only maker of elements. Strings become text nodes, never markup.
 * @param {string} spec A tag and its classes, like "td.number".
 * @param {...(Child|Child[])} children
 */
function element(spec, ...children) {
    const [tag, ...classes] = spec.split('.');
    const node = document.createElement(tag);
    node.classList.add(...classes);
    for (const child of children.flat()) if (child) node.append(child);
    return node;
}

/** @param {HTMLElement} node @param {Object<string, string>} style */
function styled(node, style) {
    for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
    return node;
}

/** @template {HTMLElement} Node @param {Node} node @param {Object<string, string>} attributes */
function withAttributes(node, attributes) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
}

/** Where a key moves to in a list, or null if it is not a key for that.
 * @param {KeyboardEvent} event @param {number} index @param {number} length */
function indexAfterKey(event, index, length) {
    /** @type {Object<string, number>} */
    const moves = {ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: length, Home: -length};
    if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return null;
    event.preventDefault();
    return Math.max(0, Math.min(length - 1, index + moves[event.key]));
}

/** @param {string} spec @param {Child|Child[]} label @param {() => void} onclick */
const button = (spec, label, onclick) => Object.assign(element(spec, label), {type: 'button', onclick});
/** @param {number} outcome */
const swatch = outcome => element('span.swatch.' + OUTCOMES[outcome]);
/** @param {?string|false} text */
const note = text => text && element('p.note', text);

/** @param {string} id @param {string} title @param {string} lead @param {...Child} children */
function section(id, title, lead, ...children) {
    const node = element('section', element('h2', title), element('p.lead', lead), children);
    return Object.assign(node, {id});
}

/** A stacked bar of the outcomes' shares.
 * @param {number[]} amounts */
function stack(amounts) {
    const total = sum(amounts);
    return element(
        'div.stack',
        WORST_FIRST.filter(i => amounts[i] > 0).map(i => {
            const share = (100 * amounts[i]) / total;
            const part = styled(element('span.' + OUTCOMES[i]), {'flex-grow': String(share)});
            return Object.assign(part, {title: `${MEANINGS[i]}: ${percent(share)}`});
        }),
    );
}

/** @param {?number} share In percent. @param {string} outcome */
function meter(share, outcome) {
    const bar = styled(element('span.' + outcome), {width: (share ?? 0) + '%'});
    return element('div.meter', element('b', percent(share)), element('div', bar));
}

/** Buttons of which one is pressed, at the start the first unless `initial` names another.
 * @param {Child[]} labels @param {(index: number, isChosen: boolean) => void} show */
function tabs(labels, show, initial = 0) {
    const buttons = labels.map((label, index) => button('button', label, () => press(index)));
    /** @param {number} index */
    function press(index, isChosen = true) {
        buttons.forEach((node, i) => node.setAttribute('aria-pressed', String(i === index)));
        show(index, isChosen);
    }
    press(Math.max(initial, 0), false);
    return {node: element('div.tabs', buttons), press};
}

/** @param {string} label @param {string[]} choices @param {(index: number) => void} show */
function menu(label, choices, show) {
    const node = /** @type {HTMLSelectElement} */ (
        element(
            'select',
            choices.map(choice => element('option', choice)),
        )
    );
    node.setAttribute('aria-label', label);
    // After Back or a reload the browser would put its last choice over what the page shows.
    node.autocomplete = 'off';
    node.onchange = () => show(node.selectedIndex);
    return node;
}

/** A shell command with a button that copies it.
 * @param {string} text */
function command(text) {
    // A line then breaks between words, and not after the dashes of an option.
    const code = element(
        'code',
        text.split(/( +)/).map((part, i) => (i % 2 ? part : element('span', part))),
    );
    const copy = button('button.copy', 'Copy', () => {
        // The newer clipboard interface is missing on pages that come by plain HTTP.
        getSelection()?.selectAllChildren(code);
        document.execCommand('copy');
        getSelection()?.removeAllRanges();
        copy.textContent = 'Copied';
        setTimeout(() => (copy.textContent = 'Copy'), 1500);
    });
    return element('div.command', code, copy);
}
