// What gpu-cc adds to a link. All of it is archives and as-needed libraries, so a program that has no kernel and
// no MPI gets nothing, and objects of either back end link whatever --backend says.
#ifndef GPUCC_DRIVER_LINK_H
#define GPUCC_DRIVER_LINK_H

#include "driver/options.h"
#include "driver/pipeline.h"

// Code that needs the allocation tracker calls this.
#define TRACKER_SYMBOL "gpucc_track_allocations"

// The variant of the tracker that suits the program, and the linker flags that it needs.
const char *tracker_name(const Options *options);
Strings tracker_flags(const Options *options);

// Whether the program needs the runtime to stand in front of MPI's calls.
bool links_mpi(const Options *options);

// Whether the C files of this command are not known to be the whole program.
bool may_meet_other_objects(const Options *options);
// Text for the end of a file's CUDA, from which a link learns the routines that it defines and calls.
const char *routine_marks(const Options *options, const Translation *file);

typedef struct {
    Strings before, after; // the user's arguments
} LinkAdditions;

// Runs a device link if the inputs need one. `objects` are those made from sources by this run. False after an error.
bool prepare_link(const Options *options, Strings objects, LinkAdditions *additions);

#endif
