#include "base/options.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/number.h"

static void free_value(void *data) {
    struct option_value *option = data;
    g_free(option->name);
    g_free(option->text);
    g_free(option->digest);
    g_free(option->origin);
    g_bytes_unref(option->file);
    g_free(option);
}

struct options *options_new(void) {
    struct options *options = g_new0(struct options, 1);
    options->values = g_ptr_array_new_with_free_func(free_value);
    return options;
}

void options_free(struct options *options) {
    if (options)
        g_ptr_array_unref(options->values);
    g_free(options);
}

struct option_value *options_add(struct options *options, const char *name, const char *text) {
    struct option_value *option = g_new0(struct option_value, 1);
    option->name = g_strdup(name);
    option->text = g_strdup(text);
    g_ptr_array_add(options->values, option);
    return option;
}

void options_add_copy(struct options *options, const struct option_value *option) {
    struct option_value *copy = options_add(options, option->name, option->text);
    copy->file = option->file ? g_bytes_ref(option->file) : NULL;
    copy->path_start = option->path_start;
    copy->digest = g_strdup(option->digest);
    copy->origin = g_strdup(option->origin);
    copy->is_stored = option->is_stored;
}

struct option_value *options_find(const struct options *options, const char *name) {
    for (unsigned i = options->values->len; i-- > 0;) {
        struct option_value *option = options->values->pdata[i];
        if (g_str_equal(option->name, name))
            return option;
    }
    return NULL;
}

const char *options_text(const struct options *options, const char *name) {
    const struct option_value *option = options_find(options, name);
    return option ? option->text : NULL;
}

unsigned options_count(const struct options *options, const char *name) {
    unsigned count = 0;
    for (unsigned i = 0; i < options->values->len; i++)
        count += g_str_equal(((const struct option_value *)options->values->pdata[i])->name, name);
    return count;
}

bool option_blame(const struct option_value *option, GError **error) {
    enum { SHOWN = 60 };
    if (!g_str_equal(option->name, "program"))
        g_prefix_error(error, "--%s %.*s%s: ", option->name, SHOWN, option->text,
                       strlen(option->text) > SHOWN ? "..." : "");
    if (option->origin)
        g_prefix_error(error, "%s: ", option->origin);
    return false;
}

bool options_each(const struct options *options, const char *name, option_reader *read,
                  void *context, GError **error) {
    for (unsigned i = 0; i < options->values->len; i++) {
        struct option_value *option = options->values->pdata[i];
        if (g_str_equal(option->name, name) && !read(context, option, error))
            return option_blame(option, error);
    }
    return true;
}

bool options_last(const struct options *options, const char *name, option_reader *read,
                  void *context, GError **error) {
    struct option_value *option = options_find(options, name);
    return !option || read(context, option, error) || option_blame(option, error);
}

bool options_number(const struct options *options, const char *name, uint64_t least, uint64_t most,
                    uint64_t *number, GError **error) {
    const struct option_value *option = options_find(options, name);
    if (!option || (number_parse(option->text, number) && *number >= least && *number <= most))
        return true;
    error_set(error, ERROR_BAD_INPUT, "give a whole number from %" PRIu64 " to %" PRIu64, least,
              most);
    return option_blame(option, error);
}

bool options_share(const struct options *options, const char *name, double least, double most,
                   double *share, GError **error) {
    const struct option_value *option = options_find(options, name);
    if (!option)
        return true;
    char *rest;
    double number = g_ascii_strtod(option->text, &rest);
    bool has_sign = g_str_equal(rest + strspn(rest, " "), "%");
    *share = has_sign || number >= 1 ? number / 100 : number;
    if (rest != option->text && (has_sign || !*rest) && *share >= least && *share <= most)
        return true;
    error_set(error, ERROR_BAD_INPUT, "give from %g%% to %g%%", 100 * least, 100 * most);
    return option_blame(option, error);
}

bool options_choice(const struct options *options, const char *name, const char *const *choices,
                    unsigned *choice, GError **error) {
    const struct option_value *option = options_find(options, name);
    if (!option)
        return true;
    for (*choice = 0; choices[*choice]; ++*choice)
        if (g_ascii_strcasecmp(option->text, choices[*choice]) == 0)
            return true;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    error_set(error, ERROR_BAD_INPUT, "choose one of %s", list);
    return option_blame(option, error);
}

static bool check_size(const char *path, uint64_t size, GError **error) {
    return size <= OPTION_FILE_LIMIT ||
           refuse(error, "%s is larger than %d MB, the limit for an input file; check the path",
                  path, OPTION_FILE_LIMIT >> 20);
}

// Reads in pieces, so that a pipe works and an endless file is refused.
static bool read_stream(FILE *stream, const char *path, GByteArray *contents, GError **error) {
    uint8_t piece[1 << 16];
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && !check_size(path, (uint64_t)status.st_size, error))
        return false;
    while (!feof(stream) && !ferror(stream)) {
        size_t count = fread(piece, 1, sizeof piece, stream);
        if (!check_size(path, contents->len + count, error))
            return false;
        g_byte_array_append(contents, piece, (unsigned)count);
    }
    return !ferror(stream) ||
           refuse(error, "cannot read %s: %s; check the path", path, g_strerror(errno));
}

static bool read_file(const char *path, GBytes **bytes, GError **error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return refuse(error, "cannot open %s: %s; check the path", path, g_strerror(errno));
    g_autoptr(GByteArray) contents = g_byte_array_new();
    bool is_read = read_stream(stream, path, contents, error);
    (void)fclose(stream);
    if (is_read)
        *bytes = g_byte_array_free_to_bytes(g_steal_pointer(&contents));
    return is_read;
}

GBytes *option_file(struct option_value *option, const char *path, GError **error) {
    option->path_start = (size_t)(path - option->text);
    if (!option->file && option->is_stored)
        error_set(error, ERROR_BAD_INPUT, "the database lacks %s; run the campaign again", path);
    else if (!option->file)
        read_file(path, &option->file, error);
    return option->file;
}
