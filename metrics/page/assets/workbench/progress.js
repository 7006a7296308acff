// Campaigns as they run, and the list of all.

const STATE_NAMES = {
    complete: 'Complete',
    running: 'Running',
    queued: 'Queued',
    stopped: 'Stopped',
    failed: 'Failed',
};

/** @param {Progress} progress */
const stateBadge = ({state}) => element('span.badge.' + state, STATE_NAMES[state]);

/** The outcomes so far fill the share that is done.
 * @param {Progress} progress */
function progressBar({done, planned, outcomes}) {
    const share = planned ? (100 * done) / planned : 0;
    return withAttributes(
        element('div.progress', styled(outcomes ? stack(outcomes) : element('div.stack.NI'), {width: share + '%'})),
        {role: 'progressbar', 'aria-label': 'Faults done', 'aria-valuenow': share.toFixed(0)},
    );
}

/** @param {Progress} progress */
function progressText({state, done, planned, secondsLeft}) {
    if (state === 'complete') return counted(planned, 'fault');
    if (state === 'running' && done === 0) return 'Preparing…';
    return (
        `${whole(done)} of ${counted(planned, 'fault')}` +
        (state === 'running' && secondsLeft !== null ? `; ${roughTime(secondsLeft)} left` : '')
    );
}

/** Stop or Resume. It is drawn apart from the figures, so that a click does not fall between two drawings.
 * @param {string} name */
function runControl(name) {
    return live(
        'span',
        () => progressOf(name)?.state,
        () => {
            const progress = progressOf(name);
            if (!progress || progress.state === 'complete') return null;
            const verb = isActive(progress) ? 'stop' : 'resume';
            return actionButton('button.button', capital(verb), () => post(verb, {campaign: name}).then(pollState));
        },
    );
}

/** @param {string} name @param {(progress: Progress) => Child|Child[]} draw */
const liveProgress = (name, draw) =>
    live(
        'div',
        () => progressOf(name),
        () => {
            const progress = progressOf(name);
            return progress && draw(progress);
        },
    );

/** @param {string} name */
function progressCard(name) {
    return element(
        'div.card.watch',
        runControl(name),
        liveProgress(name, progress => {
            const counts = progress.outcomes ?? OUTCOMES.map(() => 0);
            return [
                element(
                    'div.figure',
                    element('b', Math.floor((100 * progress.done) / (progress.planned || 1)) + '%'),
                    stateBadge(progress),
                    element('span', progressText(progress)),
                ),
                progressBar(progress),
                progress.error && errorState(progress.error),
                element(
                    'div.counts',
                    WORST_FIRST.map(i =>
                        element(
                            'div',
                            outcomeLabel(OUTCOMES[i]),
                            element('b', whole(counts[i])),
                            element('small', percent(sum(counts) ? (100 * counts[i]) / sum(counts) : null)),
                        ),
                    ),
                ),
                element(
                    'p.lead',
                    isActive(progress)
                        ? 'You can close this tab. The campaign goes on as long as flipsim serve runs.'
                        : 'What has run is in the database. Resume goes on from there.',
                ),
            ];
        }),
    );
}

const noCampaigns = () =>
    emptyState(
        'No campaigns yet',
        `Their results will go into ${server.database}.`,
        draft.isOpen
            ? link(draft.address('setup'), 'Set up a campaign', '.button.primary')
            : link('#open', 'Open a program', '.button.primary'),
    );

/** @param {Progress} campaign */
const campaignRow = ({name, program}) =>
    element(
        'div.campaign',
        element(
            'div',
            link(addressOf('overview', {campaign: name}), name),
            element('small', baseName(program ?? '')),
        ),
        liveProgress(name, progress => [
            progressBar(progress),
            element(
                'small',
                stateBadge(progress),
                progress.error ? sentenceOf(progress.error) : progressText(progress),
            ),
        ]),
        runControl(name),
    );

async function campaignsPage() {
    return [
        pageHeading(
            'Campaigns',
            `In ${server.database}, the newest first. They run one at a time.`,
            link(draft.address('setup'), 'New campaign', '.button.primary'),
        ),
        verdictArea(null),
        live(
            'div',
            () => server.campaigns.map(({name}) => name),
            () =>
                server.campaigns.length === 0
                    ? noCampaigns()
                    : element(
                          'div.card',
                          element(
                              'div.legend',
                              WORST_FIRST.map(i => outcomeLabel(OUTCOMES[i])),
                          ),
                          [...server.campaigns].reverse().map(campaignRow),
                          element(
                              'p.footnote',
                              'Shares of faults cannot tell which of two programs is safer. ',
                              link('#compare', 'Compare'),
                              ' can.',
                          ),
                      ),
        ),
    ];
}
