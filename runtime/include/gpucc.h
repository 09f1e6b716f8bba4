/* The gpu-cc runtime, as generated code calls it.
 *
 * This header comes before the user's first line, so it includes nothing and keeps to C89 with GNU attributes. Any
 * thread may call any function. None returns an error: a failure prints the site's file and line and exits with 1.
 *
 * Device memory mirrors ranges of host memory, and the runtime knows which bytes are current on each side. A range
 * is "resident" while a data directive holds it, and "kept" when it merely stays for the next kernel. */
#ifndef GPUCC_H
#define GPUCC_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ gpucc_size;
__extension__ typedef long long gpucc_index;

/* Naming one of these links that back end in. Generated code is compiled with -DGPUCC_EMULATE for the second,
 * and -DGPUCC_OPENCL for the third. */
typedef struct gpucc_backend gpucc_backend;
extern const gpucc_backend gpucc_cuda_backend, gpucc_emu_backend, gpucc_opencl_backend;
#if defined GPUCC_OPENCL
#define GPUCC_BACKEND (&gpucc_opencl_backend)
#elif defined GPUCC_EMULATE
#define GPUCC_BACKEND (&gpucc_emu_backend)
#else
#define GPUCC_BACKEND (&gpucc_cuda_backend)
#endif

/* A directive in the user's source. Sites have static storage. */
typedef struct {
    const gpucc_backend *backend;
    const char *file;
    int line;
} gpucc_site;

/* ---- Running a loop: begin, describe the arrays, upload, launch, end ---- */

typedef struct gpucc_region gpucc_region;
typedef struct gpucc_array gpucc_array;

/* NULL if the loop is to run on the host (GPUCC_DEVICE). Uses up a gpucc_keep. */
gpucc_region *gpucc_begin(const gpucc_site *site);
/* Replays the kernel's host calls. Unless the region was begun after gpucc_keep, waits for the kernel, and brings back
 * and forgets all that is not resident. Returns 1, but see gpucc_decline_if_set. */
int gpucc_end(gpucc_region *region);
/* Ends a region before its launch, so that the original loop runs: says why, once a site, and does as
 * gpucc_host_touches_all. Returns 0. */
int gpucc_decline(gpucc_region *region, const char *reason);
/* Says, once a site, that the launch takes a slower path than was planned. */
void gpucc_notice(gpucc_region *region, const char *message);

enum {
    GPUCC_READ = 1,
    GPUCC_WRITE = 2,     /* perhaps only some of the range, so the rest has to go in first */
    GPUCC_OVERWRITE = 4, /* every byte of the range is written */
    /* The range is only a bound, and may reach outside the pointer's object. It is cut to the section or object if
     * that is known; if not, to readable memory, where it is never kept and only changed bytes are written back. */
    GPUCC_AT_MOST = 8,
    GPUCC_POINTER_STORED = 16 /* for a link: the kernel may store pointers there, which come back as host pointers */
};

/* A pointer that the kernel uses. All its ranges lie in one device block, and overlapping arrays share a block. */
gpucc_array *gpucc_declare(gpucc_region *region, const char *name, const void *pointer, gpucc_size element_size);
/* The kernel may access pointer[first] to pointer[end - 1]. Empty ranges and null pointers are ignored. */
void gpucc_access(gpucc_array *array, unsigned how, gpucc_index first, gpucc_index end);
/* It may access anything in the resident section, or else the object, that the pointer lies in or just outside. */
void gpucc_access_object(gpucc_array *array, unsigned how);
/* The kernel subtracts or compares these pointers, so they must keep their distance. Either may have no ranges. */
void gpucc_same_object(gpucc_array *a, gpucc_array *b);
/* The kernel loads this array's pointer from `slot`, inside another array's range. */
void gpucc_attach(gpucc_array *array, const void *slot);

/* Deep copy. Memory of kind `holder` is an array of elements, each with `count` pointers (0: as many as the object
 * has room for), `stride` bytes apart from `offset` on. They lead to whole objects, or sections, of kind `target`. */
typedef struct {
    const char *name;
    int holder;
    gpucc_size holder_size, offset, count, stride;
    int target;
    gpucc_size target_size;
    unsigned how; /* the access to the target; with none, the pointer is not followed */
} gpucc_link;
/* Follows the links from this array's ranges, which are of that kind. One region uses one table. */
void gpucc_follow(gpucc_array *array, int kind, const gpucc_link *links, int link_count);

