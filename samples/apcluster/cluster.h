// Affinity propagation on any number of points: flat if they fit, and otherwise in levels of blocks.
#ifndef APCLUSTER_CLUSTER_H
#define APCLUSTER_CLUSTER_H

#include "propagate.h"

typedef struct {
    Settings settings;
    double upper_preference; // for the levels above the first; NAN for their median similarity
    int blocks;              // at the first level; 0 to choose
    bool verbose;
} Plan;

// Labels each point with the row number of its exemplar. All ranks take part, and the first gets the labels.
void cluster(Points points, Plan plan, int *label);

#endif
