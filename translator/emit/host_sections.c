// Spells the items of data clauses as calls of the runtime. Bounds keep the user's own text, and sizes are left to the
// C compiler's sizeof.
#include "emit/cuda.h"
#include "emit/host_parts.h"
#include "ir/build.h"
#include "ir/walk.h"

typedef struct {
    Strings lines, attachments;
    const char *scope, *name;
    const Operand *operand;
    DirectiveKind directive;
    ClauseKind clause;
    bool is_separate, has_one_count;
} Section;

// NULL unless it is a data clause.
static const char *runtime_clause(ClauseKind kind)
{
    switch (kind) {
    case CLAUSE_COPY:
        return "GPUCC_COPY";
    case CLAUSE_COPYIN:
        return "GPUCC_COPYIN";
    case CLAUSE_COPYOUT:
        return "GPUCC_COPYOUT";
    case CLAUSE_CREATE:
        return "GPUCC_CREATE";
    case CLAUSE_PRESENT:
        return "GPUCC_PRESENT";
    case CLAUSE_DELETE:
        return "GPUCC_DELETE";
    case CLAUSE_HOST:
        return "GPUCC_UPDATE_HOST";
    case CLAUSE_DEVICE:
        return "GPUCC_UPDATE_DEVICE";
    case CLAUSE_IF_MAPPED:
        return "GPUCC_IF_MAPPED";
    default:
        return NULL;
    }
}

// Launches pass scalars and bit-fields by value, so the first matter only if they can have two values.
static bool is_section(const Construct *construct, const Operand *operand)
{
    const Expr *base = operand->base;
    ClauseKind kind = operand->clause->kind;
    bool is_value =
        (base->kind == EXPR_VARIABLE && is_arithmetic(base->type) && !has_trait(construct, TRAIT_STANDARD)) ||
        (base->kind == EXPR_MEMBER && base->member.field->bit_width);
    return !is_value && (is_data_clause(kind) || kind == CLAUSE_ATTACH || kind == CLAUSE_DEVICE_POINTER ||
                         (kind == CLAUSE_PRIVATE && operand->is_written));
}

static ClauseKind kind_of_section(const Construct *construct, const Operand *operand)
{
    ClauseKind kind = operand->clause->kind;
    bool is_variable = !operand->ranges.count && operand->base->kind == EXPR_VARIABLE;
    if (kind == CLAUSE_PRIVATE)
        return operand->clause->modifiers & MODIFIER_FIRST ? CLAUSE_COPYIN : CLAUSE_CREATE;
    if (kind == CLAUSE_PRESENT && is_variable && is_arithmetic(operand->base->type))
        return CLAUSE_IF_MAPPED;
    // On the device too, a static variable starts with its initial value.
    if (kind == CLAUSE_CREATE && is_variable && construct->directive->kind == DIRECTIVE_DECLARE &&
        operand->base->variable->kind != VAR_LOCAL)
        return CLAUSE_COPYIN;
    return kind;
}

static bool has_length(const Type *array)
{
    return array && (array->length >= 0 || array->extent);
}

static const Type *declared_array(const Expr *base)
{
    return base->kind == EXPR_VARIABLE ? base->variable->declared_array : NULL;
}

static bool is_bare_pointer(const Operand *operand)
{
    const Type *type = operand->base->type;
    if (operand->ranges.count)
        return false;
    return type->kind == TYPE_ARRAY ? !has_length(type)
                                    : type->kind == TYPE_POINTER && !has_length(declared_array(operand->base));
}

bool has_sections(const Construct *construct)
{
    EACH (operand, construct->operands)
        if (is_section(construct, &operand))
            return true;
    return false;
}

bool has_bare_pointer(const Construct *construct)
{
    EACH (operand, construct->operands)
        if (is_section(construct, &operand) && is_bare_pointer(&operand) &&
            (!has_trait(construct, TRAIT_STANDARD) || construct->directive->kind == DIRECTIVE_DATA))
            return true;
    return false;
}

