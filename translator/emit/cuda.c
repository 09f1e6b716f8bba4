// Lays out the file. The user's names live in a namespace, where they cannot clash with CUDA's or another file's.
#include "emit/cuda.h"

#include <ctype.h>
#include <string.h>

#include "emit/printer.h"
#include "prepare/jumps.h"
#include "support/arena.h"

static const char *namespace_name(const Unit *unit)
{
    const char *file = base_name(unit->file->path);
    char *stem = substring(file, strcspn(file, "."));
    for (char *at = stem; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return format("%s%s_%s", isalpha((unsigned char)*stem) ? "" : "file_", stem, unit->tag);
}

static bool is_compile_time(const Printer *printer, const Var *constant)
{
    return (is_integer(constant->type) || constant->type->kind == TYPE_FLOAT) &&
           !map_get(&printer->inventory.is_addressed, constant);
}

static void write_named_constants(Printer *printer)
{
    blank_line(printer->out);
    EACH (use, printer->inventory.named_constants)
        write_line(printer->out, "constexpr %s = %s;",
                   spell_declaration(printer, with_const(use->type, false), constant_name(printer, use)),
                   spell_value(printer, use).text);
}

static void write_constant(Printer *printer, const Var *constant)
{
    const bool is_value = is_compile_time(printer, constant);
    const char *declaration =
        spell_declaration(printer, with_const(constant->type, !is_value), variable_name(printer, constant));
    const char *value = constant->value ? spell_initializer(printer, constant->type, constant->value) : "{}";
    const char *storage = is_value ? "constexpr" : constant->is_on_host ? "static" : "static __device__";
    write_line(printer->out, "%s %s = %s;", storage, declaration, value);
}

bool repeats_another(Printer *printer, const Function *function, Map *by_text)
{
    if (function->kind != FUNCTION_USER || CONTAINS(printer->inventory.prototypes, function))
        return false;
    Writer *out = printer->out, trial = {0};
    const char *own_name = function_name(printer, function);
    map_put(&printer->names, function, intern(function->name));
    printer->out = &trial;
    write_function(printer, function);
    printer->out = out;

    const char *text = intern(text_string(&trial.text)), *earlier = map_get(by_text, text);
    map_put(by_text, text, earlier ? earlier : own_name);
    map_put(&printer->names, function, earlier ? earlier : own_name);
    return earlier != NULL;
}

// What the replay of recorded calls needs.
static void write_includes(const Printer *printer)
{
    static const char *const stdio_names[] = {"printf",  "fprintf", "dprintf", "puts",   "perror", "fputs",
                                              "putchar", "fputc",   "putc",    "fflush", "stdout", "stderr"};
    bool needs_stdio = false;
    for (size_t i = 0; i < COUNT_OF(stdio_names); i++)
        needs_stdio |= map_get(&printer->inventory.words, intern(stdio_names[i])) != NULL;
    write_line(printer->out, "#include <gpucc_%s.h>", printer->programs ? "opencl" : "cuda");
    if (map_get(&printer->inventory.words, intern("__assert_fail")))
        write_line(printer->out, "#include <assert.h>");
    if (needs_stdio)
        write_line(printer->out, "#include <stdio.h>");
}

static void write_program(Printer *printer, const Function *kernel)
{
    Strings types = {0};
    EACH (parameter, kernel->parameters)
        PUSH(types, spell_type(printer, parameter->type));
    blank_line(printer->out);
    write_line(printer->out, "static gpucc_kernel<%s> %s = %s;", comma_list(types), function_name(printer, kernel),
               (const char *)map_get(printer->programs, kernel));
}

static ListedFunction list_function(Printer *printer, const Function *function)
{
    Writer *out = printer->out;
    const size_t first_line = out->origins.count + 2; // after a blank one
    out->origin = function_origin(function);
    if (printer->programs && function->kind == FUNCTION_KERNEL)
        write_program(printer, function);
    else
        write_function(printer, function);
    out->origin = (Location){0};
    return (ListedFunction){function, function_name(printer, function), first_line, out->origins.count};
}

static const Listing *print_module(const Module *module, const Map *programs)
{
    Listing *listing = NEW(Listing, 0);
    Writer out = {0};
    Printer printer = {.inventory = take_inventory(module), .out = &out, .programs = programs};
    const Inventory *inventory = &printer.inventory;
    EACH (import, module->imports)
        map_put(&printer.inventory.words, intern(import), import);
    name_module(&printer);

    write_comment(&out, format("%s for the annotated loops of %s, written by gpu-cc.", programs ? "Launchers" : "CUDA",
                               module->unit->file->path));
    write_includes(&printer);
    blank_line(&out);
    if (module->imports.count)
        write_comment(&out, "The host's C defines these. Each gives the address of a variable or a function there.");
    EACH (import, module->imports)
        write_line(&out, "extern \"C\" void *%s(void);", import);
    blank_line(&out);
    write_line(&out, "namespace %s {", namespace_name(module->unit));

    write_named_constants(&printer);
    EACH (constant, inventory->constants)
        if (is_compile_time(&printer, constant))
            write_constant(&printer, constant);
    write_records(&printer);
    blank_line(&out);
    EACH (constant, inventory->constants)
        if (!is_compile_time(&printer, constant))
            write_constant(&printer, constant);
    blank_line(&out);
    EACH (function, inventory->prototypes)
        write_prototype(&printer, function);
    Map by_text = {0};
    EACH (function, inventory->functions) {
        split_bypassed_declarations(function->body);
        if (!repeats_another(&printer, function, &by_text))
            PUSH(listing->functions, list_function(&printer, function));
    }

    blank_line(&out);
    write_line(&out, "} // namespace %s", namespace_name(module->unit));
    listing->text = text_string(&out.text);
    listing->origins = out.origins;
    return listing;
}

const Listing *print_cuda(const Module *module)
{
    return print_module(module, NULL);
}

const char *print_launchers(const Module *module, const Map *programs)
{
    return print_module(module, programs)->text;
}

const char *print_host_expression(const Expr *expr)
{
    Printer printer = {.is_host = true};
    return unwrapped(at_precedence(spell_expression(&printer, (Expr *)expr), PRECEDENCE_ASSIGN));
}
