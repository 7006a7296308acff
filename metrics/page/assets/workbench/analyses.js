// What flipsim tells about the open program without injecting: metrics, a prediction, and assertions.

const metricsPage = withProgram('Assembly metrics', async () => [
    pageHeading(
        'Assembly metrics',
        `The signature of ${draft.title}’s golden run, which predictions are made from.`,
    ),
    loaded(async () => {
        /** @type {{rows: Object<string, ?number>, meanings: Object<string, string>, warnings: string[]}} */
        const {rows, meanings, warnings} = await post('metrics', draft.setup);
        /** @param {string} name */
        const value = name => rows[name]?.toLocaleString('en-US', {maximumFractionDigits: 2}) ?? '–';
        return [
            ...warnings.map(warning => note(sentenceOf(warning))),
            element(
                'div.card.tall',
                table(
                    [
                        {
                            title: 'Meaning',
                            style: 'prose',
                            key: name => meanings[name],
                            cell: name => capital(meanings[name]),
                        },
                        {title: 'Metric', style: 'mono', key: name => name, cell: name => name},
                        {title: 'Value', style: 'number', key: name => rows[name], cell: value},
                    ],
                    Object.keys(rows),
                ),
            ),
        ];
    }),
]);

/** @param {string[]} bases */
async function predictionCards(bases) {
    /** @type {{rows: Object<string, any>, text: string, warnings: string[]}} */
    const {rows, text, warnings} = await post('predict', {...draft.setup, bases});
    return element(
        'div.cards',
        [...new Set([...warnings, ...rows.caveats])].map(warning => note(sentenceOf(warning))),
        card(
            'Predicted outcomes',
            `In percent per read, from ${rows.bases}. No fault was injected.`,
            stack(OUTCOMES.map(name => rows[name])),
            table(
                [
                    {title: 'Outcome', cell: i => outcomeLabel(OUTCOMES[i])},
                    {title: 'Share', style: 'number', cell: i => percent(rows[OUTCOMES[i]])},
                ],
                WORST_FIRST,
            ),
        ),
        card('How it was made', null, element('pre.story', text)),
    );
}

/** A tick box for each finished campaign. Unless the address names some, those of the open program are ticked. */
function basesChooser() {
    const named = here().params.getAll('base');
    const boxes = server.campaigns
        .filter(({state}) => state === 'complete')
        .map(({name, program}) =>
            Object.assign(textInput(name, name, {type: 'checkbox'}), {
                checked: named.length ? named.includes(name) : baseName(program ?? '') === draft.title,
            }),
        );
    const chosen = () => boxes.filter(box => box.checked).map(box => box.value);
    const node = element(
        'fieldset.bases',
        element('legend', 'Predict from'),
        boxes.map(box => element('label', box, box.value)),
    );
    node.onchange = () => rememberInPlace('prediction', {base: chosen()});
    return {node, chosen};
}

const predictionPage = withProgram('Prediction', async () => {
    const heading = pageHeading(
        'Prediction',
        `The outcomes of ${draft.title} on a new input, estimated from finished campaigns.`,
    );
    if (!server.campaigns.some(({state}) => state === 'complete')) {
        return [
            heading,
            emptyState(
                'There is nothing to predict from',
                'Run campaigns on a few different inputs first.',
                link(draft.address('setup'), 'Set up a campaign', '.button.primary'),
            ),
        ];
    }
    const fields = new OptionFields(await loadOptions(), null),
        results = loadingArea('div.area'),
        bases = basesChooser();
    const predict = () =>
        results.show(() =>
            predictionCards(bases.chosen()).then(
                cards => (fields.explain(null), cards),
                error => {
                    fields.explain(error);
                    return errorState(error);
                },
            ),
        );
    const form = card(
        'The new input',
        null,
        fields.grid(['set', 'input']),
        bases.node,
        element('div.actions', button('button.button.primary', 'Predict', predict)),
    );
    predict();
    return [heading, element('div.cards', form, results.node)];
});

/** @param {SourceFile} file @param {string} cflags */
async function suggestionsCard({path}, cflags) {
    /** @type {{text: string, count: number}} */
    const {text, count} = await post('suggest', {file: path, cflags});
    const lines = text.trimEnd().split('\n');
    const isCandidate = (/** @type {string} */ line) => /\bFLIPSIM_\w+\(/.test(line);
    if (count === 0)
        return emptyState(
            'No suggestions',
            `${baseName(path)} has no place for an assertion that flipsim recognises.`,
        );
    requestAnimationFrame(() => {
        const first = document.querySelector('.suggested .added');
        if (first instanceof HTMLElement) revealRow(first);
    });
    return card(
        counted(count, 'candidate'),
        'Edit the marked lines. flipsim place then measures which are worth their time.',
        element(
            'div.listing.plain.suggested',
            element(
                'div.pane',
                element(
                    'div',
                    lines.map((line, i) =>
                        element(
                            'div.row.read' + (isCandidate(line) ? '.added' : ''),
                            element('i', String(i + 1)),
                            element('code', highlighted(line)),
                        ),
                    ),
                ),
            ),
        ),
        element(
            'div.actions',
            button('button.button', 'Save this copy', () => download(baseName(path), new Blob([text]))),
        ),
    );
}

const assertionsPage = withProgram('Assertions', async () => {
    const heading = pageHeading(
        'Assertions',
        `Checks that could detect faults in ${draft.title}. Your files are not changed.`,
    );
    /** @type {Program} */
    const {code} = await post('program', draft.setup);
    const files = code.files.filter(({path, isFound}) => isFound && path.endsWith('.c'));
    if (files.length === 0)
        return [
            heading,
            emptyState('No C file was found', 'Build the program with -g, and keep its sources in this folder.'),
        ];
    const mainFile =
        code.files[code.instructions.find(([, , index]) => code.functions[index] === 'main')?.[3] ?? -1];
    const file =
        files.find(({path}) => path === param('file')) ??
        files.find(({path}) => baseName(path) === draft.title.replace(/[-.].*/, '.c')) ??
        files.find(other => other === mainFile) ??
        files[0];
    const chooser = Object.assign(
        menu(
            'File',
            files.map(({path}) => path),
            () => form.requestSubmit(),
        ),
        {selectedIndex: files.indexOf(file)},
    );
    const flags = textInput('Compiler flags', param('cflags') ?? '', {placeholder: '-I include -DNDEBUG'});
    const form = /** @type {HTMLFormElement} */ (
        element(
            'form.filters',
            labelled('File', chooser),
            labelled('Compiler flags', flags),
            element('div.actions', element('button.button', 'Suggest')),
        )
    );
    form.onsubmit = event => {
        event.preventDefault();
        location.hash = nearby('assertions', {file: files[chooser.selectedIndex].path, cflags: flags.value});
    };
    return [heading, form, loaded(() => suggestionsCard(file, flags.value))];
});
