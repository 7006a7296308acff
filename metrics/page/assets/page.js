// Puts the page together, for one of its campaigns at a time.

/** @type {Campaign[]} */
const campaigns = [...document.querySelectorAll('script.campaign')]
    .map(node => JSON.parse(node.textContent ?? ''));
const campaignMenu =
    menu('Campaign', campaigns.map(({name}) => name), index => showCampaign(campaigns[index]));

/** Each entry of the browser's history keeps its campaign, for Back and for a reload. */
const rememberCampaign = () => history.replaceState(campaigns[campaignMenu.selectedIndex].name, '');
const rememberedCampaign = () => campaigns.find(({name}) => name === history.state);

/** A link to a section makes a new entry, which has no campaign yet. */
function followHistory() {
    const campaign = rememberedCampaign();
    if (!campaign)
        rememberCampaign();
    else if (campaign !== campaigns[campaignMenu.selectedIndex])
        showCampaign(campaign);
}

/** @param {Campaign} campaign */
function showCampaign(campaign) {
    const code = codeSection(campaign);
    campaignMenu.selectedIndex = campaigns.indexOf(campaign);
    rememberCampaign();
    document.title = `${campaign.name} – flipsim report`;
    document.querySelector('main')?.replaceChildren(title(campaign), outcomesSection(campaign),
        ...campaign.safety ? [safetySection(campaign.safety)] : [], findingsSection(campaign),
        mapSection(campaign), rankingsSection(campaign, code.show),
        code.node, detectionSection(campaign), ...campaigns.length > 1 ? [campaignsSection()] : [],
        originSection(campaign));
}

function campaignsSection() {
    /** @param {Campaign} campaign */
    const link = campaign => button('button.link', campaign.name, () => {
        showCampaign(campaign);
        scrollTo(0, 0);
    });
    /** @param {Campaign} campaign */
    const exposure = campaign => campaign.weighted?.outcomes[VF];
    /** @param {Campaign} campaign */
    const share = campaign => campaign.perRead.outcomes[VF].percent;
    /** @param {Campaign} campaign */
    const residual = ({safety}) =>
        (safety?.unit === 'FIT' && !safety.pool ? safety.total.amounts.residual.value : null);
    return section('campaigns', 'All campaigns',
        'Compare programs by bit-cycles, never by shares. flipsim compare gives the details.',
        element('div.card', table([
            {title: 'Campaign', style: 'name', key: row => row.name,
                cell: row => [link(row), row.facts.done < row.facts.planned && element('abbr', 'partial')]},
            {title: 'Silent bit-cycles', style: 'number', key: row => exposure(row)?.amount ?? null,
                cell: row => (row.weighted ? whole(row.weighted.outcomes[VF].amount) : '–')},
            campaigns.some(row => exposure(row)?.amountLimits) && {title: 'Range',
                style: 'number.faint', cell: row => range(exposure(row)?.amountLimits ?? null, compact)},
            campaigns.some(row => residual(row) !== null) && {title: 'Residual FIT', style: 'number',
                key: residual, cell: row => significant(residual(row))},
            {title: 'Silent faults', style: 'number', key: share, cell: row => percent(share(row))},
            {title: 'Outcomes', cell: row => stack(row.perRead.outcomes.map(({amount}) => amount))},
            {title: 'Cycles', style: 'number', key: row => row.facts.cycles,
                cell: row => whole(row.facts.cycles)},
        ], campaigns)));
}

function navigation() {
    const sections = {outcomes: 'Outcomes',
        ...campaigns.some(({safety}) => safety) && {safety: 'Safety'},
        findings: 'Findings', map: 'Fault space',
        rankings: 'Rankings', code: 'Code', detection: 'Detection',
        ...campaigns.length > 1 && {campaigns: 'All campaigns'}, origin: 'Reproduce'};
    return element('nav', element('b', 'flipsim'), campaigns.length > 1 && campaignMenu,
        element('div', Object.entries(sections).map(([id, text]) =>
            Object.assign(element('a', text), {href: '#' + id}))));
}

document.body.append(navigation(), element('main'));
showCampaign(rememberedCampaign() ?? campaigns[0]);
addEventListener('popstate', followHistory);
