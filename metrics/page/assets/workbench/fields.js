// A field for each option of a campaign. Their syntax and help come from the server's table.

/** Titles for the options whose names say too little.
 * @type {Object<string, string>} */
const OPTION_TITLES = {
    output: 'Outputs',
    detected: 'Detectors',
    corrected: 'Signs of a correction',
    in: 'Only in',
    under: 'Only in, with callees',
    during: 'Span of time',
    timeout: 'Time-out',
    until: 'End of the run',
    'until-text': 'End on this text',
    set: 'Input values',
    loop: 'Loop function',
    loops: 'Number of loops',
    log: 'Logged signals',
    feed: 'Recorded inputs',
    faults: 'Faults per run',
    bits: 'Bits per fault',
    margin: 'Margin of error',
    ftti: 'Fault-tolerant time interval',
    from: 'Fault list',
    input: 'Console input',
    arg: 'Arguments',
    jobs: 'Threads',
    without: 'Shortcuts to switch off',
    label: 'Labels',
};

class OptionFields {
    /** @param {OptionTable} table @param {?Program} program */
    constructor({options, environments}, program) {
        const functions = program?.functions.map(({name}) => name) ?? [];
        const variables = program?.variables.map(({location}) => location) ?? [];
        this.options = options;
        /** @type {Object<string, string[]>} */
        this.suggested = {
            environment: environments,
            output: ['@console', '@status', '@devices', ...variables],
            log: variables,
            set: variables.map(name => name + '='),
            'task-id': variables,
            detected: [...functions, ...variables],
            corrected: [...functions, ...variables],
            ...Object.fromEntries(
                ['in', 'under', 'not-in', 'loop', 'until', 'start', 'set-at'].map(name => [name, functions]),
            ),
        };
        /** @type {Map<string, {node: HTMLElement, input: HTMLElement, problem: HTMLElement}>} */
        this.fields = new Map();
    }

    /** @param {string[]} names */
    grid(names) {
        return element(
            'div.fields',
            names
                .flatMap(name => this.options.find(option => option.name === name) ?? [])
                .map(option => this.field(option)),
        );
    }

    /** @param {OptionSpec} option */
    field(option) {
        const {input, extras} =
            option.argument === null
                ? switchControl(option)
                : option.repeats
                  ? listControl(option, this.choicesOf(option))
                  : valueControl(option, this.choicesOf(option));
        const problem = withAttributes(element('p.problem'), {id: newId(), role: 'alert'});
        const help = withAttributes(element('small', option.help), {id: newId()});
        withAttributes(input, {id: newId(), name: option.name, 'aria-describedby': `${problem.id} ${help.id}`});
        input.removeAttribute('aria-label');
        const label = withAttributes(
            element(
                'label',
                OPTION_TITLES[option.name] ?? capital(option.name.replaceAll('-', ' ')),
                element('code', '--' + option.name),
            ),
            {for: input.id},
        );
        const node =
            option.argument === null
                ? element('div.field', element('div.switch', input, label), problem, help)
                : element('div.field', label, element('div.control', extras, input), problem, help);
        this.fields.set(option.name, {node, input, problem});
        return node;
    }

    /** @param {OptionSpec} option */
    choicesOf(option) {
        return this.suggested[option.name] ?? option.choices ?? [];
    }

    /** Explains an error beside its field, and clears any other. Returns that field's input, if there is one.
     * @param {unknown} error */
    explain(error) {
        const wrong = error instanceof ServerError ? this.fields.get(error.field ?? '') : undefined;
        for (const field of this.fields.values()) {
            field.problem.textContent = field === wrong ? sentenceOf(error) : '';
            field.input.setAttribute('aria-invalid', String(field === wrong));
        }
        for (let box = wrong?.node.closest('details'); box; box = box.parentElement?.closest('details'))
            box.open = true;
        return wrong?.input;
    }
}

/** An example says more than the syntax.
 * @type {Object<string, string>} */
const OPTION_EXAMPLES = {
    output: 'total',
    detected: 'safe_state',
    corrected: 'repairs!=0',
    targets: 'r3, or a variable',
    in: 'main.c:12',
    under: 'main',
    'not-in': 'idle',
    during: '1ms..2ms',
    until: '20ms',
    loop: 'control_step',
    loops: '40',
    log: 'command',
    tolerance: '2%',
    samples: '10000',
    margin: '1%',
    set: 'length=9',
    feed: 'pedal.csv',
    'inject-loops': '10..20',
    duration: '100us',
    period: '1ms',
    deadline: '5ms',
    protect: 'ram=secded',
    trigger: 'time',
};

/** @param {OptionSpec} option */
const placeholderOf = ({name, default: usual, argument}) =>
    name in OPTION_EXAMPLES ? 'e.g. ' + OPTION_EXAMPLES[name] : (usual ?? argument ?? '');

/** @typedef {{input: HTMLElement, extras: Child[]}} Control */

/** @param {OptionSpec} option @returns {Control} */
function switchControl({name}) {
    const input = textInput(name, '', {type: 'checkbox'});
    input.onchange = () => draft.set(name, input.checked ? [''] : []);
    draft.watch(() => (input.checked = draft.values(name).length > 0));
    return {input, extras: []};
}

/** A menu if the help lists every value, and else a line of text.
 * @param {OptionSpec} option @param {string[]} choices @returns {Control} */
function valueControl(option, choices) {
    const {name} = option,
        value = draft.values(name)[0] ?? '';
    if (option.choices && option.argument !== 'WHEN' && ['', ...choices].includes(value)) {
        const others = choices.filter(choice => choice !== option.default || choice === value);
        const input = menu(name, [option.default ? `${option.default} (default)` : 'Default', ...others], index =>
            draft.set(name, index ? [others[index - 1]] : []),
        );
        input.selectedIndex = others.indexOf(value) + 1;
        return {input, extras: []};
    }
    const input = textInput(name, value, {placeholder: placeholderOf(option)});
    input.oninput = () => draft.set(name, input.value.trim() ? [input.value.trim()] : []);
    draft.watch(() => {
        if (input !== document.activeElement) input.value = draft.values(name)[0] ?? '';
    });
    return {input, extras: [choices.length > 0 && suggestions(input, choices)]};
}

/** Each value becomes a chip on Enter, or when the field is left.
 * @param {OptionSpec} option @param {string[]} choices @returns {Control} */
function listControl(option, choices) {
    const {name} = option,
        chips = element('span.chips');
    const input = textInput(name, '', {placeholder: placeholderOf(option)});
    input.onchange = () => {
        const value = input.value.trim();
        // A suggestion such as "length=" is only the start of a value.
        if (value && !value.endsWith('=')) {
            input.value = '';
            draft.set(name, [...draft.values(name), value]);
        }
    };
    /** @param {string} value @param {number} index */
    const chip = (value, index) =>
        element(
            'span.chip',
            value,
            withAttributes(
                button('button', '×', () => {
                    input.focus();
                    draft.set(
                        name,
                        draft.values(name).filter((_, i) => i !== index),
                    );
                }),
                {'aria-label': 'Remove ' + value},
            ),
        );
    draft.watch(() => fill(chips, draft.values(name).map(chip)));
    return {input, extras: [chips, choices.length > 0 && suggestions(input, choices)]};
}
