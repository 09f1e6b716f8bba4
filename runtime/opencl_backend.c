/* The back end for OpenCL devices. All work goes to one queue.
 *
 * The table of memory deals in addresses, and a buffer has none. So each buffer is given one, in the middle of a vast
 * stretch of its own: even a pointer far outside the buffer, as that of a section is, still tells which it means.
 * Shared virtual memory has real addresses, and is used only by programs whose kernels follow pointers in memory. */
#include "opencl_device.h"

enum { STRETCH_BITS = 42, MOST_BUFFERS = 1 << 20, MOST_STACK_BYTES = 128 << 10 };
/* Enough work-items for each compute unit. OpenCL does not tell how many one can hold. */
enum { GPU_ITEMS_PER_UNIT = 2048, CPU_ITEMS_PER_UNIT = 1024 };
#define FIRST_STRETCH ((uintptr_t)1 << 62)

static struct gpucc_opencl own;
static int own_ordinal;
static bool wants_svm;

void gpucc_opencl_wants_svm(void)
{
    wants_svm = true;
}

static int create(struct gpucc_opencl *opencl, size_t size, size_t index, bool is_on_host, struct opencl_block *block)
{
    int error = 0;
    *block = (struct opencl_block){.size = size, .is_on_host = is_on_host};
    const uint64_t place = is_on_host ? OPENCL_MEM_ALLOC_HOST_PTR : 0;
    if (opencl->uses_svm) {
        block->address = (uintptr_t)opencl->cl.SVMAlloc(opencl->context, OPENCL_MEM_READ_WRITE, size, 0);
        return block->address ? 0 : GPUCC_OUT_OF_MEMORY;
    }
    block->buffer = opencl->cl.CreateBuffer(opencl->context, OPENCL_MEM_READ_WRITE | place, size, NULL, &error);
    block->address = error ? 0 : FIRST_STRETCH + ((2 * index + 1) << (STRETCH_BITS - 1));
    return error == OPENCL_MEM_OBJECT_ALLOCATION_FAILURE || error == OPENCL_INVALID_BUFFER_SIZE ? GPUCC_OUT_OF_MEMORY
                                                                                                : error;
}

static const char *probe(int ordinal)
{
    const char *obstacle = gpucc_opencl_start(&own, ordinal);
    if (obstacle)
        return obstacle;
    own_ordinal = ordinal;
    own.uses_svm = wants_svm && own.has[GPUCC_OPENCL_SVM];
    const int error = create(&own, GPUCC_DEVICE_ALIGNMENT, 0, false, &own.stand_in);
    own.stand_in.address = own.uses_svm ? own.stand_in.address : 0;
    return error ? gpucc_opencl_error_text(error) : NULL;
}

static const char *name(void)
{
    return own.name;
}

static unsigned multiprocessors(void)
{
    return own.compute_units;
}

static unsigned threads_per_multiprocessor(void)
{
    return own.is_cpu ? CPU_ITEMS_PER_UNIT : GPU_ITEMS_PER_UNIT;
}

static size_t shared_limit(void)
{
    return gpucc_opencl()->local_bytes;
}

const struct opencl_block *gpucc_opencl_block_of(uintptr_t address)
{
    const struct gpucc_opencl *opencl = gpucc_opencl();
    const struct opencl_block *blocks = opencl->blocks.items;
    if (!opencl->uses_svm) {
        const size_t index = (address - FIRST_STRETCH) >> STRETCH_BITS;
        return index < opencl->blocks.count && blocks[index].address ? &blocks[index] : NULL;
    }
    for (size_t i = 0; i < opencl->blocks.count; i++)
        if (address - blocks[i].address < blocks[i].size)
            return &blocks[i];
    return NULL;
}

/* Drivers find the memory only at a buffer's first use, too late for the runtime to make room. */
static int add_block(void **device, size_t size, bool is_on_host)
{
    size_t index = 0;
    while (index < own.blocks.count && own.blocks.items[index].address)
        index++;
    if ((!is_on_host && size > own.global_bytes - own.bytes_allocated) || index == MOST_BUFFERS)
        return GPUCC_OUT_OF_MEMORY;
    struct opencl_block block;
    const int error = create(&own, size, index, is_on_host, &block);
    if (error)
        return error;
    if (index == own.blocks.count)
        APPEND(own.blocks, block);
    own.blocks.items[index] = block;
    own.bytes_allocated += is_on_host ? 0 : size;
    *device = gpucc_pointer(block.address);
    return 0;
}

static int allocate(void **device, size_t size)
{
    return add_block(device, size, false);
}

/* Shared virtual memory lies where the driver puts it. */
static int allocate_mapped(void **memory, size_t size)
{
    return add_block(memory, size, true);
}

static int synchronize(void)
{
    return gpucc_opencl()->cl.Finish(gpucc_opencl()->queue);
}

static int release(void *device)
{
    struct opencl_block *entry = own.blocks.items + (gpucc_opencl_block_of((uintptr_t)device) - own.blocks.items);
    const struct opencl_block block = *entry;
    *entry = (struct opencl_block){0};
    own.bytes_allocated -= block.is_on_host ? 0 : block.size;
    if (block.buffer)
        return own.cl.ReleaseMemObject(block.buffer);
    const int error = synchronize(); /* clSVMFree does not wait for the kernels that use it */
    own.cl.SVMFree(own.context, device);
    return error;
}

static int free_memory(size_t *size)
{
    *size = own.global_bytes - own.bytes_allocated;
    return 0;
}

