// One C file as libclang parsed it, and as the tokens that its author wrote. Tokens go by index.
//
//     OWNED(source) source = source_parse(request, error);
//     struct span span = source_span(source, cursor);
#ifndef METRICS_PLACE_SUGGEST_SOURCE_H
#define METRICS_PLACE_SUGGEST_SOURCE_H

#include <clang-c/Index.h>

#include "base/owned.h"
#include "metrics/place/suggester.h"

struct token {
    char *text;
    unsigned start, end; // Offsets in the file.
    unsigned rest;       // The end of the comments that follow it on its line, or `end`.
    unsigned line;
    bool starts_line;
    bool is_directive; // On a line of the preprocessor.
};

struct source {
    const char *text;
    CXIndex index;
    CXTranslationUnit unit;
    GArray *tokens;    // Without comments. An empty one stands at the end of the file.
    bool may_contract; // The compiler may fuse a multiplication and an addition.
};

// Refuses a file with errors.
struct source *source_parse(const struct suggest_request *request, GError **error);
void source_free(struct source *source);
DEFINE_OWNED(source)

static inline const struct token *source_token(const struct source *source, unsigned index) {
    return &g_array_index(source->tokens, struct token, MIN(index, source->tokens->len - 1));
}

static inline bool source_has(const struct source *source, unsigned index, const char *text) {
    return g_str_equal(source_token(source, index)->text, text);
}

struct span {
    unsigned first, last;
};

// What comes from a macro spans the macro's whole use.
struct span source_span(const struct source *source, CXCursor cursor);
// The bracket that closes this one.
unsigned source_closing(const struct source *source, unsigned opening);
bool source_mentions(const struct source *source, struct span span, const char *text);
bool source_has_directive(const struct source *source, struct span span);

// With its semicolon.
struct span statement_span(const struct source *source, CXCursor statement);
// Whether lines may be put around it. One that is a lone body also needs braces for that.
bool statement_has_room(const struct source *source, CXCursor statement, bool is_in_block);

// Whether its first token stands in this file, outside any macro's use.
bool cursor_is_written(CXCursor cursor);
// Of CXCursor. The caller frees them.
GArray *cursor_children(CXCursor cursor);
// The null cursor if there is none.
CXCursor cursor_child(CXCursor cursor, unsigned index);

// Disposes of the string. The caller frees the copy.
char *take_string(CXString string);

#endif
