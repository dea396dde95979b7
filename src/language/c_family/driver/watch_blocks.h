/* The blocks of the heap that are in use, by their addresses. */

#define MOST_BLOCKS (1 << 23)
#define BUCKETS (1 << 18)

struct block {
    /* 0 where the record is spare. */
    word start;
    size_t size;
    struct block *next;
    /* Where it was made, if the sanitizer's own record is not to be used. */
    const struct frames *made_at;
    /* The student's function that the caller last gave it to, in or through a first argument. */
    word given_to;
    /* The student's function that first left it in a variable of the caller's. */
    word left_by;
    /* It was in such a variable when the student's code last saw that. */
    char is_left;
    /* It was made while a function of the student's was running. */
    char is_made_inside;
    /* The caller has had a pointer to it. */
    char is_handed_over;
    /* `given_to` returned the next block of its list. */
    char is_succeeded;
    char is_reached;
};

static struct {
    struct block *records, *spare, **buckets;
    size_t used;
    /* Of all blocks so far. */
    word lowest, highest;
    char lock, is_full;
} heap;

static void start_blocks(void) {
    heap.records = private_room(MOST_BLOCKS * sizeof *heap.records);
    heap.buckets = private_room(BUCKETS * sizeof *heap.buckets);
    heap.lowest = ~(word)0;
}

/* Set while a hook runs, so that what it calls, or a signal, does not start another. */
static THREAD_LOCAL char is_in_hook;

/* Says whether the hook is to go on. If so, it must end with `leave_hook`. */
static int enter_hook(void) {
    if (is_in_hook || is_closed || !heap.records) return 0;
    is_in_hook = 1;
    while (__atomic_test_and_set(&heap.lock, __ATOMIC_ACQUIRE)) syscall(SYS_sched_yield);
    return 1;
}

static void leave_hook(void) {
    __atomic_clear(&heap.lock, __ATOMIC_RELEASE);
    is_in_hook = 0;
}

/* The link that leads to the block, or the null one that ends its bucket. */
static struct block **link_to(word start) {
    struct block **link = &heap.buckets[(start >> 4 ^ start >> 22) % BUCKETS];
    while (*link && (*link)->start != start) link = &(*link)->next;
    return link;
}

static struct block *block_at(word start) {
    return start < heap.lowest || start > heap.highest ? NULL : *link_to(start);
}

static struct block *add_block(word start, size_t size) {
    struct block *block = heap.spare, **link = link_to(start);
    if (block) heap.spare = block->next;
    else if (heap.used < MOST_BLOCKS) block = &heap.records[heap.used++];
    else return heap.is_full = 1, NULL;
    *block = (struct block){.start = start, .size = size};
    if (start < heap.lowest) heap.lowest = start;
    if (start + size > heap.highest) heap.highest = start + size;
    return *link = block;
}

static void drop_block(struct block *block) {
    *link_to(block->start) = block->next;
    *block = (struct block){.next = heap.spare};
    heap.spare = block;
}

#define EACH_BLOCK(block) \
    for (struct block *block = heap.records; block < heap.records + heap.used; block++) \
        if (block->start)

/* The whole words from `start` up to `end`. */
#define EACH_WORD(at, start, end) \
    for (const word *at = (const word *)(((start) + sizeof(word) - 1) & -sizeof(word)); (word)(at + 1) <= (end); at++)
