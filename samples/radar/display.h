// A plan position indicator of 1280 x 1024 pixels: a graticule, the video over it, and symbols over both.
#ifndef RADAR_DISPLAY_H
#define RADAR_DISPLAY_H

#include "../common/image.h"
#include "process.h"

// What a step along each axis stands for.
typedef struct {
    double kilometres, metres_a_second;
} Units;

// Positive towards the radar.
double speed_of(Detection detection, Scan scan, Units units);

Image draw_display(Scan scan, Units units, const float *video, const Detection *detections, int count);

#endif
