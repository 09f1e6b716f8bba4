// PoCL 3 gives each edge that leaves a barrier's part of the code a copy of the later barriers, and then sends the
// whole work-group down its first work-item's edge. So work-items must have met again before they leave such a part.
#include "opencl/passes.h"

#include "ir/walk.h"

static bool holds_barrier(Stmt *code)
{
    return holds_builtin(code, "barrier gpucc_team_reduce gpucc_team_join_runs gpucc_team_share gpucc_team_scan");
}

static bool is_jump(const Stmt *stmt)
{
    return stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_GOTO;
}

static bool may_part_ways(const Stmt *stmt)
{
    return stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK || stmt->kind == STMT_SWITCH || is_loop(stmt);
}

static void rejoin_within(Stmt *stmt);

// All the work-items of a group run these statements, or none does.
static Stmt *rejoined(Stmt *body, bool is_left_at_end)
{
    Stmts statements = statements_of(body), code = {0};
    bool may_have_parted = false;
    EACH (stmt, statements) {
        if (may_have_parted && (is_jump(stmt) || stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE)) {
            PUSH(code, call_builtin(REJOIN, (Exprs){0}));
            may_have_parted = false;
        }
        rejoin_within(stmt);
        PUSH(code, stmt);
        may_have_parted |= may_part_ways(stmt);
    }
    if (may_have_parted && is_left_at_end)
        PUSH(code, call_builtin(REJOIN, (Exprs){0}));
    return body->kind == STMT_BLOCK ? commented(body->comment, make_block(code)) : make_block(code);
}

static void rejoin_within(Stmt *stmt)
{
    if (!may_part_ways(stmt) || !(holds_barrier(stmt) || is_left_by_jump(stmt)))
        return;
    if (stmt->kind == STMT_BLOCK) {
        stmt->block = rejoined(stmt, false)->block;
    } else if (stmt->kind == STMT_IF) {
        stmt->branch.then = rejoined(stmt->branch.then, holds_barrier(stmt->branch.then));
        if (stmt->branch.otherwise)
            stmt->branch.otherwise = rejoined(stmt->branch.otherwise, holds_barrier(stmt->branch.otherwise));
    } else if (holds_barrier(stmt)) {
        stmt->loop.body = rejoined(stmt->loop.body, true);
    }
}

void rejoin_work_items(Function *kernel)
{
    Stmts body = kernel->body->block;
    EACH (stmt, body)
        if (holds_barrier(stmt) && (stmt->kind != STMT_IF || stmt_at + 1 < body.count))
            rejoin_within(stmt);
}
