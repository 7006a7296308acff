// The module, and its functions for campaigns and single faults. Each releases the GIL.
#include "python/extension/binding.h"

struct watch {
    struct options *options;
    PyObject *function;
};

static bool tell_progress(const struct watch *watch, const struct flipsim_progress *progress) {
    SCOPED outcomes = PyDict_New();
    for (enum flipsim_outcome i = 0; outcomes && i < FLIPSIM_OUTCOME_COUNT; i++) {
        SCOPED count = PyLong_FromUnsignedLongLong(progress->outcomes[i]);
        if (!count || PyDict_SetItemString(outcomes, flipsim_outcome_name(i), count) != 0)
            return false;
    }
    SCOPED result = PyObject_CallFunction(
        watch->function, "yIIKKKdO", progress->campaign ? progress->campaign : "", progress->index,
        progress->count, (unsigned long long)progress->planned,
        (unsigned long long)progress->resumed, (unsigned long long)progress->done,
        progress->seconds_left, outcomes);
    return result == Py_True;
}

static bool watch_campaign(void *context, const struct flipsim_progress *progress) {
    const struct watch *watch = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    bool goes_on = tell_progress(watch, progress);
    if (PyErr_Occurred())
        options_keep_exception(watch->options);
    PyGILState_Release(gil);
    return goes_on;
}

static PyObject *campaign(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *program;
    struct watch watch;
    struct flipsim_results *results = NULL;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "yO!O", &program, options_type, &watch.options,
                          &watch.function))
        return NULL;
    WITHOUT_GIL(flipsim_campaign(program, watch.options->handle, NULL, watch_campaign, &watch,
                                 &results, &error));
    PyObject *list = check_call(watch.options, error) ? describe_campaigns(results) : NULL;
    flipsim_results_close(results);
    return list;
}

static PyObject *estimate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *program;
    struct options *options;
    uint64_t faults, bytes;
    double seconds;
    struct flipsim_error *error = NULL;
    if (!PyArg_ParseTuple(arguments, "yO!", &program, options_type, &options))
        return NULL;
    WITHOUT_GIL(flipsim_estimate(program, options->handle, &faults, &seconds, &bytes, &error));
    return check_call(options, error) ? Py_BuildValue("(KdK)", (unsigned long long)faults, seconds,
                                                      (unsigned long long)bytes)
                                      : NULL;
}

static void run_command(enum flipsim_command command, const char *operand, const char *const *ids,
                        const struct flipsim_options *options, FILE *out,
                        struct flipsim_error **error) {
    if (command == FLIPSIM_INJECT)
        flipsim_inject(operand, options, out, NULL, error);
    else if (command == FLIPSIM_REPLAY)
        flipsim_replay(operand, ids, options, out, error);
    else
        flipsim_report(operand, options, out, error);
}

// Returns what inject, replay or report prints.
static PyObject *output_of(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int command;
    const char *operand;
    PyObject *words;
    struct options *options;
    const char **ids =
        PyArg_ParseTuple(arguments, "iyOO!", &command, &operand, &words, options_type, &options)
            ? text_list(words)
            : NULL;
    if (!ids)
        return NULL;
    char *text = NULL;
    size_t size = 0;
    struct flipsim_error *error = NULL;
    FILE *out = open_memstream(&text, &size);
    if (out)
        WITHOUT_GIL(
            run_command((enum flipsim_command)command, operand, ids, options->handle, out, &error));
    bool is_whole = out && !ferror(out);
    if ((out && fclose(out) != 0) || !is_whole)
        PyErr_NoMemory();
    PyObject *output =
        check_call(options, error) ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)size, "replace") : NULL;
    free(text);
    PyMem_Free(ids);
    return output;
}

static PyMethodDef functions[] = {
    METHOD("campaign", campaign, METH_VARARGS),
    METHOD("estimate", estimate, METH_VARARGS),
    METHOD("output_of", output_of, METH_VARARGS),
    METHOD("campaigns", read_campaigns, METH_VARARGS),
    METHOD("experiments", read_experiments, METH_VARARGS),
    {0},
};

static PyTypeObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyTypeObject *type = PyErr_Occurred() ? NULL : (PyTypeObject *)PyType_FromSpec(spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

#define CONSTANT(name) \
    { #name, FLIPSIM_##name }

static bool add_constants(PyObject *module) {
    static const struct {
        const char *name;
        long value;
    } constants[] = {
        CONSTANT(RUN),      CONSTANT(INJECT),    CONSTANT(CAMPAIGN),    CONSTANT(REPORT),
        CONSTANT(REPLAY),   CONSTANT(SWITCH),    CONSTANT(COUNT),       CONSTANT(SHARE),
        CONSTANT(CHOICE),   CONSTANT(TEXT),      CONSTANT(INSTRUCTION), CONSTANT(LOAD),
        CONSTANT(STORE),    CONSTANT(BAD_INPUT), CONSTANT(STOPPED),     CONSTANT(NO_RULING),
        CONSTANT(DETECTED), CONSTANT(FAILED),    CONSTANT(ACCEPTED),    CONSTANT(STATE_LIMIT),
    };
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0)
            return false;
    return PyModule_AddStringConstant(module, "VERSION", flipsim_version()) == 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): Python looks for this name.
PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "flipsim._core", .m_size = -1,
                                     .m_methods = functions};
    SCOPED module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    options_type = add_type(module, &options_spec);
    setup_type = add_type(module, &setup_spec);
    target_type = add_type(module, &target_spec);
    return add_type(module, &machine_spec) && add_constants(module) && plants_init()
               ? Py_NewRef(module)
               : NULL;
}
