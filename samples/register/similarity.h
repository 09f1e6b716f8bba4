// How alike two radiographs are, by the six measures that Penney and others compared. More is better.
#ifndef REGISTER_SIMILARITY_H
#define REGISTER_SIMILARITY_H

typedef enum {
    CORRELATION,
    SQUARED_DIFFERENCE,
    MUTUAL_INFORMATION,
    PATTERN_INTENSITY,
    GRADIENT_DIFFERENCE,
    GRADIENT_CORRELATION
} Measure;

enum { MARGIN = 3 }; // Pixels so near the edge count only as neighbours.

typedef struct {
    int width, height;
    const float *rendered, *given;
} ImagePair;

double similarity(Measure measure, ImagePair p);

#endif
