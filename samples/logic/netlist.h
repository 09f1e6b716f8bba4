// A combinational circuit of two-input gates, sorted into levels that each read only earlier ones.
#ifndef LOGIC_NETLIST_H
#define LOGIC_NETLIST_H

#include "../common/vocabulary.h"

#include <stdbool.h>

typedef enum { GATE_AND, GATE_OR, GATE_XOR } GateKind;

typedef struct {
    GateKind kind;
    bool inverts;
    int a, b, out; // nets
} Gate;

typedef struct {
    int nets, input_count, output_count, gate_count, levels;
    int *inputs, *outputs; // nets
    Gate *gates;
    int *first_gate;  // of each level, and the end
    Vocabulary names; // of the nets
} Netlist;

// An ISCAS .bench file. A flip-flop is cut, as for a scan test: it adds an input and an output, after those declared.
Netlist netlist_read(const char *path);
// The inputs are two numbers and the outputs their product, each from its lowest bit.
Netlist netlist_multiplier(int bits);
void netlist_free(Netlist netlist);

#endif
