#include "tled.h"

#include "../common/allocate.h"

#include <stdlib.h>

static Matrix3 deformation_gradient(Element e, const Vector *displacement)
{
    Vector first = displacement[e.corners[0]];
    Vector a = minus(displacement[e.corners[1]], first);
    Vector b = minus(displacement[e.corners[2]], first);
    Vector c = minus(displacement[e.corners[3]], first);
    return (Matrix3){plus((Vector){1, 0, 0}, transpose_times(e.gradients, (Vector){a.x, b.x, c.x})),
                     plus((Vector){0, 1, 0}, transpose_times(e.gradients, (Vector){a.y, b.y, c.y})),
                     plus((Vector){0, 0, 1}, transpose_times(e.gradients, (Vector){a.z, b.z, c.z}))};
}

// Piola's first stress, for the energy shear / 2 * (I1 / J^(2/3) - 3) + bulk / 2 * (J - 1)^2.
static Matrix3 stress_of(Material material, Matrix3 f)
{
    Matrix3 c = cofactors(f);
    float j = dot(f.x, c.x);
    float of_f = material.shear / cbrtf(j * j);
    float of_c = material.bulk * (j - 1) - of_f * (dot(f.x, f.x) + dot(f.y, f.y) + dot(f.z, f.z)) / (3 * j);
    return (Matrix3){plus(scaled(of_f, f.x), scaled(of_c, c.x)), plus(scaled(of_f, f.y), scaled(of_c, c.y)),
                     plus(scaled(of_f, f.z), scaled(of_c, c.z))};
}

static void find_corner_forces(Body body, Material material, const Vector *displacement, Vector *corner_force)
{
#pragma gpu parallel
    for (long i = 0; i < body.elements; i++) {
        Element e = body.element[i];
        Matrix3 stress = stress_of(material, deformation_gradient(e, displacement));
        Vector a = scaled(-e.volume, times(stress, e.gradients.x));
        Vector b = scaled(-e.volume, times(stress, e.gradients.y));
        Vector c = scaled(-e.volume, times(stress, e.gradients.z));
        corner_force[4 * i] = scaled(-1, plus(plus(a, b), c));
        corner_force[4 * i + 1] = a;
        corner_force[4 * i + 2] = b;
        corner_force[4 * i + 3] = c;
    }
}

// Each node gathers its forces, so no two iterations write one place, and takes a damped central difference.
static void move_nodes(Body body, Load load, Clock clock, const Vector *corner_force, Vector *velocity,
                       Vector *displacement, Vector *force)
{
    Matrix3 twist = rotation((Vector){0, 0, load.twist});
    Matrix3 turn = rotation((Vector){0, load.turn, 0});
    float drag = clock.damping * clock.step / 2;
#pragma gpu parallel
    for (int n = 0; n < body.nodes; n++) {
        Vector sum = {0, 0, 0};
        for (int use = body.first_use[n]; use < body.first_use[n + 1]; use++)
            sum = plus(sum, corner_force[body.uses[use]]);
        force[n] = sum;
        velocity[n] =
            scaled(1 / (1 + drag), plus(scaled(1 - drag, velocity[n]), scaled(clock.step / body.node_volume[n], sum)));
        Vector moved = plus(displacement[n], scaled(clock.step, velocity[n]));
        if (body.grip[n] != FREE) {
            Vector place = body.place[n];
            Vector on_plate = body.grip[n] == ON_TOP ? plus(times(twist, place), (Vector){0, 0, load.rise}) : place;
            Vector held = minus(times(turn, on_plate), place);
            moved = load.is_slippery ? (Vector){moved.x, moved.y, held.z} : held;
        }
        displacement[n] = moved;
    }
}

float relax(Body body, Material material, Load load, Clock clock, Vector *displacement, Vector *force)
{
    Vector *velocity = allocate_zeroed(body.nodes, sizeof *velocity);
    Vector *corner_force = allocate(4L * body.elements, sizeof *corner_force);
    for (int step = 0; step < clock.steps; step++) {
        float time = fminf(3 * (float)(step + 1) / (float)clock.steps, 1);
        float share = time * time * (3 - 2 * time);
        Load now = {share * load.rise, share * load.twist, share * load.turn, load.is_slippery};
        find_corner_forces(body, material, displacement, corner_force);
        move_nodes(body, now, clock, corner_force, velocity, displacement, force);
    }
    float least = INFINITY;
#pragma gpu parallel
    for (int i = 0; i < body.elements; i++) {
        Matrix3 f = deformation_gradient(body.element[i], displacement);
        least = fminf(least, dot(f.x, cross(f.y, f.z)));
    }
    free(velocity);
    free(corner_force);
    return least;
}
