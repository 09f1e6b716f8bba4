#include "netlist.h"

#include "../common/allocate.h"
#include "../common/fail.h"
#include "../common/table_cell.h"
#include "../common/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { UNDRIVEN = -2, FROM_OUTSIDE = -1 };

typedef struct {
    int driver; // a gate, or one of the above
    long line;  // of its definition, or else of its first use
} Net;

typedef struct {
    Netlist netlist;
    Net *nets;
    int *states, *next_states; // the two sides of each flip-flop
    int flip_flops;
    TextFile file;
} Builder;

// For an array that grows by one at a time.
static void *with_room(void *array, int count, size_t size)
{
    return count & (count - 1) ? array : reallocate(array, 2 * (size_t)count + 1, size);
}

static void append(int **list, int count, int net)
{
    *list = with_room(*list, count, sizeof(int));
    (*list)[count] = net;
}

static int net_named(Builder *builder, const char *name)
{
    int net = vocabulary_add(&builder->netlist.names, name);
    if (net == builder->netlist.nets) {
        builder->nets = with_room(builder->nets, builder->netlist.nets++, sizeof(Net));
        builder->nets[net] = (Net){UNDRIVEN, builder->file.line};
    }
    return net;
}

static int numbered_net(Builder *builder, const char *stem, int number)
{
    char name[32];
    snprintf(name, sizeof name, "%s%d", stem, number);
    return net_named(builder, name);
}

// No name in a file holds a space.
static int inner_net(Builder *builder)
{
    return numbered_net(builder, "inner net ", builder->netlist.nets);
}

static int drive(Builder *builder, int net, int driver)
{
    if (builder->nets[net].driver != UNDRIVEN)
        text_fail(&builder->file, "line %ld already defines '%s'", builder->nets[net].line,
                  cell_excerpt(builder->netlist.names.words[net].text));
    builder->nets[net] = (Net){driver, builder->file.line};
    return net;
}

static int add_gate(Builder *builder, Gate gate)
{
    Netlist *netlist = &builder->netlist;
    netlist->gates = with_room(netlist->gates, netlist->gate_count, sizeof gate);
    netlist->gates[netlist->gate_count] = gate;
    return drive(builder, gate.out, netlist->gate_count++);
}

static int inner_gate(Builder *builder, GateKind kind, int a, int b)
{
    return add_gate(builder, (Gate){kind, false, a, b, inner_net(builder)});
}

static void add_input(Builder *builder, int net)
{
    append(&builder->netlist.inputs, builder->netlist.input_count++, net);
}

static void add_output(Builder *builder, int net)
{
    append(&builder->netlist.outputs, builder->netlist.output_count++, net);
}

// ---- Levels ----

// A depth-first search with a stack of its own, as circuits are deep. Gives each gate's level, from 1.
static int *find_levels(Builder *builder)
{
    enum { OPEN = -1 };
    const Netlist *netlist = &builder->netlist;
    int *level = allocate_zeroed(netlist->gate_count, sizeof *level);
    int *stack = allocate(netlist->gate_count, sizeof *stack);
    for (int root = 0; root < netlist->gate_count; root++) {
        stack[0] = root;
        for (int depth = level[root] ? 0 : 1; depth > 0;) {
            int top = stack[depth - 1];
            int a = builder->nets[netlist->gates[top].a].driver;
            int b = builder->nets[netlist->gates[top].b].driver;
            level[top] = OPEN;
            int a_level = a < 0 ? 0 : level[a];
            int b_level = b < 0 ? 0 : level[b];
            if (a_level == OPEN || b_level == OPEN)
                fail("%s:%ld: this gate depends on its own output", builder->file.path,
                     builder->nets[netlist->gates[top].out].line);
            if (a >= 0 && !a_level)
                stack[depth++] = a;
            else if (b >= 0 && !b_level)
                stack[depth++] = b;
            else
                level[stack[--depth]] = 1 + (a_level > b_level ? a_level : b_level);
        }
    }
    free(stack);
    return level;
}

static Netlist levelised(Builder *builder)
{
    Netlist netlist = builder->netlist;
    int *level = find_levels(builder);
    netlist.first_gate = allocate_zeroed(netlist.gate_count + 1, sizeof(int));
    for (int gate = 0; gate < netlist.gate_count; gate++) {
        netlist.first_gate[level[gate] - 1]++;
        netlist.levels = level[gate] > netlist.levels ? level[gate] : netlist.levels;
    }
    for (int i = 0; i < netlist.levels; i++)
        netlist.first_gate[i + 1] += netlist.first_gate[i];
    netlist.gates = allocate(netlist.gate_count, sizeof(Gate));
    for (int gate = netlist.gate_count - 1; gate >= 0; gate--)
        netlist.gates[--netlist.first_gate[level[gate] - 1]] = builder->netlist.gates[gate];
    free(level);
    free(builder->netlist.gates);
    free(builder->nets);
    return netlist;
}

// ---- The file ----

static int read_net(Builder *builder)
{
    return net_named(builder, text_word(&builder->file, "a net's name"));
}

