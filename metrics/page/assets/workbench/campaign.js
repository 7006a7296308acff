// The views of one campaign, most of which are the report's sections.

const CAMPAIGN_TABS = {
    overview: 'Overview',
    rankings: 'Rankings',
    code: 'Code',
    map: 'Fault space',
    experiments: 'Experiments',
    detection: 'Detection',
    safety: 'Safety',
    origin: 'Reproduce',
};

/** The figures of a running campaign stay as they are until this changes, so that its views agree. */
let refreshes = 0;

/** @type {(key: string, load: () => Promise<StoredCampaign>) => Promise<StoredCampaign>} */
const lastCampaign = lastAnswer();

/** @param {Progress} progress */
function loadCampaign({name, state, done, planned, outcomes}) {
    const version = state === 'running' ? refreshes : [done, planned, outcomes];
    return lastCampaign(JSON.stringify([name, state, version]), async () => ({
        ...(await get('campaign', {campaign: name})),
        backend: {
            faultAddress: (/** @type {number} */ id) => addressOf('fault', {campaign: name, id}),
            experimentsAddress: (/** @type {Changes} */ filter) =>
                addressOf('experiments', {campaign: name, ...filter}),
        },
    }));
}

/** Opens the form with a campaign's settings. With `isRebuilt` it takes the program's file as it is now.
 * @param {Progress} progress @param {boolean} isRebuilt */
async function reopen(progress, isRebuilt) {
    const {stored, program, options} = (await loadCampaign(progress)).setup;
    location.hash = addressOf('setup', {
        program,
        stored: isRebuilt ? null : stored,
        before: progress.name,
        o: options.filter(([name]) => name !== 'name').map(setting => setting.join('=')),
    });
}

/** @param {Progress} progress @param {string} tab */
function campaignHeading(progress, tab) {
    const {name, program, planned} = progress;
    const links = Object.entries(CAMPAIGN_TABS).map(([view, label]) =>
        withAttributes(link(addressOf(view, {campaign: name, before: param('before')}), label, ''), {
            'aria-current': view === tab ? 'page' : 'false',
        }),
    );
    return [
        pageHeading(
            name,
            [program && baseName(program), counted(planned, 'fault')].filter(Boolean).join(', '),
            server.campaigns.length > 1 &&
                link(addressOf('compare', {before: param('before'), after: name}), 'Compare', '.button'),
            actionButton('button.button', 'Run again with changes', () => reopen(progress, false)),
        ),
        withAttributes(element('nav.sections', links), {'aria-label': 'Views of the campaign'}),
    ];
}

/** Makes a view of the campaign that the address names.
 * @param {string} tab @param {(progress: Progress) => Promise<Child|Child[]>} page @returns {Page} */
const withCampaign = (tab, page) => async () => {
    const name = param('campaign');
    if (!progressOf(name)) await pollState();
    const progress = progressOf(name);
    if (!progress) {
        return [
            pageHeading(name ?? 'Campaign', ''),
            emptyState(
                'There is no such campaign',
                `${server.database} does not have it.`,
                link('#campaigns', 'All campaigns', '.button.primary'),
            ),
        ];
    }
    const content = await page(progress).catch(error =>
        errorState(
            error,
            button('button.button', 'Try again', () => showView(false)),
        ),
    );
    const isPartial = progress.state !== 'complete' && here().view !== 'overview';
    return [
        ...campaignHeading(progress, tab),
        isPartial &&
            element(
                'p.note',
                'This campaign is unfinished, and the faults so far are not a fair sample. ',
                isActive(progress) &&
                    button('button.link', 'Refresh', () => {
                        refreshes++;
                        showView(false);
                    }),
            ),
        ...[content].flat(),
    ];
};

/** @param {string} tab @param {(campaign: StoredCampaign, name: string) => Child|Promise<Child>} draw */
const reportPage = (tab, draw) =>
    withCampaign(tab, async progress => draw(await loadCampaign(progress), progress.name));

/** @param {Progress} progress */
const nextStepCard = progress =>
    element(
        'div.card.next',
        element(
            'div',
            element('h3', 'Then prove the fix'),
            element(
                'p.lead',
                'Change the code and rebuild it. The same campaign on the new build shows whether that helped.',
            ),
        ),
        actionButton('button.button.primary', 'Run on the new build', () => reopen(progress, true)),
    );

/** The names of the campaigns that a campaign's page compares by itself: it and the one that it was reopened from,
 * going by the name that the form proposed, or else the database's only two.
 * @param {?string} name */
