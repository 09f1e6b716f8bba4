#include "lower/probes.h"

#include <string.h>

#include "analysis/atomics.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "plan/supplied.h"
#include "support/text.h"

enum { LONGEST_LAYOUT = 4096, LONGEST_QUOTE = 60, MOST_TOLD_APART = 64 };

// ---- The table ----

Expr *add_probe(Probes *probes, Probe probe)
{
    probe.where = probe.where.file ? probe.where : probes->statement;
    PUSH(probes->rows, probe);
    return make_index(make_variable(probes->table), make_integer((long long)probes->rows.count - 1));
}

static void lay_out(const Type *type, char *letters)
{
    if (is_integer(type) || type->kind == TYPE_FLOAT) {
        memset(letters, '-', (size_t)type->size);
        *letters = (type->kind == TYPE_FLOAT ? "f" : type->is_signed ? "i" : "u")[0];
    } else if (type->kind == TYPE_COMPLEX || type->kind == TYPE_ARRAY) {
        for (long long at = 0; type->element->size && at < type->size; at += type->element->size)
            lay_out(type->element, letters + at);
    } else if (type->kind == TYPE_RECORD && !type->record->is_union) {
        EACH (field, type->record->fields)
            if (!field->bit_width)
                lay_out(field->type, letters + field->bit_offset / 8);
    }
}

const char *layout_of(const Type *type)
{
    if (!type->size || type->size > LONGEST_LAYOUT)
        return ".";
    char *letters = memset(arena_allocate((size_t)type->size + 1), '.', (size_t)type->size);
    lay_out(type, letters);
    return letters;
}

static const char *quoted(Location where)
{
    const char *text = location_text(where);
    size_t length = strcspn(text, "\r\n");
    return text[length] || length > LONGEST_QUOTE
               ? format("%.*s...", length > LONGEST_QUOTE ? LONGEST_QUOTE : (int)length, text)
               : text;
}

Stmt *declare_probes(Probes *probes)
{
    Expr *table = NEW(Expr, .kind = EXPR_INITIALIZER);
    table->type = probes->table->type = array_of(probes->table->type->element, (long long)probes->rows.count);
    EACH (probe, probes->rows) {
        Exprs fields =
            EXPRS(make_string(probe.where.file->path), make_integer(location_line(probe.where)),
                  make_string(quoted(probe.where)), make_string(probe.name),
                  make_symbol(&unsigned_type, probe.how.count ? join(probe.how, " | ") : "0"), make_integer(probe.fold),
                  make_symbol(&size_type, format("%#llx", probe.arrays)), make_integer(probe.offset),
                  make_integer(probe.size), make_string(probe.layout ? probe.layout : "."));
        Expr *row = NEW(Expr, .kind = EXPR_INITIALIZER, .type = table->type->element);
        EACH (field, fields)
            PUSH(row->initializer, (InitialValue){(long long)field_at, NULL, field});
        PUSH(table->initializer, (InitialValue){(long long)probe_at, NULL, row});
    }
    return commented("The accesses that --check watches; gpucc_check.h describes the columns.",
                     make_declaration(probes->table, table));
}

// ---- An iteration's own variables ----

static Expr *field_of(const Expr *probe, const char *name)
{
    return make_member(copy_expr(probe, NULL), NEW(Field, .name = name, .type = &size_type));
}

static Expr *start_of(Var *variable)
{
    Expr *name = make_variable(variable);
    return variable->type->kind == TYPE_ARRAY ? convert(decayed(variable->type), name) : make_address(name);
}

static Expr *bytes_of(const Var *variable)
{
    const Type *type = variable->type;
    return type->extent ? make_binary(OP_MULTIPLY, make_variable(type->extent), make_integer(type->element->size))
                        : make_integer(type->size);
}

// The plan for teams has copies of the variables.
static bool is_shared_by_trips(const KernelPlan *plan, const Var *variable)
{
    for (size_t i = 0; plan->teams && !plan->region.code.is_recursive && i < plan->teams->loops.count; i++) {
        const TeamLoop *loop = plan->teams->loops.items[i];
        EACH (shared, loop->team_variables)
            if (loop->is_declared && variable->where.file && shared->where.file == variable->where.file &&
                shared->where.offset == variable->where.offset && equal(shared->name, variable->name))
                return !sharing_of(plan->sharings, variable);
    }
    return false;
}