static void read_gate(Builder *builder)
{
    static const struct {
        const char *name;
        GateKind kind;
        bool inverts, is_unary;
    } kinds[] = {{"AND", GATE_AND, false, false}, {"NAND", GATE_AND, true, false}, {"OR", GATE_OR, false, false},
                 {"NOR", GATE_OR, true, false},   {"XOR", GATE_XOR, false, false}, {"XNOR", GATE_XOR, true, false},
                 {"BUF", GATE_AND, false, true},  {"BUFF", GATE_AND, false, true}, {"NOT", GATE_AND, true, true}};
    TextFile *file = &builder->file;
    int out = read_net(builder);
    const char *name = text_word(file, "the gate's kind");
    if (strcasecmp(name, "DFF") == 0) {
        append(&builder->states, builder->flip_flops, drive(builder, out, FROM_OUTSIDE));
        append(&builder->next_states, builder->flip_flops++, read_net(builder));
        return;
    }
    size_t k = 0;
    while (strcasecmp(name, kinds[k].name) != 0)
        if (++k == sizeof kinds / sizeof *kinds)
            text_fail(file, "'%s' is none of AND, NAND, OR, NOR, XOR, XNOR, NOT, BUFF and DFF", cell_excerpt(name));
    int a = read_net(builder);
    bool is_unary = kinds[k].is_unary || !text_has_word(file);
    int b = is_unary ? a : read_net(builder);
    while (!is_unary && text_has_word(file)) {
        a = inner_gate(builder, kinds[k].kind, a, b);
        b = read_net(builder);
    }
    add_gate(builder, (Gate){is_unary ? GATE_AND : kinds[k].kind, kinds[k].inverts, a, b, out});
}

static void read_line(Builder *builder)
{
    TextFile *file = &builder->file;
    file->rest[strcspn(file->rest, "#")] = '\0';
    if (!strchr(file->rest, ')'))
        text_fail(file, "expected INPUT(name), OUTPUT(name) or name = GATE(inputs)");
    if (strchr(file->rest, '=')) {
        read_gate(builder);
    } else {
        const char *word = text_word(file, "INPUT or OUTPUT");
        if (strcasecmp(word, "INPUT") == 0)
            add_input(builder, drive(builder, read_net(builder), FROM_OUTSIDE));
        else if (strcasecmp(word, "OUTPUT") == 0)
            add_output(builder, read_net(builder));
        else
            text_fail(file, "expected INPUT or OUTPUT, not '%s'", cell_excerpt(word));
    }
    text_end(file);
}

Netlist netlist_read(const char *path)
{
    Builder builder = {.file = text_open(path, "#")};
    builder.file.separators = " \t(),=";
    while (text_next_line(&builder.file))
        read_line(&builder);
    for (int i = 0; i < builder.flip_flops; i++) {
        add_input(&builder, builder.states[i]);
        add_output(&builder, builder.next_states[i]);
    }
    for (int net = 0; net < builder.netlist.nets; net++)
        if (builder.nets[net].driver == UNDRIVEN)
            fail("%s:%ld: nothing defines '%s'", path, builder.nets[net].line,
                 cell_excerpt(builder.netlist.names.words[net].text));
    if (!builder.nets || !builder.netlist.output_count)
        fail("%s: there is no OUTPUT", path);
    text_close(&builder.file);
    free(builder.states);
    free(builder.next_states);
    return levelised(&builder);
}

// ---- The built-in circuit ----

Netlist netlist_multiplier(int bits)
{
    Builder builder = {.file.path = "the multiplier"};
    for (int i = 0; i < 2 * bits; i++) // so that input i is net i
        add_input(&builder, drive(&builder, numbered_net(&builder, i < bits ? "a" : "b", i % bits), FROM_OUTSIDE));
    int zero = inner_gate(&builder, GATE_XOR, 0, 0);
    int *sum = allocate(2 * (size_t)bits, sizeof *sum);
    for (int i = 0; i < 2 * bits; i++)
        sum[i] = zero;
    for (int row = 0; row < bits; row++) {
        int carry = zero;
        for (int i = 0; i < bits; i++) {
            int term = inner_gate(&builder, GATE_AND, i, bits + row);
            int either = inner_gate(&builder, GATE_XOR, term, sum[row + i]);
            int both = inner_gate(&builder, GATE_AND, term, sum[row + i]);
            sum[row + i] = inner_gate(&builder, GATE_XOR, either, carry);
            carry = inner_gate(&builder, GATE_OR, both, inner_gate(&builder, GATE_AND, either, carry));
        }
        sum[row + bits] = carry;
    }
    for (int i = 0; i < 2 * bits; i++)
        add_output(&builder,
                   add_gate(&builder, (Gate){GATE_AND, false, sum[i], sum[i], numbered_net(&builder, "p", i)}));
    free(sum);
    return levelised(&builder);
}

void netlist_free(Netlist netlist)
{
    free(netlist.inputs);
    free(netlist.outputs);
    free(netlist.gates);
    free(netlist.first_gate);
    vocabulary_free(&netlist.names);
}
