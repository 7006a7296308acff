// The panel at the foot of the window that describes one fault, and links to its source line.

/** @param {Campaign} campaign @param {number} id */
const replayCommand = (campaign, id) => command(campaign.origin.replay.join(String(id)));
/** @param {Example} example */
const describeExample = ([, effect, time]) => `${effect} after ${counted(time, 'instruction')}`;

/** @param {number} pc @param {string} label */
const codeLink = (pc, label) => nearbyLink('code', {pc: hex(pc)}, label);

/** A link to the line of an address, or null if the listing lacks it.
 * @param {Code} code @param {?number} pc */
function sourceLink(code, pc) {
    const instruction = code.instructions.find(([address]) => address === pc);
    if (!instruction) return null;
    const [address, , , file, line] = instruction;
    return codeLink(address, code.files[file] ? `${baseName(code.files[file].path)}:${line}` : hex(address));
}

/** Where the keyboard was before the drawer opened.
 * @type {?Element} */
let drawerOpener = null;

function hideFault() {
    const drawer = document.querySelector('.drawer');
    if (drawer?.contains(document.activeElement) && drawerOpener instanceof HTMLElement)
        drawerOpener.focus({preventScroll: true});
    drawer?.remove();
}

/** @param {Campaign} campaign @param {number} id @param {string} description @param {?number} pc
 * @param {...Child} actions */
function showFault(campaign, id, description, pc, ...actions) {
    hideFault();
    drawerOpener = document.activeElement;
    const source = sourceLink(campaign.code, pc);
    const drawer = withAttributes(
        element(
            'aside.drawer',
            element('p', element('b', `Fault ${id}`), ' ' + description, source && '. Blamed on ', source),
            element(
                'div.actions',
                campaign.backend && link(campaign.backend.faultAddress(id), 'Follow this fault', '.button.primary'),
                actions,
            ),
            replayCommand(campaign, id),
            button('button.button', 'Close', hideFault),
        ),
        {role: 'dialog', 'aria-label': `Fault ${id}`, tabindex: '-1'},
    );
    document.body.append(drawer);
    drawer.focus({preventScroll: true});
}

/** @param {Campaign} campaign @param {Example} example */
const showExample = (campaign, example) => showFault(campaign, example[0], describeExample(example), example[3]);

/** @param {Campaign} campaign @param {?Example} example */
const exampleButton = (campaign, example) =>
    example && button('button.link', String(example[0]), () => showExample(campaign, example));

addEventListener('keydown', event => event.key === 'Escape' && hideFault());
