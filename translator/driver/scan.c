#include "driver/scan.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/command.h"
#include "driver/toolchain.h"
#include "pragmas/directive.h"
#include "support/diagnostics.h"

// Where a line of the preprocessor's output came from.
typedef struct {
    const char *path;
    unsigned line;
    bool in_system_header;
} Origin;

bool is_c_input(Argument argument)
{
    return argument.role == ROLE_INPUT && is_one_of(input_language(argument), "c cpp-output");
}

// Reads the likes of `12 "name.h" 1 3`, where the flag 3 marks a system header.
static void read_line_marker(const char *marker, Origin *origin)
{
    char *at;
    origin->line = (unsigned)strtoul(marker, &at, 10);
    if (!starts_with(at, " \""))
        return;
    Text path = {0};
    for (at += 2; *at && *at != '"'; at++) {
        char byte = *at;
        if (byte == '\\' && strspn(at + 1, "01234567") >= 3) {
            byte = (char)strtol(substring(at + 1, 3), NULL, 8);
            at += 3;
        } else if (byte == '\\' && at[1]) {
            byte = *++at;
        }
        text_append(&path, &byte, 1);
    }
    origin->path = equal(text_string(&path), "<stdin>") ? "/dev/stdin" : text_string(&path);
    origin->in_system_header = strchr(at, '3');
}

static void warn_of_near_miss(Origin origin, const char *warning)
{
    const SourceFile *file = source_read(origin.path);
    if (!file || origin.line > file->line_starts.count) { // #line may name any file.
        warning_at(NOWHERE, "%s:%u: %s", origin.path, origin.line, warning);
        return;
    }
    Location where = source_line(file, origin.line);
    where.offset += (unsigned)strspn(file->text + where.offset, " \t");
    warning_at(where, "%s", warning);
}

static bool find_directives(const char *path, const char *text, size_t size)
{
    bool found = false;
    Origin next = {.path = path, .line = 1};
    for (const char *line = text, *end; line < text + size; line = end + 1) {
        end = strchrnul(line, '\n');
        Origin origin = next;
        next.line += *end == '\n';
        line += strspn(line, " \t");
        if (*line != '#')
            continue;
        line += 1 + strspn(line + 1, " \t");
        const char *directive = substring(line, (size_t)(end - line));
        if (isdigit((unsigned char)*directive)) {
            read_line_marker(directive, &next);
        } else if (starts_with(directive, "pragma")) {
            const char *pragma = directive + strlen("pragma");
            const char *warning = origin.in_system_header ? NULL : near_miss_warning(pragma);
            if (warning)
                warn_of_near_miss(origin, warning);
            found = found || needs_translation(pragma);
        }
    }
    return found;
}

static bool scan_preprocessed(Translation *file)
{
    const SourceFile *source = source_read(file->path);
    if (!source) {
        error_at(NOWHERE, "cannot read %s: %s", file->path, strerror(errno));
        return false;
    }
    file->has_directives = find_directives(file->path, source->text, source->size);
    return true;
}

// Warnings are left for the compilation. An error ends the run, so it too is seen once.
static bool scan_source(const Options *options, const char *input, Translation *file)
{
    Strings command = {0};
    ADD(command, c_compiler(), "-D__GPUCC__");
    add_arguments(&command, options, ROLE_PREPROCESSOR | ROLE_COMPILER);
    ADD(command, "-w", "-E", "-x", "c", input);
    Text output = {0};
    if (!output_of(command, STEP, &output))
        return false;
    file->has_directives = find_directives(file->path, text_string(&output), output.size);
    return true;
}

// A source is read several times, which a pipe does not allow.
static bool prepare_to_reread(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return true;
    if (matches(path, "/dev/fd/* /proc/self/fd/*"))
        return make_rereadable((int)strtol(base_name(path), NULL, 10));
    error_at(NOWHERE, "%s is a named pipe; give it as standard input, with '-x c -'", path);
    return false;
}

bool scan_inputs(const Options *options, TranslationRequest *request)
{
    bool succeeded = true;
    EACH (argument, options->arguments) {
        if (!is_c_input(argument))
            continue;
        Translation file = {.path = equal(argument.word, "-") ? "/dev/stdin" : argument.word};
        if (!prepare_to_reread(file.path))
            succeeded = false;
        else if (equal(input_language(argument), "c"))
            succeeded &= scan_source(options, argument.word, &file);
        else
            succeeded &= scan_preprocessed(&file);
        PUSH(request->files, file);
    }
    return succeeded;
}
