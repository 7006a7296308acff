// Environments that are Python objects, and the types Setup and Target that they are given.
//
// The library copies and compares an environment's state as bytes, so _environment.py pickles the
// object's attributes into them. The callbacks come on the library's threads, and take the GIL.
#include "python/extension/binding.h"

#include <pthread.h>

PyTypeObject *setup_type, *target_type;

struct plant {
    struct options *owner;
    PyObject *start, *exchange, *judge; // The last two may be None.
    // What each `start` has declared, as (variables, observations), since campaigns of one file
    // may differ. The first maps a name to twice its handle, plus 1 for a float.
    PyObject *declarations;
    size_t room; // For the pickle.
    struct plant *next;
};

struct plant_state {
    uint32_t declaration, size;
    char pickle[];
};

// A Setup or a Target. Its interface is NULL once the call has returned.
struct view {
    PyObject base;
    void *interface;
    PyObject *variables, *observations;
    bool may_write;
};

// Python would make a thread state for every call on a thread that it does not know, which takes
// several times as long as the call. So one is kept until the thread ends.
static pthread_key_t kept_thread_state;

static void drop_thread_state(void *state) {
    PyEval_RestoreThread(state);
    PyThreadState_Clear(state);
    PyEval_SaveThread();
    PyThreadState_Delete(state);
}

bool plants_init(void) {
    return pthread_key_create(&kept_thread_state, drop_thread_state) == 0 || PyErr_NoMemory();
}

static PyGILState_STATE take_gil(void) {
    if (!PyGILState_GetThisThreadState()) {
        PyGILState_Ensure();
        pthread_setspecific(kept_thread_state, PyEval_SaveThread());
    }
    return PyGILState_Ensure();
}

// Returns what the function does. `state` may be NULL.
static PyObject *call_with_view(PyObject *function, PyTypeObject *type, struct view contents,
                                PyObject *state) {
    SCOPED object = PyType_GenericAlloc(type, 0);
    struct view *view = (struct view *)object;
    if (!view)
        return NULL;
    contents.base = view->base;
    *view = contents;
    PyObject *result = PyObject_CallFunctionObjArgs(function, object, state, NULL);
    view->interface = NULL;
    return result;
}

static bool store_state(const struct plant *plant, struct plant_state *state, PyObject *pickle) {
    char *bytes;
    Py_ssize_t size;
    if (!pickle || PyBytes_AsStringAndSize(pickle, &bytes, &size) != 0)
        return false;
    if ((size_t)size > plant->room) {
        PyErr_Format(PyExc_ValueError,
                     "the environment's attributes have grown to %zd bytes, and have room for %zu; "
                     "keep less in them, or give the class a larger state_size",
                     size, plant->room);
        return false;
    }
    // Equal states must have equal bytes.
    memset(state->pickle, 0, state->size);
    memcpy(state->pickle, bytes, (size_t)size);
    state->size = (uint32_t)size;
    return true;
}

static bool call_start(const struct plant *plant, struct plant_state *state,
                       struct flipsim_setup *setup) {
    SCOPED declared = Py_BuildValue("({}{})");
    if (!declared)
        return false;
    struct view view = {.interface = setup,
                        .variables = PyTuple_GetItem(declared, 0),
                        .observations = PyTuple_GetItem(declared, 1)};
    SCOPED pickle = call_with_view(plant->start, setup_type, view, NULL);
    state->declaration = (uint32_t)PyList_Size(plant->declarations);
    return store_state(plant, state, pickle) && PyList_Append(plant->declarations, declared) == 0;
}

static const char *start(void *state, struct flipsim_setup *setup) {
    const struct plant *plant = setup->context;
    PyGILState_STATE gil = take_gil();
    bool has_started = call_start(plant, state, setup);
    if (!has_started)
        options_keep_exception(plant->owner);
    PyGILState_Release(gil);
    return has_started ? NULL : "it raised an exception";
}

static PyObject *call_with_target(PyObject *function, const struct plant_state *state,
                                  struct flipsim_target *target, bool may_write) {
    const struct plant *plant = target->context;
    PyObject *declared = PyList_GetItem(plant->declarations, state->declaration);
    SCOPED pickle = declared ? PyBytes_FromStringAndSize(state->pickle, state->size) : NULL;
    if (!pickle)
        return NULL;
    struct view view = {.interface = target,
                        .variables = PyTuple_GetItem(declared, 0),
                        .observations = PyTuple_GetItem(declared, 1),
                        .may_write = may_write};
    return call_with_view(function, target_type, view, pickle);
}

