// The golden and the faulty run side by side, one instruction at a time.

const STEPS_PER_REQUEST = 400,
    INSTRUCTIONS_AROUND = 2,
    INLAYS = 3,
    STEPS_SEARCHED = 4000;

/** @param {string} name @param {string} value */
const inlay = (name, value) => element('span.inlay', `${name} = ${value}`);

/** Its numbers as their types give them, or else its whole word.
 * @param {Difference} difference @returns {Value[]} */
const valuesOf = ({values, variable, location, golden, faulty}) =>
    values.length ? values : [{name: variable?.split(' in ')[0] ?? location, golden, faulty}];

/** Marks the digits that are not those of the golden word.
 * @param {Difference} difference */
const markedWord = ({faulty, golden}) =>
    [...faulty].map((digit, i) => (digit === golden[i] ? digit : element('mark', digit)));

/** The identifiers that name a difference in source, like `crc` for "crc in crc32", or in an instruction.
 * @param {Difference} difference */
const identifiersOf = ({variable, location}) => [
    location,
    ...(variable?.split(' in ')[0].match(/^[A-Za-z_]\w*/) ?? []),
];

/** @param {'golden'|'faulty'} side @param {RunStep} step @param {SourceFile[]} files */
function sourcePane(side, step, files) {
    const place = step[side],
        file = place && files[place.file];
    if (!place || !file?.isFound) {
        return element(
            'div.pane',
            element(
                'p.lead',
                !place ? 'This run has ended.' : file ? `${file.path} ${file.note}` : 'This code has no source.',
            ),
        );
    }
    const marked = new Set(step.differences.flatMap(identifiersOf));
    const words = new Set(file.lines[place.line]?.match(/\w+/g));
    // Both words of a double have its value.
    const named = new Map(
        step.differences
            .filter(({variable}) => variable)
            .sort((a, b) => Number(words.has(identifiersOf(b)[1])) - Number(words.has(identifiersOf(a)[1])))
            .flatMap(valuesOf)
            .map(value => [value.name, value[side]]),
    );
    const values = [...named].slice(0, INLAYS).map(([name, value]) => inlay(name, value));
    const rows = Object.keys(file.lines)
        .map(Number)
        .flatMap((line, i, lines) => [
            i > 0 && line > lines[i - 1] + 1 && element('div.divider', '⋯'),
            element(
                'div.row.read' + (line === place.line ? '.marked' : ''),
                element('i', String(line)),
                element(
                    'code',
                    highlighted(file.lines[line], marked),
                    line === place.line && values.length > 0 && element('div.inlays', values),
                ),
            ),
        ]);
    return element('div.pane', element('div', rows));
}

/** @param {'golden'|'faulty'} side @param {RunStep} step @param {(RunStep|undefined)[]} around
 * @param {SourceFile[]} files */
function runColumn(side, step, around, files) {
    const place = step[side],
        file = place && files[place.file];
    // The halves of a floating-point register are shown as one.
    const registers = step.differences.map(
        ({location, values, golden, faulty}) =>
            values.find(({name}) => name === location.split('.')[0]) ?? {name: location, golden, faulty},
    );
    const marked = new Set(registers.map(({name}) => name));
    const operands = new Set(place?.text.match(/\w+/g));
    const values = registers
        .filter(({name}) => operands.has(name))
        .slice(0, 1)
        .map(value => inlay(value.name, value[side]));
    const instructions = around.map(other => {
        const own = other?.[side];
        return element(
            'div.row' + (other === step ? '.read.marked' : ''),
            element('i', own ? hex(own.pc) : '\xa0'),
            element(
                'code',
                own && (other === step ? highlighted(own.text, marked) : own.text),
                other === step && values,
            ),
        );
    });
    return element(
        'div.run.' + side,
        element(
            'h3',
            capital(side) + ' run',
            element(
                'small',
                place &&
                    [place.function, file && `${baseName(file.path)}:${place.line}`].filter(Boolean).join(', '),
            ),
        ),
        sourcePane(side, step, files),
        element('div.pane.instructions', element('div', instructions)),
    );
}

/** @param {Fault} fault @param {RunStep} step */
function differencesTable(fault, step) {
    if (step.differences.length === 0) {
        return element(
            'p.lead',
            step.time < fault.time
                ? 'The fault has not struck yet.'
                : step.golden && step.faulty
                  ? 'The two runs have the same registers and memory here.'
                  : 'Only one run gets this far.',
        );
    }
    return element(
        'div',
        table(
            [
                {title: 'Differs', style: 'mono', cell: row => row.location},
                {title: 'Variable', style: 'mono', cell: row => row.variable},
                {title: 'Golden', style: 'mono', cell: row => row.golden},
                {title: 'Faulty', style: 'mono', cell: markedWord},
                {
                    title: 'Value',
                    style: 'mono',
                    cell: row =>
                        row.values.map(({name, golden, faulty}) => element('div', `${name}: ${golden} → ${faulty}`)),
                },
            ],
            step.differences,
        ),
        step.more > 0 && element('p.lead', `And ${whole(step.more)} more.`),
    );
}

class Stepper {
    /** @param {string} campaign @param {Fault} fault */
    constructor(campaign, fault) {
        this.campaign = campaign;
        this.fault = fault;
        /** By their first time.
         * @type {Map<number, Promise<RunSteps>>} */
        this.batches = new Map();
        this.time = fault.time;
        this.area = loadingArea('div.area');
        this.slider = textInput('Instruction', '', {
            type: 'range',
            min: String(fault.firstTime),
            max: String(fault.lastTime),
        });
        this.slider.oninput = () => (this.position.textContent = this.describe(Number(this.slider.value)));
        this.slider.onchange = () => this.go(Number(this.slider.value));
        this.position = withAttributes(element('span.position'), {role: 'status'});
        this.node = withAttributes(
            element(
                'div.card.stepper',
                this.toolbar(),
                element('div.timeline', this.slider, this.position),
                this.area.node,
            ),
            {tabindex: '-1', 'data-focus': ''},
        );
        this.node.onkeydown = event => {
            const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
            if (direction && event.target !== this.slider && !event.altKey) {
                event.preventDefault();
                this.step(direction, event.shiftKey);
            }
        };
    }

