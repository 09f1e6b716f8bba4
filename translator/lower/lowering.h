// What the passes of lowering share.
//
// Kernels and launchers are first built as open code, which names the user's variables and the launcher's own as if
// all were in scope. Closing a function then turns whatever it does not declare into parameters.
#ifndef GPUCC_LOWER_LOWERING_H
#define GPUCC_LOWER_LOWERING_H

#include "ir/build.h"
#include "lower/lower.h"
#include "plan/kernel.h"
#include "rewrite/rewrite.h"

// A private scalar whose last value is needed, and the iteration that last assigned it in this thread.
typedef struct {
    const Sharing *sharing;
    Var *value, *assigned_in;
    size_t level; // If it is that level's counter, `value` is a variable of its own. Otherwise 0.
    bool is_always_set;
} Latest;

// A selection's variables as one struct, with the trip that last assigned them, so that threads can compare theirs.
typedef struct {
    const Selection *selection;
    const Type *type;
    Function *choose;
    Var *taken_in;
} Choice;

// What --check adds to a launcher.
typedef struct {
    Stmts before_upload, run;
    bool comes_first; // The user has promised what the launch tests, so a loop that fails those tests has a race.
} Rehearsal;

typedef struct {
    KernelPlan *plan; // for a piece of the loop, if it can be split
    LoweredUnit *unit;
    Var *region;    // the launcher's gpucc_region
    Var *iteration; // its number in the sequential order; NULL if nothing needs it
    Var *met_nan;   // set by a minimum or maximum that the order of the iterations would affect
    Var *record;    // the thread's gpucc_recorder
    Var *account;   // the launcher's gpucc_account, if it weighs its launches
    LIST(Latest) latests;
    LIST(Choice) choices;
    Map gatherers;     // for a Sharing or a collision's Update, the variable that its updates go to instead
    Vars by_address;   // those of them that each thread has for itself
    Vars stack_arrays; // the variable-length ones
    Map stack_bytes, stack_pointers; // for each, a bound on its size, and the pointer that stands for it
    Map arrays;                      // Transfer to the launcher's gpucc_array
    Map hidden;                      // device function to the Vars that it is passed beyond its own parameters
    Var *piece_start, *piece_size;   // the trips of the outermost loop that a launch runs; NULL if that is always all
    const KernelPlan *whole;         // the plan before it was narrowed to those
    const Rehearsal *rehearsal;      // NULL without --check
} Lowering;

// A kernel under construction.
typedef struct {
    const char *name, *comment;
    Stmts host; // what the launcher must do first; `grid` and `block` are declared there
    Stmts body;
    Var *grid, *block;
    Expr *shared_bytes;
    int launch_bound;
    bool is_unaliased; // No array that it writes overlaps another.
    bool has_teams;
    bool has_tiles;      // which take much of a block's shared memory
    Var *place;          // of its block in the sequential order, where that is not the block's index
    Map bindings;        // variables that it has elsewhere, to expressions for them; an array's is a pointer
    Stmts before, after; // what each thread does first and last
} OpenKernel;

#define APPEND(list, ...) append_statements(&(list), STMTS(__VA_ARGS__))
void append_statements(Stmts *list, Stmts more);
// Declares a new const variable, and gives it.
Var *define(Stmts *list, const char *comment, const char *name, const Type *type, Expr *value);
Expr *named_integer(const char *name, long long value);
// `image->pixels` as `image_pixels`.
const char *identifier_from(const char *name);
// Such as threadIdx.y.
Expr *cuda_index(const char *name, size_t axis);
// for (int counter = first; counter < end; counter += step); no step means ++.
Stmt *counting_loop(Var *counter, Expr *first, Expr *end, Expr *step, Stmts body);
// Sets a level's counter for the trip with this number.
Stmt *set_counter(const CountedLoop *loop, Expr *trip);

