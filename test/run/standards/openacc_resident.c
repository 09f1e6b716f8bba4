// gpu-flags: -fopenacc
// kernels: 2
// max-to-device: 41000
// max-to-host: 40500
// Data that 'enter data' maps stay on the device across calls, through a struct's member, until 'exit data'.
#include "../parts/support.h"

typedef struct {
    int count;
    float *values;
} Field;

static float damping = 0.5F;
#pragma acc declare copyin(damping)

static void damp(Field *field)
{
#pragma acc parallel loop present(field[0:1], field->values[0:field->count])
    for (int i = 0; i < field->count; i++)
        field->values[i] = field->values[i] * damping + 1;
}

static float largest(const float *values, int count)
{
    float most = 0;
#pragma acc parallel loop reduction(max: most) present(values[:count])
    for (int i = 0; i < count; i++)
        most = values[i] > most ? values[i] : most;
    return most;
}

int main(void)
{
    Field field = {10000, new_floats(10000)};
#pragma acc enter data copyin(field)
#pragma acc enter data copyin(field.values[0:field.count])
    for (int step = 0; step < 6; step++) {
        damping += 0.125F;
#pragma acc update device(damping)
        damp(&field);
#pragma acc update self(field.values[5:2])
        printf("%f %f\n", field.values[5], largest(field.values, field.count));
    }
#pragma acc exit data copyout(field.values[0:field.count])
#pragma acc exit data delete(field)
    print_floats("field", field.values, 10000);
    return 0;
}
