// Particle swarm optimisation in the unit cube, of a mesh's settings or of a test function.
#ifndef SWARM_SWARM_H
#define SWARM_SWARM_H

typedef enum { MESH, SPHERE, ROSENBROCK } Objective;

// Each node but the gateway sends on one link, by radio and by laser together. A position has two numbers for each
// link: its power and its beam width.
typedef struct {
    Objective objective;
    long dimensions, links;
    double price;   // of a milliwatt
    double *length; // of each link, in metres
    double *loss;   // [j * links + i]: how much of j's radio power reaches i's receiver, over the noise; 0 if j is i
    double *angle;  // likewise: the degrees between j's beam and that receiver
} Problem;

static inline double milliwatts(double share)
{
    return 1 + 99 * share;
}

static inline double degrees_wide(double share)
{
    return 5 + 55 * share;
}

// The test functions are searched from -2 to 3.
static inline double test_coordinate(double share)
{
    return 5 * share - 2;
}

static inline double radio_loss(double metres)
{
    return 1e6 / (metres * metres * metres);
}

// In megabits a second.
double link_rate(Problem problem, const double *position, long link);

// `position` gets the best that any particle found, and `costs` the least cost after each step.
void search(Problem problem, long particles, int steps, int seed, double *position, double *costs);

#endif
