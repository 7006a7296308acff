// The form for a new campaign.

/** A card that opens, and shows the values of its options while it is closed.
 * @param {string} title @param {string} fallback What it says when none of them is set.
 * @param {string[]} names @param {...(Child|Child[])} children */
function disclosure(title, fallback, names, ...children) {
    const summary = element('span');
    draft.watch(() => {
        const chosen = draft.options.filter(([name]) => names.includes(name));
        fill(
            summary,
            chosen.length
                ? element('code', chosen.map(([name, value]) => `--${name} ${value}`).join('  '))
                : fallback,
        );
    });
    return /** @type {HTMLDetailsElement} */ (
        element(
            'details.card.step',
            element('summary', element('h3', title), summary),
            element('div.body', ...children),
        )
    );
}

/** A variable detects a fault if it ends with another value than in the golden run.
 * @param {Program} program @returns {TreeItem[]} */
function resultItems({variables, functions}) {
    const channels = [
        ['@console', 'the text that it prints'],
        ['@status', 'its exit status'],
        ['@devices', 'its writes to devices'],
    ];
    /** @param {Variable} variable */
    const togglesOf = ({location: value, value: golden, children}) => [
        {label: 'Output', option: 'output', value},
        !children && /^(-?\d+|0x[\da-f]+)$/.test(golden ?? '')
            ? {label: 'Detector', option: 'detected', value: `${value}!=${golden}`}
            : null,
        children ? null : {label: 'Log', option: 'log', value},
    ];
    const typed = variables.filter(({type}) => type);
    return [
        {name: 'Variables', isOpen: true, children: variableItems(typed, togglesOf)},
        {
            name: 'Variables without debug information',
            isOpen: typed.length === 0,
            children: variableItems(
                variables.filter(({type}) => !type),
                togglesOf,
            ),
        },
        {
            name: 'What leaves the chip',
            children: channels.map(([name, type]) => ({
                name,
                type,
                toggles: [{label: 'Output', option: 'output', value: name}, null, null],
            })),
        },
        {
            name: 'Functions',
            children: functions.map(({name}) => ({
                name,
                toggles: [null, {label: 'Detector', option: 'detected', value: name}, null],
            })),
        },
    ].filter(group => group.children.length);
}

/** @param {Target[]} targets @param {boolean} [isTop] @returns {TreeItem[]} */
const targetItems = (targets, isTop) =>
    targets.map(({name, target, children}) => ({
        name,
        type: target === name ? null : target,
        toggles: [target === null ? null : {label: 'Strike', option: 'targets', value: target}],
        children: targetItems(children ?? []),
        isOpen: isTop && target === null,
    }));

/** @param {Program} program */
function scopePicker({functions, code}) {
    const holder = element('div');
    const byFunction = tree(
        'functions',
        functions.map(({name, size}) => ({
            name,
            type: counted(size, 'byte'),
            toggles: [
                {label: 'Only', option: 'in', value: name},
                {label: '+ Callees', option: 'under', value: name},
                {label: 'Exclude', option: 'not-in', value: name},
            ],
        })),
    );
    const namesakes = groupBy(code.files, ({path}) => baseName(path));
    /** @param {Step} step */
    function placeOf({file, line, pc}) {
        const path = code.files[file]?.path;
        if (!path) return `${hex(pc)}..${hex(pc)}`;
        return `${namesakes.get(baseName(path))?.length === 1 ? baseName(path) : path}:${line}`;
    }
    const byLine = () =>
        codeBrowser(code, 'setup', {
            onChoose: ([step]) => draft.toggle('in', placeOf(step)),
            isTicked: step => draft.values('in').includes(placeOf(step)),
        });
    // A line's chip may have been removed below.
    draft.watch(() => {
        if (holder.querySelector('.listing') && !holder.contains(document.activeElement)) fill(holder, byLine());
    });
    return [tabs(['Functions', 'Lines'], index => fill(holder, index ? byLine() : byFunction.node)).node, holder];
}

