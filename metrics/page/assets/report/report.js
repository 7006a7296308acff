// Puts the page together, for one of its campaigns at a time.

/** @type {Campaign[]} */
const campaigns = [...document.querySelectorAll('script.campaign')].map(node => JSON.parse(node.textContent ?? ''));
/** @type {Comparison[]} */
const comparisons = [...document.querySelectorAll('script.comparison')].map(node =>
    JSON.parse(node.textContent ?? ''),
);
const campaignMenu = menu(
    'Campaign',
    campaigns.map(({name}) => name),
    index => {
        remember('', {campaign: campaigns[index].name, pc: null});
        showReport(false);
    },
);
const main = element('main');

/** @param {boolean} isNew */
function showReport(isNew) {
    const campaign = campaigns.find(({name}) => name === param('campaign')) ?? campaigns[0];
    campaignMenu.selectedIndex = campaigns.indexOf(campaign);
    document.title = `${campaign.name} – flipsim report`;
    hideFault();
    main.replaceChildren(
        titleSection(
            campaign,
            comparisons.filter(({names}) => names.includes(campaign.name)),
        ),
        outcomesSection(campaign),
        ...(campaign.safety ? [safetySection(campaign.safety)] : []),
        findingsSection(campaign),
        mapSection(campaign, campaign.map),
        rankingsSection(campaign),
        codeSection(campaign),
        detectionSection(campaign),
        ...(campaigns.length > 1 ? [campaignsSection()] : []),
        originSection(campaign),
    );
    const target = document.getElementById(here().view);
    if (isNew && target) target.scrollIntoView();
    else if (isNew) scrollTo(0, 0);
    if (location.hash && (isNew || document.activeElement === document.body)) focusWithin(target ?? element('div'));
}

function campaignsSection() {
    /** @param {Campaign} campaign */
    const exposure = campaign => campaign.weighted?.outcomes[VF];
    /** @param {Campaign} campaign */
    const share = campaign => campaign.perRead.outcomes[VF].percent;
    /** @param {Campaign} campaign */
    const residual = ({safety}) =>
        safety?.unit === 'FIT' && !safety.pool ? safety.total.amounts.residual.value : null;
    return section(
        'campaigns',
        'All campaigns',
        'Compare programs by bit-cycles, never by shares. flipsim compare gives the details.',
        element(
            'div.card',
            table(
                [
                    {
                        title: 'Campaign',
                        style: 'name',
                        key: row => row.name,
                        cell: row => [
                            nearbyLink('top', {campaign: row.name, pc: null}, row.name),
                            row.facts.done < row.facts.planned && element('abbr', 'partial'),
                        ],
                    },
                    {
                        title: 'Silent bit-cycles',
                        style: 'number',
                        key: row => exposure(row)?.amount ?? null,
                        cell: row => (row.weighted ? whole(row.weighted.outcomes[VF].amount) : '–'),
                    },
                    campaigns.some(row => exposure(row)?.amountLimits) && {
                        title: 'Range',
                        style: 'number.faint',
                        cell: row => range(exposure(row)?.amountLimits ?? null, compact),
                    },
                    campaigns.some(row => residual(row) !== null) && {
                        title: 'Residual FIT',
                        style: 'number',
                        key: residual,
                        cell: row => significant(residual(row)),
                    },
                    {title: 'Silent faults', style: 'number', key: share, cell: row => percent(share(row))},
                    {title: 'Outcomes', cell: row => stack(row.perRead.outcomes.map(({amount}) => amount))},
                    {
                        title: 'Cycles',
                        style: 'number',
                        key: row => row.facts.cycles,
                        cell: row => whole(row.facts.cycles),
                    },
                ],
                campaigns,
            ),
        ),
    );
}

function navigation() {
    const sections = {
        outcomes: 'Outcomes',
        ...(campaigns.some(({safety}) => safety) && {safety: 'Safety'}),
        findings: 'Findings',
        map: 'Fault space',
        rankings: 'Rankings',
        code: 'Code',
        detection: 'Detection',
        ...(campaigns.length > 1 && {campaigns: 'All campaigns'}),
        origin: 'Reproduce',
    };
    return element(
        'nav',
        element('b', 'flipsim'),
        campaigns.length > 1 && campaignMenu,
        element(
            'div',
            Object.entries(sections).map(([id, text]) => nearbyLink(id, {}, text, '')),
        ),
    );
}

document.body.append(navigation(), main);
followAddress(showReport);
