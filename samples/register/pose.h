// Finds the pose in which a volume looks like a radiograph.
#ifndef REGISTER_POSE_H
#define REGISTER_POSE_H

#include "radiograph.h"
#include "similarity.h"

typedef struct {
    Pose pose;
    double similarity;
    int renderings;
} Fit;

// Climbs from `start`. It fills the field first, if there is one. `image` gets the radiograph at the pose found.
Fit find_pose(Volume volume, Field field, Camera camera, const float *given, Measure measure, Pose start, float *image);

#endif