/* Naming this links in the allocation tracker, which knows the extents of heap objects. */
void gpucc_track_allocations(void);

/* Makes these host bytes current and returns `address`; or, for an address in the null page, zeros. It lets a
 * launch read values such as image->width that the kernel may never reach. At most 16 bytes. */
const void *gpucc_current(const void *address, gpucc_size size);
/* The same for a pointer. In mapped memory it gives the host's. */
const void *gpucc_current_pointer(const void *address);

/* Whether bytes that the kernel may write through `written` may be accessed through `other` or any link. With a
 * null `other`, through any link alone. Asked after gpucc_upload, as are the next three. */
int gpucc_overlap(const gpucc_array *written, const gpucc_array *other);
/* The device's version of the pointer. One with no ranges is translated if it lies in or at the end of a block of
 * this region, and is otherwise unchanged. */
void *gpucc_device(const gpucc_array *array);
/* The elements, counted from the pointer, that device memory exists for. */
gpucc_index gpucc_first(const gpucc_array *array);
gpucc_index gpucc_limit(const gpucc_array *array);

/* The device memory around all that the kernel may write through the pointer. */
typedef struct {
    void *start;
    gpucc_size size;
} gpucc_bytes;
gpucc_bytes gpucc_written_bytes(const gpucc_array *array);

/* Whether the kernel may access these host bytes through the pointer, or with none, through any link. */
int gpucc_reaches(const gpucc_region *region, const gpucc_array *array, const volatile void *address, gpucc_size size);

/* Gives every range device memory, and copies in what is not current there. */
void gpucc_upload(gpucc_region *region);

/* ---- A loop in pieces: for data that do not fit, and for several devices ---- */

enum {
    GPUCC_ALL_DEVICES = 0x7fffffff,
    /* Traits of a loop. */
    GPUCC_IN_TURNS = 1, /* A piece needs the results of the one before. */
    GPUCC_PRINTS = 2,
    /* Traits of a subscript, beside GPUCC_READ and GPUCC_WRITE. */
    GPUCC_IRREGULAR = 32, /* It is neither affine nor a window's. */
    GPUCC_COLLIDES = 64   /* Several trips may update one element. */
};

/* Asked just before gpucc_upload. If the loop has to be split, the next three describe it further. */
int gpucc_must_split(gpucc_region *region, gpucc_index trips, gpucc_index devices, unsigned traits);
/* An element that trip `t`, counted from 0, may access. An array with no subscripts is needed in full by each trip.
 * The formula has + - *, min, max, div, floor, mod, `any`, `in(a, b)` for anything between the two, and `if(test, a,
 * b)`, where `ge(a)` and `zero(a)` compare with 0 and give 1 or 0. It may start with definitions, as `v1 = t + 1;`.
 * Each
 * `$name` takes the next of the values where it first appears. */
void gpucc_add_subscript(gpucc_array *array, unsigned how, const char *formula, const gpucc_index *values);
/* How the host combines what two devices have made of a reduction's variable, or of one element of an array. */
typedef void gpucc_join(void *total, const void *part);
void gpucc_add_variable_join(gpucc_region *region, const void *variable, gpucc_size size, const void *identity,
                             gpucc_join *join);
void gpucc_add_array_join(gpucc_array *array, gpucc_size size, const void *identity, gpucc_join *join);
/* Gives the trips for the next launch, with their data on the device; or 0 when all have run. The calls below, and
 * gpucc_device and its kin, then answer for that piece. A loop that is not split is one piece. */
int gpucc_next_piece(gpucc_region *region, gpucc_index *start, gpucc_index *size);

/* ---- What a launch needs beside its arrays ---- */

/* Device memory that gpucc_end copies to the host variable: for a reduction or a last value. If `element_size` is
 * a pointer's and `is_pointer` is set, it comes back as a host pointer. */
