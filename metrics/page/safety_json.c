// The page's failure rates and safety mechanisms.
#include "metrics/page/page_json.h"
#include "metrics/safety/safety_notes.h"

static json_t *estimate_json(struct estimate estimate) {
    return json_pack("{so so}", "value", number_json(estimate.value), "limits",
                     limits_json(estimate.limits));
}

static json_t *storage_json(const struct storage_row *row) {
    json_t *amounts = json_object();
    for (enum safety_amount amount = 0; amount < AMOUNT_COUNT; amount++)
        json_object_set_new(amounts, safety_amount_name(amount),
                            estimate_json(row->amounts[amount]));
    return json_pack("{so sb so so so so so}", "name", shown_text_json(row->title), "isInKind",
                     row->is_listed_in_kind, "bits", number_json(row->bits), "rate",
                     number_json(row->fit_per_mbit), "raw", number_json(row->raw_fit), "amounts",
                     amounts, "coverage", estimate_json(row->coverage));
}

static json_t *mechanism_json(const struct mechanism *mechanism) {
    return json_pack("{so ss? ss so so so so}", "name", shown_text_json(mechanism->name), "by",
                     mechanism_agent(mechanism), "effect", safety_amount_name(mechanism->effect),
                     "amount", estimate_json(mechanism->amount), "share",
                     estimate_json(mechanism->coverage), "inTime", number_json(mechanism->in_time),
                     "fromRead", number_json(mechanism->in_time_of_read));
}

static json_t *messages_json(const char *const *messages, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, message_json(messages[i]));
    return list;
}

json_t *safety_json(const struct safety_analysis *analysis) {
    if (!analysis)
        return json_null();
    json_t *storage = json_array(), *mechanisms = json_array(), *terms = json_array();
    for (unsigned i = 0; i < analysis->storage->len; i++)
        json_array_append_new(storage, storage_json(safety_row_at(analysis, i)));
    for (unsigned i = 0; i < analysis->mechanisms->len; i++)
        json_array_append_new(mechanisms, mechanism_json(safety_mechanism_at(analysis, i)));
    for (const enum safety_amount *amount = safety_classes; *amount != AMOUNT_COUNT; amount++) {
        const struct safety_term *term = safety_term_of(*amount);
        json_array_append_new(terms,
                              json_pack("[sss]", term->title, term->iso_26262, term->iec_61508));
    }
    g_autoptr(GPtrArray) notes = safety_notes(analysis);
    const struct storage_row *total = &analysis->total;
    return json_pack("{so ss so so so so so s[oo] so so so}", "pool",
                     shown_text_json(analysis->members->len > 1 ? analysis->name : NULL), "unit",
                     analysis->unit, "confidence",
                     analysis->confidence > 0 ? json_real(100 * analysis->confidence) : json_null(),
                     "ftti", analysis->ftti == NEVER ? json_null() : number_json(analysis->ftti),
                     "storage", storage, "total", storage_json(total), "mechanisms", mechanisms,
                     "metric", number_json(safety_single_point_metric(total, false)),
                     number_json(safety_single_point_metric(total, true)), "notes",
                     messages_json((const char *const *)notes->pdata, notes->len), "terms", terms,
                     "disclaimers",
                     messages_json(safety_disclaimers, g_strv_length((char **)safety_disclaimers)));
}