static const char *lower_bound(const Section *section, size_t dimension)
{
    const char *text = section->operand->item->ranges.items[dimension].lower.text;
    return text ? enclosed(on_one_line(text)) : "0";
}

static const char *length(const Section *section, size_t dimension)
{
    return enclosed(on_one_line(section->operand->item->ranges.items[dimension].length.text));
}

// The arguments `first, count, element_size` for one dimension of `base`.
static const char *range_arguments(const Section *section, size_t dimension, const char *base, const Type *type)
{
    return format("%s, %s, %s", lower_bound(section, dimension), length(section, dimension),
                  type->element->kind == TYPE_VOID ? "1" : format("sizeof %s[0]", base));
}

static const char *hull(const Section *section, size_t dimension, const char *base, const Type *type)
{
    const char *range = range_arguments(section, dimension, base, type);
    if (dimension + 1 == section->operand->ranges.count)
        return format("gpucc_columns(%s)", range);
    return format("gpucc_rows(%s, %s)", range, hull(section, dimension + 1, format("%s[0]", base), type->element));
}

static const char *clause_with_flags(const Section *section, ClauseKind clause)
{
    const Operand *operand = section->operand;
    unsigned modifiers = operand->clause->modifiers;
    bool is_for_table = clause != section->clause;
    if (!section->is_separate)
        return runtime_clause(clause);
    bool is_by_name =
        section->directive == DIRECTIVE_OFFLOAD && !operand->ranges.count && enclosing_variable(operand->base);
    return format("%s | GPUCC_SEPARATE%s%s%s%s%s%s", runtime_clause(clause),
                  modifiers & MODIFIER_ZERO && !is_for_table ? " | GPUCC_ZERO" : "",
                  modifiers & MODIFIER_ALWAYS ? " | GPUCC_ALWAYS" : "",
                  modifiers & MODIFIER_FINALIZE ? " | GPUCC_FINALIZE" : "",
                  operand->is_written && !is_for_table ? " | GPUCC_WRITTEN" : "", is_by_name ? " | GPUCC_BY_NAME" : "",
                  section->has_one_count ? " | GPUCC_ONE_COUNT" : "");
}

static void add_call(Section *section, const char *indent, const char *function, ClauseKind clause, const char *rest)
{
    PUSH(section->lines, format("%s%s(%s, %s, %s, %s);", indent, function, section->scope,
                                clause_with_flags(section, clause), section->name, rest));
}

// Kernels read a table of row pointers whichever way the rows go, and an update leaves it alone.
static void add_row_table(Section *section, size_t dimension, const char *base, const Type *type, const char *indent)
{
    const char *range = format("%s, %s", base, range_arguments(section, dimension, base, type));
    bool makes_nothing =
        section->is_separate && (section->clause == CLAUSE_PRESENT || section->clause == CLAUSE_IF_MAPPED);
    if (section->directive != DIRECTIVE_UPDATE)
        add_call(section, indent, "gpucc_section",
                 section->directive == DIRECTIVE_EXIT_DATA ? CLAUSE_DELETE
                 : makes_nothing                           ? CLAUSE_IF_MAPPED
                                                           : CLAUSE_COPYIN,
                 range);
}