Stmt *note_variable(Probes *probes, Var *variable, bool is_unset)
{
    Expr *home = map_get(&probes->homes, variable);
    home = home ? copy_expr(home, NULL) : add_probe(probes, (Probe){variable->where, .name = variable->name});
    map_put(&probes->homes, variable, home);
    Expr *note = make_builtin(&void_type, "gpucc_declared",
                              EXPRS(copy_expr(home, NULL), start_of(variable), bytes_of(variable),
                                    make_symbol(&bool_type, is_unset ? "true" : "false")));
    if (is_shared_by_trips(probes->plan, variable))
        note = make_binary(OP_COMMA, note,
                           make_builtin(&void_type, "gpucc_share", EXPRS(make_address(copy_expr(home, NULL)))));
    return make_statement(note);
}

Stmt *forget_scalar(Probes *probes, Var *variable)
{
    Expr *home = add_probe(probes, (Probe){variable->where, .name = variable->name});
    map_put(&probes->homes, variable, home);
    return make_statement(make_assign(OP_NONE, field_of(home, "quiet_count"), make_integer(0)));
}

static bool is_in_device_memory(const Probes *probes, const Var *variable)
{
    const Sharing *sharing = sharing_of(probes->plan->sharings, variable);
    return sharing && sharing->role == SHARED_MEMORY;
}

// ---- What an access may reach ----

static bool is_collision(const KernelPlan *plan, const Update *update)
{
    EACH (collision, plan->nest.dependences.collisions)
        if (is_copy_of(update, collision.update))
            return true;
    return false;
}

static void add_flag(Probe *probe, bool is_set, const char *flag)
{
    if (is_set)
        PUSH_UNIQUE(probe->how, intern(flag));
}

// False if it is sure to stay within the iteration's own memory and constants.
static bool add_places(const KernelPlan *plan, Accesses accesses, Probe *probe)
{
    const Scan *scan = scan_in(plan->sharings);
    bool is_anywhere = !accesses.count, may_be_own = !accesses.count;
    EACH (access, accesses) {
        const Place *place = access->place;
        bool is_listed = false;
        EACH (transfer, plan->data.transfers)
            if (transfer->place == place) {
                is_listed = true;
                is_anywhere |= transfer_at >= MOST_TOLD_APART;
                probe->arrays |= transfer_at < MOST_TOLD_APART ? 1ULL << transfer_at : 0;
            }
        is_anywhere |= place->kind == PLACE_LINKED;
        may_be_own |= !is_listed && place->kind != PLACE_LINKED;
        probe->name = place->name && is_shared(place) ? place->name : probe->name;
        add_flag(probe, access->update && is_collision(plan, access->update) && may_collide(plan, access),
                 "GPUCC_INDIVISIBLE");
        add_flag(probe, scan && scan->compacted && scan->compacted == place->variable && !access->writes,
                 "GPUCC_NO_RACE");
    }
    add_flag(probe, is_anywhere, "GPUCC_ANY_ARRAY");
    add_flag(probe, may_be_own, "GPUCC_OR_OWN");
    return is_anywhere || probe->arrays;
}

static Accesses accesses_at(const Probes *probes, const Expr *expr, bool reads, bool writes)
{
    const Accesses *all = map_get(&probes->accesses, expr);
    Accesses chosen = {0};
    for (size_t i = 0; all && i < all->count; i++)
        if (all->items[i]->writes ? writes : reads)
            PUSH(chosen, all->items[i]);
    return chosen;
}

// The one array of the iteration's that the accesses are to, if its home is known.
static Var *sole_own_array(const Probes *probes, Accesses accesses)
{
    Var *array = accesses.count ? accesses.items[0]->place->variable : NULL;
    EACH (access, accesses)
        if (access->place->kind != PLACE_LOCAL || access->place->variable != array)
            return NULL;
    return array && !probes->plan->region.code.is_recursive && map_get(&probes->homes, array) ? array : NULL;
}

