// The open program: its board, its golden run, and its code.

const END_OPTIONS = ['loop', 'loops', 'until'];
const RUN_OPTIONS = ['board', 'set', 'input', 'feed', 'until-text', 'limit', 'load-address', 'entry', 'symbols'];
/** @type {Object<string, string>} */
const ENDINGS = {exit: 'It exits', until: 'Up to the chosen end'};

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

/** The options that decide how the program runs. If it does not end, those that end it come first.
 * @param {OptionTable} table @param {?Program} program @param {unknown} error */
function runOptionsCards(table, program, error) {
    const fields = new OptionFields(table, program);
    /** @param {string[]} names */
    function form(names) {
        const node = element(
            'form',
            fields.grid(names),
            element(
                'div.actions',
                withAttributes(element('button.button.primary', 'Run it again'), {type: 'submit'}),
            ),
        );
        node.onsubmit = event => {
            event.preventDefault();
            showView(false);
        };
        return node;
    }
    const names = program?.problem ? RUN_OPTIONS : [...END_OPTIONS, ...RUN_OPTIONS];
    const ending =
        program?.problem &&
        card(
            'The golden run does not finish',
            null,
            note(sentenceOf(program.problem)),
            element(
                'p.lead',
                'If it has a bug, fix that, rebuild it and run it again. If it is not meant to exit, name the ' +
                    'function that it calls in each loop and how many loops to test, or give a time such as 20ms.',
            ),
            form(END_OPTIONS),
        );
    const rest = disclosure('How it runs', 'Its board, its input, and where it ends', names, form(names));
    rest.open = Boolean(error);
    fields.explain(error);
    return [ending, rest];
}

/** @param {Program} program */
function goldenHeadlines({golden, board, architecture, functions, variables}) {
    return element(
        'div.headlines',
        headline(board.name, `${architecture} at ${significant(board.clockHz / 1e6)} MHz`, 'The board'),
        golden &&
            headline(
                compact(golden.instructions),
                'instructions in the golden run',
                ENDINGS[golden.end] ?? capital(golden.end),
            ),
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

/** Lists the variables and functions that the user probably wrote before the C library's and constants.
 * @param {Setup} setup */
async function loadProgram(setup) {
    /** @type {Program} */
    const program = await post('program', setup);
    /** @param {Variable} variable */
    const rank = ({type}) => (!type ? 2 : type.startsWith('const ') ? 1 : 0);
    const order = new Map(listRoutines(program.code).map(({name}, i) => [name, i]));
    program.variables.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, 'en'));
    program.functions.sort((a, b) => (order.get(a.name) ?? order.size) - (order.get(b.name) ?? order.size));
    return program;
}

const programPage = withProgram('Program', async () => {
    const options = await loadOptions();
    const answer = await loadProgram(draft.setup).catch(error => error);
    if (answer instanceof Error) {
        return [
            pageHeading(draft.title, 'It could not be run.'),
            errorState(answer, link('#open', 'Open another', '.button')),
            ...runOptionsCards(options, null, answer),
        ];
    }
    const program = /** @type {Program} */ (answer);
    return [
        pageHeading(
            draft.title,
            draft.stored ? `As campaign ${draft.stored} stored it` : 'What it does without a fault.',
            button('button.button.primary', 'Set up a campaign', () => (location.hash = draft.address('setup'))),
        ),
        ...program.warnings.map(warning => note(sentenceOf(warning))),
        goldenHeadlines(program),
        element(
            'div.cards',
            runOptionsCards(options, program, null),
            element('div.pair', consoleCard(program), boardCard(program)),
            card('Source and disassembly', null, codeBrowser(program.code, 'program', {})),
            card(
                'Variables',
                'With their values at the end of the golden run.',
                tree(
                    'variables',
                    variableItems(program.variables, () => []),
                    'Variable',
                ).node,
            ),
        ),
    ];
});
