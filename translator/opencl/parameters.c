// An OpenCL kernel takes buffers and plain values. So a pointer comes as its buffer and an offset, and a struct of ours
// that holds pointers comes member by member. The kernel's first lines put them together again.
#include "opencl/passes.h"

#include <string.h>

#include "ir/walk.h"

// In the order of the library's structs and of gpucc_opencl.h. * marks a pointer and # a number, + is the local memory,
// and any other member has the type of the struct's element.
static const char *const members[][2] = {
    {"gpucc_partials", "*of_group *groups_done"},
    {"gpucc_reduction gpucc_run_reduction gpucc_latest_reduction", "initial *result *of_group *groups_done"},
    {"gpucc_scan_state", "initial *result *published *is_ready"},
    {"gpucc_bins", "*first #count #copies #offset +"},
    {"gpucc_copies", "*first *runs *groups_done #count"},
    {"gpucc_team_memory", "*first #bytes"},
    {"gpucc_cells", "*parts *parts_done #rows #columns #steps #tiles_across #tiles #steps_in_part"}};

typedef struct {
    Porting *porting;
    Vars parameters;
    Var *offsets;
    long long pointers;
    Stmts code;
} Receiver;

static Expr *parameter_for(Receiver *receiver, const char *name, const Type *type)
{
    PUSH(receiver->parameters, new_local(name, type));
    return make_variable(LAST(receiver->parameters));
}

static Expr *within(Receiver *receiver, Expr *buffer, const Type *type)
{
    Expr *all = member_of(receiver->offsets, "of", array_of(&long_long_type, -1));
    return make_builtin(type, receiver->porting->kernel->sees_addresses ? "GPUCC_EXACTLY_AT" : "GPUCC_AT",
                        EXPRS(buffer, make_index(all, make_integer(receiver->pointers++))));
}

static Expr *private_address(Expr *object)
{
    Expr *address = make_address(object);
    address->type = pointer_in(SPACE_PRIVATE, object->type);
    return address;
}

static bool is_passable(const Type *type)
{
    type = innermost_element(type);
    bool is = type->kind != TYPE_BOOL && !is_data_pointer(type);
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->record->fields.count; i++)
        is &= is_passable(type->record->fields.items[i]->type);
    return is;
}

// Declares the variable, from whatever parameters that takes.
static void receive(Receiver *receiver, Var *variable);

static Expr *receive_member(Receiver *receiver, const Var *whole, const char *member)
{
    const Type *buffer = pointer_in(SPACE_GLOBAL, &void_type);
    const char *name = format("%s_%s", whole->name, member + !is_identifier_byte(*member));
    if (*member == '+')
        return local_memory(receiver->porting);
    if (*member == '*')
        return within(receiver, parameter_for(receiver, name, buffer), buffer);
    Var *variable = new_local(name, *member == '#' ? &long_long_type : whole->type->element);
    receive(receiver, variable);
    return make_variable(variable);
}

static bool receive_members(Receiver *receiver, Var *variable)
{
    for (size_t row = 0; row < COUNT_OF(members); row++) {
        if (!is_one_of(variable->type->name, members[row][0]))
            continue;
        Expr *value = NEW(Expr, .kind = EXPR_INITIALIZER, .type = variable->type);
        for (char *rest = format("%s", members[row][1]); rest;)
            PUSH(value->initializer, (InitialValue){.value = receive_member(receiver, variable, strsep(&rest, " "))});
        PUSH(receiver->code, make_declaration(variable, value));
        return true;
    }
    return false;
}

static void receive_pointer(Receiver *receiver, Var *variable)
{
    // A parameter cannot point to a pointer.
    if (innermost_element(variable->type->element)->kind != TYPE_POINTER) {
        PUSH(receiver->parameters, variable);
        PUSH(receiver->code,
             make_statement(assign(variable, within(receiver, make_variable(variable), variable->type))));
        return;
    }
    Expr *buffer = parameter_for(receiver, format("%s_buffer", variable->name), pointer_in(SPACE_GLOBAL, &void_type));
    PUSH(receiver->code, make_declaration(variable, within(receiver, buffer, variable->type)));
}

static void receive(Receiver *receiver, Var *variable)
{
    const Type *type = variable->type;
    if (type->kind == TYPE_RUNTIME && receive_members(receiver, variable))
        return;
    if (is_data_pointer(type)) {
        receive_pointer(receiver, variable);
    } else if (is_passable(type)) {
        PUSH(receiver->parameters, variable);
    } else if (type->kind == TYPE_BOOL) {
        PUSH(receiver->code,
             make_declaration(variable, parameter_for(receiver, format("%s_byte", variable->name), &char_type)));
    } else {
        Expr *bytes = parameter_for(receiver, format("%s_bytes", variable->name), runtime_type("gpucc_bytes", type));
        APPEND(receiver->code, make_declaration(variable, NULL),
               call_builtin("gpucc_memcpy", EXPRS(private_address(make_variable(variable)), private_address(bytes),
                                                  make_integer(type->size))));
    }
}

void adapt_parameters(Porting *porting)
{
    Function *kernel = porting->kernel->function;
    Receiver receiver = {porting, .offsets = new_local("offsets", runtime_type("gpucc_offsets", NULL))};
    EACH (parameter, kernel->parameters)
        receive(&receiver, parameter);
    if (receiver.pointers) {
        receiver.offsets->type = runtime_type("gpucc_offsets", array_of(&long_long_type, receiver.pointers));
        PUSH(receiver.parameters, receiver.offsets);
        receiver.code.items[0]->comment = "The host passes each pointer as a buffer and an offset.";
    }
    if (porting->local_memory)
        PUSH(receiver.parameters, porting->local_memory);
    kernel->parameters = receiver.parameters;
    append_statements(&receiver.code, kernel->body->block);
    kernel->body = make_block(receiver.code);
}
