// A low-density parity-check code, as the graph between its checks and its bits.
#ifndef LDPC_CODE_H
#define LDPC_CODE_H

enum { MOST_BITS = 1 << 20, MOST_CHECKS_A_BIT = 250 };

typedef struct {
    int bits, checks, edges;
    int *first_edge; // of each check, and the end
    int *bit;        // of each edge
    int *first_use;  // of each bit in `uses`, and the end
    int *uses;       // edges
} Code;

// MacKay's alist format, with or without the zeros that pad its lists.
Code code_read(const char *path);

// A random repeat-accumulate code of rate 1/2, with the degrees of DVB-S2's.
Code code_random(int bits);

void code_free(Code code);

#endif