void *gpucc_result(gpucc_region *region, void *variable, gpucc_size size, int is_pointer);
/* Device memory for this launch alone, with undefined contents. */
void *gpucc_scratch(gpucc_region *region, const char *name, gpucc_size size);
/* How much of that a launch should take at most, where it can choose. */
gpucc_size gpucc_scratch_room(const gpucc_region *region);
/* As gpucc_scratch, filled with zeros. */
void *gpucc_zeroed_scratch(gpucc_region *region, const char *name, gpucc_size size);

/* As gpucc_device, but into a copy of the array as it is before the launch. */
void *gpucc_snapshot(const gpucc_array *array);

/* Each thread needs this many bytes of stack, for recursion or for arrays sized at run time. */
void gpucc_need_stack(gpucc_region *region, gpucc_size bytes);
/* How many blocks of this size fill the device. It is the same on every run. */
unsigned gpucc_blocks_to_fill(const gpucc_region *region, unsigned threads_per_block);
unsigned gpucc_multiprocessors(const gpucc_region *region);
/* The most shared memory that a block can ask for. */
gpucc_size gpucc_shared_limit(const gpucc_region *region);
/* Device counters that are zero at launch, and that the kernel sets back to zero. Each call gives others. */
unsigned *gpucc_tickets(gpucc_region *region, gpucc_size count);

/* One side of a matrix product, in device memory. The strides are in elements. */
typedef struct {
    const void *first;
    gpucc_index count, stride, step_stride;
} gpucc_factor;
/* Has cuBLAS multiply floats or doubles, in full precision, into scratch memory that holds the product row by row.
 * NULL, with nothing done, where the launcher's own kernel is the better way or the only one. */
const void *gpucc_library_product(gpucc_region *region, gpucc_size element_size, gpucc_index steps, gpucc_factor rows,
                                  gpucc_factor columns);

/* If the kernel sets this result, its results are dropped, and gpucc_end says why and returns 0, so that the original
 * loop runs. The kernel must have no other effects. */
void gpucc_decline_if_set(gpucc_region *region, const int *result, const char *reason);

/* For the profile: about how much arithmetic the loop does. */
void gpucc_profile_operations(gpucc_region *region, double count);
/* GPUCC_LAUNCH calls these around each kernel of a region, for the profile and to check the launch. The name has
 * static storage. */
void gpucc_launching(gpucc_region *region, const char *kernel_name, gpucc_index threads);
void gpucc_launched(gpucc_region *region);
/* The last kernel has also run the loop at this site. */
void gpucc_ran_fused(const gpucc_site *site);

/* Calls that only the host can make, such as printf and exit, are recorded by the kernel. gpucc_end replays them in
 * the order of their iterations, with the runtime unlocked. */
typedef union {
    gpucc_index integer;
    double real;
    const void *pointer; /* a host pointer, or a copy of a string */
} gpucc_argument;
typedef struct gpucc_journal gpucc_journal;
gpucc_journal *gpucc_open_journal(gpucc_region *region, void (*replay)(int call, const gpucc_argument *arguments));

/* Reports a broken assumption at the site, and exits. */
void gpucc_fail(const gpucc_site *site, const char *message) __attribute__((noreturn));

/* ---- For --auto: whether a launch would pay. Both say no under GPUCC_DEVICE=gpu, and on the emulator. ---- */

/* What one thread has learnt of one loop. It starts zeroed. */
typedef struct {
    double saving, credit;
    unsigned doubts, skips, skipped;
} gpucc_account;

/* Asked before gpucc_begin. */
int gpucc_is_too_small(const gpucc_site *site, gpucc_account *account, double operations, double threads);
/* Asked before gpucc_upload. If so, the region has ended, and the host must announce the loop's accesses. */
int gpucc_is_too_costly(gpucc_region *region, gpucc_account *account);

/* ---- Questions that a program may ask. Neither starts the device. ---- */

/* The bytes of device memory left, within GPUCC_MEMORY_LIMIT. SIZE_MAX until a loop has run on the device. */
gpucc_size gpucc_free_memory(void);
/* How long the device took to start, which it does at the first directive. */
double gpucc_start_seconds(void);

/* ---- Data directives and clauses ---- */

