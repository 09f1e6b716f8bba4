// Defines structs and unions with the host's layout. The front end gives only offsets, so each record is tried as a
// plain one, with alignas and unnamed bit-fields where there are gaps, and else is packed.
#include "emit/printer.h"
#include "ir/type.h"

enum { BYTE_BITS = 8, WIDEST_BIT_FIELD = 64 };

typedef struct {
    bool is_packed, has_no_bit_fields;
    Strings members;
    long long end, align; // in bits and in bytes
} Layout;

static long long round_up(long long value, long long unit)
{
    return (value + unit - 1) / unit * unit;
}

// Unnamed bit-fields take no initialiser and add no alignment.
static void pad_to(Layout *layout, long long bit_offset)
{
    if (layout->has_no_bit_fields && layout->end < bit_offset) {
        PUSH(layout->members,
             format("uchar gpucc_bytes_%zu[%lld];", layout->members.count, (bit_offset - layout->end) / BYTE_BITS));
        layout->end = bit_offset;
    }
    while (layout->end < bit_offset) {
        long long width = WIDEST_BIT_FIELD - layout->end % WIDEST_BIT_FIELD;
        width = width < bit_offset - layout->end ? width : bit_offset - layout->end;
        PUSH(layout->members, format("unsigned long long : %lld;", width));
        layout->end += width;
    }
}

// Where the compiler puts a field, of that alignment in bytes, that follows the bit `start`.
static long long placed_at(const Field *field, long long start, long long align, bool is_packed)
{
    if (!field->bit_width)
        return round_up(start, align * BYTE_BITS);
    long long unit = field->type->size * BYTE_BITS;
    return is_packed || start % unit + field->bit_width <= unit ? start : round_up(start, unit);
}

static bool add_field(const Printer *printer, const Type *record, const Field *field, Layout *layout)
{
    // A host-only member is printed as bytes, and a const one would forbid assigning the whole record.
    const Type *type = with_const(field->type, false);
    bool is_bytes = is_opaque_type(printer, innermost_element(type));
    const long long natural = layout->is_packed || is_bytes || !type->align ? 1 : type->align;
    const long long start = record->record->is_union ? 0 : layout->end;

    long long align = natural;
    while (!field->bit_width && !layout->is_packed && align < record->align &&
           placed_at(field, start, align, false) < field->bit_offset)
        align *= 2;
    if (placed_at(field, start, align, layout->is_packed) != field->bit_offset) {
        align = natural;
        if (start > field->bit_offset ||
            placed_at(field, field->bit_offset, align, layout->is_packed) != field->bit_offset)
            return false;
        pad_to(layout, field->bit_offset);
    }

    if (type->kind == TYPE_ARRAY && type->length < 0)
        type = array_of(type->element, 0);
    PUSH(layout->members,
         format("%s%s%s;",
                align > natural ? format(printer->library ? "__attribute__((aligned(%lld))) " : "alignas(%lld) ", align)
                                : "",
                spell_declaration(printer, type, field_name(printer, field)),
                field->bit_width ? format(" : %d", field->bit_width) : ""));
    long long end = field->bit_offset + (field->bit_width ? field->bit_width : type->size * BYTE_BITS);
    layout->end = end > layout->end ? end : layout->end;
    layout->align = align > layout->align ? align : layout->align;
    return true;
}

// OpenCL C has no bit-fields. Bytes take their place, as a copy of the record need not keep a gap's contents.
static void add_bytes_for(const Type *record, const Field *field, Layout *layout)
{
    const long long end = round_up(field->bit_offset + field->bit_width, BYTE_BITS), known = layout->end;
    layout->end = record->record->is_union ? 0 : known;
    pad_to(layout, end);
    layout->end = end > known ? end : known;
}

static bool lay_out(const Printer *printer, const Type *type, Layout *layout)
{
    EACH (field, type->record->fields) {
        if (field->name && field->bit_width && layout->has_no_bit_fields)
            add_bytes_for(type, field, layout);
        else if (field->name && !add_field(printer, type, field, layout))
            return false;
    }
    if (!layout->members.count && !type->size)
        PUSH(layout->members, "char nothing[0];");
    long long align = type->align > 1 ? type->align : 1;
    if (round_up(layout->end, align * BYTE_BITS) < type->size * BYTE_BITS) {
        if (type->record->is_union)
            PUSH(layout->members, format("unsigned char gpucc_padding[%lld];", type->size));
        else
            pad_to(layout, type->size * BYTE_BITS);
    }
    return layout->align <= align;
}

static const char *keyword(const Type *type)
{
    return type->record->is_union ? "union" : "struct";
}

static void write_definition(Printer *printer, const Type *type)
{
    Layout layout = {.has_no_bit_fields = printer->library, .align = 1};
    if (!lay_out(printer, type, &layout)) {
        layout = (Layout){.is_packed = true, .has_no_bit_fields = printer->library, .align = 1};
        lay_out(printer, type, &layout);
    }
    Strings attributes = {0};
    if (layout.is_packed)
        PUSH(attributes, "packed");
    // A typedef may ask for more alignment than the record's size allows.
    if (layout.align < type->align && type->size % type->align == 0)
        PUSH(attributes, format("aligned(%lld)", type->align));

    Writer *out = printer->out;
    blank_line(out);
    write_line(out, "%s %s%s {", keyword(type),
               attributes.count ? format("__attribute__((%s)) ", join(attributes, ", ")) : "",
               (const char *)map_get(&printer->names, type->record));
    indent(out);
    EACH (member, layout.members)
        write_line(out, "%s", member);
    outdent(out);
    write_line(out, "};");
    if (!printer->library)
        write_line(out, "static_assert(sizeof(%s) == %lld, \"the host's layout\");", record_name(printer, type->record),
                   type->size);
}

// Notes the records that a member's type names before they are defined.
static void find_early_uses(const Type *type, const Map *is_defined, Map *is_used_early)
{
    if (type->kind == TYPE_RECORD && !map_get(is_defined, type->record))
        map_put(is_used_early, type->record, type);
    if (type->element)
        find_early_uses(type->element, is_defined, is_used_early);
    EACH (parameter, type->parameters)
        find_early_uses(parameter, is_defined, is_used_early);
}

void write_records(Printer *printer)
{
    Map is_defined = {0}, is_used_early = {0};
    EACH (type, printer->inventory.defined_records) {
        map_put(&is_defined, type->record, type);
        EACH (field, type->record->fields)
            find_early_uses(field->type, &is_defined, &is_used_early);
    }
    blank_line(printer->out);
    EACH (type, printer->inventory.records)
        if (!map_get(&is_defined, type->record) || map_get(&is_used_early, type->record))
            write_line(printer->out, "%s %s;", keyword(type), (const char *)map_get(&printer->names, type->record));
    EACH (type, printer->inventory.defined_records)
        write_definition(printer, type);
}
