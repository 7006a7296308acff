// The subscripts by which a machine and an environment's target reach variables.
#include "python/extension/binding.h"

bool split_subscript(PyObject *key, PyObject **name, PyObject **element) {
    *name = key;
    *element = NULL;
    if (PyUnicode_CheckExact(key))
        return true;
    if (PyTuple_Check(key) && PyTuple_Size(key) == 2) {
        *name = PyTuple_GetItem(key, 0);
        *element = PyTuple_GetItem(key, 1);
    }
    if (PyUnicode_Check(*name))
        return true;
    PyErr_Format(PyExc_TypeError, "give a name, or a name and an index, and not %R", key);
    return false;
}

static bool read_index(PyObject *element, size_t count, size_t *index) {
    Py_ssize_t given = PyNumber_AsSsize_t(element, PyExc_IndexError);
    if (given == -1 && PyErr_Occurred())
        return false;
    *index = (size_t)given + (given < 0 ? count : 0);
    if (*index >= count)
        PyErr_Format(PyExc_IndexError, "there is no element %zd among %zu", given, count);
    return *index < count;
}

PyObject *elements_get(const struct elements *elements, PyObject *element) {
    size_t index = 0;
    if (element && !read_index(element, elements->count, &index))
        return NULL;
    if (element || elements->count == 1)
        return elements->get(elements, index);
    SCOPED list = PyList_New(0);
    for (; list && index < elements->count; index++) {
        SCOPED number = elements->get(elements, index);
        if (!number || PyList_Append(list, number) != 0)
            return NULL;
    }
    return Py_XNewRef(list);
}

static bool set_all(const struct elements *elements, PyObject *value) {
    SCOPED numbers = PySequence_Tuple(value);
    if (!numbers)
        return false;
    if ((size_t)PyTuple_Size(numbers) != elements->count) {
        PyErr_Format(PyExc_ValueError, "give %zu numbers, and not %zd", elements->count,
                     PyTuple_Size(numbers));
        return false;
    }
    for (size_t i = 0; i < elements->count; i++)
        if (!elements->set(elements, i, PyTuple_GetItem(numbers, (Py_ssize_t)i)))
            return false;
    return true;
}

int elements_set(const struct elements *elements, PyObject *element, PyObject *value) {
    size_t index = 0;
    if (!value) {
        PyErr_SetString(PyExc_TypeError, "a variable cannot be deleted");
        return -1;
    }
    if (element && !read_index(element, elements->count, &index))
        return -1;
    bool is_one = element || (elements->count == 1 && !PyList_Check(value));
    return (is_one ? elements->set(elements, index, value) : set_all(elements, value)) ? 0 : -1;
}
