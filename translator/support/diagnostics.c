#include "support/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>

#include "support/arena.h"
#include "support/map.h"

typedef enum { ERROR, WARNING, NOTE, ADVICE, REMARK } Severity;

enum { WIDEST_EXCERPT = 400 };

static unsigned errors;
static WarningMode warning_mode;
static bool last_was_dropped;

static void show_excerpt(Location where)
{
    unsigned number = location_line(where);
    Location line = source_line(where.file, number);
    if (line.end - line.offset > WIDEST_EXCERPT)
        return;
    fprintf(stderr, "%5u | %s\n      | ", number, location_text(line));
    for (unsigned at = line.offset; at <= where.offset || (at < where.end && at < line.end); at++) {
        char byte = where.file->text[at];
        if ((byte & 0xc0) == 0x80) // The later bytes of a UTF-8 character take no column.
            continue;
        if (at < where.offset)
            fputc(byte == '\t' ? '\t' : ' ', stderr);
        else
            fputc(at == where.offset ? '^' : '~', stderr);
    }
    fputc('\n', stderr);
}

typedef struct {
    Severity severity;
    Location where;
    const char *message;
} Held;

struct HeldMessages {
    LIST(Held) all;
};

typedef struct {
    unsigned errors;
    Objection first;
    HeldMessages *held;
} Trial;

static LIST(Trial) trials;

void begin_trial(void)
{
    PUSH(trials, (Trial){.errors = errors, .held = NEW(HeldMessages, .all = {0})});
}

const HeldMessages *held_messages(void)
{
    return LAST(trials).held;
}

Objection end_trial(void)
{
    errors = LAST(trials).errors;
    return trials.items[--trials.count].first;
}

typedef struct {
    unsigned errors;
    Messages messages;
    Map given;
} Recording;

static Recording *recording;

void begin_recording(void)
{
    recording = NEW(Recording, .errors = errors);
}

Messages end_recording(void)
{
    const Messages messages = recording->messages;
    errors = recording->errors;
    recording = NULL;
    return messages;
}

static void report(Severity severity, Location where, const char *message)
{
    static const char *const labels[] = {"error", "warning", "note", "note", "remark"};
    static Map shown;
    Map *given = recording ? &recording->given : &shown;
    if (trials.count) {
        errors += severity == ERROR;
        PUSH(LAST(trials).held->all, (Held){severity, where, message});
        if (severity == ERROR && !LAST(trials).first.message)
            LAST(trials).first = (Objection){where, message, NULL};
        return;
    }
    if (severity == WARNING && warning_mode == WARNINGS_FATAL)
        severity = ERROR;
    const char *place =
        where.file ? format("%s:%u:%u", where.file->path, location_line(where), location_column(where)) : "gpu-cc";
    const char *line = intern(format("%s: %s: %s\n", place, labels[severity], message));
    if (severity != NOTE && severity != ADVICE)
        last_was_dropped = map_get(given, line) || (severity == WARNING && warning_mode == WARNINGS_HIDDEN);
    errors += severity == ERROR;
    if (last_was_dropped)
        return;
    map_put(given, line, line);
    if (recording) {
        PUSH(recording->messages, {where, labels[severity], message});
        return;
    }
    fputs(line, stderr);
    if (where.file && severity <= NOTE)
        show_excerpt(where);
}

void release_messages(const HeldMessages *messages)
{
    EACH (held, messages->all)
        report(held.severity, held.where, held.message);
}

#define DEFINE_REPORTER(name, severity)                       \
    void name(Location where, const char *pattern, ...)       \
    {                                                         \
        va_list arguments;                                    \
        va_start(arguments, pattern);                         \
        report(severity, where, vformat(pattern, arguments)); \
        va_end(arguments);                                    \
    }

DEFINE_REPORTER(error_at, ERROR)
DEFINE_REPORTER(warning_at, WARNING)
DEFINE_REPORTER(note_at, NOTE)
DEFINE_REPORTER(advise, ADVICE)
DEFINE_REPORTER(remark_at, REMARK)

void internal_error(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    fprintf(stderr, "gpu-cc: internal error: %s\n", vformat(pattern, arguments));
    va_end(arguments);
    exit(EX_SOFTWARE);
}

unsigned error_count(void)
{
    return errors;
}

void set_warning_mode(WarningMode mode)
{
    warning_mode = mode;
}
