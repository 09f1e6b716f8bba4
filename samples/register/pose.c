// A compass search: it steps along each of the six axes while that helps, and halves the step when none does.
#include "pose.h"

#include <stdbool.h>

enum { AXES = 6, HALVINGS = 7, MOST_RENDERINGS = 5000 };

// One view says little about depth, so the steps along the beam are longer.
static Pose moved(Pose pose, int axis, float step)
{
    float *parts[AXES] = {&pose.shift.x,   &pose.shift.z,   &pose.degrees.y,
                          &pose.degrees.x, &pose.degrees.z, &pose.shift.y};
    *parts[axis] += axis == AXES - 1 ? 8 * step : step;
    return pose;
}

Fit find_pose(Volume volume, Field field, Camera camera, const float *given, Measure measure, Pose start, float *image)
{
    ImagePair images = {camera.width, camera.height, image, given};
    Fit best = {start, 0, 1};
#pragma gpu data copyin(volume.values[0 : volume.nx * volume.ny * volume.nz], given[0 : camera.width * camera.height]) \
    create(field.integrals[0 : (long)field.sources * field.sources * field.targets * field.targets])                   \
        copyout(image[0 : camera.width * camera.height])
    {
        fill_field(volume, field);
        render(volume, field, camera, start, image);
        best.similarity = similarity(measure, images);
        for (int halvings = 0; halvings <= HALVINGS && best.renderings < MOST_RENDERINGS;) {
            bool has_moved = false;
            for (int direction = 0; direction < 2 * AXES; direction++) {
                Pose pose = moved(best.pose, direction / 2, ldexpf(direction % 2 ? -4 : 4, -halvings));
                render(volume, field, camera, pose, image);
                double found = similarity(measure, images);
                best.renderings++;
                if (found > best.similarity) {
                    best = (Fit){pose, found, best.renderings};
                    has_moved = true;
                }
            }
            halvings += !has_moved;
        }
        render(volume, field, camera, best.pose, image);
    }
    return best;
}
