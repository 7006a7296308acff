// The type Machine, which flipsim.Machine extends.
//
// Any Python code may close the machine, even the conversion of an argument. So each function gets
// the handle only when it has converted all that it needs.
#include "python/extension/binding.h"

#define SNAPSHOT "flipsim.snapshot"

struct machine {
    PyObject base;
    struct flipsim_machine *handle; // NULL unless it is open.
    struct options *options;
    PyObject *hooks; // By number: (machine, function), which is the hook's context.
    bool is_running, is_stopping;
    unsigned long runner; // The thread that runs it.
};

static bool is_run_elsewhere(const struct machine *machine) {
    return machine->is_running && machine->runner != PyThread_get_thread_ident();
}

static struct flipsim_machine *handle_of(const struct machine *machine) {
    if (!machine->handle)
        PyErr_SetString(PyExc_ValueError, "the machine is closed");
    else if (is_run_elsewhere(machine))
        PyErr_SetString(PyExc_RuntimeError, "another thread is running the machine");
    else
        return machine->handle;
    return NULL;
}

static PyObject *none_unless(struct flipsim_error *error) {
    return !error || check_call(NULL, error) ? Py_NewRef(Py_None) : NULL;
}

// A hook's exception stays set until the run has returned, as both are on one thread.
static bool poll_signals(void *context, const struct flipsim_event *Py_UNUSED(event)) {
    const struct machine *machine = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    if (gil == PyGILState_LOCKED)
        WITHOUT_GIL((void)0);
    bool goes_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0 && !machine->is_stopping;
    PyGILState_Release(gil);
    return goes_on;
}

static PyObject *tell_event(PyObject *function, const struct flipsim_event *event) {
    if (event->kind != FLIPSIM_INSTRUCTION)
        return PyObject_CallFunction(function, "IIII", event->pc, event->address, event->size,
                                     event->value);
    SCOPED pc = PyLong_FromUnsignedLong(event->pc);
    return pc ? PyObject_CallFunctionObjArgs(function, pc, NULL) : NULL;
}

static bool call_hook(void *context, const struct flipsim_event *event) {
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *hook = Py_NewRef(context); // It may remove itself.
    const struct machine *machine = (struct machine *)PyTuple_GetItem(hook, 0);
    PyObject *result = PyErr_Occurred() ? NULL : tell_event(PyTuple_GetItem(hook, 1), event);
    bool goes_on = result && !machine->is_stopping;
    Py_XDECREF(result);
    Py_DECREF(hook);
    PyGILState_Release(gil);
    return goes_on;
}

static int machine_init(struct machine *machine, PyObject *arguments, PyObject *Py_UNUSED(names)) {
    const char *program;
    struct options *options;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "yO!", &program, options_type, &options))
        return -1;
    if (machine->options) {
        PyErr_SetString(PyExc_RuntimeError, "a machine is opened only once");
        return -1;
    }
    machine->options = (struct options *)Py_NewRef(&options->base);
    machine->hooks = PyDict_New();
    if (machine->hooks)
        machine->handle = flipsim_machine_open(program, options->handle, &error);
    if (machine->handle)
        flipsim_machine_hook(machine->handle, FLIPSIM_POLL, NULL, poll_signals, machine, &error);
    return check_call(options, error) ? 0 : -1;
}

static int machine_traverse(struct machine *machine, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(&machine->base));
    Py_VISIT(machine->hooks);
    return 0;
}

static int machine_clear(struct machine *machine) {
    flipsim_machine_close(machine->handle);
    machine->handle = NULL;
    Py_CLEAR(machine->hooks);
    return 0;
}

static void machine_dealloc(struct machine *machine) {
    PyObject_GC_UnTrack(machine);
    machine_clear(machine);
    Py_XDECREF((PyObject *)machine->options);
    free_instance(&machine->base, PyObject_GC_Del);
}

static PyObject *machine_close(struct machine *machine, PyObject *Py_UNUSED(nothing)) {
    if (machine->handle && !handle_of(machine))
        return NULL;
    machine_clear(machine);
    return Py_NewRef(Py_None);
}

static PyObject *machine_stop(struct machine *machine, PyObject *Py_UNUSED(nothing)) {
    machine->is_stopping = true;
    return Py_NewRef(Py_None);
}

