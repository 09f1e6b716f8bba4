// The question is put to isl as text. Invariants are its parameters. Every other atom is a variable, with one copy for
// each of the two trips if it changes in the loop, and is defined by constraints where it is affine. A subscript such
// as i * n + j is first taken apart into a row and a column.
#include "analysis/polyhedra.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/options.h>
#include <isl/set.h>
#include <stdlib.h>

#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

enum { MOST_OPERATIONS = 200000, MOST_NAMES = 40, MOST_CASES = 24, LONG_LOOP = 64, SHORT_LOOP = 3 };

typedef struct {
    const Loop *loop;
    Terms parameters;
    Strings variables;
    Map names[2];
    Strings context, definitions; // of the parameters, and of the variables
    bool is_inexact;              // Some variable is free to take values that the program may never give it.
    bool has_remainder;
} Question;

static const char *affine(Question *question, const Term *term, int side);

static const char *formula(Question *question, const Condition *condition, int side)
{
    switch (condition->kind) {
    case CONDITION_NONNEGATIVE:
        return format("%s >= 0", affine(question, condition->term, side));
    case CONDITION_ZERO:
        return format("%s = 0", affine(question, condition->term, side));
    case CONDITION_AND:
        return format("(%s and %s)", formula(question, condition->a, side), formula(question, condition->b, side));
    case CONDITION_NOT:
        return format("not (%s)", formula(question, condition->a, side));
    default:
        return "0 = 0";
    }
}

// Constraints that fix the atom's value, or NULL.
static const char *definition(Question *question, const Atom *atom, const char *name, int side)
{
    bool is_division = atom->kind == ATOM_DIVIDE || atom->kind == ATOM_FLOOR_DIVIDE || atom->kind == ATOM_REMAINDER;
    if (is_division ? !is_constant(atom->b) || constant_part(atom->b) <= 0
                    : atom->kind != ATOM_CHOICE && atom->kind != ATOM_MIN && atom->kind != ATOM_MAX)
        return NULL;
    const char *a = affine(question, atom->a, side), *b = affine(question, atom->b, side);
    if (atom->kind == ATOM_CHOICE) {
        const char *test = formula(question, atom->condition, side);
        return format("((%s and %s = %s) or (not (%s) and %s = %s))", test, name, a, test, name, b);
    }
    if (!is_division)
        return format("%s = %s(%s, %s)", name, atom->kind == ATOM_MIN ? "min" : "max", a, b);
    long long divisor = constant_part(atom->b);
    const char *down = format("floor((%s)/%lld)", a, divisor), *up = format("ceil((%s)/%lld)", a, divisor);
    if (atom->kind == ATOM_FLOOR_DIVIDE)
        return format("%s = %s", name, down);
    if (atom->kind == ATOM_REMAINDER) {
        question->has_remainder = true;
        down = format("%s - %lld * %s", a, divisor, down);
        up = format("%s - %lld * %s", a, divisor, up);
    }
    return format("((%s >= 0 and %s = %s) or (%s < 0 and %s = %s))", a, name, down, a, name, up);
}

// `product` is one monomial, with the coefficient 1.
static const char *name_of(Question *question, const Term *product, int side)
{
    side = product->origin.newest < question->loop->counter->serial ? 0 : side;
    const char *name = map_get(&question->names[side], product);
    if (name)
        return name;
    bool is_parameter = is_invariant(product);
    name = format("%c%zu", is_parameter ? 'p' : 'v',
                  is_parameter ? question->parameters.count : question->variables.count);
    map_put(&question->names[side], product, name);
    if (is_parameter)
        PUSH(question->parameters, product);
    else
        PUSH(question->variables, name);
    const Atom *atom = question->variables.count < MOST_NAMES ? sole_atom(product) : NULL;
    Strings *constraints = is_parameter ? &question->context : &question->definitions;
    const char *defined = atom ? definition(question, atom, name, side) : NULL;
    if (defined)
        PUSH(*constraints, defined);
    if (atom && !defined && atom->low)
        PUSH(*constraints, format("%s >= %s", name, affine(question, atom->low, side)));
    if (atom && !defined && atom->high)
        PUSH(*constraints, format("%s <= %s", name, affine(question, atom->high, side)));
    question->is_inexact |= !is_parameter && !defined && !(atom && atom->kind == ATOM_COUNTER && atom->high);
    return name;
}

