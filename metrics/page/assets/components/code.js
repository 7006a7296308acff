// Source and disassembly side by side, one function at a time, shaded by silent corruption.

/** @typedef {{pc: number, text: string, file: number, line: number, failures: number,
 *     isRead: boolean, example: ?Example}} Step */
/** @typedef {{name: string, steps: Step[], failures: number}} Routine */
/** @typedef {{node: HTMLElement, steps: Step[]}} ListedRow */
/**
 * @typedef {object} ListingOptions
 * @property {number} [total] The failures of the campaign. Without one, nothing is shaded.
 * @property {(steps: Step[]) => void} [onChoose] Gets the row that is clicked, or on which Enter is pressed.
 * @property {(step: Step) => boolean} [isTicked] Gives each source line a tick box.
 */

const FUNCTION_TABS = 8,
    LINES_AROUND = 4,
    LONGEST_INSTRUCTION_BYTES = 4;

/** @param {Step[]} steps */
const failuresOf = steps => sum(steps.map(step => step.failures));
/** @param {Step[]} steps */
const worstStep = steps => steps.reduce((worst, step) => (step.failures > worst.failures ? step : worst));

/** Worst first. Of equals, main comes first, and then the others of its file.
 * @param {Code} code @returns {Routine[]} */
function listRoutines(code) {
    const routines = code.functions.map(name => ({name, steps: /** @type {Step[]} */ ([]), failures: 0}));
    for (const [pc, text, index, file, line, failures, example] of code.instructions) {
        routines[index].steps.push({
            pc,
            text,
            file,
            line,
            failures: failures ?? 0,
            isRead: failures !== undefined,
            example: example ?? null,
        });
        routines[index].failures += failures ?? 0;
    }
    routines.forEach(routine => routine.steps.sort((a, b) => a.pc - b.pc));
    const mainFile = routines.find(({name}) => name === 'main')?.steps[0]?.file;
    /** @param {Routine} routine */
    const rank = ({name, steps}) => (name === 'main' ? 0 : steps[0]?.file === mainFile ? 1 : 2);
    return routines.sort((a, b) => b.failures - a.failures || rank(a) - rank(b));
}

/** The worst instruction of the worst line, which need not be the worst of all.
 * @param {Routine} routine */
function weakestStep({steps}) {
    const lines = [...groupBy(steps, step => (step.line ? `${step.file}:${step.line}` : String(step.pc))).values()];
    return worstStep(lines.reduce((worst, line) => (failuresOf(line) > failuresOf(worst) ? line : worst)));
}

/** Returns a function that gives the instruction to show for a row of a ranking, or null.
 * @param {Code} code @param {string} kind @returns {(row: Rank) => ?number} */
function locatorOf(code, kind) {
    const routines = new Map(listRoutines(code).flatMap(routine => routine.steps.map(({pc}) => [pc, routine])));
    return row => {
        const pc = kind === 'variable' ? (row.example?.[3] ?? row.pc) : row.pc;
        const routine = pc === null ? undefined : routines.get(pc);
        const step = routine?.steps.find(other => other.pc === pc);
        if (!routine || !step) return null;
        if (kind === 'function' && routine.name === row.name) return weakestStep(routine).pc;
        return kind === 'line' && step.line
            ? worstStep(routine.steps.filter(({file, line}) => file === step.file && line === step.line)).pc
            : pc;
    };
}

const C_TOKEN = new RegExp(
    String.raw`(/\*.*?(?:\*/|$)|//.*|^\s*\*(?:\s.*|/|$))|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+')|` +
        String.raw`(^\s*#\s*\w+|\b(?:break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|` +
        'if|inline|int|long|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|' +
        String.raw`while)\b)|([A-Za-z_]\w*)|\w+|\s+|.`,
    'g',
);

/** Colours one line of source, and marks the given identifiers.
 * @param {string} text @param {Set<string>} [marked] @returns {Child[]} */
