/* Finds the blocks that the student's code made and lost. LeakSanitizer cannot run in the sandbox,
 * and could not tell a lost block from one that was returned to a caller. */

/* The blocks in the order of their addresses, and those whose content is yet to be read. */
static struct { struct block **sorted, **waiting; size_t count, waiting_count; } search;

static void sift_down(size_t parent, size_t count) {
    struct block **list = search.sorted;
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && list[child + 1]->start > list[child]->start;
        if (list[parent]->start > list[child]->start) return;
        struct block *higher = list[child];
        list[child] = list[parent], list[parent] = higher;
    }
}

static void sort_blocks(void) {
    search.sorted = private_room((heap.used + 1) * sizeof *search.sorted);
    search.waiting = private_room((heap.used + 1) * sizeof *search.waiting);
    EACH_BLOCK(block) search.sorted[search.count++] = block;
    for (size_t index = search.count / 2; index-- > 0;) sift_down(index, search.count);
    for (size_t end = search.count; end-- > 1;) {
        struct block *highest = search.sorted[0];
        search.sorted[0] = search.sorted[end], search.sorted[end] = highest;
        sift_down(0, end);
    }
}

static struct block *block_around(word address) {
    size_t low = 0, high = search.count;
    if (address < heap.lowest || address > heap.highest) return NULL;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search.sorted[middle]->start <= address) low = middle + 1;
        else high = middle;
    }
    struct block *block = low ? search.sorted[low - 1] : NULL;
    return block && address - block->start <= block->size ? block : NULL;
}

static void reach(struct block *block) {
    if (!block || block->is_reached) return;
    block->is_reached = 1;
    search.waiting[search.waiting_count++] = block;
}

/* Reaches all that these bytes, or the blocks that are waiting, lead to. */
static void reach_from(word start, word end) {
    for (;;) {
        EACH_WORD(at, start, end)
            if (at != &heap.lowest && at != &heap.highest) reach(block_around(*at));
        if (!search.waiting_count) return;
        struct block *next = search.waiting[--search.waiting_count];
        start = next->start, end = start + next->size;
    }
}

static int reach_from_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int index = 0; index < object->dlpi_phnum && !holds(object->dlpi_name, "libasan"); index++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[index];
        word start = part->p_type == PT_TLS ? (word)object->dlpi_tls_data : object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS ? start != 0 : part->p_type == PT_LOAD && (part->p_flags & PF_W))
            reach_from(start, start + part->p_memsz);
    }
    return 0;
}

/* The sanitizer keeps a function's arrays and structs off the stack, in a frame of their own. */
static void reach_from_stack(void) {
    word start = (word)__builtin_frame_address(0);
    void *frame_start, *frame_end;
    reach_from(start, main_stack.top);
    EACH_WORD(at, start, main_stack.top)
        if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), (void *)*at, &frame_start, &frame_end))
            reach_from((word)frame_start, (word)frame_end);
}

/* The position of the last part of a name such as `List::push`, as far as `end`. */
static size_t last_part(const char *name, size_t end) {
    while (end && name[end - 1] != ':' && name[end - 1] != ' ') end--;
    return end;
}

static int is_named_in(const char *variable, word function) {
    const char *names = getenv(variable);
    if (!function || !names || !*names) return 0;
    struct code_place place = place_of(function);
    size_t end = span(place.function, 0), start = last_part(place.function, end);
    return is_listed(variable, place.function + start, end - start);
}

/* An object must free what it holds, since its user has no way to. */
static int is_method(word function) {
    if (!getenv("FAIRMARK_NAMESPACES")) return 0;
    struct code_place place = place_of(function);
    size_t end = span(place.function, 0);
    while (end && place.function[end - 1] != ':') end--;
    if (end < 2) return 0;
    size_t start = last_part(place.function, end - 2);
    return !is_listed("FAIRMARK_NAMESPACES", place.function + start, end - 2 - start);
}

static int belongs_to_caller(const struct block *block) {
    if (is_named_in("FAIRMARK_FREERS", block->given_to)) return 0;
    if (block->is_succeeded && is_named_in("FAIRMARK_REMOVERS", block->given_to)) return 0;
    if (block->is_handed_over) return 1;
    return block->is_left && !is_method(block->left_by);
}

struct maker {
    struct code_place place;
    /* No template of the library's came between, as one does for a string in a lost node. */
    int is_direct;
};

static struct maker maker_of(const struct block *block) {
    struct frames frames = block->made_at ? *block->made_at : recorded_frames(__asan_get_alloc_stack, block->start);
    size_t index = innermost(by_course, &frames);
    struct maker maker = {.is_direct = 1};
    for (size_t inner = 0; inner < index; inner++) {
        /* The loader keeps a thread's memory for the next thread. */
        if (frames.at[inner] - getauxval(AT_BASE) < 1 << 18) return maker;
        if (place_of(frames.at[inner]).line > 0) maker.is_direct = 0;
    }
    if (index < frames.count) maker.place = place_of(frames.at[index]);
    return maker;
}

static void note_lost_blocks(void) {
    enum { most_places = 20 };
    static struct { struct maker maker; long long blocks; } lost[most_places];
    size_t count = 0;
    EACH_BLOCK(block) {
        if (block->is_reached) continue;
        struct maker maker = maker_of(block);
        size_t index = 0;
        while (index < count && lost[index].maker.place.address != maker.place.address) index++;
        if (index == count && count < most_places) lost[count++].maker = maker;
        if (index < count) lost[index].blocks++;
    }
    for (size_t index = 0; index < count; index++) {
        note_place("lost", lost[index].maker.place.file, lost[index].maker.place.line);
        note_number(lost[index].blocks);
        note_number(lost[index].maker.is_direct);
    }
}

static void note_leaks(void) {
    int is_inside = calls.frame != 0;
    if (heap.is_full || (word)__builtin_frame_address(0) < main_stack.bottom) return note_key("uncounted");
    for (int index = 0; index < ARGUMENTS; index++) calls.arguments[index] = fairmark_arguments[index] = 0;
    sort_blocks();
    dl_iterate_phdr(reach_from_globals, NULL);
    /* It called `exit`, and so could still have used what its variables hold. */
    if (is_inside) reach_from_stack();
    EACH_BLOCK(block) if (has_seen_calls && !block->is_made_inside) reach(block);
    reach_from(0, 0);
    /* These may have to ask for names and lines, and so come last. */
    EACH_BLOCK(block) if (!block->is_reached && belongs_to_caller(block)) reach(block), reach_from(0, 0);
    EACH_BLOCK(block) if (!block->is_reached && maker_of(block).place.author != by_student) reach(block), reach_from(0, 0);
    note_lost_blocks();
    if (lacks_lines) note_key("uncounted");
    if (!has_seen_calls) note_key("unfollowed");
}
