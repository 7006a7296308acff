// The extension module flipsim._core: libflipsim's functions, for the Python package around it.
// It uses only the public header, and Python's stable ABI. _core.pyi lists what it offers.
#ifndef PYTHON_EXTENSION_BINDING_H
#define PYTHON_EXTENSION_BINDING_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>

#include "include/flipsim/flipsim.h"

static inline void release_reference(PyObject **reference) {
    Py_XDECREF(*reference);
}

// A new reference, or NULL, that is dropped at the end of its scope.
#define SCOPED __attribute__((cleanup(release_reference))) PyObject *

// Evaluates the statement while other threads run.
#define WITHOUT_GIL(statement)                      \
    do {                                            \
        PyThreadState *saved = PyEval_SaveThread(); \
        statement;                                  \
        PyEval_RestoreThread(saved);                \
    } while (0)

// Slots and method tables take every function as one type.
#define SLOT(name, function) \
    { Py_##name, (void *)(function) }
#define METHOD(name, function, flags) \
    { name, (PyCFunction)(void (*)(void))(function), flags, NULL }

extern PyTypeObject *options_type, *setup_type, *target_type;
extern PyType_Spec options_spec, setup_spec, target_spec, machine_spec;

// The options of one call or one machine, with what their callbacks leave for it.
struct options {
    PyObject base;
    struct flipsim_options *handle;
    struct plant *plants;
    PyObject *warnings;                 // A list.
    PyObject *type, *value, *traceback; // The first exception of a callback, or NULL.
};

// Takes the exception that is set, as the library's C code is still to return.
void options_keep_exception(struct options *options);
// Whether all went well. If not, it raises a callback's exception or else the error, which it
// frees. Either argument may be NULL.
bool check_call(struct options *options, struct flipsim_error *error);
// Runs the last slot of a type that has no other base than `object`.
void free_instance(PyObject *instance, void (*free_memory)(void *));

PyObject *options_add_environment(struct options *options, PyObject *arguments);
void plants_free(struct plant *plants);
bool plants_init(void);

// Splits the subscript NAME or (NAME, ELEMENT). The name is borrowed, and the element may be NULL.
bool split_subscript(PyObject *key, PyObject **name, PyObject **element);

// The numbers of a variable, as its subscript reads and writes them: one alone, or else a list.
struct elements {
    size_t count;
    PyObject *(*get)(const struct elements *elements, size_t index);
    bool (*set)(const struct elements *elements, size_t index, PyObject *value);
};
PyObject *elements_get(const struct elements *elements, PyObject *element);
int elements_set(const struct elements *elements, PyObject *element, PyObject *value);

// Gives a list of byte strings as C does, or raises. Free it with PyMem_Free, before the tuple.
const char **text_list(PyObject *tuple);
PyObject *describe_campaigns(const struct flipsim_results *results);
PyObject *read_campaigns(PyObject *module, PyObject *arguments);
PyObject *read_experiments(PyObject *module, PyObject *arguments);

#endif
