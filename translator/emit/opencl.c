// Lays out an OpenCL program. Statements and expressions are spelt by the printer that CUDA has.
#include "emit/opencl.h"

#include <string.h>

#include "emit/printer.h"
#include "support/arena.h"

static void write_constants(Printer *printer)
{
    blank_line(printer->out);
    EACH (use, printer->inventory.named_constants)
        if (constant_name(printer, use))
            write_line(printer->out, "enum { %s = %s };", constant_name(printer, use), spell_value(printer, use).text);
    write_records(printer);
    blank_line(printer->out);
    EACH (constant, printer->inventory.constants)
        write_line(
            printer->out, "%s = %s;",
            declaration_in(printer, "__constant", with_const(constant->type, false), variable_name(printer, constant)),
            constant->value ? spell_initializer(printer, constant->type, constant->value) : "{0}");
}

static const char *opencl_storage(const Function *function, OpenclKernels kernels, Printer *printer)
{
    EACH (kernel, kernels)
        if (kernel->function == function && kernel->group[0])
            return format("__kernel __attribute__((reqd_work_group_size(%lld, %lld, %lld)))\n", kernel->group[0],
                          kernel->group[1], kernel->group[2]);
    if (function->kind == FUNCTION_KERNEL)
        return "__kernel ";
    return format("%s ", function->is_inlined ? library_name(printer, "GPUCC_INLINE") : "static");
}

// A function comes after the snippets that it uses, and a kernel starts by declaring their local memory. Only spelling
// the function tells which those are.
static void write_with_snippets(Printer *printer, const Function *function)
{
    Writer *out = printer->out;
    printer->out = &(Writer){0};
    printer->local_arrays = (Strings){0};
    write_function(printer, function);
    printer->out = out;
    write_new_snippets(printer);
    write_function(printer, function);
}

// `name` gets that of the last kernel.
static const char *print_program(const char *title, OpenclKernels kernels, const char *library, const char **name)
{
    Module module = {0};
    bool needs[NEED_COUNT] = {0};
    EACH (kernel, kernels) {
        PUSH(module.functions, kernel->function);
        for (size_t need = 0; need < NEED_COUNT; need++)
            needs[need] |= kernel->needs[need].file != NULL;
    }
    Writer out = {0};
    Printer printer = {.inventory = take_inventory(&module), .out = &out, .library = open_library(library)};
    name_module(&printer);
    if (title)
        write_comment(&out, title);
    if (needs[NEED_DOUBLES])
        write_line(&out, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    if (needs[NEED_WIDE_ATOMICS])
        write_line(&out, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
    write_constants(&printer);
    Map by_text = {0};
    EACH (function, printer.inventory.functions) {
        printer.storage = opencl_storage(function, kernels, &printer);
        if (!repeats_another(&printer, function, &by_text))
            write_with_snippets(&printer, function);
    }
    *name = function_name(&printer, LAST(kernels)->function);
    return text_string(&out.text);
}

const char *print_opencl(const Module *module, OpenclKernels kernels, const char *library)
{
    return print_program(format("OpenCL C for the annotated loops of %s, written by gpu-cc.", module->unit->file->path),
                         kernels, library, &(const char *){NULL});
}

// The initialiser of a gpucc_kernel.
static const char *describe_kernel(OpenclKernel *kernel, const char *library)
{
    const char *name = NULL, *source = print_program(NULL, (OpenclKernels){&kernel, 1, 1}, library, &name);
    const char *mark = "";
    for (int tries = 0; strstr(source, format(")%s\"", mark)); tries++)
        mark = format("cl%d", tries);
    Strings needs = {0};
    for (size_t need = 0; need < NEED_COUNT; need++) {
        const Location where = kernel->needs[need];
        PUSH(needs, where.file ? quote(format("%s:%u", where.file->path, location_line(where))) : "nullptr");
    }
    return format("{{%s, R\"%s(\n%s)%s\", {%s}, %d}}", quote(name), mark, source, mark, join(needs, ", "),
                  kernel->sees_addresses);
}

const char *print_opencl_launchers(const Module *module, OpenclKernels kernels, const char *library)
{
    Map programs = {0};
    bool needs_svm = false;
    EACH (kernel, kernels) {
        map_put(&programs, kernel->launched, describe_kernel(kernel, library));
        needs_svm |= kernel->needs[NEED_SVM].file != NULL;
    }
    return format("%s%s", print_launchers(module, &programs),
                  needs_svm ? "\n__attribute__((constructor(101))) static void gpucc_before_main()\n"
                              "{\n    gpucc_opencl_wants_svm();\n}\n"
                            : "");
}
