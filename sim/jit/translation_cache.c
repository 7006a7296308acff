// The cache of translation blocks: which are worth translating, and which still match memory.
#include <sys/mman.h>

#include "sim/jit/backend.h"

// These affect speed, and never a result.
enum { HOT = 48, HOT_ONCE_CHANGED = 192, MEMORY_BYTES = 8 << 20, CACHE_LINE_BYTES = 64 };

void jit_flush(struct jit *jit) {
    for (uint32_t number = 1; number < jit->block_count; number++)
        jit->block_numbers[jit->blocks[number].index] = 0;
    jit->code.next = jit->memory;
    emit_entry_and_exit(jit);
    jit->entries[0] = jit->leave;
    jit->block_count = 1;
}

struct jit *jit_new(struct decode_cache *cache, struct mmio_hints *hints,
                    const struct backend *backend) {
#ifndef __x86_64__
    return NULL;
#endif
    const struct map *map = &cache->machine->system->map;
    uint32_t index_count = map_first_index(map, map->slot_count);
    if (index_count > JIT_INDEX_LIMIT)
        return NULL;
    void *memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    // The tables of blocks are filled as they are used, so that their pages stay untouched.
    struct jit *jit = g_aligned_alloc(1, backend->size, CACHE_LINE_BYTES);
    memset(jit, 0, offsetof(struct jit, entries));
    jit->machine = cache->machine;
    jit->cache = cache;
    jit->hints = hints;
    jit->backend = backend;
    jit->memory = memory;
    jit->block_numbers = g_new0(uint32_t, index_count);
    jit->reaches = g_new0(uint8_t, index_count);
    return jit;
}

void jit_free(struct jit *jit) {
    if (!jit)
        return;
    if (jit->backend->clear)
        jit->backend->clear(jit);
    munmap(jit->memory, MEMORY_BYTES);
    g_free(jit->block_numbers);
    g_free(jit->reaches);
    g_aligned_free(jit);
}

uint32_t jit_block_number(struct jit *jit, uint32_t index) {
    uint32_t *number = &jit->block_numbers[index];
    if (!*number) {
        *number = jit->block_count++;
        jit->blocks[*number] = (struct block){.index = index};
        jit->entries[*number] = jit->leave;
    }
    return *number;
}

static bool fits_memory(struct jit *jit, uint32_t first, const struct translation *translation) {
    if (!translation->code)
        return false;
    size_t size;
    const uint32_t *words = jit_code_words(jit, first, translation->length, &size);
    // An instruction cache may give other words than memory has.
    bool is_cached = jit->machine->system->map.caches[ICACHE].lines;
    if (!is_cached && memcmp(translation->words, words, size) != 0)
        return false;
    const struct op *op = translation->ops;
    for (uint32_t index = first; index < first + translation->length;
         index += jit->cache->ops[index].parcels)
        if (!decode_cache_has(jit->cache, index) ||
            (is_cached && jit->cache->ops[index].word != op++->word))
            return false;
    return true;
}

static void swap_translations(struct block *block) {
    struct translation current = block->current;
    block->current = block->spare;
    block->spare = current;
}

static bool reuse_translation(struct jit *jit, struct block *block) {
    if (fits_memory(jit, block->index, &block->spare))
        swap_translations(block);
    else if (!fits_memory(jit, block->index, &block->current))
        return false;
    block->current.reuses++;
    return true;
}

static bool is_full(const struct jit *jit) {
    return jit->block_count + LONGEST_BLOCK + 2 > BLOCK_LIMIT ||
           jit->code.next + MOST_BYTES_OF_BLOCK > jit->memory + MEMORY_BYTES ||
           (jit->backend->is_full && jit->backend->is_full(jit));
}

// Nothing is translated while there is a breakpoint, since the blocks that it suspends will match
// again.
static bool retranslate(struct jit *jit, struct block *block) {
    if (jit->cache->breakpoint || ++block->heat < (block->current.code ? HOT_ONCE_CHANGED : HOT))
        return false;
    block->heat = 0;
    if (block->current.reuses >= block->spare.reuses)
        swap_translations(block);
    block->current = translate_block(jit, block->index);
    for (unsigned i = 0; i < block->current.length; i++)
        jit->reaches[block->index + i] = (uint8_t)MAX(jit->reaches[block->index + i], i + 1U);
    return fits_memory(jit, block->index, &block->current);
}

bool jit_is_ready(struct jit *jit, uint32_t index) {
    if (jit->entries[jit->block_numbers[index]] != jit->leave)
        return true;
    if (is_full(jit))
        jit_flush(jit);
    uint32_t number = jit_block_number(jit, index);
    struct block *block = &jit->blocks[number];
    if (!reuse_translation(jit, block) && !retranslate(jit, block))
        return false;
    block->heat = 0;
    jit->entries[number] = block->current.code;
    return true;
}

struct jit_context *jit_context(struct jit *jit) {
    return &jit->context;
}

uint32_t jit_run(struct jit *jit, uint32_t index) {
    do
        index = jit->enter(jit, jit->entries[jit->block_numbers[index]]);
    while (index < JIT_INDEX_LIMIT && jit_is_ready(jit, index));
    return index;
}

void jit_suspend(struct jit *jit, uint32_t first_index, uint32_t count) {
    if (!jit)
        return;
    for (uint32_t index = first_index + 1 - MAX(jit->reaches[first_index], 1);
         index < first_index + count; index++) {
        uint32_t number = jit->block_numbers[index];
        if (number && index + jit->blocks[number].current.length > first_index)
            jit->entries[number] = jit->leave;
    }
}