Expr *assign(Var *variable, Expr *value);
Expr *member_of(Var *object, const char *name, const Type *type);
Stmt *call_builtin(const char *name, Exprs arguments);
Stmt *make_jump(StmtKind kind);
// The operator as an object of the device header, or for a function, as a lambda.
Expr *fold_operator(Fold fold);
Expr *function_operator(Function *function, const Type *type, bool is_reversed);
Expr *update_operator(const Update *update);
const char *counter_names(const KernelPlan *plan);

// Declares a lambda that captures what is in scope, and gives its variable.
Var *define_lambda(Stmts *list, const char *comment, const char *name, Vars parameters, Stmts body);
// The same for a value whose type only the headers know.
Var *define_auto(Stmts *list, const char *comment, const char *name, Expr *value);
Expr *opaque_call(const char *name, Exprs arguments);
Expr *pack_element(Var *pack, const Type *type, Expr *index);
// `variable op= total`.
Stmt *fold_into(Var *variable, Fold fold, Expr *total);
// One iteration of a nest, given the trip of each level: its prologues, its counters and its body. It may `continue`.
Stmts one_iteration(const Lowering *lowering, Levels levels, Exprs trips);
// The statements as the body of a function, where `continue` returns.
Stmts as_function_body(Stmts code);

// flat.c: all the iterations of a nest, numbered in their sequential order
typedef struct {
    Vars sides; // of each level but the first
    Var *count;
} Flat;

Flat declare_flat(Levels levels, Stmts *host);
// Sets the counters for the item, and runs the prologues and the body. It may `continue`. A dry run has no lowering.
Stmts flat_trip(const Lowering *lowering, const Flat *flat, Levels levels, Var *item, Stmts body);
// The items of one of several workers: a run of them, or every so many.
Stmts loop_over_items(const Flat *flat, Var *item, Expr *worker, Expr *workers, bool takes_run, Stmts body);

// packs.c
typedef struct {
    const Packing *packing;
    Vars packs; // for each stream
    Var *lane;
    Stmt *body; // a copy of the loop's, which uses them
} PackedLoop;

PackedLoop begin_packs(const Packing *packing);
// The trips of one of several workers. `body` is given the number of its `trip`.
Stmts loop_over_packs(const PackedLoop *packed, Var *trip, Expr *trips, Expr *worker, Expr *workers, Stmts body);

// plain.c, flat.c, scan.c, teams.c, and tiled.c
OpenKernel lower_plain(Lowering *lowering, Expr *must_not_spread);
OpenKernel lower_packed(Lowering *lowering);
OpenKernel lower_runs(Lowering *lowering);
OpenKernel lower_scan(Lowering *lowering);
// `shape` gets the host's choice of a launch, and `is_worthwhile` whether that has several threads an iteration.
OpenKernel lower_teams(Lowering *lowering, Stmts *shape, Expr **is_worthwhile);
OpenKernel lower_tiled(Lowering *lowering);
// contraction.c, transposition.c and boxes.c. `suits` gets the launcher's test of the sizes.
OpenKernel lower_transposition(Lowering *lowering, Expr **suits);
OpenKernel lower_box(Lowering *lowering, const BoxVariant *variant, Expr **suits);
OpenKernel lower_contraction(Lowering *lowering, Expr **suits);
// A scan's dry run, with its own variables and with `continue` leading to its end. `renamed` has the totals' stand-ins.
Stmts dry_run(const Scan *scan, Stmts code, Map *renamed);
// team_loops.c
typedef struct {
    Lowering *lowering;
    OpenKernel *kernel;
    Var *member, *item, *count; // `count` is that of the items
} TeamContext;

Stmts lower_team_loop(const TeamContext *team, const TeamLoop *loop);
// When the tiled kernel can run, other than that no arrays overlap.
const Condition *tiles_fit(const KernelPlan *plan);

// choices.c
Choice make_choice(const Selection *selection);
Expr *packed_choice(const Choice *choice);
Expr *chosen_value(const Choice *choice, Var *packed, size_t variable_at);
// If the statement is one of the selection's, makes it note the trip, and whether the ranking has broken down.
void note_win(const Choice *choice, Stmt *stmt, Var *trip, Var *met_nan);