// With hooks it keeps the GIL, as taking that for each would cost more than most hooks do.
static PyObject *advance(struct machine *machine, const char *until, const uint64_t *steps) {
    struct flipsim_machine *handle = handle_of(machine);
    struct flipsim_error *error = NULL;
    if (!handle)
        return NULL;
    bool was_running = machine->is_running; // The library then refuses.
    machine->is_stopping &= was_running;
    machine->is_running = true;
    machine->runner = PyThread_get_thread_ident();
    PyThreadState *thread = PyDict_Size(machine->hooks) ? NULL : PyEval_SaveThread();
    if (steps)
        flipsim_machine_step(handle, *steps, &error);
    else
        flipsim_machine_run(handle, until, &error);
    if (thread)
        PyEval_RestoreThread(thread);
    machine->is_running = was_running;
    return check_call(machine->options, error) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *machine_run(struct machine *machine, PyObject *arguments) {
    const char *until;
    return PyArg_ParseTuple(arguments, "z", &until) ? advance(machine, until, NULL) : NULL;
}

// For PyArg_ParseTuple, whose own formats do not check the range.
static int to_count(PyObject *object, uint64_t *count) {
    SCOPED number = PyNumber_Index(object);
    *count = number ? PyLong_AsUnsignedLongLong(number) : 0;
    if (number && PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%S is negative or too large", number);
    return !PyErr_Occurred();
}

static int to_word(PyObject *object, uint32_t *word) {
    uint64_t count;
    if (to_count(object, &count) && count > UINT32_MAX)
        PyErr_Format(PyExc_ValueError, "%S does not fit in 32 bits", object);
    *word = (uint32_t)count;
    return !PyErr_Occurred();
}

static PyObject *machine_step(struct machine *machine, PyObject *instructions) {
    uint64_t count;
    return to_count(instructions, &count) ? advance(machine, NULL, &count) : NULL;
}

static PyObject *machine_read(struct machine *machine, PyObject *arguments) {
    uint32_t address, size;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_word, &address, to_word, &size))
        return NULL;
    SCOPED bytes = PyBytes_FromStringAndSize(NULL, size);
    if (!bytes || !handle_of(machine))
        return NULL;
    flipsim_machine_read(machine->handle, address, PyBytes_AsString(bytes), size, &error);
    return check_call(NULL, error) ? Py_NewRef(bytes) : NULL;
}

static PyObject *machine_write(struct machine *machine, PyObject *arguments) {
    uint32_t address;
    Py_buffer bytes;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "O&y*", to_word, &address, &bytes))
        return NULL;
    if (handle_of(machine))
        flipsim_machine_write(machine->handle, address, bytes.buf, (size_t)bytes.len, &error);
    PyBuffer_Release(&bytes);
    return check_call(NULL, error) ? Py_NewRef(Py_None) : NULL;
}

struct variable {
    struct elements elements; // First, so that its calls can find the rest.
    struct machine *machine;
    const struct flipsim_location *location;
};

static PyObject *get_element(const struct elements *elements, size_t index) {
    const struct variable *variable = (const struct variable *)elements;
    struct flipsim_machine *handle = handle_of(variable->machine);
    struct flipsim_error *error = NULL;
    struct flipsim_number number;
    if (!handle || !flipsim_machine_get(handle, variable->location, index, &number, &error)) {
        check_call(NULL, error);
        return NULL;
    }
    return number.type == FLIPSIM_REAL     ? PyFloat_FromDouble(number.as_real)
           : number.type == FLIPSIM_SIGNED ? PyLong_FromLongLong(number.as_signed)
                                           : PyLong_FromUnsignedLongLong(number.as_unsigned);
}

// An integer of over 64 bits can only be meant for a float.
static bool to_number(PyObject *value, struct flipsim_number *number) {
    SCOPED whole = PyIndex_Check(value) ? PyNumber_Index(value) : NULL;
    int overflow = 0;
    if (whole)
        *number = (struct flipsim_number){
            FLIPSIM_SIGNED, .as_signed = PyLong_AsLongLongAndOverflow(whole, &overflow)};
    if (overflow > 0)
        *number = (struct flipsim_number){FLIPSIM_UNSIGNED,
                                          .as_unsigned = PyLong_AsUnsignedLongLong(whole)};
    if (whole && overflow >= 0 && !PyErr_Occurred())
        return true;
    PyErr_Clear();
    *number = (struct flipsim_number){FLIPSIM_REAL, .as_real = PyFloat_AsDouble(value)};
    return !PyErr_Occurred();
}

