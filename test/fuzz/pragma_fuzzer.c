// A libFuzzer target for the directive parser. Beyond not crashing, whatever it returns must lie inside the text, and
// each snippet must fit on one line. `run`, beside this file, builds and runs it.
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "pragmas/directive.h"
#include "support/arena.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// This arena stands in for the real one. It makes each allocation a block of its own, whose ends ASan can guard.
typedef struct Block {
    struct Block *previous;
    void *bytes;
} Block;
static Block *newest;

void *arena_allocate(size_t size)
{
    Block *block = malloc(sizeof *block);
    assert(block);
    *block = (Block){newest, calloc(1, size)};
    assert(block->bytes);
    newest = block;
    return block->bytes;
}

void *arena_copy(const void *data, size_t size)
{
    return memcpy(arena_allocate(size), data, size);
}

void arena_free_all(void)
{
    while (newest) {
        Block *block = newest;
        newest = block->previous;
        free(block->bytes);
        free(block);
    }
}

static void check_snippet(const char *text, Snippet snippet)
{
    if (!snippet.text)
        return;
    size_t length = strlen(snippet.text);
    assert(length > 0 && snippet.offset + length <= strlen(text));
    assert(snippet.text[0] == text[snippet.offset] && snippet.text[length - 1] != ' ');
    assert(!strpbrk(snippet.text, "\r\n"));
}

static void check_clause(const char *text, Clause clause)
{
    assert(equal(clause.keyword.text, clause_spelling(clause.kind)));
    check_snippet(text, clause.keyword);
    check_snippet(text, clause.word);
    EACH (argument, clause.arguments)
        check_snippet(text, argument);
    EACH (item, clause.items) {
        assert(starts_with(item.whole.text, item.base.text));
        check_snippet(text, item.whole);
        check_snippet(text, item.base);
        EACH (range, item.ranges) {
            assert(range.length.text);
            check_snippet(text, range.lower);
            check_snippet(text, range.length);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = substring((const char *)data, size);
    DirectiveError error = {0};
    const Directive *directive = parse_directive(text, &error);
    if (directive) {
        check_snippet(text, directive->keyword);
        EACH (clause, directive->clauses)
            check_clause(text, clause);
    } else {
        assert(error.message && error.offset + error.length <= strlen(text));
    }
    bool is_ours = is_directive(text);
    const char *warning = near_miss_warning(text);
    assert(!is_ours || !warning);
    arena_free_all();
    return 0;
}
