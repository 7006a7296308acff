// The first view: the programs of the folder, and the bundled examples.

/** Examples to begin with, and the options that each needs.
 * @type {{name: string, title: string, about: string, options: string[]}[]} */
const FIRST_EXAMPLES = [
    {
        name: 'crc32',
        title: 'A checksum',
        about: 'CRC-32 of a short text. Every fault runs in about a second.',
        options: [],
    },
    {
        name: 'crc32-ttr',
        title: 'The checksum, hardened',
        about: 'It computes three times and votes. Does that help?',
        options: [],
    },
    {
        name: 'controller',
        title: 'A control loop',
        about: 'A timer-driven PI controller, whose output is logged in each loop.',
        options: [
            'set=external_plant=1',
            'environment=motor',
            'loop=control_step',
            'loops=60',
            'inject-loops=21..40',
            'output=@log',
            'log=command',
            'tolerance=1%',
            'samples=10000',
            'sampling=weight',
        ],
    },
];

/** @param {string} program @param {string[]} [options] */
const programAddress = (program, options) => addressOf('program', {program, o: options});

/** @param {Files} files */
function ownProgramsCard({programs, isCut}) {
    const path = textInput('Path of a program', '', {placeholder: 'Filter, or type a path'});
    const list = element('div.programs');
    const matches = () =>
        programs.filter(program => program.toLowerCase().includes(path.value.trim().toLowerCase()));
    function draw() {
        fill(
            list,
            matches()
                .slice(0, TREE_ROWS)
                .map(program => element('div', link(programAddress(program), program, ''))),
        );
        makeOneTabStop(list);
    }
    path.oninput = draw;
    draw();
    const form = element('form.inline', path, element('button.button', 'Open'));
    form.onsubmit = event => {
        event.preventDefault();
        if (path.value.trim())
            location.hash = programAddress(matches().length === 1 ? matches()[0] : path.value.trim());
    };
    return card(
        'Your programs',
        'In ' + server.folder,
        form,
        list,
        programs.length === 0 &&
            element(
                'div.advice',
                element('p.lead', 'There is no ELF file in this folder. This builds one:'),
                command('flipsim cc --board mpc565 -O2 mine.c -o mine.elf'),
            ),
        note(isCut && 'The folder has more files than are listed. Type the path of any other.'),
    );
}

/** @param {Files} files */
function examplesCard({examples}) {
    const first = FIRST_EXAMPLES.flatMap(({name, title, about, options}) => {
        const example = examples.find(({path, board}) => baseName(path) === name + '.elf' && board === 'mpc565');
        return example
            ? link(programAddress(example.path, options), [element('b', title), element('span', about)], '.example')
            : [];
    });
    const boards = [...groupBy(examples, ({board}) => board)].map(([board, own]) =>
        element(
            'details.more',
            element('summary', `All ${own.length} for ${board}`),
            element(
                'div.examples',
                own.map(({path, name}) => link(programAddress(path), name)),
            ),
        ),
    );
    return examples.length > 0 && card('Examples', 'They come with flipsim, and need no compiler.', first, boards);
}

async function openPage() {
    const files = await get('files');
    const steps = [
        ['Open a program', 'flipsim runs it once without a fault: the golden run.'],
        ['Run a campaign', 'Each bit that it reads is flipped, one flip per run.'],
        ['Find the weak line', 'Lines are ranked by the wrong results that nothing detects.'],
        ['Fix it, and compare', 'The same campaign on the new build shows the gain.'],
    ];
    return [
        pageHeading('Open a program', 'Find the bit flips that silently corrupt its result.'),
        element(
            'ol.steps',
            steps.map(([title, text]) => element('li', element('b', title), element('span', text))),
        ),
        element('div.pair.top', ownProgramsCard(files), examplesCard(files)),
    ];
}
