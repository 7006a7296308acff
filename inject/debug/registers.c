#include "inject/debug/registers.h"

static void add_register(GArray *registers, const struct arch *arch, const struct gdb_run *run,
                         const char *names) {
    g_auto(GStrv) pair = g_strsplit(names, "=", 2);
    const char *ours = pair[1] ? pair[1] : pair[0];
    struct gdb_register added = {.run = run};
    g_strlcpy(added.name, pair[0], sizeof added.name);
    added.info =
        g_str_equal(ours, pc_register.name) ? &pc_register : arch_register_named(arch, ours);
    added.bytes = added.info ? 4U * added.info->words : 4;
    g_array_append_val(registers, added);
}

GArray *gdb_registers_list(const struct arch *arch) {
    GArray *registers = g_array_new(false, false, sizeof(struct gdb_register));
    for (const struct gdb_run *run = arch->gdb->runs; run->feature; run++) {
        g_auto(GStrv) names = g_strsplit(run->names, " ", 0);
        for (char **name = names; *name; name++)
            add_register(registers, arch, run, *name);
    }
    return registers;
}

static void describe_feature(GString *xml, const GArray *registers, const char *feature) {
    g_string_append_printf(xml, "<feature name=\"%s\">\n", feature);
    for (unsigned number = 0; number < registers->len; number++) {
        const struct gdb_register *listed = &g_array_index(registers, struct gdb_register, number);
        if (listed->run->feature == feature)
            g_string_append_printf(
                xml, "<reg name=\"%s\" bitsize=\"%u\" regnum=\"%u\" type=\"%s\"/>\n", listed->name,
                8 * listed->bytes, number, listed->run->type ? listed->run->type : "uint32");
    }
    g_string_append(xml, "</feature>\n");
}

char *gdb_registers_describe(const struct arch *arch, const GArray *registers) {
    GString *xml = g_string_new("<?xml version=\"1.0\"?>\n<target version=\"1.0\">\n");
    g_string_append_printf(xml, "<architecture>%s</architecture>\n<osabi>none</osabi>\n",
                           arch->gdb->architecture);
    g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
    for (const struct gdb_run *run = arch->gdb->runs; run->feature; run++)
        if (g_hash_table_add(described, (void *)run->feature))
            describe_feature(xml, registers, run->feature);
    return g_string_free(g_string_append(xml, "</target>\n"), false);
}

unsigned gdb_word_offset(const struct arch *arch, const struct register_info *info,
                         uint32_t place) {
    unsigned word = place - info->slot;
    return 4 * (arch->big_endian ? info->words - 1 - word : word);
}

uint32_t word_from_bytes(const struct arch *arch, const uint8_t bytes[4]) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return arch->big_endian ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
}

void word_to_bytes(const struct arch *arch, uint32_t word, uint8_t bytes[4]) {
    word = arch->big_endian ? GUINT32_TO_BE(word) : GUINT32_TO_LE(word);
    memcpy(bytes, &word, sizeof word);
}
