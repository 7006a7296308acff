// The `caches` section.
#include "sim/boards/protection_setting.h"
#include "sim/boards/validate_board.h"
#include "sim/boards/yaml/board_file.h"

static bool read_policy(const struct yaml *node, enum cache_kind kind, struct cache_config *cache,
                        GError **error) {
    static const char *const words[] = {"back", "through", "write_back", "write_through", NULL};
    unsigned choice = cache->writes_through;
    if (node && kind == ICACHE)
        return yaml_refuse(node, error, "nothing is stored to an icache; remove %s", node->key);
    if (!yaml_choice(node, words, &choice, error))
        return false;
    cache->writes_through = choice % 2;
    return true;
}

static bool read_cache(struct board *board, const struct yaml *entry, enum cache_kind kind,
                       GError **error) {
    struct cache_config *cache = &board->caches[kind];
    static const char *const keys[] = {"size",       "line",  "ways", "write",
                                       "protection", "scrub", NULL};
    if (entry->kind == YAML_TEXT && yaml_same_word(entry->text, "none")) {
        cache->bytes = 0;
        return true;
    }
    uint64_t bytes = cache->bytes, line_bytes = cache->line_bytes, ways = cache->ways;
    if (!yaml_check_keys(entry, keys, error) ||
        !yaml_size(yaml_find(entry, "size"), 0, UINT32_MAX, &bytes, error) ||
        !yaml_size(yaml_find(entry, "line"), 0, UINT32_MAX, &line_bytes, error) ||
        !yaml_number(yaml_find(entry, "ways"), 0, UINT32_MAX, &ways, error) ||
        !read_policy(yaml_find(entry, "write"), kind, cache, error) ||
        !protection_read_yaml(board, entry, &cache->protection, error))
        return false;
    if (!bytes && !yaml_find(entry, "size"))
        return yaml_refuse(entry, error, "%s is new to the board, so give its size", entry->key);
    cache->bytes = (uint32_t)bytes;
    cache->line_bytes = (uint32_t)line_bytes;
    cache->ways = (uint32_t)ways;
    return board_check_cache(cache, kind, error) || yaml_prefix_error(entry, error);
}

bool board_file_read_caches(const struct board_file *file, GError **error) {
    const struct yaml *section = yaml_find(file->root, "caches");
    if (!yaml_check_keys(section, cache_names, error))
        return false;
    for (enum cache_kind kind = 0; kind < CACHE_COUNT; kind++) {
        const struct yaml *entry = yaml_find(section, cache_names[kind]);
        if (entry && !read_cache(file->board, entry, kind, error))
            return false;
    }
    return true;
}