static int allocate_pinned(void **host, size_t size)
{
    int error = 0;
    opencl_buffer buffer =
        own.cl.CreateBuffer(own.context, OPENCL_MEM_READ_WRITE | OPENCL_MEM_ALLOC_HOST_PTR, size, NULL, &error);
    if (!error)
        *host = own.cl.EnqueueMapBuffer(own.queue, buffer, true, OPENCL_MAP_READ | OPENCL_MAP_WRITE, 0, size, 0, NULL,
                                        NULL, &error);
    return error;
}

struct place {
    opencl_buffer buffer;
    size_t offset;
};

static struct place place_of(const void *device)
{
    const struct opencl_block *block = gpucc_opencl_block_of((uintptr_t)device);
    return block ? (struct place){block->buffer, (uintptr_t)device - block->address} : (struct place){0};
}

static int copy_to_device(void *device, const void *host, size_t size)
{
    if (own.uses_svm)
        return own.cl.EnqueueSVMMemcpy(own.queue, true, device, host, size, 0, NULL, NULL);
    const struct place to = place_of(device);
    return own.cl.EnqueueWriteBuffer(own.queue, to.buffer, true, to.offset, size, host, 0, NULL, NULL);
}

static int copy_to_host(void *host, const void *device, size_t size)
{
    if (own.uses_svm)
        return own.cl.EnqueueSVMMemcpy(own.queue, true, host, device, size, 0, NULL, NULL);
    const struct place from = place_of(device);
    return own.cl.EnqueueReadBuffer(own.queue, from.buffer, true, from.offset, size, host, 0, NULL, NULL);
}

static int copy_on_device(void *to, const void *from, size_t size)
{
    if (own.uses_svm)
        return own.cl.EnqueueSVMMemcpy(own.queue, false, to, from, size, 0, NULL, NULL);
    const struct place target = place_of(to), source = place_of(from);
    return own.cl.EnqueueCopyBuffer(own.queue, source.buffer, target.buffer, source.offset, target.offset, size, 0,
                                    NULL, NULL);
}

/* The context has one device, which may be named several times. */
static bool can_join(int ordinal)
{
    return ordinal == own_ordinal;
}

static int select_device(int ordinal)
{
    (void)ordinal;
    return 0;
}

static int copy_between(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size)
{
    (void)to_ordinal;
    (void)from_ordinal;
    return copy_on_device(to, from, size);
}

static int fill(void *device, int byte, size_t size)
{
    const unsigned char pattern = (unsigned char)byte;
    if (size == 0)
        return 0;
    if (own.uses_svm)
        return own.cl.EnqueueSVMMemFill(own.queue, device, &pattern, 1, size, 0, NULL, NULL);
    const struct place to = place_of(device);
    return own.cl.EnqueueFillBuffer(own.queue, to.buffer, &pattern, 1, to.offset, size, 0, NULL, NULL);
}

/* It also starts the kernel, which might otherwise wait in the queue while the host works. */
static int launch_error(void)
{
    return gpucc_opencl()->cl.Flush(gpucc_opencl()->queue);
}

/* A kernel is built for the size of its arrays, so that is rounded up to spare it many builds. */
static int set_stack_limit(size_t bytes)
{
    if (bytes > MOST_STACK_BYTES)
        gpucc_error("the loop's variable-length arrays take %zu bytes in each iteration, and OpenCL kernels get %d",
                    bytes, MOST_STACK_BYTES);
    while (own.stack_bytes < bytes)
        own.stack_bytes = gpucc_max(2 * own.stack_bytes, GPUCC_DEVICE_ALIGNMENT);
    return 0;
}

/* The runtime marks the time only around a kernel, whose own event has both ends. */
static int mark_time(void **mark)
{
    *mark = own.last_kernel;
    return own.last_kernel ? own.cl.RetainEvent(own.last_kernel) : 0;
}

static int seconds_between(void *start, void *stop, double *seconds)
{
    opencl_event kernel = stop;
    uint64_t began = 0, ended = 0;
    int error = own.cl.WaitForEvents(1, &kernel);
    if (!error)
        error = own.cl.GetEventProfilingInfo(kernel, OPENCL_PROFILING_COMMAND_START, sizeof began, &began, NULL);
    if (!error)
        error = own.cl.GetEventProfilingInfo(kernel, OPENCL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL);
    if (start)
        own.cl.ReleaseEvent(start);
    own.cl.ReleaseEvent(kernel);
    *seconds = 1e-9 * (double)(ended - began);
    return error;
}

const gpucc_backend gpucc_opencl_backend = {
    .probe = probe,
    .name = name,
    .multiprocessors = multiprocessors,
    .threads_per_multiprocessor = threads_per_multiprocessor,
    .error_text = gpucc_opencl_error_text,
    .is_opencl = true,
    .allocate = allocate,
    .release = release,
    .free_memory = free_memory,
    .allocate_pinned = allocate_pinned,
    .copy_to_device = copy_to_device,
    .copy_to_host = copy_to_host,
    .copy_on_device = copy_on_device,
    .fill = fill,
    .launch_error = launch_error,
    .synchronize = synchronize,
    .set_stack_limit = set_stack_limit,
    .mark_time = mark_time,
    .seconds_between = seconds_between,
    .shared_limit = shared_limit,
    .count = gpucc_opencl_count,
    .can_join = can_join,
    .select = select_device,
    .copy_between = copy_between,
    .allocate_mapped = allocate_mapped,
    .release_mapped = release,
    .opencl = &own,
};
