#include "metrics/safety/failure_rates.h"

#include <math.h>

#include "base/text.h"

// One upset per bit in every hour. Far below this, a run no longer has at most one fault.
#define HIGHEST_RATE 1e15

bool fit_parse(const char *text, double *fit) {
    *fit = g_ascii_strtod(text, NULL);
    return g_regex_match_simple("^ *(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)? *(FIT(/Mbit)?)? *$", text,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static double rate_named(const struct failure_rates *rates, const char *name) {
    for (unsigned i = 0; i < rates->list->len; i++) {
        const struct failure_rate *rate = &g_array_index(rates->list, struct failure_rate, i);
        if (g_ascii_strcasecmp(rate->name, name) == 0)
            return rate->fit_per_mbit;
    }
    return NAN;
}

static bool read_rate(struct failure_rates *rates, const struct setting *setting, char *text,
                      GError **error) {
    char *equals = strchr(text, '=');
    if (!equals && g_ascii_isdigit(*text) && strchr(setting->text, '='))
        return refuse(error, "a comma separates rates; write a number like 1200 or 0.5");
    if (!equals || equals == text)
        return refuse(error, "give a kind of storage and its FIT per Mbit, as in ram=100");
    *equals = '\0';
    struct failure_rate rate = {OWN(rates, g_strdup(g_strstrip(text)), g_free), 0, setting};
    const char *number = g_strstrip(equals + 1);
    if (*number == '-')
        return refuse(error, "the rate of %s is negative; give 0 or more", rate.name);
    if (!fit_parse(number, &rate.fit_per_mbit))
        return refuse(error,
                      "'%s' is not a number; give the FIT per Mbit of %s, like 100 or 2.5e-3",
                      number, rate.name);
    if (rate.fit_per_mbit > HIGHEST_RATE)
        return refuse(error, "the rate of %s is over one upset per bit and hour; give FIT per Mbit",
                      rate.name);
    if (!isnan(rate_named(rates, rate.name)))
        return refuse(error, "%s has two rates; give one", rate.name);
    g_array_append_val(rates->list, rate);
    return true;
}

static bool read_rates(void *rates, struct setting *setting, GError **error) {
    g_auto(GStrv) items = g_strsplit(setting->text, ",", 0);
    for (char **item = items; *item; item++)
        if ((*g_strstrip(*item) || item == items) && !read_rate(rates, setting, *item, error))
            return false;
    return items[0] || read_rate(rates, setting, setting->text, error);
}

struct failure_rates *failure_rates_read(struct setting_list settings, GError **error) {
    OWNED(failure_rates) rates = OBJECT_NEW(failure_rates, 0);
    rates->list = OWN_ARRAY(rates, struct failure_rate);
    return settings_resolve(settings, read_rates, rates, error) ? g_steal_pointer(&rates) : NULL;
}

static gboolean are_same_names(const void *a, const void *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

bool failure_rates_check_names(const struct failure_rates *rates,
                               const struct storage_inventory *inventory, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *kind = storage_kind_names; *kind; kind++)
        g_ptr_array_add(names, (char *)*kind);
    for (unsigned i = 0; i < inventory->parts->len; i++) {
        const struct storage_part *part = inventory->parts->pdata[i];
        if (!g_ptr_array_find_with_equal_func(names, part->name, are_same_names, NULL))
            g_ptr_array_add(names, part->name);
    }
    for (unsigned i = 0; i < rates->list->len; i++) {
        const struct failure_rate *rate = &g_array_index(rates->list, struct failure_rate, i);
        if (g_ptr_array_find_with_equal_func(names, rate->name, are_same_names, NULL))
            continue;
        g_autofree char *list = text_join(names, ", ");
        return refuse(error, "there is no storage '%s'; name one of %s", rate->name, list) ||
               prefix_error_with_setting(rate->setting, error);
    }
    for (unsigned i = 0; i < inventory->parts->len; i++)
        if (!isnan(failure_rate_of_part(rates, inventory->parts->pdata[i])))
            return true;
    return refuse(error, "the simulated machine has none of the storage that `rate` names; give "
                         "one for registers or ram");
}

double failure_rate_of_kind(const struct failure_rates *rates, enum storage_kind kind) {
    return rate_named(rates, storage_kind_names[kind]);
}

// The name of a kind always means the kind, even where a region of another kind has that name.
double failure_rate_of_part(const struct failure_rates *rates, const struct storage_part *part) {
    g_autofree char *name = g_ascii_strdown(part->name, -1);
    double own = g_strv_contains(storage_kind_names, name) ? NAN : rate_named(rates, name);
    return isnan(own) ? failure_rate_of_kind(rates, part->kind) : own;
}