const highlighted = (text, marked) =>
    [...text.matchAll(C_TOKEN)].map(([token, comment, string, keyword, word]) =>
        comment
            ? element('span.comment', token)
            : string
              ? element('span.string', token)
              : keyword
                ? element('span.keyword', token)
                : word && marked?.has(word)
                  ? element('mark', token)
                  : token,
    );

/** The square root keeps small shares visible beside a large one.
 * @param {Step[]} steps @param {ListingOptions} options @param {string} place @param {Child[]} text
 * @returns {ListedRow} */
function listedRow(steps, {total}, place, text) {
    const share = failuresOf(steps) / (total || 1);
    const isLive = steps.some(step => step.isRead || total === undefined);
    const node = element(
        'div.row' + (isLive ? '.read' : ''),
        element('b', share > 0 && percent(100 * share)),
        element('i', place),
        element('code', text),
    );
    const heat = share > 0 ? 0.05 + 0.5 * Math.sqrt(share) : 0;
    return {node: styled(node, {'--heat': String(heat)}), steps};
}

/** @param {string} text @returns {ListedRow} */
const dividingRow = text => ({node: element('div.divider', text), steps: []});

/** @param {SourceFile} file @param {Step[]} steps Of that file. @param {ListingOptions} options */
function sourceRows(file, steps, options) {
    /** @type {Map<number, Step[]>} */
    const byLine = new Map();
    for (const step of steps) {
        for (let line = step.line - LINES_AROUND; line <= step.line + LINES_AROUND; line++)
            if (!byLine.has(line) && (line === step.line || line in file.lines)) byLine.set(line, []);
        byLine.get(step.line)?.push(step);
    }
    const lines = [...byLine].sort(([a], [b]) => a - b);
    return [
        dividingRow(file.path),
        ...lines.flatMap(([line, own], i) => {
            const row = listedRow(own, options, String(line), highlighted(file.lines[line] ?? ''));
            return i > 0 && line > lines[i - 1][0] + 1 ? [dividingRow('⋯'), row] : row;
        }),
    ];
}

/** @param {SourceFile[]} files @param {Step[]} steps @param {ListingOptions} options */
function instructionRows(files, steps, options) {
    return [
        dividingRow('Instructions'),
        ...steps.flatMap((step, i) => {
            const file = files[step.file];
            const origin = file && !file.isFound ? `${file.path}:${step.line}` : '';
            const row = listedRow([step], options, hex(step.pc), [
                origin ? step.text.padEnd(32) + origin : step.text,
            ]);
            const followsGap = i > 0 && step.pc > steps[i - 1].pc + LONGEST_INSTRUCTION_BYTES;
            return followsGap ? [dividingRow('⋯'), row] : row;
        }),
    ];
}

/** Scrolls the pane, and not the window.
 * @param {HTMLElement} row */
function revealRow(row) {
    const pane = row.closest('.pane');
    if (pane && (row.offsetTop < pane.scrollTop || row.offsetTop > pane.scrollTop + pane.clientHeight - 40))
        pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
}

/** Tab stops at one row of each pane.
 * @param {ListedRow[]} rows @param {Step[]} steps */
function markRows(rows, steps) {
    const live = rows.filter(row => row.steps.length);
    const marked = live.filter(row => row.steps.some(step => steps.includes(step)));
    for (const row of live) {
        row.node.classList.toggle('marked', marked.includes(row));
        row.node.tabIndex = row === (marked[0] ?? live[0]) ? 0 : -1;
        row.node.toggleAttribute('data-focus', row === marked[0]);
    }
    if (marked.length) revealRow(marked[0].node);
}

/** A click on a line marks its instructions, and the other way round.
 * @param {Code} code @param {Routine} routine @param {ListingOptions} options @param {string} view */
