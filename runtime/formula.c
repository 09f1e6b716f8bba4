/* A formula is worked out on intervals. That alone would make a border's rule reach across the whole image, so where
 * a test can go both ways, the position that it tests is cut in two, and each half is worked out again. */
#include "formula.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The functions come first, in the order of their names. */
enum kind {
    BETWEEN,
    IS_NATURAL,
    IS_ZERO,
    CHOICE,
    LEAST,
    GREATEST,
    QUOTIENT,
    FLOOR,
    REMAINDER,
    SUM,
    PRODUCT,
    FIXED,
    TRIP
};
static const char *const function_names[] = {"in(", "ge(", "zero(", "if(", "min(", "max(", "div(", "floor(", "mod("};

/* A remainder that wraps around more often is no border's rule. */
enum { MOST_CUTS = 512, MOST_PERIODS = 4 };

/* Beyond any address, and yet two of them can be added. */
static const gpucc_index endless = (gpucc_index)1 << 61;

struct node {
    enum kind kind;
    struct node *operands[3];
    struct node *position; /* the innermost named node in it that moves with the trip, or else the trip, or NULL */
    struct interval limits;
    struct node *next;

    unsigned long long pass; /* in which the two below were found */
    struct interval value;
    bool is_periodic; /* No cut would narrow it. */
};

struct formula {
    struct node *nodes, *root, *trip;
    LIST(struct node *) named;
    unsigned long long pass;
    struct node *undecided; /* the position of the first test in this pass that could go both ways */

    const char *at;
    const gpucc_index *values;
    LIST(const char *) value_names; /* in the text */
};

/* ---- Reading ---- */

static struct node *add_node(struct formula *formula, enum kind kind, struct node *a, struct node *b, struct node *c)
{
    struct node *node = gpucc_allocate(sizeof *node);
    *node = (struct node){kind, {a, b, c}, .limits = {-endless, endless}, .next = formula->nodes};
    for (size_t i = 0; i < 3 && node->operands[i]; i++)
        if (!node->position || (node->position == formula->trip && node->operands[i]->position))
            node->position = node->operands[i]->position;
    return formula->nodes = node;
}

static gpucc_index within_reach(gpucc_index value)
{
    return value < -endless ? -endless : value > endless ? endless : value;
}

static struct node *add_number(struct formula *formula, gpucc_index number)
{
    struct node *node = add_node(formula, FIXED, NULL, NULL, NULL);
    node->limits = (struct interval){within_reach(number), within_reach(number)};
    return node;
}

static bool takes(struct formula *formula, const char *word)
{
    formula->at += strspn(formula->at, " ");
    const bool is_there = strncmp(formula->at, word, strlen(word)) == 0;
    formula->at += is_there ? strlen(word) : 0;
    return is_there;
}

static _Noreturn void malformed(const struct formula *formula)
{
    gpucc_error("the launcher's subscript is malformed before '%s'", formula->at);
}

static void expect(struct formula *formula, const char *word)
{
    if (!takes(formula, word))
        malformed(formula);
}

static gpucc_index read_number(struct formula *formula)
{
    char *end;
    if (!isdigit((unsigned char)*formula->at))
        malformed(formula);
    const gpucc_index number = strtoll(formula->at, &end, 10);
    formula->at = end;
    return number;
}

static size_t name_length(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length;
}

static gpucc_index read_value(struct formula *formula)
{
    const char *name = formula->at;
    const size_t length = name_length(name);
    formula->at += length;
    for (size_t i = 0; i < formula->value_names.count; i++)
        if (name_length(formula->value_names.items[i]) == length &&
            strncmp(formula->value_names.items[i], name, length) == 0)
            return formula->values[i];
    APPEND(formula->value_names, name);
    return formula->values[formula->value_names.count - 1];
}

static struct node *read_sum(struct formula *formula);