static bool set_element(const struct elements *elements, size_t index, PyObject *value) {
    const struct variable *variable = (const struct variable *)elements;
    struct flipsim_error *error = NULL;
    struct flipsim_number number;
    if (to_number(value, &number) && handle_of(variable->machine))
        flipsim_machine_set(variable->machine->handle, variable->location, index, number, &error);
    return check_call(NULL, error);
}

static bool find_variable(struct machine *machine, PyObject *key, struct variable *variable,
                          PyObject **element) {
    PyObject *name;
    Py_ssize_t size;
    struct flipsim_error *error = NULL;
    const char *text =
        split_subscript(key, &name, element) ? PyUnicode_AsUTF8AndSize(name, &size) : NULL;
    if (text && strlen(text) != (size_t)size)
        PyErr_SetString(PyExc_ValueError, "embedded null character");
    const struct flipsim_location *location =
        text && !PyErr_Occurred() && handle_of(machine)
            ? flipsim_machine_locate(machine->handle, text, &error)
            : NULL;
    if (!location) {
        check_call(NULL, error);
        return false;
    }
    *variable = (struct variable){{location->count, get_element, set_element}, machine, location};
    return true;
}

static PyObject *machine_get(struct machine *machine, PyObject *key) {
    struct variable variable;
    PyObject *element;
    return find_variable(machine, key, &variable, &element)
               ? elements_get(&variable.elements, element)
               : NULL;
}

// A list with one bad number changes nothing.
static int set_list(const struct variable *variable, PyObject *value) {
    const struct machine *machine = variable->machine;
    const struct flipsim_location place = *variable->location;
    struct flipsim_error *error = NULL;
    SCOPED before = PyBytes_FromStringAndSize(NULL, place.size);
    if (!before)
        return -1;
    char *bytes = PyBytes_AsString(before);
    flipsim_machine_read(machine->handle, place.address, bytes, place.size, &error);
    if (!check_call(NULL, error))
        return -1;
    int status = elements_set(&variable->elements, NULL, value);
    if (status != 0 && machine->handle && !is_run_elsewhere(machine))
        flipsim_machine_write(machine->handle, place.address, bytes, place.size, NULL);
    return status;
}

static int machine_set(struct machine *machine, PyObject *key, PyObject *value) {
    struct variable variable;
    PyObject *element;
    if (!find_variable(machine, key, &variable, &element))
        return -1;
    return element || variable.elements.count == 1 || variable.location->is_register
               ? elements_set(&variable.elements, element, value)
               : set_list(&variable, value);
}

static PyObject *machine_locate(struct machine *machine, PyObject *name) {
    struct variable variable;
    PyObject *element;
    if (!find_variable(machine, name, &variable, &element))
        return NULL;
    const struct flipsim_location *location = variable.location;
    return Py_BuildValue("(iIIn)", location->is_register, location->address, location->size,
                         (Py_ssize_t)location->count);
}

static void free_snapshot(PyObject *capsule) {
    flipsim_snapshot_free(PyCapsule_GetPointer(capsule, SNAPSHOT));
}

static PyObject *machine_snapshot(struct machine *machine, PyObject *Py_UNUSED(nothing)) {
    struct flipsim_error *error = NULL;
    struct flipsim_snapshot *snapshot =
        handle_of(machine) ? flipsim_machine_snapshot(machine->handle, &error) : NULL;
    PyObject *capsule =
        check_call(NULL, error) ? PyCapsule_New(snapshot, SNAPSHOT, free_snapshot) : NULL;
    if (!capsule)
        flipsim_snapshot_free(snapshot);
    return capsule;
}

static PyObject *machine_restore(struct machine *machine, PyObject *capsule) {
    const struct flipsim_snapshot *snapshot = PyCapsule_GetPointer(capsule, SNAPSHOT);
    struct flipsim_error *error = NULL;
    if (!snapshot || !handle_of(machine))
        return NULL;
    flipsim_machine_restore(machine->handle, snapshot, &error);
    return none_unless(error);
}