static const char *affine(Question *question, const Term *term, int side)
{
    Text text = {0};
    text_printf(&text, "%lld", constant_part(term));
    for (size_t i = 0; i < term->count; i++) {
        Monomial product = term->monomials[i];
        product.coefficient = 1;
        if (product.atoms[0])
            text_printf(&text, " + %lld * %s", term->monomials[i].coefficient,
                        name_of(question, term_of_monomial(product), side));
    }
    return text_string(&text);
}

static const char *all_of(Strings constraints)
{
    return constraints.count ? join(constraints, " and ") : "0 = 0";
}

// When the access is made. For a sure meeting, what is merely known to hold is left out.
static const char *reached(Question *question, const Access *access, int side, bool is_for_sure)
{
    Strings constraints = {0};
    for (const Loop *loop = access->loop; loop; loop = loop->outer) {
        name_of(question, term_of(loop->counter), side);
        question->is_inexact |= loop->exits_early;
    }
    for (const Path *path = access->path; path; path = path->before) {
        Origin origin = path->condition->origin;
        bool is_from_data = origin.on_loads || origin.on_unknowns;
        question->is_inexact |= is_from_data && path->kind != STEP_GIVEN;
        if (path->kind == STEP_GIVEN ? !is_for_sure && !is_from_data : !is_from_data || path->kind == STEP_LOOP)
            PUSH(constraints, formula(question, path->condition, side));
    }
    question->is_inexact |= !access->is_definite;
    return all_of(constraints);
}

// ---- Rows and columns ----

static size_t degree(const Term *term)
{
    size_t most = 0;
    for (size_t i = 0; i < term->count; i++)
        while (most < MAX_DEGREE && term->monomials[i].atoms[most])
            most++;
    return most;
}

static void add_stride(Terms *strides, const Term *stride)
{
    stride =
        exact_quotient(stride, constant(stride->monomials[0].coefficient < 0 ? -content(stride) : content(stride)));
    PUSH_UNIQUE(*strides, stride);
    for (size_t at = strides->count - 1; at > 0 && degree(strides->items[at - 1]) < degree(strides->items[at]); at--) {
        const Term *larger = strides->items[at];
        strides->items[at] = strides->items[at - 1];
        strides->items[at - 1] = larger;
    }
}

// The strides that are not constant, largest first.
static void add_strides(Terms *strides, const Term *offset, bool takes_sums)
{
    for (size_t i = 0; i < offset->count; i++)
        for (size_t j = 0; j < MAX_DEGREE && offset->monomials[i].atoms[j]; j++) {
            const Atom *atom = offset->monomials[i].atoms[j];
            const Term *stride =
                atom->origin.newest ? coefficient_of(takes_sums ? offset : term_of_monomial(offset->monomials[i]), atom)
                                    : NULL;
            if (is_invariant(stride) && !is_constant(stride))
                add_stride(strides, stride);
        }
}

// Rows may be n + 2 long. But where strides of n and n + 1 meet, the second goes along a diagonal.
static Terms strides_of(const Access *a, const Access *b)
{
    Terms strides = {0};
    for (int takes_sums = 1; takes_sums >= 0; takes_sums--) {
        strides.count = 0;
        add_strides(&strides, a->offset, takes_sums);
        add_strides(&strides, b->offset, takes_sums);
        bool are_nested = true;
        for (size_t i = 1; i < strides.count; i++)
            are_nested &= exact_quotient(strides.items[i - 1], strides.items[i]) != NULL;
        if (are_nested)
            break;
    }
    return strides;
}

static long long gcd(long long a, long long b)
{
    return b ? gcd(b, a % b) : llabs(a);
}

