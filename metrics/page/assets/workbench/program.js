// The open program: its board, its golden run, and its code.

const RUN_OPTIONS = [
    'board',
    'until',
    'until-text',
    'set',
    'input',
    'loop',
    'loops',
    'load-address',
    'entry',
    'symbols',
];

/** @param {number} bytes */
const byteSize = bytes =>
    bytes % 2 ** 20 === 0
        ? `${bytes / 2 ** 20} MiB`
        : bytes % 1024 === 0
          ? `${whole(bytes / 1024)} KiB`
          : counted(bytes, 'byte');

/** @param {number} seconds */
const simulatedTime = seconds =>
    seconds < 1e-3
        ? significant(1e6 * seconds) + ' µs'
        : seconds < 1
          ? significant(1e3 * seconds) + ' ms'
          : significant(seconds) + ' s';

/** The options that decide how the program runs, with a button that shows the view again.
 * @param {OptionTable} table @param {?Program} program @param {unknown} error */
function runOptionsCard(table, program, error) {
    const fields = new OptionFields(table, program);
    const node = disclosure(
        'How it runs',
        'Its board, its input, and where it ends.',
        RUN_OPTIONS,
        fields.grid(RUN_OPTIONS),
        element(
            'div.actions',
            button('button.button.primary', 'Apply', () => showView(false)),
        ),
    );
    node.open = Boolean(error || program?.problem);
    fields.explain(error);
    return node;
}

/** @param {Program} program */
function goldenHeadlines({golden, board, architecture, functions, variables}) {
    return element(
        'div.headlines',
        headline(board.name, `${architecture} at ${significant(board.clockHz / 1e6)} MHz`, 'The board'),
        golden && headline(compact(golden.instructions), 'instructions in the golden run', capital(golden.end)),
        golden &&
            headline(
                simulatedTime(golden.cycles / board.clockHz),
                'of simulated time',
                counted(golden.cycles, 'cycle'),
            ),
        headline(whole(functions.length), 'functions', counted(variables.length, 'global variable')),
    );
}

/** @param {Program} program */
const boardCard = ({board}) =>
    card(
        'Board',
        null,
        table(
            [
                {title: 'Memory', cell: row => row.name},
                {title: 'Address', style: 'name', cell: row => hex(row.address)},
                {title: 'Size', style: 'number', cell: row => byteSize(row.size)},
            ],
            board.memories,
        ),
        element('details.more', element('summary', 'Devices and settings'), element('pre', board.description)),
    );

/** @param {Program} program */
const consoleCard = ({golden}) =>
    card(
        'Console',
        null,
        golden?.console
            ? element('pre', golden.console)
            : element('p.lead', golden ? 'The golden run prints nothing.' : 'There is no golden run yet.'),
    );

const programPage = withProgram('Program', async () => {
    const options = await loadOptions();
    const answer = await post('program', draft.setup).catch(error => error);
    if (answer instanceof Error) {
        return [
            pageHeading(draft.title, draft.program),
            errorState(answer, link('#open', 'Open another', '.button')),
            runOptionsCard(options, null, answer),
        ];
    }
    const program = /** @type {Program} */ (answer);
    return [
        pageHeading(
            draft.title,
            draft.stored ? `As campaign ${draft.stored} stored it` : draft.program,
            button('button.button.primary', 'Set up a campaign', () => (location.hash = draft.address('setup'))),
        ),
        program.problem && errorState(program.problem),
        ...program.warnings.map(warning => note(sentenceOf(warning))),
        goldenHeadlines(program),
        element(
            'div.cards',
            runOptionsCard(options, program, null),
            element('div.pair', consoleCard(program), boardCard(program)),
            card('Source and disassembly', null, codeBrowser(program.code, 'program', {})),
            card(
                'Variables',
                'With their values at the end of the golden run.',
                tree(
                    'variables',
                    variableItems(program.variables, () => []),
                ).node,
            ),
        ),
    ];
});
