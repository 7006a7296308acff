// What the tests call in a page. They are properties, so that the page's own names cannot clash.
Object.assign(window, {
    all: selector => [...document.querySelectorAll(selector)],
    text: selector =>
        all(selector)
            .map(node => node.innerText)
            .join('|')
            .replace(/\s+/g, ' '),
    named(selector, label) {
        const node = all(selector).find(other => other.innerText.includes(label));
        if (!node) throw new Error(`no ${selector} has "${label}" in: ${text('main')}`);
        return node;
    },
    press: (selector, label) => named(selector, label).click(),

    async until(condition) {
        for (const end = Date.now() + 120000; !condition();) {
            if (Date.now() > end) throw new Error(`still not ${condition} in: ${text('main')}`);
            await new Promise(done => setTimeout(done, 25));
        }
        return '';
    },
    /** Waits until nothing is loading, and that has been drawn. */
    async settle() {
        do {
            await until(() => all('[aria-busy=true]').length === 0);
            await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))));
        } while (all('[aria-busy=true]').length);
        return '';
    },
    visit(selector, label) {
        press(selector, label);
        return settle();
    },

    /** It first opens what hides the field. */
    focusOn(selector) {
        const node = all(selector)[0];
        all('details').forEach(box => (box.open = box.contains(node)));
        node.focus();
        return '';
    },
    /** The text of the file that the action offers to save. */
    downloadOf: action =>
        new Promise(done => {
            URL.createObjectURL = file => {
                done(file.text());
                return 'data:,';
            };
            action();
        }),

    /** Clicks the map in the band with that label, at a share of its width. */
    clickMap(label, share) {
        const box = all('canvas')[0].getBoundingClientRect();
        const band = all('.names span').find(node => node.innerText === label);
        all('canvas')[0].dispatchEvent(
            new MouseEvent('click', {clientX: box.x + share * box.width, clientY: box.y + band.offsetTop + 6}),
        );
    },

    isInView: node => node.getBoundingClientRect().top >= 0 && node.getBoundingClientRect().bottom <= innerHeight,
    tabStops: () => all('body *').filter(node => node.tabIndex >= 0 && node.offsetParent),
    /** The elements that stick out of the window, or whose content is wider than they show. */
    cutOff: () =>
        all('body *')
            .filter(
                node =>
                    node.offsetParent &&
                    (node.getBoundingClientRect().right > innerWidth + 1 ||
                        (getComputedStyle(node).overflowX !== 'visible' &&
                            !node.matches('input, select') &&
                            node.scrollWidth > node.clientWidth + 1)),
            )
            .slice(0, 5)
            .map(node => node.outerHTML.slice(0, 100)),
    /** The elements whose text lies over that of another. */
    overlapping(selector) {
        const boxes = all(selector)
            .filter(node => node.offsetParent)
            .map(node => {
                const span = document.createRange();
                span.selectNodeContents(node);
                return [node.innerText, span.getBoundingClientRect()];
            });
        return boxes
            .filter(([, a], i) =>
                boxes
                    .slice(0, i)
                    .some(
                        ([, b]) =>
                            a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2,
                    ),
            )
            .map(([label]) => label);
    },
});
