// The type Options, and the errors and warnings of a call.
#include "python/extension/binding.h"

PyTypeObject *options_type;

void options_keep_exception(struct options *options) {
    if (options->type)
        PyErr_Clear();
    else
        PyErr_Fetch(&options->type, &options->value, &options->traceback);
}

static void raise_error(const struct flipsim_error *error) {
    SCOPED errors = PyImport_ImportModule("flipsim._errors");
    SCOPED exception = errors ? PyObject_CallMethod(errors, "from_library", "iyz", (int)error->code,
                                                    error->message, error->option)
                              : NULL;
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
}

bool check_call(struct options *options, struct flipsim_error *error) {
    if (options && options->type) {
        PyErr_Restore(options->type, options->value, options->traceback);
        options->type = options->value = options->traceback = NULL;
    } else if (error && !PyErr_Occurred()) {
        raise_error(error);
    }
    flipsim_error_free(error);
    return !PyErr_Occurred();
}

void free_instance(PyObject *instance, void (*free_memory)(void *)) {
    PyObject *type = (PyObject *)Py_TYPE(instance);
    free_memory(instance);
    Py_DECREF(type);
}

static void keep_warning(void *context, const char *message) {
    struct options *options = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *text = PyBytes_FromString(message);
    if (!text || PyList_Append(options->warnings, text) != 0)
        options_keep_exception(options);
    Py_XDECREF(text);
    PyGILState_Release(gil);
}

static PyObject *options_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(names)) {
    int command;
    PyObject *warnings;
    if (!PyArg_ParseTuple(arguments, "iO!", &command, &PyList_Type, &warnings))
        return NULL;
    struct flipsim_options *handle = flipsim_options_new((enum flipsim_command)command);
    if (!handle)
        return PyErr_Format(PyExc_ValueError, "there is no command %d", command);
    struct options *options = (struct options *)PyType_GenericAlloc(type, 0);
    if (!options) {
        flipsim_options_free(handle);
        return NULL;
    }
    options->handle = handle;
    options->warnings = Py_NewRef(warnings);
    flipsim_options_on_warning(handle, keep_warning, options);
    return &options->base;
}

static void options_dealloc(struct options *options) {
    flipsim_options_free(options->handle);
    plants_free(options->plants);
    Py_XDECREF(options->warnings);
    Py_XDECREF(options->type);
    Py_XDECREF(options->value);
    Py_XDECREF(options->traceback);
    free_instance(&options->base, PyObject_Free);
}

static PyObject *options_set(struct options *options, PyObject *arguments) {
    const char *name, *value = NULL;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "s|y", &name, &value))
        return NULL;
    flipsim_options_set(options->handle, name, value, &error);
    return check_call(options, error) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *describe_option(const struct flipsim_option *option) {
    SCOPED choices = PyList_New(0);
    for (const char *const *choice = option->choices; choices && choice && *choice; choice++) {
        SCOPED word = PyUnicode_FromString(*choice);
        if (!word || PyList_Append(choices, word) != 0)
            return NULL;
    }
    return Py_BuildValue("(sszzOiNN)", option->name, option->help, option->argument,
                         option->default_value, choices, (int)option->type,
                         PyBool_FromLong(option->repeats), PyBool_FromLong(option->takes_pairs));
}

static PyObject *options_describe(struct options *options, PyObject *Py_UNUSED(nothing)) {
    SCOPED list = PyList_New(0);
    for (size_t i = 0; list && flipsim_options_describe(options->handle, i); i++) {
        SCOPED row = describe_option(flipsim_options_describe(options->handle, i));
        if (!row || PyList_Append(list, row) != 0)
            return NULL;
    }
    return Py_XNewRef(list);
}

static PyMethodDef methods[] = {
    METHOD("set", options_set, METH_VARARGS),
    METHOD("add_environment", options_add_environment, METH_VARARGS),
    METHOD("describe", options_describe, METH_NOARGS),
    {0},
};

static PyType_Slot slots[] = {
    SLOT(tp_new, options_new), SLOT(tp_dealloc, options_dealloc), SLOT(tp_methods, methods), {0}};

PyType_Spec options_spec = {"flipsim._core.Options", sizeof(struct options), 0, Py_TPFLAGS_DEFAULT,
                            slots};