function routineListing({files}, {steps}, options, view) {
    const {onChoose, isTicked} = options;
    const used = [...new Set(steps.map(step => step.file))].filter(i => i in files);
    const source = used
        .filter(i => files[i].isFound)
        .flatMap(i =>
            sourceRows(
                files[i],
                steps.filter(step => step.file === i),
                options,
            ),
        );
    const panes = [source, !(isTicked && source.length) && instructionRows(files, steps, options)].flatMap(rows =>
        rows && rows.length ? [rows] : [],
    );
    /** @param {Step[]} chosen */
    function mark(chosen) {
        panes.forEach(rows => markRows(rows, chosen));
        for (const row of isTicked ? panes[0].filter(other => other.steps.length) : [])
            withAttributes(row.node, {role: 'checkbox', 'aria-checked': String(isTicked?.(row.steps[0]))});
    }
    for (const live of panes.map(rows => rows.filter(row => row.steps.length))) {
        live.forEach((row, i) => {
            row.node.setAttribute('role', 'button');
            row.node.onclick = () => {
                row.node.focus({preventScroll: true});
                rememberInPlace(view, {pc: hex(worstStep(row.steps).pc)});
                onChoose?.(row.steps);
                mark(row.steps);
            };
            row.node.onkeydown = event => {
                const next = live[indexAfterKey(event, i, live.length) ?? -1];
                if (next) {
                    mark(next.steps);
                    next.node.focus();
                } else if (event.key === 'Enter' || event.key === ' ') {
                    event.preventDefault();
                    row.node.click();
                }
            };
        });
    }
    const missing = used.map(i => note(files[i].note && `${files[i].path} ${files[i].note}`));
    return {
        mark,
        node: element(
            'div',
            missing,
            element(
                'div.listing' + (options.total === undefined ? '.plain' : ''),
                panes.map(rows =>
                    element(
                        'div.pane',
                        element(
                            'div',
                            rows.map(row => row.node),
                        ),
                    ),
                ),
            ),
        ),
    };
}

/** Opens at the address's `pc`.
 * @param {Code} code @param {string} view @param {ListingOptions} options */
function codeBrowser(code, view, options) {
    const routines = listRoutines(code).filter(routine => routine.steps.length);
    const names = routines.map(routine => routine.name);
    const notes = [
        note(code.note),
        code.isCut &&
            (options.total === undefined
                ? element('p.lead', 'Not all code is listed. Functions that have source come first.')
                : note('To keep the page small, the code with the least corruption is left out.')),
    ];
    if (routines.length === 0) return element('div', notes, element('p.lead', 'There is no code to show.'));
    const holder = element('div');
    const allNames = menu('Function', names, index => chooser.press(index));
    const wanted = numberParam('pc');
    /** @param {number} index @param {boolean} isChosen */
    function show(index, isChosen) {
        const routine = routines[index];
        const listing = routineListing(code, routine, options, view);
        const step = (!isChosen && routine.steps.find(({pc}) => pc === wanted)) || weakestStep(routine);
        allNames.selectedIndex = index;
        holder.replaceChildren(listing.node);
        if (isChosen) rememberInPlace(view, {pc: hex(step.pc)});
        listing.mark([step]);
        // A pane cannot scroll until it has been laid out.
        requestAnimationFrame(() => listing.mark([step]));
    }
    const chooser = tabs(
        names.slice(0, FUNCTION_TABS),
        show,
        routines.findIndex(({steps}) => steps.some(({pc}) => pc === wanted)),
    );
    if (routines.length > FUNCTION_TABS) chooser.node.append(allNames);
    return element('div', notes, chooser.node, holder);
}

/** @param {Campaign} campaign */
function codeSection(campaign) {
    /** @param {Step[]} steps */
    function onChoose(steps) {
        const {example} = worstStep(steps);
        if (example) showExample(campaign, example);
        else hideFault();
    }
    const total = (campaign.weighted ?? campaign.perRead).outcomes[VF].amount;
    return section(
        'code',
        'Source and disassembly',
        'Shaded by the share of the silent corruption that each line is blamed for. Click a line for its ' +
            'instructions and a fault to replay.',
        element('div.card', codeBrowser(campaign.code, 'code', {total, onChoose})),
    );
}
