// What is on the screen is kept in the address, as #VIEW?KEY=VALUE, so that a reload, Back and a
// link all lead to the same place. A view of the report is one of its sections.

/** An empty value leaves its key out.
 * @typedef {Object<string, string|number|null|undefined|string[]>} Changes */

function here() {
    const [view, ...query] = location.hash.slice(1).split('?');
    return {view, params: new URLSearchParams(query.join('?'))};
}

/** @param {string} key */
const param = key => here().params.get(key);

/** @param {string} key */
function numberParam(key) {
    const number = Number(param(key) || NaN);
    return Number.isFinite(number) ? number : null;
}

/** @param {Changes} changes @param {URLSearchParams} params */
function queryOf(changes, params = new URLSearchParams()) {
    for (const [key, value] of Object.entries(changes)) {
        params.delete(key);
        for (const item of [value ?? []].flat()) if (item !== '') params.append(key, String(item));
    }
    return params.toString();
}

/** @param {string} view @param {Changes} [changes] @param {URLSearchParams} [params] */
function addressOf(view, changes = {}, params = undefined) {
    const query = queryOf(changes, params).replaceAll('%2F', '/');
    return `#${view}${query && '?'}${query}`;
}

/** The present address with changes.
 * @param {string} view @param {Changes} [changes] */
const nearby = (view, changes) => addressOf(view, changes, here().params);

/** Records a choice that is on the screen already, as a step for Back.
 * @param {string} view @param {Changes} changes */
function remember(view, changes) {
    if (nearby(view, changes) !== location.hash) history.pushState('seen', '', nearby(view, changes));
}

/** The same for a choice that is too small to be a step.
 * @param {string} view @param {Changes} changes */
const rememberInPlace = (view, changes) => history.replaceState('seen', '', nearby(view, changes));

/** Calls `show` now and whenever the address changes. `isNew` is false for a place that has been
 * seen, to which the browser scrolls by itself.
 * @param {(isNew: boolean) => void} show */
function followAddress(show) {
    function update() {
        const isNew = history.state !== 'seen';
        history.replaceState('seen', '');
        hideFault();
        show(isNew);
    }
    addEventListener('popstate', update);
    update();
}

/** @param {string} href @param {Child|Child[]} label */
const link = (href, label, style = '.link') => Object.assign(element('a' + style, label), {href});

/** A link that keeps the choices made since it was drawn.
 * @param {string} view @param {Changes} changes @param {Child|Child[]} label */
function nearbyLink(view, changes, label, style = '.link') {
    const node = link(nearby(view, changes), label, style);
    node.onclick = () => {
        node.setAttribute('href', nearby(view, changes));
        // The place may have been scrolled away from, though the address is the same.
        if (node.getAttribute('href') === location.hash) history.replaceState(null, '');
    };
    return node;
}

/** Puts the keyboard where the eye should go: on the marked line, or else on the heading.
 * @param {Element} node */
function focusWithin(node) {
    const target =
        [...node.querySelectorAll('[data-focus]')].find(other => !other.closest('.plain')) ??
        node.querySelector('h1, h2, h3');
    if (target instanceof HTMLElement) {
        if (!target.hasAttribute('tabindex')) target.tabIndex = -1;
        target.focus({preventScroll: true});
    }
}