    toolbar() {
        const {time, divergence, lastTime} = this.fault;
        /** @param {string} label @param {string} title @param {() => void} action */
        const tool = (label, title, action) => withAttributes(button('button.button', label, action), {title});
        return element(
            'div.toolbar',
            element(
                'div.group',
                tool('« Line', 'Back a line (Shift+Left)', () => this.step(-1, true)),
                tool('‹ Back', 'Back an instruction (Left)', () => this.step(-1, false)),
                tool('Step ›', 'On an instruction (Right)', () => this.step(1, false)),
                tool('Line »', 'On a line (Shift+Right)', () => this.step(1, true)),
            ),
            element(
                'div.group',
                tool('The fault', 'Go to where it strikes', () => this.go(time)),
                tool('Next spread', 'Go on until another register or word differs', () =>
                    this.seek(() => this.nextSpread()),
                ),
                divergence !== null &&
                    tool('First other path', 'Go to the first instruction that differs', () => this.go(divergence)),
                tool('The end', 'Go to the last instruction', () => this.go(lastTime)),
            ),
        );
    }

    /** @param {number} time */
    describe(time) {
        const since = time - this.fault.time;
        return (
            `Instruction ${whole(time)}: ` +
            (since ? `${whole(Math.abs(since))} ${since < 0 ? 'before' : 'after'} the fault` : 'the fault strikes')
        );
    }

    /** @param {number} time */
    async stepAt(time) {
        const {id, firstTime, lastTime} = this.fault;
        if (time < firstTime || time > lastTime) return {step: undefined, files: []};
        const from = Math.max(firstTime, time - (time % STEPS_PER_REQUEST));
        const batch =
            this.batches.get(from) ?? get('steps', {campaign: this.campaign, id, from, count: STEPS_PER_REQUEST});
        this.batches.set(from, batch);
        batch.catch(() => this.batches.delete(from));
        /** @type {RunSteps} */
        const {steps, files} = await batch;
        return {step: steps.find(step => step.time === time), files};
    }

    /** The first instruction of the next or the last line of the faulty run.
     * @param {number} direction */
    async lineAfter(direction) {
        /** @param {number} time */
        const lineAt = async time => {
            const {step, files} = await this.stepAt(time),
                place = step?.faulty ?? step?.golden;
            return place && (files[place.file] ? `${files[place.file].path}:${place.line}` : place.pc);
        };
        // A line may be a loop without end.
        const start = this.time,
            line = await lineAt(direction > 0 ? start : start - 1);
        let time = start + direction;
        while (
            line &&
            Math.abs(time - start) < STEPS_PER_REQUEST &&
            (await lineAt(direction > 0 ? time : time - 1)) === line
        )
            time += direction;
        return time;
    }

    /** @param {number} direction @param {boolean} isByLine */
    step(direction, isByLine) {
        return isByLine ? this.seek(() => this.lineAfter(direction)) : this.go(this.time + direction);
    }

    /** The next time at which a place differs that did not just before. It gives up after a while. */
    async nextSpread() {
        let time = Math.max(this.time, this.fault.time - 1);
        let {step} = await this.stepAt(time);
        for (const end = time + STEPS_SEARCHED; time < Math.min(end, this.fault.lastTime);) {
            const known = new Set(step?.differences.map(({location}) => location));
            ({step} = await this.stepAt(++time));
            if (step?.differences.some(({location}) => !known.has(location))) break;
        }
        return time;
    }

    /** @param {number} time */
    go(time) {
        return this.show(() => this.draw(time));
    }

    /** @param {() => Promise<number>} find */
    seek(find) {
        return this.show(async () => this.draw(await find()));
    }

    /** @param {Page} page */
    async show(page) {
        await this.area.show(page);
        this.reveal();
    }

    reveal() {
        for (const row of this.node.querySelectorAll('.pane:not(.instructions) .marked')) {
            const pane = row.closest('.pane');
            if (pane && row instanceof HTMLElement)
                pane.scrollTop = row.offsetTop - pane.clientHeight / 2 + row.offsetHeight / 2;
        }
    }

    /** @param {number} wanted */
    async draw(wanted) {
        const time = (this.time = Math.max(
            this.fault.firstTime,
            Math.min(this.fault.lastTime, Math.floor(wanted)),
        ));
        this.slider.value = String(time);
        this.position.textContent = this.describe(time);
        if (this.node.isConnected) rememberInPlace('fault', {step: time === this.fault.time ? null : time});
        const around = await Promise.all(
            Array.from({length: 2 * INSTRUCTIONS_AROUND + 1}, (_, i) =>
                this.stepAt(time + i - INSTRUCTIONS_AROUND),
            ),
        );
        const {step, files} = around[INSTRUCTIONS_AROUND],
            steps = around.map(other => other.step);
        if (!step) return emptyState('Both runs have ended', 'Step back, or go to the fault.');
        return [
            element('div.runs', runColumn('golden', step, steps, files), runColumn('faulty', step, steps, files)),
            note(
                step.golden &&
                    step.faulty &&
                    step.golden.pc !== step.faulty.pc &&
                    'The runs are at different instructions.',
            ),
            differencesTable(this.fault, step),
        ];
    }
}
