#include "base/options.h"

#include "base/file.h"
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

GPtrArray *options_texts(const struct options *options, const char *name) {
    GPtrArray *texts = g_ptr_array_new();
    for (unsigned i = 0; i < options->values->len; i++) {
        const struct option_value *option = options->values->pdata[i];
        if (g_str_equal(option->name, name))
            g_ptr_array_add(texts, option->text);
    }
    return texts;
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

const char *options_first(const struct options *options, const char *const *names) {
    while (*names && !options_find(options, *names))
        names++;
    return *names;
}

bool options_forbid(const struct options *options, const char *const *names, const char *why,
                    GError **error) {
    const char *name = options_first(options, names);
    if (!name)
        return true;
    error_set(error, ERROR_BAD_INPUT, "%s", why);
    return option_blame(options_find(options, name), error);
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
    if (!option || number_parse_share(option->text, least, most, share))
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

GBytes *option_file(struct option_value *option, const char *path, GError **error) {
    option->path_start = (size_t)(path - option->text);
    if (!option->file && option->is_stored)
        error_set(error, ERROR_BAD_INPUT, "the database lacks %s; run the campaign again", path);
    else if (!option->file)
        option->file = file_read(path, error);
    return option->file;
}
