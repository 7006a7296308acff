#include "inject/sampling/sample_seed.h"

#include <elf.h>

#include "base/permutation.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
    return scramble(scramble(hash) + value);
}

static uint64_t mix_bytes(uint64_t hash, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = mix(hash, bytes[i]);
    return mix(hash, size);
}

// Words are hashed by address and summed, so the order in which they are visited does not matter.
static uint64_t hash_word(const struct system *system, uint32_t slot, uint32_t value) {
    uint32_t address = slot < system->map.memory_end ? map_address(&system->map, slot) : slot;
    return scramble((uint64_t)address << 32 | value);
}

static uint64_t hash_image(const struct system *system, uint32_t first_slot, uint32_t bytes) {
    uint64_t sum = 0;
    for (uint32_t slot = first_slot; slot < first_slot + bytes / sizeof(uint32_t); slot++)
        sum += system->image[slot] ? hash_word(system, slot, system->image[slot]) : 0;
    return sum;
}

static uint64_t hash_span(const struct system *system, uint32_t address, uint32_t bytes) {
    uint64_t sum = 0;
    if (map_holds(&system->map, address, bytes))
        for (uint32_t word = 0; word < bytes / 4; word++)
            sum += hash_image(system, map_slot(&system->map, address + 4 * word), 4);
    return sum;
}

// The ELF header and the build ID may be loaded too. They are left out, as they change with the
// paths in the debug information.
static uint64_t hash_loaded_memory(const struct system *system) {
    const struct program *program = system->program;
    uint64_t sum = 0;
    for (unsigned i = 0; i < system->loaded_pages->len; i++)
        sum += hash_image(system, g_array_index(system->loaded_pages, uint32_t, i), PAGE_BYTES);
    for (unsigned i = 0; i < program->segments->len; i++) {
        const struct segment *segment = &g_array_index(program->segments, struct segment, i);
        if (segment->bytes == g_bytes_get_data(program->file, NULL))
            sum -= hash_span(system, segment->load_address,
                             MIN(segment->file_size, sizeof(Elf32_Ehdr)));
    }
    for (unsigned i = 0; i < program->sections->len; i++) {
        const struct section *section = &g_array_index(program->sections, struct section, i);
        if (section->is_allocated && g_str_has_prefix(section->name, ".note"))
            sum -= hash_span(system, section->address, section->size);
    }
    return sum;
}

static uint64_t hash_changed_memory(const struct machine *golden) {
    const struct checkpoint *start = &golden->checkpoints[CHECKPOINT_OUTER];
    uint64_t sum = 0;
    for (const struct saved_line *line = start->lines; line < start->lines + start->count; line++)
        for (uint32_t slot = line->first_slot; slot < line->first_slot + LINE_WORDS; slot++)
            if (golden->words[slot] != golden->system->image[slot])
                sum += hash_word(golden->system, slot, golden->words[slot]);
    return sum;
}

static uint64_t mix_start(uint64_t hash, const struct system *system) {
    size_t size;
    const uint8_t *input = g_bytes_get_data(system->input, &size);
    hash = mix_bytes(mix(hash, hash_loaded_memory(system)), input, size);
    uint64_t patches = 0;
    for (unsigned i = 0; i < system->late_patches->len; i++) {
        const struct patch *patch = &g_array_index(system->late_patches, struct patch, i);
        patches += mix_bytes(patch->span.address, patch->bytes, patch->span.size);
    }
    return mix(hash, patches);
}

// What a board, a stub or an environment feeds to the program shows in how the run ends.
static uint64_t mix_end(uint64_t hash, const struct machine *golden) {
    for (unsigned slot = 0; slot < golden->system->core->arch->general_count; slot++)
        hash = mix(hash, golden->state->registers[slot]);
    return mix(mix(hash, golden->state->cycles), hash_changed_memory(golden));
}

uint64_t sample_seed(const struct experiment_setup *setup, uint64_t given_seed) {
    return mix_end(mix_start(given_seed, setup->system), setup->golden->machine);
}