static struct node *read_call(struct formula *formula, enum kind kind)
{
    struct node *operands[3] = {read_sum(formula)};
    for (size_t i = 1; i < (kind == IS_NATURAL || kind == IS_ZERO ? 1U : kind == CHOICE ? 3U : 2U); i++) {
        expect(formula, ",");
        operands[i] = read_sum(formula);
    }
    expect(formula, ")");
    return add_node(formula, kind, operands[0], operands[1], operands[2]);
}

static struct node *read_factor(struct formula *formula)
{
    for (enum kind kind = BETWEEN; kind <= REMAINDER; kind++)
        if (takes(formula, function_names[kind]))
            return read_call(formula, kind);
    if (takes(formula, "(")) {
        struct node *sum = read_sum(formula);
        expect(formula, ")");
        return sum;
    }
    if (takes(formula, "-"))
        return add_node(formula, PRODUCT, read_factor(formula), add_number(formula, -1), NULL);
    if (takes(formula, "v")) {
        const size_t number = (size_t)read_number(formula);
        if (number < 1 || number > formula->named.count)
            malformed(formula);
        return formula->named.items[number - 1];
    }
    if (takes(formula, "t"))
        return formula->trip;
    if (takes(formula, "any"))
        return add_node(formula, FIXED, NULL, NULL, NULL);
    return add_number(formula, takes(formula, "$") ? read_value(formula) : read_number(formula));
}

static struct node *read_product(struct formula *formula)
{
    struct node *product = read_factor(formula);
    while (takes(formula, "*"))
        product = add_node(formula, PRODUCT, product, read_factor(formula), NULL);
    return product;
}

/* A minus is left for the next factor. */
static struct node *read_sum(struct formula *formula)
{
    struct node *sum = read_product(formula);
    while (takes(formula, "+") || *formula->at == '-')
        sum = add_node(formula, SUM, sum, read_product(formula), NULL);
    return sum;
}

struct formula *gpucc_read_formula(const char *text, const gpucc_index *values)
{
    struct formula *formula = gpucc_allocate(sizeof *formula);
    formula->at = text;
    formula->values = values;
    formula->trip = add_node(formula, TRIP, NULL, NULL, NULL);
    formula->trip->position = formula->trip;
    while (strchr(formula->at, '=')) {
        formula->at = strchr(formula->at, '=') + 1;
        struct node *named = read_sum(formula);
        if (named->position == formula->trip)
            named->position = named;
        APPEND(formula->named, named);
        expect(formula, ";");
    }
    formula->root = read_sum(formula);
    if (*formula->at)
        malformed(formula);
    return formula;
}

void gpucc_formula_free(struct formula *formula)
{
    for (struct node *node = formula->nodes, *next; node; node = next) {
        next = node->next;
        free(node);
    }
    free((void *)formula->named.items);
    free((void *)formula->value_names.items);
    free(formula);
}

/* ---- Arithmetic ---- */

static gpucc_index least(gpucc_index a, gpucc_index b)
{
    return a < b ? a : b;
}

static gpucc_index greatest(gpucc_index a, gpucc_index b)
{
    return a > b ? a : b;
}

static struct interval hull(struct interval a, struct interval b)
{
    return (struct interval){least(a.low, b.low), greatest(a.high, b.high)};
}

static struct interval apply(enum kind kind, gpucc_index a, gpucc_index b)
{
    gpucc_index result;
    if (kind != PRODUCT)
        result = a / b - (kind == FLOOR && a % b != 0 && (a < 0) != (b < 0));
    else if (__builtin_mul_overflow(a, b, &result))
        result = (a < 0) != (b < 0) ? -endless : endless;
    return (struct interval){within_reach(result), within_reach(result)};
}

static struct interval at_corners(enum kind kind, struct interval a, struct interval b)
{
    if (kind != PRODUCT && (b.low <= 0 && b.high >= 0))
        return (struct interval){-endless, endless};
    return hull(hull(apply(kind, a.low, b.low), apply(kind, a.low, b.high)),
                hull(apply(kind, a.high, b.low), apply(kind, a.high, b.high)));
}