// ---- Accesses ----

static bool probe_value(Expr *expr, void *context);

static void probe_values(Probes *probes, Expr *expr)
{
    walk_expr(expr, &(Visitor){.expr = probe_value, .context = probes});
}

static Expr *whole_of(Expr *part)
{
    if (part->kind == EXPR_MEMBER)
        return part->member.object;
    bool is_half = part->kind == EXPR_UNARY && (part->unary.op == OP_REAL || part->unary.op == OP_IMAGINARY);
    return is_half ? part->unary.operand : NULL;
}

static bool has_address(Expr *object)
{
    Expr *base = object->kind == EXPR_INDEX ? without_implicit_casts(object->binary.left) : NULL;
    if (base && base->type->kind == TYPE_ARRAY)
        return has_address(base);
    if (whole_of(object))
        return has_address(whole_of(object));
    return base || object->kind == EXPR_DEREFERENCE || object->kind == EXPR_VARIABLE;
}

static void wrap(Expr *object, const char *builtin, Exprs more)
{
    Exprs arguments = EXPRS(make_address(arena_copy(object, sizeof *object)));
    EACH (argument, more)
        PUSH(arguments, argument);
    *object = *make_dereference(make_builtin(pointer_to(object->type), builtin, arguments));
}

static void probe_own(Probes *probes, Expr *root, Probe probe, Var *named, Var *pointed_into)
{
    Var *array = named ? named : pointed_into;
    const char *storage = array->where.file ? NULL : strstr(array->name, "_storage"); // of a private section
    const Sharing *sharing = sharing_of(probes->plan->sharings, array);
    bool needs_value = (storage || (sharing && sharing->role == PRIVATE && sharing->is_declared)) &&
                       is_arithmetic(root->type) && CONTAINS(probe.how, intern("GPUCC_READ"));
    probe.name = storage ? substring(array->name, (size_t)(storage - array->name)) : array->name;
    probe.size = root->type->size;
    const Expr *row = add_probe(probes, probe), *home = map_get(&probes->homes, array);
    wrap(root, "gpucc_inside",
         EXPRS(copy_expr(row, NULL), named ? make_cast(&size_type, start_of(array)) : field_of(home, "quiet_start"),
               named ? bytes_of(array) : field_of(home, "quiet_count")));
    if (home && is_arithmetic(root->type) && is_shared_by_trips(probes->plan, array))
        wrap(root, "gpucc_shared_by_trips", EXPRS(copy_expr(row, NULL), copy_expr(home, NULL)));
    if (needs_value)
        wrap(root, "gpucc_already_set", EXPRS(copy_expr(row, NULL)));
}

// A member may have no address, so the probe goes on the element that holds it, and has its offset.
static void probe_object(Probes *probes, Expr *object, bool reads, bool writes, bool is_atomic)
{
    Probe probe = {object->where, "memory", .size = object->type->size, .layout = layout_of(object->type)};
    Accesses accesses = accesses_at(probes, object, true, true);
    Expr *root = object;
    for (; whole_of(root); root = whole_of(root)) {
        const Field *field = root->kind == EXPR_MEMBER ? root->member.field : NULL;
        probe.offset += field ? field->bit_offset / 8 : root->unary.op == OP_IMAGINARY ? root->type->size : 0;
        if (field && field->bit_width) {
            probe.size = (field->bit_offset % 8 + field->bit_width + 7) / 8;
            probe.layout = ".";
        }
        accesses = accesses.count ? accesses : accesses_at(probes, whole_of(root), true, true);
    }
    Var *variable = enclosing_variable(root);
    bool is_probed = (reads || writes) && probe.size && has_address(root);
    if (root->kind == EXPR_INDEX) {
        probe_values(probes, root->binary.left);
        probe_values(probes, root->binary.right);
    } else if (root->kind != EXPR_VARIABLE) {
        probe_values(probes, root->kind == EXPR_DEREFERENCE ? root->unary.operand : root);
    }
    if (!is_probed)
        return;
    add_flag(&probe, reads, "GPUCC_READ");
    add_flag(&probe, writes, "GPUCC_WRITE");
    add_flag(&probe, is_atomic, "GPUCC_INDIVISIBLE");
    add_flag(&probe, map_get(&probes->is_harmless, object), "GPUCC_NO_RACE");
    EACH (access, accesses) {
        probe.fold = access->update ? (int)access->update->fold : probe.fold;
        add_flag(&probe, access->update, "GPUCC_UPDATES");
    }
    if (variable && !is_in_device_memory(probes, variable)) {
        if (root->kind == EXPR_INDEX && (variable->type->size || variable->type->extent))
            probe_own(probes, root, probe, variable, NULL);
        else if (is_scalar(variable->type) && map_get(&probes->homes, variable))
            wrap(root, "gpucc_private",
                 EXPRS(add_probe(probes, probe), copy_expr(map_get(&probes->homes, variable), NULL)));
    } else if (sole_own_array(probes, accesses)) {
        probe_own(probes, root, probe, NULL, sole_own_array(probes, accesses));
    } else if (add_places(probes->plan, accesses, &probe)) {
        wrap(root, "gpucc_probed", EXPRS(add_probe(probes, probe)));
    }
}

