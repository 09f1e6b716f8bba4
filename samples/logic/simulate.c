#include "simulate.h"

#include "../common/allocate.h"
#include "../common/random.h"

#include <stdlib.h>

static uint64_t evaluate(Gate gate, uint64_t a, uint64_t b)
{
    uint64_t out = gate.kind == GATE_AND ? a & b : gate.kind == GATE_OR ? a | b : a ^ b;
    return gate.inverts ? ~out : out;
}

void simulate(Netlist circuit, long words, uint64_t *values)
{
    for (int level = 0; level < circuit.levels; level++) {
#pragma gpu parallel collapse(2)
        for (int g = circuit.first_gate[level]; g < circuit.first_gate[level + 1]; g++)
            for (long w = 0; w < words; w++) {
                Gate gate = circuit.gates[g];
                values[gate.out * words + w] = evaluate(gate, values[gate.a * words + w], values[gate.b * words + w]);
            }
    }
}

void count_ones(Netlist circuit, long words, long batch, long *ones)
{
    uint64_t *values = allocate(circuit.nets * batch, sizeof *values);
#pragma gpu data create(values[0 : circuit.nets * batch])
    for (long first = 0; first < words; first += batch) {
        long width = words - first < batch ? words - first : batch;
#pragma gpu parallel collapse(2)
        for (int i = 0; i < circuit.input_count; i++)
            for (long w = 0; w < width; w++)
                values[circuit.inputs[i] * width + w] = random_bits(i, first + w);
        simulate(circuit, width, values);
#pragma gpu parallel
        for (int i = 0; i < circuit.output_count; i++)
            for (long w = 0; w < width; w++)
                ones[i] += __builtin_popcountll(values[circuit.outputs[i] * width + w]);
    }
    free(values);
}
