// What the files of the host emitter share.
#ifndef GPUCC_EMIT_HOST_PARTS_H
#define GPUCC_EMIT_HOST_PARTS_H

#include "emit/host.h"
#include "support/text.h"

// ---- host_splices.c: changes to the user's text ----

typedef struct {
    Map by_file;
    size_t count;
} Splices;

// Texts for one offset come out in the order in which they were added, but after those that close something.
void splice_before(Splices *splices, Location where, const char *text);
void splice_closer(Splices *splices, Location where, const char *text);
void splice_over(Splices *splices, Location where, const char *text);
bool has_splices(const Splices *splices, const SourceFile *file);
// Appends the changed file, under its own name and without a byte order mark.
void append_spliced(Text *text, const Splices *splices, const SourceFile *file);

// The blanks before a place that is first on its line; otherwise NULL.
const char *indentation_before(Location where);
// Joins the continued lines of a piece of a directive.
const char *on_one_line(const char *text);
// In parentheses, unless it is a single word.
const char *enclosed(const char *text);

// ---- host_announcements.c: the residency plan ----

// Each is an expression without a value.
Strings announcement_calls(Announcement announcement);
void splice_residency(Splices *splices, const ResidencyPlan *plan);

// ---- host_sections.c: data clauses ----

bool has_sections(const Construct *construct);
// Whether a section's extent is left to the allocation tracker.
bool has_bare_pointer(const Construct *construct);
// Lines of C that name the sections to `scope`.
Strings section_lines(const Construct *construct, const char *scope);

// ---- host_directives.c: what stands in a directive's place ----

typedef struct {
    const Construct *construct;
    size_t number;        // makes its names distinct
    const Launch *launch; // or NULL
    ConstructResidency residency;
    const char *region_scope; // null at run time if the `if` of the `kernels` around it is false; or NULL
    bool can_close;           // Text can be put after its statement.
} HostDirective;

typedef struct {
    Strings lines;
    const char *closer; // for the end of the statement, or NULL
} Replacement;

Replacement replace_directive(const HostDirective *directive);
const char *launcher_prototype(const Launch *launch);
// Whether its statement may run on the host although there is a device.
bool is_conditional(const Construct *construct);

// For host_standards.c.
void add_lines(Strings *lines, const char *indent, Strings more);
void add_block(Strings *lines, const char *opener, Strings inside, const char *closer);
void add_site(Strings *lines, const HostDirective *directive);
// NULL if it has none.
const char *condition_of(const HostDirective *directive);
// Declares the scope, and names its sections.
Strings data_lines(const HostDirective *directive, const char *kind, const char *scope, const char *declarator);
// Makes the variable, which `steps` end with, last as long as a statement whose end a macro hides.
void add_loop_of_one_trip(Strings *lines, const HostDirective *directive, const char *scope, Strings steps);
Replacement stand_alone(const HostDirective *directive, Strings steps);

// ---- host_standards.c: what only OpenACC and OpenMP have ----

Replacement replace_region(const HostDirective *directive);
Replacement replace_declare(const HostDirective *directive);
Replacement replace_set(const HostDirective *directive);
// Goes inside a `data` statement's braces.
void use_device_addresses(const HostDirective *directive, Replacement *replacement);
// As an operator, which can stand in a macro.
const char *as_pragma(const char *text);

#endif
