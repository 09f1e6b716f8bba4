// expect: error
// says: depend on each other
// The iteration before writes what this one reads, in a variable-length array.
void mix(int depth, int rows, double fields[2][depth][rows])
{
#pragma gpu parallel
    for (int d = 1; d < depth; d++)
        for (int r = 0; r < rows; r++) {
            fields[0][d][r] += fields[1][d][r];
            fields[1][d][r] = fields[0][d][r] * fields[0][d - 1][r]; // <- here
        }
}

int main(void) { return 0; }