function obviousPair(name) {
    const [, stem, version] = name?.match(/^(.*)-v(\d+)$/) ?? [];
    const previous = stem && progressOf(version === '2' ? stem : `${stem}-v${Number(version) - 1}`);
    const pair = previous ? [previous, progressOf(name)] : server.campaigns;
    return pair.length === 2 && pair.every(side => side?.state === 'complete')
        ? pair.map(side => side?.name ?? '')
        : null;
}

/** A comparison that nobody asked for says nothing if it fails.
 * @param {?string} name */
function verdictArea(name) {
    const asked = param('before');
    const [before, after] = name && asked && asked !== name ? [asked, name] : (obviousPair(name) ?? []);
    return (
        before &&
        loaded(async () => {
            try {
                const verdict = verdictCard(await get('compare', {before, after}));
                verdict.append(
                    element(
                        'div.actions',
                        link(addressOf('compare', {before, after}), 'See which lines changed', '.button'),
                    ),
                );
                return verdict;
            } catch (error) {
                return note(asked && `It cannot be compared with ${before}. ${sentenceOf(error)}`);
            }
        })
    );
}

const overviewPage = withCampaign('overview', async progress => {
    const {name} = progress;
    if (progress.state !== 'complete') {
        const node = progressCard(name);
        stateWatchers.set(node, () => {
            if (progressOf(name)?.state === 'complete' && stateWatchers.delete(node)) showView(false);
        });
        return node;
    }
    const campaign = await loadCampaign(progress);
    return [
        verdictArea(name),
        campaign.facts.confidence !== null &&
            element(
                'p.lead',
                `${capital(campaign.facts.extent)}. Ranges are ${campaign.facts.confidence}% confidence limits.`,
            ),
        headlines(campaign),
        findingsSection(campaign),
        nextStepCard(progress),
        outcomesSection(campaign),
        element('div.about', card('About this campaign', null, campaignFacts(campaign))),
    ];
});

/** An address may name a line, as "crc32.c:22", instead of an instruction. */
const codePage = reportPage('code', campaign => {
    const wanted = param('line'),
        {files} = campaign.code;
    const steps = wanted
        ? listRoutines(campaign.code)
              .flatMap(routine => routine.steps)
              .filter(({file, line}) => `/${files[file]?.path}:${line}`.endsWith('/' + wanted.replace(/^\/+/, '')))
        : [];
    if (steps.length && here().view === 'code') rememberInPlace('code', {pc: hex(worstStep(steps).pc), line: null});
    return codeSection(campaign);
});

/** @param {Campaign} campaign @param {MapWindow} part */
function zoomControls({facts, backend}, part) {
    const from = part.from ?? 0,
        to = part.to ?? facts.cycles,
        span = to - from;
    const place =
        part.register ?? (part.first === null ? null : `${hex(part.first)} to ${hex(part.last ?? part.first)}`);
    /** @param {string} label @param {number} start @param {number} length */
    function move(label, start, length) {
        const size = Math.max(1, Math.min(Math.ceil(length), facts.cycles));
        const first = Math.max(0, Math.min(Math.floor(start), facts.cycles - size));
        return Object.assign(
            button('button.button', label, () => (location.hash = nearby('map', {from: first, to: first + size}))),
            {disabled: first === from && size === span},
        );
    }
    return element(
        'div.zoom',
        element('p', element('b', place ?? 'All locations'), `, cycles ${whole(from)} to ${whole(to)}`),
        element(
            'div.actions',
            move('Earlier', from - span / 2, span),
            move('Later', from + span / 2, span),
            move('Zoom in', from + (3 * span) / 8, span / 4),
            move('Zoom out', from - 1.5 * span, 4 * span),
            place && link(nearby('map', {register: null, first: null, last: null}), 'All locations', '.button'),
            backend && link(backend.experimentsAddress(part), 'List these faults', '.button'),
        ),
    );
}

const mapPage = reportPage('map', async (campaign, name) => {
    const part = mapWindow();
    const map = Object.values(part).every(value => value === null)
        ? campaign.map
        : await get('map', {campaign: name, ...part, from: part.from ?? 0, to: part.to ?? campaign.facts.cycles});
    return mapSection(campaign, map, zoomControls(campaign, part));
});

const safetyPage = reportPage('safety', campaign =>
    campaign.safety
        ? element(
              'div',
              safetySection(campaign.safety),
              element(
                  'div.advice',
                  element('p.lead', 'For failure rates in FIT, give the raw rates of your storage:'),
                  command(campaign.origin.report + ' --rate registers=100,ram=100'),
              ),
          )
        : emptyState('There are no safety figures', 'They need a finished campaign with one fault in each run.'),
);
