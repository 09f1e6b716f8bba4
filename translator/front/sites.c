// After the first parse: lists the user's files, finds the pragmas among their tokens, and overwrites each with the
// name of a macro of its own. Whether a pragma is active is left to the preprocessor.
#include <stdlib.h>
#include <string.h>

#include "front/reader.h"
#include "support/size_limits.h"

void overwrite(File *file, Location where, const char *start)
{
    if (!file->rewritten)
        file->rewritten = arena_copy(where.file->text, where.file->size + 1);
    for (unsigned at = where.offset; at < where.end; at++) {
        if (*start)
            file->rewritten[at] = *start++;
        else if (file->rewritten[at] != '\n' && file->rewritten[at] != '\r')
            file->rewritten[at] = ' ';
    }
}

// As long as the word _Pragma.
static const char *macro_name(size_t number)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char *name = format("_G_0000");
    for (size_t at = strlen(name); number > 0; number /= strlen(digits))
        name[--at] = digits[number % strlen(digits)];
    return name;
}

static Marker *add_marker(Reader *reader, File *file, SiteKind kind, Location where, const char *near_miss)
{
    Marker *marker = NEW(Marker, .site = NEW(Site, .kind = kind, .where = where, .file = &file->user),
                         .macro = macro_name(reader->markers.count), .near_miss = near_miss);
    PUSH(reader->markers, marker);
    if (!near_miss)
        PUSH(file->user.sites, marker->site);
    overwrite(file, where, marker->macro);
    return marker;
}

static Location token_range(const File *file, size_t first, size_t last)
{
    return (Location){file->user.source, file->tokens.items[first].offset, file->tokens.items[last].end};
}

static size_t skip_comments(const File *file, size_t index)
{
    while (index < file->tokens.count && file->tokens.items[index].is_comment)
        index++;
    return index;
}

// The last token that is no comment, on the logical line of the token at `index`.
static size_t last_on_line(const File *file, size_t index)
{
    size_t last = index;
    for (size_t i = index + 1; i < file->tokens.count && !file->tokens.items[i].starts_line; i++)
        if (!file->tokens.items[i].is_comment)
            last = i;
    return last;
}

// NULL if the tokens would break the macro call that they are to be put in.
static const char *as_macro_argument(const File *file, size_t first, size_t last)
{
    Text text = {0};
    int depth = 0;
    for (size_t i = first; i <= last && depth >= 0; i++) {
        if (file->tokens.items[i].is_comment)
            continue;
        const char *token = location_text(token_range(file, i, i));
        const char *quote = strpbrk(token, "\"'");
        if (strpbrk(token, "#\\") || (quote && (!quote[1] || !ends_with(token, substring(quote, 1)))))
            return NULL;
        depth += equal(token, "(") - equal(token, ")");
        text_printf(&text, " %s", token);
    }
    return depth == 0 && text.size <= MAX_DIRECTIVE_BYTES ? text_string(&text) : NULL;
}

static void read_pragma_line(Reader *reader, File *file, size_t hash)
{
    size_t word = skip_comments(file, hash + 1);
    if (!token_is(file, word, "pragma"))
        return;
    size_t first = skip_comments(file, word + 1), last = last_on_line(file, hash);
    if (first > last)
        return;
    const char *text = location_text(token_range(file, first, last));
    const char *near_miss = near_miss_warning(text);
    if (!near_miss && !is_directive(text))
        return;
    Marker *marker = add_marker(reader, file, SITE_LINE, token_range(file, hash, last), near_miss);
    marker->text = token_range(file, first, last);
    marker->tokens = as_macro_argument(file, first, last);
}

static void read_pragma_operator(Reader *reader, File *file, size_t word)
{
    size_t open = skip_comments(file, word + 1), string = skip_comments(file, open + 1);
    if (!token_is(file, open, "(") || string >= file->tokens.count)
        return;
    if (word > 0 && (token_is(file, word - 1, "define") || token_is(file, word - 1, "defined")))
        return;
    Location literal = token_range(file, string, string), text = NOWHERE;
    if (literal.file->text[literal.offset] == '"') {
        text = (Location){literal.file, literal.offset + 1, literal.end - 1};
        if (!is_directive(location_text(text)) && !near_miss_warning(location_text(text)))
            return;
    }
    add_marker(reader, file, SITE_OPERATOR, token_range(file, word, word), NULL)->text = text;
}

static void warn_of_system_directive(Reader *reader, const File *file, CXFile handle)
{
    static const char words[] = "\n#pragma gpu ";
    size_t size = 0;
    const char *text = clang_getFileContents(reader->parse, handle, &size);
    if (text && memmem(text, size, words, strlen(words)))
        warning_at(NOWHERE, "the directives in '%s' are ignored, as it is a system header; find it with -I",
                   file->clang_name);
}

static void enter_file(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    Reader *reader = data;
    File *file = file_of(reader, handle);
    if (!file || file->user.times_entered++ > 0)
        return;
    if (depth > 0 && clang_Location_isInSystemHeader(clang_getLocationForOffset(reader->parse, handle, 0))) {
        warn_of_system_directive(reader, file, handle);
        return;
    }
    if (!source_read(file->clang_name)) // our own prelude
        return;
    file->is_user = true;
    PUSH(reader->user_files, file);
    PUSH(reader->unit->files, &file->user);
    read_tokens(reader, file, handle);
    for (size_t i = 0; i < file->tokens.count; i++) {
        if (file->tokens.items[i].starts_line && file->tokens.items[i].is_in_directive)
            read_pragma_line(reader, file, i);
        else if (token_is(file, i, "_Pragma"))
            read_pragma_operator(reader, file, i);
    }
}

static enum CXChildVisitResult note_inclusion(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Reader *reader = data;
    if (cursor.kind != CXCursor_InclusionDirective || is_in_system_header(cursor))
        return CXChildVisit_Continue;
    Location hash = expansion_at(reader, cursor_start(cursor));
    File *file = file_at(reader, hash), *target = file_of(reader, clang_getIncludedFile(cursor));
    if (!file || !file->is_user)
        return CXChildVisit_Continue;
    size_t start = token_index(file, hash.offset);
    size_t first = skip_comments(file, skip_comments(file, start + 1) + 1), last = last_on_line(file, start);
    if (first <= last)
        PUSH(file->user.inclusions, {token_range(file, first, last), target && target->is_user ? &target->user : NULL});
    return CXChildVisit_Continue;
}

static int compare_inclusions(const void *a, const void *b)
{
    unsigned first = ((const Inclusion *)a)->name.offset, second = ((const Inclusion *)b)->name.offset;
    return (first > second) - (first < second);
}

// A file that is entered twice reports its inclusions twice.
static void sort_inclusions(UserFile *file)
{
    if (file->inclusions.count == 0)
        return;
    qsort(file->inclusions.items, file->inclusions.count, sizeof(Inclusion), compare_inclusions);
    size_t kept = 0;
    EACH (inclusion, file->inclusions)
        if (kept == 0 || compare_inclusions(&inclusion, &file->inclusions.items[kept - 1]) != 0)
            file->inclusions.items[kept++] = inclusion;
    file->inclusions.count = kept;
}

void find_sites(Reader *reader)
{
    clang_getInclusions(reader->parse, enter_file, reader);
    clang_visitChildren(clang_getTranslationUnitCursor(reader->parse), note_inclusion, reader);
    EACH (file, reader->unit->files)
        sort_inclusions(file);
}