// It takes the result, and gives up the GIL.
static void end_call(struct flipsim_target *target, PyObject *result, PyGILState_STATE gil) {
    if (PyErr_Occurred()) {
        options_keep_exception(((struct plant *)target->context)->owner);
        flipsim_environment_fail(target, "it raised an exception");
    }
    Py_XDECREF(result);
    PyGILState_Release(gil);
}

static void exchange(void *state, struct flipsim_target *target) {
    const struct plant *plant = target->context;
    PyGILState_STATE gil = take_gil();
    PyObject *pickle = call_with_target(plant->exchange, state, target, true);
    store_state(plant, state, pickle);
    end_call(target, pickle, gil);
}

static enum flipsim_ruling judge(const void *state, struct flipsim_target *target) {
    const struct plant *plant = target->context;
    PyGILState_STATE gil = take_gil();
    PyObject *result = call_with_target(plant->judge, state, target, false);
    long ruling = result ? PyLong_AsLong(result) : FLIPSIM_NO_RULING;
    end_call(target, result, gil);
    return (enum flipsim_ruling)ruling;
}

PyObject *options_add_environment(struct options *options, PyObject *arguments) {
    const char *name, *identity;
    unsigned room;
    struct plant made = {options, .next = options->plants};
    if (!PyArg_ParseTuple(arguments, "ssIOOO", &name, &identity, &room, &made.start, &made.exchange,
                          &made.judge))
        return NULL;
    SCOPED declarations = PyList_New(0);
    struct plant *plant = declarations ? PyMem_Malloc(sizeof *plant) : NULL;
    if (!plant)
        return PyErr_NoMemory();
    made.room = room;
    made.declarations = Py_NewRef(declarations);
    Py_INCREF(made.start);
    Py_INCREF(made.exchange);
    Py_INCREF(made.judge);
    *plant = made;
    options->plants = plant;
    struct flipsim_environment environment = {
        FLIPSIM_ENVIRONMENT_VERSION, sizeof(struct plant_state) + room, start,
        made.exchange == Py_None ? NULL : exchange, made.judge == Py_None ? NULL : judge};
    struct flipsim_error *error = NULL;
    flipsim_options_add_environment(options->handle, name, identity, &environment, plant, &error);
    return check_call(options, error) ? Py_NewRef(Py_None) : NULL;
}

void plants_free(struct plant *plants) {
    while (plants) {
        struct plant *next = plants->next;
        Py_DECREF(plants->start);
        Py_DECREF(plants->exchange);
        Py_DECREF(plants->judge);
        Py_DECREF(plants->declarations);
        PyMem_Free(plants);
        plants = next;
    }
}

static void *interface_of(const struct view *view) {
    if (!view->interface)
        PyErr_SetString(PyExc_ValueError, "it is valid only in the call that it was given to");
    return view->interface;
}

static bool declare(PyObject *names, const char *name, unsigned long number) {
    SCOPED value = PyLong_FromUnsignedLong(number);
    return value && PyDict_SetItemString(names, name, value) == 0;
}

// Returns -1 with an exception.
static long find_declared(PyObject *names, PyObject *name, const char *kind) {
    PyObject *number = PyDict_GetItemWithError(names, name);
    if (!number && !PyErr_Occurred())
        PyErr_Format(PyExc_LookupError, "declare %R in start(), with setup.%s(%R)", name, kind,
                     name);
    return number ? PyLong_AsLong(number) : -1;
}

static PyObject *setup_variable(struct view *view, PyObject *arguments) {
    const char *name;
    struct flipsim_setup *setup =
        PyArg_ParseTuple(arguments, "s", &name) ? interface_of(view) : NULL;
    if (!setup)
        return NULL;
    flipsim_variable variable = setup->variable(setup, name);
    bool is_float = setup->is_float(setup, variable);
    return declare(view->variables, name, 2UL * variable + is_float)
               ? Py_NewRef(is_float ? (PyObject *)&PyFloat_Type : (PyObject *)&PyLong_Type)
               : NULL;
}

static PyObject *setup_observation(struct view *view, PyObject *arguments, PyObject *keywords) {
    char *names[] = {(char[]){""}, (char[]){"each_loop"}, NULL};
    const char *name;
    int is_each_loop = false;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|$p", names, &name, &is_each_loop))
        return NULL;
    struct flipsim_setup *setup = interface_of(view);
    return setup && declare(view->observations, name,
                            setup->observation(setup, name,
                                               is_each_loop ? FLIPSIM_EACH_LOOP : FLIPSIM_AT_END))
               ? Py_NewRef(Py_None)
               : NULL;
}