typedef enum {
    GPUCC_COPY,
    GPUCC_COPYIN,  /* what kernels write is dropped at the end */
    GPUCC_COPYOUT, /* nothing goes in for gpucc_access_object's writes */
    GPUCC_CREATE,  /* nothing goes in unless the host writes it afterwards, and nothing comes out */
    GPUCC_PRESENT,
    GPUCC_DELETE,
    GPUCC_UPDATE_HOST,
    GPUCC_UPDATE_DEVICE,
    GPUCC_IF_MAPPED,

    /* Added to one of the above, for OpenACC and OpenMP. */
    GPUCC_SEPARATE = 16, /* The section is "mapped": the device's copy and the host's change apart from each other. */
    GPUCC_ZERO = 32,
    GPUCC_ALWAYS = 64,     /* The copies are made even if it is mapped already, or stays so. */
    GPUCC_FINALIZE = 128,  /* It leaves, however often it was entered. */
    GPUCC_WRITTEN = 256,   /* The directive's own statement may write it. */
    GPUCC_BY_NAME = 512,   /* It is a whole variable. */
    GPUCC_ONE_COUNT = 1024 /* An exit can undo a GPUCC_DATA too. */
} gpucc_clause;

typedef enum {
    GPUCC_DATA,       /* its sections are resident until gpucc_close; nested ones are counted */
    GPUCC_CLAUSES,    /* the same for a compute directive, whose data may then be kept */
    GPUCC_ENTER_DATA, /* resident until as many exits */
    GPUCC_EXIT_DATA,
    GPUCC_UPDATE,
    GPUCC_OFFLOAD,  /* as GPUCC_CLAUSES, for a statement that may launch several kernels */
    GPUCC_WHOLE_RUN /* as GPUCC_ENTER_DATA, but nothing ends it, and it does not start the device */
} gpucc_directive;

typedef struct gpucc_scope gpucc_scope;

/* NULL, which the calls below accept, if `condition` is false or loops run on the host. Copies in are made when a
 * kernel first needs the bytes. None of these uses up a gpucc_keep. */
gpucc_scope *gpucc_open(const gpucc_site *site, gpucc_directive directive, int condition);
void gpucc_section(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *pointer,
                   gpucc_index first, gpucc_index count, gpucc_size element_size);
/* The same for a bare pointer: the resident section, or else the object, that it lies in. */
void gpucc_section_object(gpucc_scope *scope, gpucc_clause clause, const char *name, const volatile void *pointer);
/* Takes an address so that it can be a cleanup function. */
void gpucc_close(gpucc_scope **scope);

/* The next region of this thread need not wait for its kernel. All queues share one stream. */
void gpucc_async(void);
void gpucc_wait(const gpucc_site *site);

/* ---- Host code between kernels. Each call is nearly free while the device holds nothing. ---- */

/* The caller will announce its own accesses, so the next gpucc_begin or gpucc_enter of this thread may leave data on
 * the device. Every gpucc_host_ call and gpucc_leave cancels it. */
void gpucc_keep(void);
/* These bracket a function that announces its accesses. Unless it was entered after gpucc_keep, leaving it does as
 * gpucc_host_unknown. */
int gpucc_enter(void);
void gpucc_leave(const int *entered);

/* The host is about to read, or write, the bytes from pointer + first up to pointer + end. */
void gpucc_host_access(const volatile void *pointer, unsigned how, gpucc_index first, gpucc_index end);
/* The same for the whole object; if its extent is not known, as gpucc_host_touches_all. */
void gpucc_host_access_object(const volatile void *pointer, unsigned how);
/* The same for any memory at all, resident or kept. */
void gpucc_host_touches_all(unsigned how);
/* For --check: the statement at this line is sure to read all these bytes. */
void gpucc_host_reads(const char *file, int line, const volatile void *pointer, gpucc_index first, gpucc_index end);
/* The host is about to read a clock: waits for the kernels that lack `async`. */
void gpucc_host_reads_clock(void);
/* Code that gpu-cc cannot see is about to run: does the same, and brings back and forgets all that is not resident. */
void gpucc_host_unknown(void);
/* This block from malloc is about to be freed: forgets it without copying. */
void gpucc_host_frees(const volatile void *pointer);
/* The same for a local variable whose scope ends, as a cleanup function. */
typedef struct {
    const volatile void *address;
    gpucc_size size;
} gpucc_local;
void gpucc_local_ends(const gpucc_local *local);

#ifdef __cplusplus
}
#endif

#endif