static void add_ranges(Section *section, size_t dimension, const char *base, const Type *type, const char *indent)
{
    size_t rank = section->operand->ranges.count, contiguous = dimension + 1;
    ClauseKind clause = section->clause;
    for (const Type *row = type->element; contiguous < rank && row->kind == TYPE_ARRAY; row = row->element)
        contiguous++;
    if (dimension + 1 == rank) {
        add_call(section, indent, "gpucc_section", clause,
                 format("%s, %s", base, range_arguments(section, dimension, base, type)));
        return;
    }
    // An update must not touch the gaps between rows.
    if (contiguous == rank && section->directive != DIRECTIVE_UPDATE) {
        add_call(section, indent, "gpucc_section_hull", clause,
                 format("%s, %s", base, hull(section, dimension, base, type)));
        return;
    }

    const char *row = format("gpucc_row_%zu", dimension), *first = lower_bound(section, dimension);
    const char *end = format("%s_end", row);
    PUSH(section->lines, format("%s{", indent));
    PUSH(section->lines, format("%s    gpucc_index %s = %s, %s = %s + (gpucc_index)%s;", indent, row, first, end, row,
                                length(section, dimension)));
    if (type->element->kind == TYPE_POINTER) {
        PUSH(section->lines, format("%s    gpucc_host_access(%s + %s, GPUCC_READ, 0, (%s - %s) * sizeof %s[0]);",
                                    indent, base, row, end, row, base));
        add_row_table(section, dimension, base, type, format("%s    ", indent));
    }
    PUSH(section->lines, format("%s    for (; %s < %s; %s++)", indent, row, end, row));
    add_ranges(section, dimension + 1, format("%s[%s]", base, row), type->element, format("%s        ", indent));
    PUSH(section->lines, format("%s}", indent));
}

static bool is_in_memory(const Expr *object)
{
    return object->kind == EXPR_MEMBER || object->kind == EXPR_INDEX || object->kind == EXPR_DEREFERENCE;
}

static void add_operand(Section *section)
{
    const Operand *operand = section->operand;
    const char *base = enclosed(on_one_line(operand->item->base.text));
    const Type *declared = declared_array(operand->base);
    ClauseKind clause = section->clause;
    bool is_pointer = operand->base->type->kind == TYPE_POINTER;
    const char *slot = format("gpucc_address((gpucc_size)&%s)", base);
    if (clause == CLAUSE_DEVICE_POINTER || clause == CLAUSE_ATTACH) {
        if (is_pointer && (clause == CLAUSE_DEVICE_POINTER || is_in_memory(operand->base)))
            PUSH(section->lines, format("gpucc_%s_pointer(%s, %s);", clause == CLAUSE_ATTACH ? "attach" : "device",
                                        section->scope, clause == CLAUSE_ATTACH ? slot : base));
    } else if (operand->ranges.count) {
        add_ranges(section, 0, base, operand->base->type, "");
        if (section->is_separate && is_pointer && is_in_memory(operand->base) && section->directive != DIRECTIVE_UPDATE)
            PUSH(section->attachments, format("gpucc_attach_pointer(%s, %s);", section->scope, slot));
    } else if (is_bare_pointer(operand) && section->is_separate) {
        if (section->directive != DIRECTIVE_OFFLOAD)
            add_call(section, "", "gpucc_section_pointer", clause,
                     format("%s, %s", named_variable(operand->base) || is_in_memory(operand->base) ? slot : "0", base));
    } else if (is_bare_pointer(operand)) {
        add_call(section, "", "gpucc_section_object", clause, base);
    } else if (declared) {
        const Expr *count = declared->extent ? make_variable(declared->extent) : make_integer(declared->length);
        add_call(section, "", "gpucc_section", clause,
                 format("%s, 0, %s, sizeof %s[0]", base, print_host_expression(count), base));
    } else {
        add_call(section, "", "gpucc_section", clause, format("&%s, 0, 1, sizeof %s", base, base));
    }
}

Strings section_lines(const Construct *construct, const char *scope)
{
    Section section = {.scope = scope,
                       .directive = construct->directive->kind,
                       .is_separate = has_trait(construct, TRAIT_STANDARD),
                       .has_one_count = has_trait(construct, TRAIT_ONE_COUNT)};
    EACH (operand, construct->operands) {
        if (!is_section(construct, &operand))
            continue;
        section.operand = &operand;
        section.clause = kind_of_section(construct, &operand);
        section.name = quote(on_one_line(operand.item->base.text));
        add_operand(&section);
    }
    add_lines(&section.lines, "", section.attachments);
    return section.lines;
}