// ---- Calls ----

static void expose_before(Probes *probes, Expr *call)
{
    Expr *expose = make_builtin(&void_type, "gpucc_expose",
                                EXPRS(make_address(add_probe(probes, (Probe){call->where, .name = ""}))));
    *call = *make_binary(OP_COMMA, expose, arena_copy(call, sizeof *call));
}

static const Type *element_behind(Expr *pointer)
{
    while (pointer->kind == EXPR_CAST && decayed(pointer->unary.operand->type)->kind == TYPE_POINTER)
        pointer = pointer->unary.operand;
    return innermost_element(decayed(pointer->type)->element);
}

static Expr *bytes_accessed(const LibraryFunction *library, Exprs arguments, const Expr *pointer)
{
    if (library->is_one_element)
        return make_integer(pointer->type->element->size);
    if (!library->size_argument)
        return make_integer(1); // A string has at least its end.
    if (!library->is_exact && !library->count_argument)
        return NULL;
    Expr *size = copy_expr(arguments.items[library->size_argument - 1], NULL);
    return library->count_argument
               ? make_binary(OP_MULTIPLY, size, copy_expr(arguments.items[library->count_argument - 1], NULL))
               : size;
}

// The arguments go in variables, so that the probes can use them too. What is read comes first.
static void probe_library_call(Probes *probes, Expr *call, const LibraryFunction *library)
{
    Exprs arguments = call->call.arguments, written = exprs_from(arguments.items, arguments.count);
    if (!strpbrk(library->arguments, "rwu") || strlen(library->arguments) != arguments.count ||
        equal(library->name, "bsearch"))
        return;
    Stmts code = {0};
    EACH (argument, written)
        if (library->arguments[argument_at] != 'c')
            arguments.items[argument_at] =
                make_variable(define(&code, NULL, "argument", decayed(argument->type), argument));
    bool needs_exposure = false;
    for (size_t at = arguments.count; at-- > 0;) {
        bool reads = strchr("ru", library->arguments[at]), writes = strchr("wu", library->arguments[at]);
        if ((!reads && !writes) || arguments.items[at]->type->kind != TYPE_POINTER)
            continue;
        Probe probe = {call->where, "memory", .layout = layout_of(element_behind(written.items[at]))};
        add_flag(&probe, reads, "GPUCC_READ");
        add_flag(&probe, writes, "GPUCC_WRITE");
        if (!add_places(probes->plan, accesses_at(probes, call, reads, writes), &probe))
            continue;
        needs_exposure |= writes && !library->is_exact && !library->count_argument;
        Expr *size = bytes_accessed(library, arguments, arguments.items[at]);
        if (size)
            PUSH(code, call_builtin("gpucc_probe_bytes", EXPRS(make_address(add_probe(probes, probe)),
                                                               copy_expr(arguments.items[at], NULL), size)));
    }
    if (needs_exposure)
        expose_before(probes, call);
    PUSH(code, make_statement(arena_copy(call, sizeof *call)));
    *call = (Expr){EXPR_STATEMENTS, call->type, call->where, .statements = make_block(code)};
}

