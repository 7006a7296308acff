// Puts the page together, for one of its campaigns at a time.

/** @type {Campaign[]} */
const campaigns =
    [...document.querySelectorAll('script.campaign')].map(node => JSON.parse(node.textContent ?? ''));

/** @param {Campaign} campaign */
function showCampaign(campaign) {
    const code = codeSection(campaign);
    document.title = `${campaign.name} – flipsim report`;
    document.querySelector('main')?.replaceChildren(title(campaign), outcomesSection(campaign),
        findingsSection(campaign), mapSection(campaign), rankingsSection(campaign, code.show),
        code.node, detectionSection(campaign), originSection(campaign));
}

function campaignMenu() {
    const menu = /** @type {HTMLSelectElement} */ (element('select',
        campaigns.map(campaign => element('option', campaign.name))));
    menu.setAttribute('aria-label', 'Campaign');
    menu.onchange = () => showCampaign(campaigns[menu.selectedIndex]);
    return menu;
}

function navigation() {
    const sections = {outcomes: 'Outcomes', findings: 'Findings', map: 'Fault space',
        rankings: 'Rankings', code: 'Code', detection: 'Detection', origin: 'Reproduce'};
    return element('nav', element('b', 'flipsim'), campaigns.length > 1 && campaignMenu(),
        element('div', Object.entries(sections).map(([id, text]) =>
            Object.assign(element('a', text), {href: '#' + id}))));
}

document.body.append(navigation(), element('main'));
showCampaign(campaigns[0]);
