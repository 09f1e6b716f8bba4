// What is left of OpenMP and OpenACC inside a kernel: teams, kernels that the host's version of a function has, and the
// routines that ask where the code runs. The program sees one team of one thread, as the standards allow.
#include "prepare/passes.h"

enum { ACC_DEVICE_NOT_HOST = 4, ACC_DEVICE_NVIDIA = 5 }; // as in openacc.h

static bool dissolve(Stmt *stmt, void *context)
{
    (void)context;
    for (const Construct *construct; (construct = construct_of(stmt));) {
        const char *comment = stmt->comment;
        if (construct->fused.count)
            *stmt = *copy_stmt(make_block(construct->fused), NULL);
        else if (construct->is_serial || construct->directive->kind == DIRECTIVE_THREADS)
            *stmt = *stmt->construct.body;
        else
            break;
        stmt->comment = stmt->comment ? stmt->comment : comment;
    }
    return true;
}

static void answer_question(Expr *expr, void *context)
{
    const Preparation *preparation = context;
    const char *name = system_callee_name(expr);
    const Construct *region = preparation->construct->region ? preparation->construct->region : preparation->construct;
    // A loop that --offload-omp or --auto has taken stands for host code.
    if (!*name || region->directive->kind == DIRECTIVE_THREADS || has_trait(region, TRAIT_HOSTS_OWN) ||
        region->is_weighed)
        return;
    if (is_one_of(name,
                  "omp_is_initial_device omp_get_thread_num omp_get_team_num omp_get_device_num omp_in_parallel")) {
        replace_expr(expr, make_integer(0));
    } else if (is_one_of(name, "omp_get_num_threads omp_get_num_teams omp_get_max_threads omp_get_thread_limit")) {
        replace_expr(expr, make_integer(1));
    } else if (equal(name, "acc_on_device") && expr->call.arguments.count == 1) {
        Expr *distance = make_binary(OP_SUBTRACT, make_cast(&unsigned_type, expr->call.arguments.items[0]),
                                     make_typed_integer(&unsigned_type, ACC_DEVICE_NOT_HOST));
        replace_expr(expr, make_binary(OP_LESS_EQUAL, distance,
                                       make_typed_integer(&unsigned_type, ACC_DEVICE_NVIDIA - ACC_DEVICE_NOT_HOST)));
    }
}

void take_out_standards(Preparation *preparation, const Part *part)
{
    walk_stmt(part->body, &(Visitor){.stmt = dissolve, .context = preparation});
    if (has_trait(preparation->construct, TRAIT_STANDARD))
        walk_stmt(part->body, &(Visitor){.after_expr = answer_question, .context = preparation});
}