static PyObject *machine_hook(struct machine *machine, PyObject *arguments) {
    unsigned kind;
    const char *where;
    PyObject *function;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "IzO", &kind, &where, &function))
        return NULL;
    SCOPED hook = PyTuple_Pack(2, machine, function);
    if (!hook || !handle_of(machine))
        return NULL;
    uint64_t number = flipsim_machine_hook(machine->handle, kind, where, call_hook, hook, &error);
    if (!number)
        return none_unless(error);
    SCOPED key = PyLong_FromUnsignedLongLong(number);
    if (key && PyDict_SetItem(machine->hooks, key, hook) == 0)
        return Py_NewRef(key);
    flipsim_machine_unhook(machine->handle, number);
    return NULL;
}

static PyObject *machine_unhook(struct machine *machine, PyObject *key) {
    if (!machine->handle || !PyLong_CheckExact(key) || PyDict_Contains(machine->hooks, key) != 1)
        return Py_NewRef(Py_None);
    if (!handle_of(machine))
        return NULL;
    flipsim_machine_unhook(machine->handle, PyLong_AsUnsignedLongLong(key));
    return PyDict_DelItem(machine->hooks, key) == 0 ? Py_NewRef(Py_None) : NULL;
}

enum field { INSTRUCTIONS, CYCLES, SECONDS, PC, END, EXIT_STATUS, EXCEPTION, CONSOLE };

static PyObject *text_or_none(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

static PyObject *machine_status(struct machine *machine, const enum field *field) {
    if (!handle_of(machine))
        return NULL;
    const struct flipsim_status *status = flipsim_machine_status(machine->handle);
    switch (*field) {
    case INSTRUCTIONS:
        return PyLong_FromUnsignedLongLong(status->instructions);
    case CYCLES:
        return PyLong_FromUnsignedLongLong(status->cycles);
    case SECONDS:
        return PyFloat_FromDouble(status->seconds);
    case PC:
        return PyLong_FromUnsignedLong(status->pc);
    case END:
        return text_or_none(status->end);
    case EXIT_STATUS:
        return status->end && strcmp(status->end, "exit") == 0
                   ? PyLong_FromLong(status->exit_status)
                   : Py_NewRef(Py_None);
    case EXCEPTION:
        return text_or_none(status->exception);
    default:
        return PyBytes_FromStringAndSize((const char *)status->console,
                                         (Py_ssize_t)status->console_size);
    }
}

static PyObject *machine_is_closed(struct machine *machine, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(!machine->handle);
}

// clang-format off
#define STATUS(name, which) {name, .get = (getter)machine_status, .closure = &(enum field){which}}
// clang-format on

static PyGetSetDef attributes[] = {
    STATUS("instructions", INSTRUCTIONS),
    STATUS("cycles", CYCLES),
    STATUS("seconds", SECONDS),
    STATUS("pc", PC),
    STATUS("end", END),
    STATUS("exit_status", EXIT_STATUS),
    STATUS("exception", EXCEPTION),
    STATUS("console", CONSOLE),
    {"closed", .get = (getter)machine_is_closed},
    {0},
};

static PyMethodDef methods[] = {
    METHOD("close", machine_close, METH_NOARGS), METHOD("stop", machine_stop, METH_NOARGS),
    METHOD("_run", machine_run, METH_VARARGS),   METHOD("_step", machine_step, METH_O),
    METHOD("_read", machine_read, METH_VARARGS), METHOD("_write", machine_write, METH_VARARGS),
    METHOD("_locate", machine_locate, METH_O),   METHOD("_snapshot", machine_snapshot, METH_NOARGS),
    METHOD("_restore", machine_restore, METH_O), METHOD("_hook", machine_hook, METH_VARARGS),
    METHOD("_unhook", machine_unhook, METH_O),   {0},
};

static PyType_Slot slots[] = {
    SLOT(tp_new, PyType_GenericNew),     SLOT(tp_init, machine_init),
    SLOT(tp_traverse, machine_traverse), SLOT(tp_clear, machine_clear),
    SLOT(tp_dealloc, machine_dealloc),   SLOT(mp_subscript, machine_get),
    SLOT(mp_ass_subscript, machine_set), SLOT(tp_methods, methods),
    SLOT(tp_getset, attributes),         {0},
};

PyType_Spec machine_spec = {"flipsim._core.Machine", sizeof(struct machine), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};