/** @param {OptionFields} fields @param {Program} program @param {Child} results */
function setupSteps(fields, program, results) {
    /** @param {string} title @param {string} fallback @param {string} lead @param {string[]} names
     * @param {...Child} pickers */
    const step = (title, fallback, lead, names, ...pickers) =>
        disclosure(title, fallback, names, element('p.lead', lead), pickers, fields.grid(names));
    const steps = [
        step(
            'Outputs and detectors',
            'All that leaves the chip',
            'A run whose outputs differ from the golden run’s is a silent ' +
                'corruption, unless a detector shows that the program noticed.',
            ['output', 'detected', 'corrected'],
            results,
        ),
        step(
            'Targets',
            'The user registers, pc and memory',
            'The storage whose bits are struck. If you choose any, only that is struck.',
            ['targets', 'protect'],
            tree('targets', targetItems(program.targets, true)).node,
        ),
        step(
            'Scope',
            'The whole run',
            'Strike only while this code runs.',
            ['in', 'under', 'not-in', 'during'],
            ...scopePicker(program),
        ),
        step('Fault model', 'One bit flips, just before it is read', 'What a fault does, and when.', [
            'model',
            'trigger',
            'bits',
            'spread',
            'faults',
            'duration',
            'period',
            'bursts',
        ]),
        step('Sampling', 'Every fault', 'A random sample is quicker, and its figures have confidence limits.', [
            'samples',
            'margin',
            'sampling',
            'seed',
        ]),
        step('Run and time-out', 'Ten times as long as the golden run is a hang', 'Its input, and where it ends.', [
            'until',
            'until-text',
            'timeout',
            'deadline',
            'set',
            'input',
        ]),
        step(
            'Control loop and observations',
            'None',
            'For a program that never exits: compare its signals in each loop.',
            ['loop', 'loops', 'log', 'tolerance', 'feed', 'environment', 'inject-loops', 'lockstep'],
        ),
    ];
    steps[program.problem ? 5 : 0].open = true;
    steps[6].open = Boolean(program.problem);
    const others = fields.options
        .map(({name}) => name)
        .filter(name => !fields.fields.has(name) && !['name', 'yes', 'db', 'campaign', 'explain'].includes(name));
    return [...steps, step('Other options', 'None', 'The rest of what flipsim campaign takes.', others)];
}

/** @param {string} wanted */
function unusedName(wanted) {
    const stem = progressOf(wanted) ? wanted.replace(/-v\d+$/, '') : wanted;
    let name = stem;
    for (let version = 2; progressOf(name); version++) name = `${stem}-v${version}`;
    return name;
}

/** For a campaign that is run again: the program as it was, or the file as it is now. */
function versionChooser() {
    const {before} = draft;
    if (!before || !draft.program) return null;
    return element(
        'div.card.version',
        element('p', `These are the settings of “${before}”, which the result will be compared with. Run them on:`),
        tabs(
            [`${draft.title} as it is now`, 'The copy that it stored'],
            (index, isChosen) => {
                if (isChosen) location.hash = nearby('setup', {stored: index ? before : null});
            },
            Number(Boolean(draft.stored)),
        ).node,
    );
}

const setupPage = withProgram('New campaign', async () => {
    const own = draft,
        options = await loadOptions();
    // The form must open in spite of a wrong option, as that is where it is mended.
    /** @type {Program} */
    const program = await loadProgram(own.setup)
        .catch(error =>
            error.field && error.field !== 'program'
                ? loadProgram({...own.setup, options: own.options.filter(([name]) => name !== error.field)}).catch(
                      () => loadProgram({...own.setup, options: []}),
                  )
                : Promise.reject(error),
        )
        .catch(error => error);
    if (program instanceof Error)
        return [
            pageHeading('New campaign', own.title),
            errorState(program, link(own.address('program'), 'How it runs', '.button')),
            versionChooser(),
        ];
    if (own !== draft || here().view !== 'setup') return null;
    if (draft.values('name').length === 0)
        draft.set('name', [unusedName(draft.before ?? draft.title.replace(/\.\w+$/, ''))]);
    const fields = new OptionFields(options, program);
    const results = tree('variables and functions', resultItems(program), 'Name');
    const steps = setupSteps(fields, program, results.node);

    // The golden values depend on how the program runs.
    const runSettings = () =>
        JSON.stringify(
            own.options.filter(
                ([name]) =>
                    name !== 'log' &&
                    options.options.some(
                        option =>
                            option.name === name && ['board', 'machine', 'loading', 'loops'].includes(option.group),
                    ),
            ),
        );
    let shownFor = runSettings();
    async function refreshValues() {
        if (shownFor === runSettings()) return;
        const wanted = (shownFor = runSettings());
        const fresh = await loadProgram(own.setup).catch(() => null);
        if (fresh && wanted === shownFor) results.replace(resultItems(fresh));
    }
    return [
        pageHeading('New campaign', `For ${draft.title}. Change only what you need: the defaults try every fault.`),
        element('div.setup', element('div.cards', versionChooser(), steps), planPanel(fields, refreshValues)),
    ];
});
