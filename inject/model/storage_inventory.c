#include "inject/model/storage_inventory.h"

#include "base/number.h"

// The fact of a part is its kind, its counts, its struck runs and its name, between semicolons.
#define STORAGE_FACT "storage"
enum { FIELD_KIND, FIELD_COUNTS, FIELD_RUNS, FIELD_NAME, FIELD_COUNT };

static const size_t count_offsets[] = {
    offsetof(struct storage_part, base),
    offsetof(struct storage_part, size),
    offsetof(struct storage_part, bits),
    offsetof(struct storage_part, target_bits),
    offsetof(struct storage_part, fault_positions),
    offsetof(struct storage_part, used_bits),
    offsetof(struct storage_part, struck_bits),
    offsetof(struct storage_part, code_bits),
    offsetof(struct storage_part, struck_code_bits),
};

const char *const storage_kind_names[STORAGE_KIND_COUNT + 1] = {"registers", "ram", "flash",
                                                                "cache", "devices"};

struct storage_inventory *storage_inventory_new(void) {
    struct storage_inventory *inventory = OBJECT_NEW(storage_inventory, 0);
    inventory->parts = OWN_LIST(inventory, g_free);
    return inventory;
}

struct storage_part *storage_inventory_add(struct storage_inventory *inventory,
                                           enum storage_kind kind, const char *name) {
    struct storage_part *part = g_new0(struct storage_part, 1);
    part->kind = kind;
    part->name = OWN(inventory, g_strdup(name), g_free);
    part->struck_runs = OWN_ARRAY(inventory, uint64_t);
    g_ptr_array_add(inventory->parts, part);
    return part;
}

static unsigned bits_in(uint32_t mask) {
    return (unsigned)__builtin_popcount(mask);
}

void storage_part_add_words(struct storage_part *part, uint64_t count, struct word_targets word) {
    part->bits += count * bits_in(word.existing);
    part->target_bits += count * bits_in(word.targets);
    part->fault_positions += count * bits_in(word.fault_positions);
}

static void extend_struck_run(struct storage_part *part, uint64_t first, uint64_t last) {
    GArray *runs = part->struck_runs;
    if (!part->is_in_struck_run)
        g_array_append_vals(runs, (uint64_t[]){first, last}, 2);
    g_array_index(runs, uint64_t, runs->len - 1) = last;
    part->is_in_struck_run = true;
}

void storage_part_add_use(struct storage_part *part, uint32_t index, struct word_use use) {
    uint32_t struck = use.used & use.struck;
    uint64_t start = (uint64_t)index * 32;
    part->used_bits += bits_in(use.used);
    part->struck_bits += bits_in(struck);
    part->code_bits += bits_in(use.fetched);
    part->struck_code_bits += bits_in(use.fetched & struck);
    if (!struck) {
        part->is_in_struck_run &= !use.used;
    } else if (struck == use.used) {
        extend_struck_run(part, start + (unsigned)__builtin_ctz(struck),
                          start + 31 - (unsigned)__builtin_clz(struck));
    } else {
        for (unsigned bit = 0; bit < 32; bit++)
            if (struck >> bit & 1)
                extend_struck_run(part, start + bit, start + bit);
            else if (use.used >> bit & 1)
                part->is_in_struck_run = false;
    }
}

// Where two runs meet, the later start is a used bit inside the other run, so both struck it.
bool storage_parts_overlap(const struct storage_part *a, const struct storage_part *b) {
    const uint64_t *left = (const uint64_t *)a->struck_runs->data;
    const uint64_t *right = (const uint64_t *)b->struck_runs->data;
    for (unsigned i = 0, k = 0; i < a->struck_runs->len && k < b->struck_runs->len;) {
        if (left[i + 1] < right[k])
            i += 2;
        else if (right[k + 1] < left[i])
            k += 2;
        else
            return true;
    }
    return false;
}

int storage_inventory_find(const struct storage_inventory *inventory, const struct site *site) {
    const char *name = site->register_name;
    int found = name ? 0 : -1;
    size_t longest = 0;
    for (unsigned i = 1; i < inventory->parts->len; i++) {
        const struct storage_part *part = inventory->parts->pdata[i];
        if (!name && site->address - part->base < part->size)
            return (int)i;
        size_t length = name && g_str_has_prefix(name, part->name) ? strlen(part->name) : 0;
        if (length > longest && (name[length] == '.' || name[length] == '[')) {
            found = (int)i;
            longest = length;
        }
    }
    return found;
}

static void append_numbers(GString *text, const uint64_t *numbers, size_t count) {
    g_string_append_c(text, ';');
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%" PRIu64, i ? " " : "", numbers[i]);
}

void storage_inventory_save(const struct storage_inventory *inventory, struct key_values *facts) {
    for (unsigned i = 0; i < inventory->parts->len; i++) {
        const struct storage_part *part = inventory->parts->pdata[i];
        uint64_t counts[G_N_ELEMENTS(count_offsets)];
        for (size_t k = 0; k < G_N_ELEMENTS(counts); k++)
            counts[k] = G_STRUCT_MEMBER(uint64_t, part, count_offsets[k]);
        g_autoptr(GString) text = g_string_new(storage_kind_names[part->kind]);
        append_numbers(text, counts, G_N_ELEMENTS(counts));
        append_numbers(text, (const uint64_t *)part->struck_runs->data, part->struck_runs->len);
        g_string_append_printf(text, ";%s", part->name);
        key_values_add(facts, STORAGE_FACT, text->str);
    }
}

static bool parse_numbers(const char *text, GArray *numbers) {
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    for (char **word = words; *word; word++) {
        uint64_t number;
        if (!number_parse(*word, &number))
            return false;
        g_array_append_val(numbers, number);
    }
    return true;
}

static bool is_consistent(const struct storage_part *part) {
    return part->struck_runs->len % 2 == 0 && part->target_bits <= part->bits &&
           part->fault_positions <= part->target_bits && part->used_bits <= part->bits &&
           part->struck_bits <= part->used_bits && part->code_bits <= part->used_bits &&
           part->struck_code_bits <= MIN(part->code_bits, part->struck_bits);
}

static bool load_part(struct storage_inventory *inventory, const char *fact) {
    g_auto(GStrv) fields = g_strsplit(fact, ";", FIELD_COUNT);
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(uint64_t));
    if (g_strv_length(fields) < FIELD_COUNT || !parse_numbers(fields[FIELD_COUNTS], counts) ||
        counts->len != G_N_ELEMENTS(count_offsets))
        return false;
    enum storage_kind kind = 0;
    while (kind < STORAGE_KIND_COUNT && !g_str_equal(storage_kind_names[kind], fields[FIELD_KIND]))
        kind++;
    if (kind == STORAGE_KIND_COUNT)
        return false;
    struct storage_part *part = storage_inventory_add(inventory, kind, fields[FIELD_NAME]);
    for (unsigned i = 0; i < counts->len; i++)
        G_STRUCT_MEMBER(uint64_t, part, count_offsets[i]) = g_array_index(counts, uint64_t, i);
    return parse_numbers(fields[FIELD_RUNS], part->struck_runs) && is_consistent(part);
}

struct storage_inventory *storage_inventory_load(const struct key_values *facts) {
    OWNED(storage_inventory) inventory = storage_inventory_new();
    g_autoptr(GPtrArray) texts = key_values_all(facts, STORAGE_FACT);
    for (unsigned i = 0; i < texts->len; i++)
        if (!load_part(inventory, texts->pdata[i]))
            return NULL;
    return texts->len ? g_steal_pointer(&inventory) : NULL;
}
