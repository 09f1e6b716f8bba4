// Calls that only the host can make, written into the journal of gpucc_journal_layout.h.

$snippet gpucc_journal
// The bytes of the area for calls follow this, and then those of the area for calls that do not return.
typedef struct {
    struct {
        ulong bytes, capacity, used;
    } areas[2];
    ulong first_stop, first_lost;
} gpucc_journal;

$snippet gpucc_recorder
// Where all the members of a team make the same calls, only the leader's has a journal.
typedef struct {
    __global gpucc_journal *journal;
    long iteration;
    uint sequence; // calls made so far
    bool has_stopped;
} gpucc_recorder;

$snippet gpucc_entry
typedef struct {
    uint size, sequence;
    ulong iteration, strings, pointers;
    int call;
    ushort argument_count, does_not_return;
    ulong arguments[];
} gpucc_entry;

$snippet gpucc_lower
GPUCC_INLINE void gpucc_lower(volatile __global ulong *address, ulong value)
{
    for (ulong seen = *address; value < seen;)
        seen = atom_cmpxchg(address, seen, value) == seen ? value : *address;
}

$snippet gpucc_begin_entry
// Null if the call is not to be recorded, or there is no room for it.
static __global gpucc_entry *gpucc_begin_entry(gpucc_recorder *recorder, int call, bool stops, int count, ulong text)
{
    volatile __global gpucc_journal *journal = recorder->journal;
    const uint sequence = recorder->sequence++;
    recorder->has_stopped = stops;
    if (!journal || recorder->iteration > journal->first_stop)
        return 0;
    if (stops)
        gpucc_lower(&journal->first_stop, recorder->iteration);
    const ulong size = (sizeof(gpucc_entry) + 8 * count + text + 7) / 8 * 8;
    const ulong offset = atom_add(&journal->areas[stops].used, size), capacity = journal->areas[stops].capacity;
    __global gpucc_entry *entry =
        GPUCC_AT(journal, sizeof(gpucc_journal) + (stops ? journal->areas[0].capacity : 0) + offset);
    if (offset + size > capacity) {
        if (offset < capacity) // mark where the whole entries end
            entry->size = 0;
        gpucc_lower(&journal->first_lost, recorder->iteration);
        return 0;
    }
    entry->size = size;
    entry->sequence = sequence;
    entry->iteration = recorder->iteration;
    entry->strings = entry->pointers = 0;
    entry->call = call;
    entry->argument_count = count;
    entry->does_not_return = stops;
    return entry;
}

$snippet gpucc_enter_number
GPUCC_INLINE void gpucc_enter_number(__global gpucc_entry *entry, int index, ulong bits)
{
    entry->arguments[index] = bits;
}

$snippet gpucc_enter_pointer
GPUCC_INLINE void gpucc_enter_pointer(__global gpucc_entry *entry, int index, ulong address)
{
    entry->arguments[index] = address;
    entry->pointers |= 1UL << index;
}

$snippet gpucc_text_size
// With its NUL. No more than `most` characters are read, unless that is negative.
static ulong gpucc_text_size(const $SPACE char *text, long most)
{
    return text ? gpucc_strnlen(text, most) + 1 : 0;
}

$snippet gpucc_enter_text
// `before` is the size of the earlier arguments' texts.
static void gpucc_enter_text(const $SPACE char *text, __global gpucc_entry *entry, int index, ulong before, ulong size)
{
    const ulong offset = sizeof(gpucc_entry) + 8 * entry->argument_count + before;
    entry->arguments[index] = text ? offset : 0;
    entry->strings |= (ulong)(text != 0) << index;
    for (ulong i = 0; i < size; i++)
        ((__global char *)entry)[offset + i] = i + 1 < size ? text[i] : 0;
}