struct variable {
    struct elements elements; // First, so that its calls can find the rest.
    const struct view *view;
    flipsim_variable handle;
    bool is_float;
};

static PyObject *get_element(const struct elements *elements, size_t index) {
    const struct variable *variable = (const struct variable *)elements;
    struct flipsim_target *target = interface_of(variable->view);
    if (!target)
        return NULL;
    double value = target->number(target, variable->handle, index);
    bool is_whole = !variable->is_float && isfinite(value) && value == floor(value);
    return is_whole ? PyLong_FromDouble(value) : PyFloat_FromDouble(value);
}

static bool set_element(const struct elements *elements, size_t index, PyObject *value) {
    const struct variable *variable = (const struct variable *)elements;
    double number = PyFloat_AsDouble(value);
    struct flipsim_target *target = PyErr_Occurred() ? NULL : interface_of(variable->view);
    if (target)
        target->set_number(target, variable->handle, index, number);
    return target != NULL;
}

static bool find_variable(const struct view *view, PyObject *key, struct variable *variable,
                          PyObject **element) {
    PyObject *name;
    long number = interface_of(view) && split_subscript(key, &name, element)
                      ? find_declared(view->variables, name, "variable")
                      : -1;
    struct flipsim_target *target = number < 0 ? NULL : interface_of(view);
    if (!target)
        return false;
    flipsim_variable handle = (flipsim_variable)(number / 2);
    *variable = (struct variable){
        {target->count(target, handle), get_element, set_element}, view, handle, number % 2};
    return true;
}

static PyObject *target_get(struct view *view, PyObject *key) {
    struct variable variable;
    PyObject *element;
    return find_variable(view, key, &variable, &element) ? elements_get(&variable.elements, element)
                                                         : NULL;
}

static int target_set(struct view *view, PyObject *key, PyObject *value) {
    struct variable variable;
    PyObject *element;
    if (!find_variable(view, key, &variable, &element))
        return -1;
    if (view->may_write)
        return elements_set(&variable.elements, element, value);
    PyErr_SetString(PyExc_TypeError, "judge() cannot change the program's variables");
    return -1;
}

static PyObject *target_observe(struct view *view, PyObject *arguments) {
    PyObject *name;
    double value;
    long handle = PyArg_ParseTuple(arguments, "Ud", &name, &value) && interface_of(view)
                      ? find_declared(view->observations, name, "observation")
                      : -1;
    struct flipsim_target *target = handle < 0 ? NULL : interface_of(view);
    if (!target)
        return NULL;
    target->observe(target, (flipsim_observation)handle, value);
    return Py_NewRef(Py_None);
}

static PyObject *target_loop(struct view *view, void *Py_UNUSED(closure)) {
    const struct flipsim_target *target = interface_of(view);
    return target ? PyLong_FromUnsignedLong(target->loop) : NULL;
}

static PyObject *target_seconds(struct view *view, void *Py_UNUSED(closure)) {
    const struct flipsim_target *target = interface_of(view);
    return target ? PyFloat_FromDouble(target->seconds) : NULL;
}

static PyMethodDef setup_methods[] = {
    METHOD("variable", setup_variable, METH_VARARGS),
    METHOD("observation", setup_observation, METH_VARARGS | METH_KEYWORDS),
    {0},
};
static PyType_Slot setup_slots[] = {SLOT(tp_methods, setup_methods), {0}};

static PyMethodDef target_methods[] = {METHOD("observe", target_observe, METH_VARARGS), {0}};
static PyGetSetDef target_attributes[] = {
    {"loop", .get = (getter)target_loop}, {"seconds", .get = (getter)target_seconds}, {0}};
static PyType_Slot target_slots[] = {
    SLOT(mp_subscript, target_get),
    SLOT(mp_ass_subscript, target_set),
    SLOT(tp_methods, target_methods),
    SLOT(tp_getset, target_attributes),
    {0},
};

#define VIEW_FLAGS (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION)
PyType_Spec setup_spec = {"flipsim.Setup", sizeof(struct view), 0, VIEW_FLAGS, setup_slots};
PyType_Spec target_spec = {"flipsim.Target", sizeof(struct view), 0, VIEW_FLAGS, target_slots};
