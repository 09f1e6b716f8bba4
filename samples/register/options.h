// What register's command line sets, and its commands.
#ifndef REGISTER_OPTIONS_H
#define REGISTER_OPTIONS_H

typedef struct {
    int measure, size, voxels, sources, targets;
    double pixel, distance;
    const char *pose;
    int block, radius, passes;
    const char *output, *picture;
} Options;

// A null path stands for the built-in input.
void run_render(const char *volume_path, const Options *options);
void run_pose(const char *volume_path, const char *radiograph_path, const Options *options);
void run_slides(const char *fixed_path, const char *moving_path, const Options *options);

#endif
