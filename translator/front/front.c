// Reads the units of a program, and of those that are not required, only as many as the kernels need.
#include "front/front.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "front/reader.h"
#include "ir/library.h"
#include "support/size_limits.h"

static const SourceFile *read_source(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > MAX_SOURCE_BYTES) {
        error_at(NOWHERE, "'%s' is larger than %d MiB; move the code for the GPU to a file of its own", path,
                 MAX_SOURCE_BYTES >> 20);
        return NULL;
    }
    const SourceFile *source = source_read(path);
    if (!source)
        error_at(NOWHERE, "cannot read '%s': %s", path, strerror(errno));
    return source;
}

static const char *unit_tag(const Reader *reader)
{
    Text text = {0};
    EACH (file, reader->unit->files)
        text_printf(&text, "%s %" PRIx64 "\n", file->real_path, hash_bytes(file->source->text, file->source->size));
    text_printf(&text, "%s", join(reader->flags, "\n"));
    uint64_t hash = hash_bytes(text.bytes, text.size);
    return format("%08" PRIx32, (uint32_t)(hash ^ (hash >> 32)));
}

static bool parse_with_probes(Reader *reader)
{
    do {
        if (!parse_unit(reader, probe_prelude(reader), CXTranslationUnit_DetailedPreprocessingRecord))
            return false;
        index_parse(reader);
    } while (repair_parse(reader));
    return report_clang_errors(reader);
}

static void read_unit(Linker *linker, Unit *unit, const char *path, Strings flags)
{
    unit->file = read_source(path);
    if (!unit->file)
        return;
    Reader reader = {.linker = linker, .unit = unit, .index = clang_createIndex(0, 0), .flags = flags};
    if (parse_unit(&reader, "", CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies)) {
        find_sites(&reader);
        unit->tag = unit_tag(&reader);
        if (find_instances(&reader) && parse_with_probes(&reader)) {
            lower_unit(&reader);
            finish_constructs(&reader);
        }
    }
    clang_disposeTranslationUnit(reader.parse);
    clang_disposeIndex(reader.index);
}

// A walk over all that the GPU may run.
typedef struct {
    const Linker *linker;
    Map seen;
    Stmts bodies;
    bool has_indirect_call, lacks_definition;
} Reach;

static void reach_function(Reach *reach, const Function *function)
{
    if (map_get(&reach->seen, function))
        return;
    map_put(&reach->seen, function, function);
    if (function->body)
        PUSH(reach->bodies, function->body);
    else if (!function->is_system)
        reach->lacks_definition = true;
    else if (map_get(&reach->linker->implicit_functions, function))
        reach->lacks_definition |= !library_function(function);
}

static bool reach_expression(Expr *expr, void *context)
{
    Reach *reach = context;
    if (expr->kind == EXPR_FUNCTION) {
        reach_function(reach, expr->function);
    } else if (expr->kind == EXPR_CALL && !direct_callee(expr)) {
        reach->has_indirect_call = true;
    } else if (expr->kind == EXPR_VARIABLE && expr->variable->kind != VAR_LOCAL &&
               !map_get(&reach->seen, expr->variable)) {
        map_put(&reach->seen, expr->variable, expr);
        reach->lacks_definition |= expr->variable->is_external && expr->variable->type->size == 0;
        if (expr->variable->value)
            PUSH(reach->bodies, make_statement(expr->variable->value));
    }
    return true;
}

// A call through a pointer may reach a function of any file.
static bool needs_more_files(const Program *program, const Linker *linker)
{
    Reach reach = {.linker = linker};
    const Visitor visitor = {.expr = reach_expression, .context = &reach};
    EACH (unit, program->units) {
        EACH (construct, unit->constructs) {
            DirectiveKind kind = construct->directive->kind;
            if (kind == DIRECTIVE_ROUTINE)
                reach_function(&reach, construct->function);
            else if (kind == DIRECTIVE_PARALLEL || kind == DIRECTIVE_WINDOW || kind == DIRECTIVE_KERNELS ||
                     kind == DIRECTIVE_OFFLOAD || (kind == DIRECTIVE_LOOP && has_trait(construct, TRAIT_HOSTS_OWN)) ||
                     kind == DIRECTIVE_THREADS)
                PUSH(reach.bodies, construct->statement);
            EACH (argument, construct->arguments)
                if (argument.value->kind == EXPR_FUNCTION)
                    reach_function(&reach, argument.value->function);
        }
    }
    EACH (body, reach.bodies)
        walk_stmt(body, &visitor);
    return reach.lacks_definition || reach.has_indirect_call;
}

// A file that only --auto asks for is the host compiler's to judge.
static void read_if_possible(Linker *linker, Unit *unit, const char *path, Strings flags)
{
    begin_trial();
    read_unit(linker, unit, path, flags);
    Objection objection = end_trial();
    if (!objection.message)
        return;
    remark_at(objection.where, "the loops of %s stay on the host, as Clang cannot read it: %s", path,
              objection.message);
    *unit = (Unit){0};
}

typedef struct {
    const InputFile *files;
    size_t count;
    Strings flags;
} Request;

static void *read_units(void *argument)
{
    const Request *request = argument;
    Program *program = NEW(Program, 0);
    Linker linker = {0};
    for (size_t i = 0; i < request->count; i++) {
        PUSH(program->units, NEW(Unit, 0));
        if (request->files[i].is_required)
            read_unit(&linker, LAST(program->units), request->files[i].path, request->flags);
        else if (request->files[i].is_wanted)
            read_if_possible(&linker, LAST(program->units), request->files[i].path, request->flags);
    }
    for (size_t i = 0; i < request->count; i++) {
        if (request->files[i].is_required || request->files[i].is_wanted)
            continue;
        if (!needs_more_files(program, &linker))
            break;
        read_unit(&linker, program->units.items[i], request->files[i].path, request->flags);
    }
    convert_arguments(&linker);
    EACH (reference, linker.unsized_references)
        reference->type = reference->variable->type;
    return program;
}

// Clang recurses once for each operator of a sum and each `else if` of a chain, and generated host code has long ones.
// Its own thread has a stack of only 8 MiB, so it is made to use ours.
Program *read_program(const InputFile *files, size_t count, Strings clang_flags)
{
    enum { STACK_BYTES = 1 << 30 };
    Request request = {files, count, clang_flags};
    void *program = NULL;
    pthread_t thread;
    pthread_attr_t attributes;
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, read_units, &request) == 0)
        pthread_join(thread, &program);
    else // under a limit on address space
        program = read_units(&request);
    pthread_attr_destroy(&attributes);
    return program;
}
