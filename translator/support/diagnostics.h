// Messages for the user, in Clang's form, on standard error. Compilation goes on after an error, so that one run
// reports them all. A message that was already given for a place is not repeated, nor are its notes.
#ifndef GPUCC_SUPPORT_DIAGNOSTICS_H
#define GPUCC_SUPPORT_DIAGNOSTICS_H

#include "support/source.h"
#include "support/text.h"

#define NOWHERE ((Location){0})

// These show the source line and a caret. At NOWHERE they begin with "gpu-cc:".
void error_at(Location where, const char *pattern, ...) PRINTF_LIKE(2);
void warning_at(Location where, const char *pattern, ...) PRINTF_LIKE(2);
void note_at(Location where, const char *pattern, ...) PRINTF_LIKE(2);
// One line each: what to do about the last message, and a decision for --explain.
void advise(Location where, const char *pattern, ...) PRINTF_LIKE(2);
void remark_at(Location where, const char *pattern, ...) PRINTF_LIKE(2);

// A fault of gpu-cc's own. Exits with status 70.
_Noreturn void internal_error(const char *pattern, ...) PRINTF_LIKE(1);

unsigned error_count(void);

// Why something cannot be done.
typedef struct {
    Location where;
    const char *message, *advice;
} Objection;

// Between these two, which nest, messages are held back. The second forgets them, and gives the first error.
void begin_trial(void);
Objection end_trial(void);
// Those of the innermost trial, which can be given after all once it has ended.
typedef struct HeldMessages HeldMessages;
const HeldMessages *held_messages(void);
void release_messages(const HeldMessages *messages);

typedef struct {
    Location where;
    const char *label, *text; // The label is "error", "warning", "note" or "remark".
} Message;

typedef LIST(Message) Messages;

// Between these two, messages are kept in place of being shown. The second gives them, and forgets their errors.
void begin_recording(void);
Messages end_recording(void);

typedef enum { WARNINGS_SHOWN, WARNINGS_HIDDEN, WARNINGS_FATAL } WarningMode;
void set_warning_mode(WarningMode mode);

#endif
