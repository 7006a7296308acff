// One experiment as a CSV or JSON record, with the columns of the SQL view `experiments`.
#include "metrics/explain/explanation.h"

#include "inject/campaign/campaign_facts.h"
#include "inject/model/site_location.h"
#include "metrics/golden/format_observations.h"

static bool is_one_bit(const struct site *site) {
    return site->strike_count == 0 ||
           (site->strike_count == 1 && __builtin_popcount(site->strikes[0].bits) == 1 &&
            site->strikes[0].duration == 0);
}

// Lists the bits as the SQL view `flips` does.
static json_t *flips_json(const struct site *site) {
    json_t *flips = json_array();
    for (unsigned i = 0; i < site->strike_count; i++) {
        const struct strike *strike = &site->strikes[i];
        json_auto_t *duration =
            strike->duration == NEVER ? json_null() : json_integer((json_int_t)strike->duration);
        for (uint32_t bits = strike->bits; bits; bits &= bits - 1)
            json_array_append_new(
                flips, json_pack("{si sI sI ss si sO}", "part", (int)i + 1, "time",
                                 (json_int_t)strike->time, "pc", (json_int_t)strike->pc, "location",
                                 strike->location.text, "bit",
                                 strike->bit_offset + __builtin_ctz(bits), "duration", duration));
    }
    return flips;
}

struct table *experiment_record_begin(const struct printer *out, const char *campaign,
                                      const struct experiment *experiment,
                                      const struct experiment_setup *setup) {
    const struct site *site = &experiment->site;
    const struct verdict *verdict = &experiment->verdict;
    bool is_detected = outcome_is_detection(experiment->kind.outcome);
    struct table *table = table_new(out, TABLE_RECORD);
    table_text(table_field(table, "campaign"), campaign);
    table_number_if(table_field(table, "id"), site->id != 0, site->id);
    table_number(table_field(table, "time"), site->time);
    table_word(table_field(table, "pc"), site->pc);
    table_text(table_field(table, "location"), site_location(site).text);
    table_number(table_field(table, "bit"), site->first_bit);
    table_number(table_field(table, "weight"), site->weight);
    table_text(table_field(table, "outcome"), outcome_name(experiment->kind.outcome));
    table_text(table_field(table, "detail"), experiment->kind.detail);
    table_number_if(table_field(table, "latency"), is_detected, verdict->time - site->time);
    table_number_if(table_field(table, "latency_cycles"), is_detected,
                    verdict->cycle - site->cycle);
    if (setup->system->map.has_protection)
        table_number(table_field(table, "hw_corrected"), verdict->is_hardware_corrected);
    g_autoptr(GArray) values =
        observations_of_run(setup->criteria->observer, experiment->observation_log, verdict->notes);
    if (!is_one_bit(site) || values->len > 0) {
        table_json(table_field(table, "flips"), flips_json(site));
        observed_add_json(table_field(table, "observations"), values, true);
    }
    g_autoptr(GPtrArray) outputs = criteria_output_names(setup->criteria);
    table_text(table_field(table, "board"), setup->system->board->name);
    table_json(table_field(table, "outputs"), text_list_json(outputs));
    return table;
}
