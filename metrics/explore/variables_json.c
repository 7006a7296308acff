// The tree of a program's variables, with their values.
#include "inject/observe/numeric_variable.h"
#include "metrics/explore/explore_json.h"
#include "metrics/explore/typed_values.h"

enum { PREVIEW_PARTS = 8, PREVIEW_BYTES = 16 };

static bool can_read(const struct machine *machine, struct span span) {
    return machine && map_holds(&machine->system->map, span.address, span.size);
}

static void append_number(GString *text, const struct variable_node *node,
                          struct machine *machine) {
    typed_value_append(text, node->number, memory_read_number(machine, node->span));
}

static void append_bytes(GString *text, struct span span, struct machine *machine) {
    uint8_t bytes[PREVIEW_BYTES];
    machine_read(machine, (struct span){span.address, MIN(span.size, PREVIEW_BYTES)}, bytes);
    for (unsigned i = 0; i < MIN(span.size, PREVIEW_BYTES); i++)
        g_string_append_printf(text, "%s%02x", i ? " " : "", bytes[i]);
    g_string_append(text, span.size > PREVIEW_BYTES ? " …" : "");
}

static void append_parts(GString *text, const GPtrArray *parts, struct machine *machine) {
    g_string_append_c(text, '{');
    for (unsigned i = 0; i < MIN(parts->len, PREVIEW_PARTS); i++) {
        const struct variable_node *part = parts->pdata[i];
        g_string_append(text, i ? ", " : "");
        if (part->number.bytes)
            append_number(text, part, machine);
        else
            g_string_append(text, "{…}");
    }
    g_string_append(text, parts->len > PREVIEW_PARTS ? ", …}" : "}");
}

static json_t *value_json(const struct variable_node *node, struct machine *machine) {
    if (!can_read(machine, node->span))
        return json_null();
    g_autoptr(GString) text = g_string_new(NULL);
    if (node->number.bytes)
        append_number(text, node, machine);
    else if (node->children->len)
        append_parts(text, node->children, machine);
    else
        append_bytes(text, node->span, machine);
    return json_string(text->str);
}

// `root` is the name of the whole variable, or NULL for a list of those.
// NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited.
static json_t *nodes_json(const GPtrArray *nodes, const char *root, struct machine *machine) {
    json_t *list = json_array();
    for (unsigned i = 0; i < nodes->len; i++) {
        const struct variable_node *node = nodes->pdata[i];
        char *location =
            root ? g_strdup_printf("%s+%u:%u", root, node->span.address - node->symbol->address,
                                   node->span.size)
                 : g_strdup(node->name);
        json_t *item =
            json_pack("{so so so so so so}", "name", shown_text_json(node->name), "location",
                      take_text_json(location), "type", shown_text_json(node->type), "address",
                      number_json(node->span.address), "size", number_json(node->span.size),
                      "value", value_json(node, machine));
        if (node->children->len)
            json_object_set_new(item, "children",
                                nodes_json(node->children, root ? root : node->name, machine));
        json_array_append_new(list, item);
    }
    return list;
}

json_t *variables_json(const struct program *program, struct machine *machine) {
    g_autoptr(GPtrArray) roots = variable_tree_new(program);
    return nodes_json(roots, NULL, machine);
}
