// The open program and the options chosen for it. The views that use them keep them in their address.

class Draft {
    /** @param {URLSearchParams} params */
    constructor(params) {
        this.program = params.get('program');
        /** The campaign whose copy of the program to use, instead of the file. */
        this.stored = params.get('stored');
        /** The campaign to compare the new one with. */
        this.before = params.get('before');
        /** @type {Setting[]} */
        this.options = params.getAll('o').map(text => {
            const [name, ...value] = text.split('=');
            return [name, value.join('=')];
        });
        /** @type {(() => void)[]} */
        this.listeners = [];
    }

    get isOpen() {
        return Boolean(this.program || this.stored);
    }

    get title() {
        return baseName(this.program ?? this.stored ?? '');
    }

    /** @returns {Setup} */
    get setup() {
        return {...(this.stored ? {stored: this.stored} : {program: this.program ?? ''}), options: this.options};
    }

    /** @returns {Changes} */
    get params() {
        return {
            program: this.program,
            stored: this.stored,
            before: this.before,
            o: this.options.map(setting => setting.join('=')),
        };
    }

    /** @param {string} view */
    address(view) {
        return addressOf(view, this.params);
    }

    /** Targets are one list with commas, as people write them.
     * @param {string} name */
    values(name) {
        const values = this.options.filter(([other]) => other === name).map(([, value]) => value);
        return name === 'targets' ? values.flatMap(value => value.split(',')) : values;
    }

    /** @param {string} name @param {string[]} values */
    set(name, values) {
        const index = this.options.findIndex(([other]) => other === name);
        const texts = name === 'targets' && values.length ? [values.join(',')] : values;
        this.options = this.options.filter(([other]) => other !== name);
        this.options.splice(
            index < 0 ? this.options.length : index,
            0,
            ...texts.map(text => /** @type {Setting} */ ([name, text])),
        );
        this.changed();
    }

    /** @param {string} name @param {string} value */
    toggle(name, value) {
        const values = this.values(name);
        this.set(name, values.includes(value) ? values.filter(other => other !== value) : [...values, value]);
    }

    changed() {
        rememberInPlace(here().view, this.params);
        this.save();
        this.listeners.forEach(listener => listener());
    }

    /** So that it outlasts a reload of a view that does not use it. */
    save() {
        sessionStorage.setItem('draft', queryOf(this.params));
    }

    /** Calls the listener now, and after each change.
     * @param {() => void} listener */
    watch(listener) {
        this.listeners.push(listener);
        listener();
    }
}

let draft = new Draft(new URLSearchParams(sessionStorage.getItem('draft') ?? ''));

/** Makes a view that works on the program of its address, or else on the one that is open.
 * @param {string} title @param {Page} page @returns {Page} */
const withProgram = (title, page) => async () => {
    const named = new Draft(here().params);
    draft = named.isOpen ? named : new Draft(new URLSearchParams(queryOf(draft.params)));
    if (!draft.isOpen) {
        return [
            pageHeading(title, ''),
            emptyState(
                'No program is open',
                'Choose an ELF file, or one of the examples.',
                link('#open', 'Open a program', '.button.primary'),
            ),
        ];
    }
    draft.changed();
    return page();
};

/** @type {(key: string, load: () => Promise<OptionTable>) => Promise<OptionTable>} */
const lastOptionTable = lastAnswer();
const loadOptions = () => lastOptionTable('', () => get('options'));