static void note_undecided(struct formula *formula, const struct node *test)
{
    struct node *position = test->position;
    if (!formula->undecided && !test->is_periodic && position && position->pass == formula->pass &&
        position->value.low < position->value.high)
        formula->undecided = position;
}

static struct interval remainder_of(struct formula *formula, struct node *node, struct interval a, struct interval b)
{
    const gpucc_index period = greatest(greatest(b.high, -b.low), 1);
    if (b.low == b.high && a.low / period == a.high / period)
        return (struct interval){a.low % period, a.high % period};
    node->is_periodic |= b.low != b.high || (a.high - a.low) / period >= MOST_PERIODS;
    note_undecided(formula, node);
    return (struct interval){greatest(least(a.low, 0), 1 - period), least(greatest(a.high, 0), period - 1)};
}

static struct interval evaluate(struct formula *formula, struct node *node);

static struct interval operand_of(struct formula *formula, struct node *node, size_t at)
{
    const struct interval value = evaluate(formula, node->operands[at]);
    node->is_periodic |= node->operands[at]->is_periodic;
    return value;
}

static struct interval compute(struct formula *formula, struct node *node)
{
    if (node->kind == FIXED || node->kind == TRIP)
        return node->limits;
    const struct interval a = operand_of(formula, node, 0);
    if (node->kind == IS_NATURAL || node->kind == IS_ZERO) {
        const bool is_natural = node->kind == IS_NATURAL;
        const struct interval truth = {a.low >= 0 && (is_natural || a.high == 0),
                                       a.high >= 0 && (is_natural || a.low <= 0)};
        if (truth.low < truth.high)
            note_undecided(formula, node);
        return truth;
    }
    if (node->kind == CHOICE && a.low == a.high)
        return operand_of(formula, node, a.low ? 1 : 2);
    const struct interval b = operand_of(formula, node, 1);
    switch (node->kind) {
    case CHOICE:
        return hull(b, operand_of(formula, node, 2));
    case BETWEEN:
        return hull(a, b);
    case LEAST:
        return (struct interval){least(a.low, b.low), least(a.high, b.high)};
    case GREATEST:
        return (struct interval){greatest(a.low, b.low), greatest(a.high, b.high)};
    case SUM:
        return (struct interval){within_reach(a.low + b.low), within_reach(a.high + b.high)};
    case REMAINDER:
        return remainder_of(formula, node, a, b);
    default:
        return at_corners(node->kind, a, b);
    }
}

/* The result lies within the node's limits even where it would not, as that case then has no trips. */
static struct interval evaluate(struct formula *formula, struct node *node)
{
    if (node->pass != formula->pass) {
        node->is_periodic = false;
        const struct interval value = compute(formula, node), limits = node->limits;
        node->value = (struct interval){least(greatest(value.low, limits.low), limits.high),
                                        greatest(least(value.high, limits.high), limits.low)};
        node->pass = formula->pass;
    }
    return node->value;
}

/* ---- Cutting ---- */

struct search {
    struct formula *formula;
    void (*found)(struct interval elements, void *context);
    void *context;
    int cuts_left;
};

static void search_cases(struct search *search)
{
    struct formula *formula = search->formula;
    formula->pass++;
    formula->undecided = NULL;
    const struct interval elements = evaluate(formula, formula->root);
    struct node *position = formula->undecided;
    if (!position || search->cuts_left == 0) {
        search->found(elements, search->context);
        return;
    }
    search->cuts_left--;
    const struct interval limits = position->limits, whole = position->value;
    const gpucc_index middle = whole.low + (whole.high - whole.low) / 2;
    position->limits = (struct interval){whole.low, middle};
    search_cases(search);
    position->limits = (struct interval){middle + 1, whole.high};
    search_cases(search);
    position->limits = limits;
}

void gpucc_cover_formula(struct formula *formula, struct interval trips,
                         void (*found)(struct interval elements, void *context), void *context)
{
    formula->trip->limits = trips;
    search_cases(&(struct search){formula, found, context, MOST_CUTS});
}