static void probe_call(Probes *probes, Expr *call)
{
    const Function *callee = direct_callee(call);
    bool takes_pointers = false;
    EACH (argument, call->call.arguments) {
        probe_values(probes, argument);
        takes_pointers |= holds_pointers(decayed(argument->type));
    }
    if (library_function(callee))
        probe_library_call(probes, call, library_function(callee));
    else if (callee->kind == FUNCTION_ROUTINE && takes_pointers)
        expose_before(probes, call);
}

static void probe_atomic(Probes *probes, Expr *call)
{
    Exprs arguments = call->call.arguments;
    Expr *object = make_dereference(arguments.items[0]);
    probe_object(probes, object, true, arguments.count > 1, true);
    if (arguments.count == 1) {
        *call = *object;
        return;
    }
    probe_values(probes, arguments.items[1]);
    arguments.items[0] = make_address(object);
    call->call.name = "gpucc_host_update";
}

static bool probe_value(Expr *expr, void *context)
{
    Probes *probes = context;
    if (expr->kind == EXPR_ASSIGN) {
        probe_values(probes, expr->assign.value);
        probe_object(probes, expr->assign.target, expr->assign.op != OP_NONE, true, false);
    } else if (expr->kind == EXPR_ADDRESS) {
        probe_object(probes, expr->unary.operand, false, false, false);
    } else if (whole_of(expr) || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
               expr->kind == EXPR_VARIABLE) {
        probe_object(probes, expr, expr->type->kind != TYPE_ARRAY && expr->type->kind != TYPE_RUNTIME, false, false);
    } else if (direct_callee(expr)) {
        probe_call(probes, expr);
    } else if (expr->kind == EXPR_BUILTIN && is_one_of(expr->call.name, ATOMIC_UPDATE " " ATOMIC_READ)) {
        probe_atomic(probes, expr);
    } else {
        return true;
    }
    return false;
}

// In `if (!seen[k]) seen[k] = 1;` the test only saves a store of one same value.
static void excuse_test_before_store(Probes *probes, const Stmt *branch)
{
    Stmts then = statements_of(branch->branch.then);
    Expr *store = then.count == 1 && then.items[0]->kind == STMT_EXPRESSION ? then.items[0]->expression : NULL;
    if (branch->branch.otherwise || !store || store->kind != EXPR_ASSIGN || store->assign.op ||
        without_implicit_casts(store->assign.value)->kind != EXPR_INTEGER || !is_pure(branch->branch.condition))
        return;
    Exprs parts = subexpressions(branch->branch.condition);
    EACH (part, parts)
        if (same_expression(part, store->assign.target))
            map_put(&probes->is_harmless, part, part);
}

// 'atomic' does not decide which of two stores comes last, so they race as plain ones do.
static void unwrap_atomic_store(Stmt *stmt)
{
    const Expr *call = stmt->expression;
    if (call && call->kind == EXPR_BUILTIN && equal(call->call.name, ATOMIC_UPDATE) &&
        equal(call->call.arguments.items[2]->call.name, ATOMIC_REPLACEMENT))
        stmt->expression =
            make_assign(OP_NONE, make_dereference(call->call.arguments.items[0]), call->call.arguments.items[1]);
}

static bool note_statement(Stmt *stmt, void *context)
{
    Probes *probes = context;
    probes->statement = stmt->where.file ? stmt->where : probes->statement;
    if (stmt->kind == STMT_IF)
        excuse_test_before_store(probes, stmt);
    if (stmt->kind == STMT_EXPRESSION && !has_trait(probes->plan->region.construct, TRAIT_STANDARD))
        unwrap_atomic_store(stmt);
    return true;
}

void place_probes(Probes *probes, Stmt *code)
{
    walk_stmt(code, &(Visitor){.expr = probe_value, .stmt = note_statement, .context = probes});
}