// reductions.c and collisions.c. The rewrites return whether the statement was theirs.
void prepare_reductions(Lowering *lowering);
bool rewrite_reduction(const Lowering *lowering, const Update *update, Stmt *stmt);
void add_reductions(Lowering *lowering, OpenKernel *kernel);
Stmt *note_nan(Var *met_nan, const Update *update);
void prepare_collisions(Lowering *lowering);
bool rewrite_collision(const Lowering *lowering, const Update *update, Stmt *stmt);
void add_gatherers(Lowering *lowering, OpenKernel *kernel);
// Kernels hold copies of the statements that were analysed, so those are known by where they are written.
bool is_copy_of(const Update *copy, const Update *original);

// results.c: privates and their last values, the journal, and arrays sized at run time
void prepare_results(Lowering *lowering);
bool has_grid_results(const Lowering *lowering);
// What each trip of a level does first. `trips` holds the numbers of this trip and those around it.
Stmts begin_trip(const Lowering *lowering, Levels levels, Exprs trips);
// Before a level's loop.
Stmts note_final_counter(const Lowering *lowering, Levels levels, size_t level);
void rewrite_updates(const Lowering *lowering, Stmt *code);
void add_results(Lowering *lowering, OpenKernel *kernel);

// data.c
Stmts lower_transfers(Lowering *lowering);
// `flags | name`, where there may be no flags yet.
Expr *with_flag(Expr *flags, bool is_set, const char *name);
// A static const of the launcher, with these values in braces.
Stmt *declare_static(const char *name, const Type *type, Exprs values);
const Transfer *transfer_of(const DataPlan *data, const Place *place, const Var *variable);
Expr *array_of_transfer(const Lowering *lowering, const Transfer *transfer);
Expr *device_pointer(const Lowering *lowering, const Transfer *transfer, const Type *type);
// Whether an array that is written overlaps another; NULL if none can. With `only`, the same for that array alone.
Expr *arrays_overlap(const Lowering *lowering, const Transfer *only);
// Whether no two twins are the very same array, which the test above lets pass. NULL if there are none.
Expr *twins_differ(const Lowering *lowering);

// weigh.c: the launcher's two tests of whether the host would be faster
Stmts weigh_work(Lowering *lowering, Var *site);
Stmt *weigh_copies(const Lowering *lowering);

// split.c
// Leaves the lowering with a plan whose kernels run a piece of the outermost loop.
void narrow_to_piece(Lowering *lowering);
// What the launcher says before the upload.
Stmts describe_split(const Lowering *lowering);
Stmts for_each_piece(const Lowering *lowering, Stmts launch);

// closure.c
void add_parameter(Function *function, Var *parameter);
// Makes parameters of these variables, and gives the arguments for them.
Exprs capture(Function *function, Vars variables, Vars by_address);
// Passes the callees whatever they use from outside, and applies rewrite_updates to them.
void close_callees(Lowering *lowering);
// The first half of that, for functions that call only one another.
void close_functions(Lowering *lowering, Functions functions);
// The same for a function of our own, whose callees are closed.
void close_function(Lowering *lowering, Function *function);
void pass_hidden_arguments(const Lowering *lowering, Stmt *code);
// Gives the arguments too, as open code of the launcher.
Function *close_kernel(Lowering *lowering, const OpenKernel *kernel, Exprs *arguments);
Function *close_launcher(Lowering *lowering, const char *symbol, Stmts body, Exprs *arguments);
void close_host_helper(Lowering *lowering, Function *helper);

// rehearsal.c. The first must come before anything else has changed the plan's code.
Rehearsal *lower_rehearsal(Lowering *lowering);
Stmt *describe_for_check(const Lowering *lowering, const Transfer *transfer);

// merge.c: Kernels of one unit share a device function where their copies of it came out the same.
void merge_device_functions(LoweredUnit *unit, Function *caller);

#endif
