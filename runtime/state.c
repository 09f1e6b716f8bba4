/* Finds the state that all copies of the runtime in this process share, and guards it.
 *
 * Symbols cannot do that: a program exports none by default, and RTLD_LOCAL or a version script hides a library's.
 * So each copy carries an ELF note that points at its gpucc_state, and reads the others' notes when it is loaded. */
#include "state.h"

#include "track.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#pragma weak gpucc_tracked_object

__attribute__((used)) struct state *gpucc_state;

/* Raise the type whenever struct state, or anything that it leads to, changes. */
enum { NOTE_TYPE = 3 };
static const char note_name[8] = "gpu-cc";
__asm__(".pushsection .note.gpucc, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 4, 3\n"
        ".ascii \"gpu-cc\\0\\0\"\n"
        ".long gpucc_state - .\n"
        ".popsection");

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static struct state *state_in_notes(uintptr_t at, uintptr_t end, size_t alignment)
{
    while (at + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = gpucc_pointer(at);
        const uintptr_t contents = round_up(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NOTE_TYPE && note->n_namesz == sizeof note_name &&
            memcmp(note + 1, note_name, sizeof note_name) == 0) {
            const int32_t *distance = gpucc_pointer(contents);
            return *(struct state **)gpucc_pointer(contents + (uintptr_t)(intptr_t)*distance);
        }
        at = round_up(contents + note->n_descsz, alignment);
    }
    return NULL;
}

static int adopt_state(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (size_t i = 0; i < module->dlpi_phnum && !gpucc_state; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        const uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_NOTE)
            gpucc_state = state_in_notes(start, start + segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    }
    return gpucc_state != NULL;
}

void *gpucc_open_module(const char *path, int flags)
{
    void *(*open_module)(const char *, int);
    void *found = dlsym(RTLD_DEFAULT, "dlopen");
    memcpy((void *)&open_module, (const void *)&found, sizeof found);
    return open_module ? open_module(path, flags) : NULL;
}

/* The state comes to point at this module's sites, back end and handlers, so dlclose must leave it mapped. */
static void stay_loaded(void)
{
    static atomic_bool done;
    if (atomic_load_explicit(&done, memory_order_relaxed) || atomic_exchange(&done, true))
        return;
    Dl_info symbol;
    struct link_map *module = NULL;
    if (!dladdr1(note_name, &symbol, (void **)&module, RTLD_DL_LINKMAP) || !module->l_name[0])
        return;
    gpucc_open_module(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* A tracker that is linked may still be blind: under Valgrind, in a dlopen'ed library, or beside the user's malloc. */
static bool tracker_sees_malloc(void)
{
    struct range object;
    if (!gpucc_tracked_object)
        return false;
    gpucc_tracked_object(0, &object); /* starts it */
    void *volatile probe = malloc(1);
    const bool seen = gpucc_tracked_object((uintptr_t)probe, &object);
    free(probe);
    return seen;
}

void gpucc_reset_lock(void)
{
    gpucc_state->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    gpucc_state->lock_depth = 0;
}

/* The loader runs one constructor at a time, so two copies cannot both make a state. */
__attribute__((constructor(101))) static void join_state(void)
{
    if (!gpucc_state)
        dl_iterate_phdr(adopt_state, NULL);
    if (!gpucc_state) {
        gpucc_state = gpucc_allocate(sizeof *gpucc_state);
        gpucc_state->bank = &gpucc_state->devices[0].bank;
        gpucc_state->bank->device = &gpucc_state->devices[0];
        gpucc_reset_lock();
    }
    if (!gpucc_state->tracker && tracker_sees_malloc()) {
        stay_loaded();
        gpucc_state->tracker = gpucc_tracked_object;
    }
}

void gpucc_lock(const gpucc_site *site)
{
    const int users_errno = errno;
    if (!gpucc_state)
        join_state();
    stay_loaded();
    struct state *state = gpucc_state;
    pthread_mutex_lock(&state->lock);
    if (site)
        state->site = site;
    if (state->lock_depth++ > 0)
        return;
    state->users_errno = users_errno;
    state->users_frames = (uintptr_t)__builtin_frame_address(0);
    if (state->mode == ON_DEVICE && !state->exiting && state->backend->enter_thread)
        gpucc_check(state->backend->enter_thread(), "select the device");
}

void gpucc_unlock(void)
{
    struct state *state = gpucc_state;
    if (--state->lock_depth == 0) {
        bool holds_data = !gpucc_ranges_empty(&state->table.resident) || !gpucc_ranges_empty(&state->table.lost);
        EACH_BANK (bank)
            holds_data |= bank->newest != NULL;
        atomic_store_explicit(&state->holds_data, holds_data, memory_order_release);
        state->mappings_known = false;
        errno = state->users_errno;
    }
    pthread_mutex_unlock(&state->lock);
}

void *gpucc_allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        gpucc_error("out of host memory: the runtime needs %zu bytes", size);
    return memory;
}

void *gpucc_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 8;
    void *grown = realloc(items, *capacity * item_size);
    if (!grown)
        gpucc_error("out of host memory: the runtime needs %zu bytes", *capacity * item_size);
    return grown;
}