// That the two accesses overlap with the same rows. `spill` gets the ways in which they might with different ones.
static const char *overlap(Question *question, const Access *a, const Access *b, const char **spill)
{
    Terms strides = strides_of(a, b);
    const Term *rest_a = a->offset, *rest_b = b->offset;
    Strings gaps = {0}, same = {0}, ways = {0};
    long long unit = 0, size_a = constant_part(a->size), size_b = constant_part(b->size);
    EACH (stride, strides) {
        const Term *row_a = divide_terms(rest_a, stride, &rest_a), *row_b = divide_terms(rest_b, stride, &rest_b);
        unit = gcd(gcd(unit, content(row_a)), content(row_b));
        PUSH(gaps, format("%s - (%s)", affine(question, row_a, 0), affine(question, row_b, 1)));
        PUSH(same, format("%s = 0", LAST(gaps)));
    }
    const char *gap = format("%s - (%s)", affine(question, rest_a, 0), affine(question, rest_b, 1));
    EACH (stride, strides) {
        bool is_last = stride_at + 1 == strides.count;
        const Term *length = is_last ? stride : exact_quotient(stride, strides.items[stride_at + 1]);
        const char *within = is_last ? gap : gaps.items[stride_at + 1];
        const char *least =
            length
                ? affine(question, plus(times(length, unit), is_last ? 1 - (size_a > size_b ? size_a : size_b) : 0), 0)
                : "0";
        PUSH(ways, format("%s >= %s or 0 - (%s) >= %s", within, least, within, least));
    }
    *spill = ways.count ? format("(not (%s) and (%s))", all_of(same), join(ways, " or ")) : "0 = 1";
    Strings cases = {0};
    PUSH(cases, format("(%s and %s < %lld and %s > %lld)", all_of(same), gap, size_b, gap, -size_a));
    // A column that counts down from the row's end, as n - 1 - j does, comes apart as column -1 - j of the next row.
    // One that runs over the end, as j + 1 may, is in the next row. The two together make a carry of two rows.
    for (long long carry = -2 * unit; unit && a->offset != b->offset && carry <= 2 * unit; carry += unit) {
        if (!carry)
            continue;
        const char *carried = format("%s + %s", gap, affine(question, times(LAST(strides), carry), 0));
        LAST(same) = format("%s = %lld", LAST(gaps), carry);
        PUSH(cases, format("(%s and %s < %lld and %s > %lld)", all_of(same), carried, size_b, carried, -size_a));
    }
    return format("(%s)", join(cases, " or "));
}

// ---- Asking ----

static isl_ctx *begin_asking(void)
{
    isl_ctx *isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(isl, MOST_OPERATIONS);
    return isl;
}

// The parameters for which the constraints can be met. NULL if isl gives up.
static isl_set *solve(isl_ctx *isl, const Question *question, const char *constraints)
{
    Strings names = {0};
    for (size_t i = 0; i < question->parameters.count; i++)
        PUSH(names, format("p%zu", i));
    return isl_set_params(
        isl_set_read_from_str(isl, format("[%s] -> { [%s] : %s and %s }", join(names, ", "),
                                          join(question->variables, ", "), all_of(question->context), constraints)));
}

typedef struct {
    const Question *question;
    const Condition *any, *all;
    Terms quotients; // of the case being read
    int cases;
} Answer;

static bool read_value(isl_val *value, long long *number)
{
    bool is_small = value && isl_val_cmp_si(value, 1L << 40) < 0 && isl_val_cmp_si(value, -(1L << 40)) > 0;
    *number = is_small ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return is_small;
}

// A sum over the parameters and the quotients so far, times its denominator. It frees that, and is NULL on failure.
static const Term *read_sum(const Answer *answer, isl_aff *sum, long long *denominator)
{
    long long number = 0;
    bool is_read = read_value(isl_aff_get_denominator_val(sum), denominator);
    sum = isl_aff_scale_val(sum, isl_aff_get_denominator_val(sum));
    is_read &= read_value(isl_aff_get_constant_val(sum), &number);
    const Term *term = constant(number);
    for (int is_quotient = 0; is_quotient < 2; is_quotient++) {
        Terms terms = is_quotient ? answer->quotients : answer->question->parameters;
        enum isl_dim_type type = is_quotient ? isl_dim_div : isl_dim_param;
        for (int i = 0; i < (int)terms.count && i < isl_aff_dim(sum, type); i++) {
            is_read &= read_value(isl_aff_get_coefficient_val(sum, type, i), &number);
            term = add(term, times(terms.items[i], number));
        }
    }
    isl_aff_free(sum);
    return is_read && is_invariant(term) ? term : NULL;
}

static isl_stat read_constraint(isl_constraint *constraint, void *context)
{
    Answer *answer = context;
    long long denominator = 1;
    const Term *sum = read_sum(answer, isl_constraint_get_aff(constraint), &denominator);
    if (sum)
        answer->all = both(answer->all, isl_constraint_is_equality(constraint) ? is_zero(sum) : nonnegative(sum));
    isl_constraint_free(constraint);
    return sum ? isl_stat_ok : isl_stat_error;
}

