// How many points can be clustered at once.
#ifndef APCLUSTER_CAPACITY_H
#define APCLUSTER_CAPACITY_H

// The most points whose matrices fit in the host's memory and, with gpu-cc, in the device's, if so many blocks
// share them. The device's memory counts once a loop has run on it. All ranks get the least of their answers.
int largest_block(int dimensions, int sharers);

#endif
