// Reads stored campaigns, and their rows straight into the caller's arrays.
#include "python/extension/binding.h"

enum { COLUMN_LIMIT = 64, BATCHES_BETWEEN_SIGNALS = 128, SPARE_ROWS = 1 << 22 };

const char **text_list(PyObject *tuple) {
    Py_ssize_t count = PyTuple_Size(tuple);
    const char **list = count < 0 ? NULL : PyMem_Calloc((size_t)count + 1, sizeof *list);
    for (Py_ssize_t i = 0; list && i < count && !PyErr_Occurred(); i++)
        PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), (char **)&list[i], NULL);
    if (list && !PyErr_Occurred())
        return list;
    PyMem_Free(list);
    return PyErr_Occurred() ? NULL : (const char **)PyErr_NoMemory();
}

static struct flipsim_results *open_results(const char *database, PyObject *patterns) {
    const char **list = text_list(patterns);
    struct flipsim_results *results = NULL;
    struct flipsim_error *error = NULL;
    if (list)
        WITHOUT_GIL(results = flipsim_results_open(database, list, &error));
    PyMem_Free(list);
    check_call(NULL, error);
    return results;
}

PyObject *describe_campaigns(const struct flipsim_results *results) {
    SCOPED list = PyList_New(0);
    for (size_t i = 0; list && flipsim_results_campaign(results, i); i++) {
        const struct flipsim_stored_campaign *campaign = flipsim_results_campaign(results, i);
        SCOPED row = Py_BuildValue("(yy)", campaign->database, campaign->name);
        if (!row || PyList_Append(list, row) != 0)
            return NULL;
    }
    return Py_XNewRef(list);
}

PyObject *read_campaigns(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *database;
    PyObject *patterns;
    struct flipsim_results *results = PyArg_ParseTuple(arguments, "yO", &database, &patterns)
                                          ? open_results(database, patterns)
                                          : NULL;
    PyObject *list = results ? describe_campaigns(results) : NULL;
    flipsim_results_close(results);
    return list;
}

struct destination {
    Py_buffer array;   // Of int64, or for texts of int32. Its `obj` is NULL if it is not wanted.
    PyObject *texts;   // The caller's list, which gets the texts that are used.
    int32_t *codes;    // By the library's index: one more than that in the list, or 0.
    size_t code_count; // The room in `codes`.
};

struct reading {
    PyObject *allocate;
    PyThreadState *thread; // Set while the GIL is released.
    size_t rows, capacity, batches;
    struct destination columns[COLUMN_LIMIT];
};

static void hold_gil(struct reading *reading) {
    if (reading->thread)
        PyEval_RestoreThread(reading->thread);
    reading->thread = NULL;
}

static bool allocate(struct reading *reading, struct destination *destination,
                     const struct flipsim_column *column) {
    hold_gil(reading);
    destination->texts = column->is_text ? PyList_New(0) : Py_NewRef(Py_None);
    SCOPED array = PyObject_CallFunction(reading->allocate, "snO", column->name,
                                         (Py_ssize_t)reading->capacity, destination->texts);
    if (!array || array == Py_None)
        return array != NULL;
    if (PyObject_GetBuffer(array, &destination->array, PyBUF_WRITABLE) != 0)
        return false;
    size_t size = column->is_text ? sizeof(int32_t) : sizeof(int64_t);
    if ((size_t)destination->array.len / size < reading->capacity)
        PyErr_SetString(PyExc_ValueError, "the array is too short");
    return !PyErr_Occurred();
}

static bool add_text(struct reading *reading, struct destination *destination,
                     const struct flipsim_column *column, size_t index) {
    hold_gil(reading);
    if (index >= destination->code_count) {
        size_t count = 2 * column->text_count, known = destination->code_count;
        int32_t *codes = PyMem_Realloc(destination->codes, count * sizeof *codes);
        if (!codes)
            return PyErr_NoMemory();
        memset(codes + known, 0, (count - known) * sizeof *codes);
        destination->codes = codes;
        destination->code_count = count;
    }
    const char *bytes = column->texts[index];
    SCOPED text = PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)strlen(bytes), "backslashreplace");
    destination->codes[index] = (int32_t)PyList_Size(destination->texts) + 1;
    return text && PyList_Append(destination->texts, text) == 0;
}

static bool copy_codes(struct reading *reading, struct destination *destination,
                       const struct flipsim_column *column, size_t rows) {
    int32_t *codes = (int32_t *)destination->array.buf + reading->rows;
    for (size_t row = 0; row < rows; row++) {
        size_t index = (size_t)column->values[row];
        bool is_null = column->values[row] == FLIPSIM_NULL;
        if (!is_null && (index >= destination->code_count || !destination->codes[index]) &&
            !add_text(reading, destination, column, index))
            return false;
        codes[row] = is_null ? -1 : destination->codes[index] - 1;
    }
    return true;
}

static bool copy_column(struct reading *reading, struct destination *destination,
                        const struct flipsim_column *column, size_t rows) {
    if (reading->batches == 0 && !allocate(reading, destination, column))
        return false;
    if (!destination->array.obj)
        return true;
    if (column->is_text)
        return copy_codes(reading, destination, column, rows);
    memcpy((int64_t *)destination->array.buf + reading->rows, column->values,
           rows * sizeof(int64_t));
    return true;
}

static bool copy_batch(void *context, const struct flipsim_column *const *columns, size_t rows) {
    struct reading *reading = context;
    if (rows > reading->capacity - reading->rows) {
        hold_gil(reading);
        PyErr_SetString(PyExc_RuntimeError, "the campaign grew too fast to be read; try again");
        return false;
    }
    for (size_t i = 0; i < COLUMN_LIMIT && columns[i]; i++)
        if (!copy_column(reading, &reading->columns[i], columns[i], rows))
            return false;
    reading->rows += rows;
    if (++reading->batches % BATCHES_BETWEEN_SIGNALS == 0)
        hold_gil(reading);
    if (reading->thread)
        return true;
    if (PyErr_CheckSignals() != 0)
        return false;
    reading->thread = PyEval_SaveThread();
    return true;
}

// A campaign that is running goes on adding rows. Room that stays untouched takes no memory.
static size_t count_room(const struct flipsim_results *results) {
    size_t stored = 0, planned = 0;
    for (size_t i = 0; flipsim_results_campaign(results, i); i++) {
        stored += flipsim_results_campaign(results, i)->faults;
        planned += flipsim_results_campaign(results, i)->planned;
    }
    return planned < 2 * stored + SPARE_ROWS ? planned : 2 * stored + SPARE_ROWS;
}

PyObject *read_experiments(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *database;
    PyObject *names;
    struct reading reading = {0};
    struct flipsim_error *error = NULL;
    struct flipsim_results *results =
        PyArg_ParseTuple(arguments, "yOO", &database, &names, &reading.allocate)
            ? open_results(database, names)
            : NULL;
    if (!results)
        return NULL;
    reading.capacity = count_room(results);
    reading.thread = PyEval_SaveThread();
    flipsim_results_experiments(results, copy_batch, &reading, &error);
    flipsim_results_close(results);
    hold_gil(&reading);
    for (size_t i = 0; i < COLUMN_LIMIT; i++) {
        PyBuffer_Release(&reading.columns[i].array);
        Py_XDECREF(reading.columns[i].texts);
        PyMem_Free(reading.columns[i].codes);
    }
    return check_call(NULL, error) ? PyLong_FromSize_t(reading.rows) : NULL;
}