static isl_stat read_case(isl_basic_set *part, void *context)
{
    Answer *answer = context;
    bool is_read = ++answer->cases <= MOST_CASES;
    answer->quotients = (Terms){0};
    for (int i = 0; is_read && i < isl_basic_set_dim(part, isl_dim_div); i++) {
        long long divisor = 1;
        const Term *dividend = read_sum(answer, isl_basic_set_get_div(part, i), &divisor);
        is_read = dividend != NULL;
        PUSH(answer->quotients, combine(ATOM_FLOOR_DIVIDE, dividend, constant(divisor)));
    }
    answer->all = truth(true);
    is_read = is_read && isl_basic_set_foreach_constraint(part, read_constraint, answer) == isl_stat_ok;
    answer->any = either(answer->any, answer->all);
    isl_basic_set_free(part);
    return is_read ? isl_stat_ok : isl_stat_error;
}

// Frees the set. NULL if it is too intricate.
static const Condition *as_condition(const Question *question, isl_set *set)
{
    Answer answer = {.question = question, .any = truth(false)};
    set = isl_set_compute_divs(isl_set_coalesce(set));
    bool is_read = set && isl_set_foreach_basic_set(set, read_case, &answer) == isl_stat_ok;
    isl_set_free(set);
    return is_read ? answer.any : NULL;
}

static const char *in_different_trips(Question *question)
{
    const Term *counter = term_of(question->loop->counter);
    return format("%s != %s", name_of(question, counter, 0), name_of(question, counter, 1));
}

// A loop along a row of one element cannot be meant to make a second trip.
static bool runs_along_single_column(const Access *access)
{
    EACH (expr, subexpressions(access->expr)) {
        const Type *row = expr->kind == EXPR_INDEX ? without_implicit_casts(expr->binary.left)->type : NULL;
        if (row && row->kind == TYPE_ARRAY && row->length == 1 &&
            without_implicit_casts(expr->binary.right)->kind != EXPR_INTEGER)
            return true;
    }
    return false;
}

// Whether they meet unless the loop is short. In a nest or a ring, only very short will do, as a constant may be a
// length that the loops are meant to stay within.
static bool holds_in_long_loops(isl_ctx *isl, Question *question, isl_set *meeting, const char *both_reached,
                                const Access *a, const Access *b)
{
    if (runs_along_single_column(a) || runs_along_single_column(b))
        return false;
    Strings constraints = {0};
    const Access *accesses[] = {a, b};
    int least =
        a->loop == question->loop && b->loop == question->loop && !question->has_remainder ? LONG_LOOP : SHORT_LOOP;
    for (int side = 0; side < 2; side++)
        for (const Loop *loop = accesses[side]->loop; loop; loop = loop->outer)
            if (loop->counter->high && !is_constant(loop->counter->high))
                PUSH(constraints, format("%s >= %d", affine(question, loop->counter->high, side),
                                         loop == question->loop ? least : 1));
    isl_set *usual = solve(
        isl, question, format("%s and %s and %s", all_of(question->definitions), both_reached, all_of(constraints)));
    bool holds = isl_set_is_empty(usual) == isl_bool_false && isl_set_is_subset(usual, meeting) == isl_bool_true;
    isl_set_free(usual);
    return holds;
}

static Meeting ask(const Access *a, const Access *b, const Loop *loop, bool is_for_sure)
{
    Meeting unknown = {truth(!is_for_sure), false};
    if (!is_constant(a->size) || !is_constant(b->size))
        return unknown;
    Question question = {.loop = loop};
    const char *spill = NULL, *overlaps = overlap(&question, a, b, &spill), *apart = in_different_trips(&question);
    const char *both_reached =
        format("%s and %s", reached(&question, a, 0, is_for_sure), reached(&question, b, 1, is_for_sure));
    if ((is_for_sure && question.is_inexact) || question.variables.count + question.parameters.count > MOST_NAMES)
        return unknown;
    isl_ctx *isl = begin_asking();
    isl_set *set = solve(isl, &question,
                         format("%s and %s and %s and (%s or %s)", all_of(question.definitions), both_reached, apart,
                                overlaps, is_for_sure ? "0 = 1" : spill));
    Meeting meeting = {.is_usual = isl_set_is_empty(set) != isl_bool_true &&
                                   holds_in_long_loops(isl, &question, set, both_reached, a, b)};
    set = isl_set_gist(isl_set_compute_divs(set), solve(isl, &question, "0 = 0"));
    meeting.when = as_condition(&question, set);
    isl_ctx_free(isl);
    meeting.when = meeting.when && (is_for_sure || !meeting.is_usual) ? meeting.when : unknown.when;
    return meeting;
}

const Condition *may_meet(const Access *a, const Access *b, const Loop *loop)
{
    return ask(a, b, loop, false).when;
}

Meeting sure_meeting(const Access *a, const Access *b, const Loop *loop)
{
    return ask(a, b, loop, true);
}
