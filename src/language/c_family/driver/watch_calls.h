/* Follows blocks as they pass between the student's code and its caller, which is the driver, a
 * scenario or the course's own code. What the caller was given is the caller's to free.
 *
 * The compiler calls the two `__cyg_profile` functions around each function of the student's, and
 * no other. The two routines in assembly catch its arguments and its result. */

#define ARGUMENTS 6
#define MOST_VARIABLE_BYTES (8 << 20)
/* The sanitizer's own quick record of a stack loses its way in a library, as under `getline`. */
#define MOST_EXACT_STACKS 2000
/* As `left_by`, where the caller had the pointer already. */
#define BY_THE_CALLER 1

/* The registers of the latest call, and of the return that was awaited. */
HIDDEN THREAD_LOCAL word fairmark_arguments[ARGUMENTS], fairmark_results[2], fairmark_awaits_return;

/* The outermost call of the student's that is active, or was last. */
static THREAD_LOCAL struct { word frame, function, arguments[ARGUMENTS]; int is_unsettled; } calls;
/* Without that, the compiler lacks these hooks, and a lost block may be anyone's. */
static int has_seen_calls;

#ifdef __x86_64__
__asm__(".pushsection .text\n"
        ".globl __fentry__, __x86_return_thunk\n"
        ".hidden __fentry__, __x86_return_thunk\n"
        "__fentry__:\n"
        "    movq fairmark_arguments@gottpoff(%rip), %r11\n"
        "    movq %rdi, %fs:(%r11)\n"
        "    movq %rsi, %fs:8(%r11)\n"
        "    movq %rdx, %fs:16(%r11)\n"
        "    movq %rcx, %fs:24(%r11)\n"
        "    movq %r8, %fs:32(%r11)\n"
        "    movq %r9, %fs:40(%r11)\n"
        "    ret\n"
        "__x86_return_thunk:\n"
        "    movq fairmark_awaits_return@gottpoff(%rip), %r11\n"
        "    cmpq $0, %fs:(%r11)\n"
        "    je 1f\n"
        "    movq $0, %fs:(%r11)\n"
        "    movq fairmark_results@gottpoff(%rip), %r11\n"
        "    movq %rax, %fs:(%r11)\n"
        "    movq %rdx, %fs:8(%r11)\n"
        "1:  ret\n"
        ".popsection\n");
#endif

/* The end of the caller's variable that an argument points into, or else the argument itself. */
static word end_of_variable(word argument) {
    void *start, *end = (void *)main_stack.top;
    int is_on_stack = argument > calls.frame && argument < main_stack.top && calls.frame > main_stack.bottom;
    if (!is_on_stack && !__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), (void *)argument, &start, &end))
        return argument;
    /* A little at a time, since nearly all are short. */
    for (word at = argument, size = 64; at < (word)end && size < MOST_VARIABLE_BYTES; at += size, size *= 2) {
        if (size > (word)end - at) size = (word)end - at;
        word poisoned = (word)__asan_region_is_poisoned((void *)at, size);
        if (poisoned) return poisoned;
        if (at + size == (word)end || 2 * size >= MOST_VARIABLE_BYTES) return at + size;
    }
    return argument;
}

/* The blocks that the caller's variables point to pass to the student, or else back. */
static void pass_variables(int is_back) {
    for (int index = 0; index < ARGUMENTS; index++) {
        word end = end_of_variable(calls.arguments[index]);
        if (end == calls.arguments[index]) continue;
        EACH_WORD(at, calls.arguments[index], end) {
            struct block *block = block_at(*at);
            if (!block) continue;
            if (!block->left_by) block->left_by = is_back ? calls.function : BY_THE_CALLER;
            if (index == 0) block->given_to = calls.function, block->is_succeeded = 0;
            block->is_left = (char)is_back;
            block->is_handed_over = 0;
        }
    }
}

static int points_to(const struct block *block, word other) {
    EACH_WORD(at, block->start, block->start + block->size)
        if (*at == other) return 1;
    return 0;
}

static void hand_over(struct block *result) {
    struct block *first = block_at(calls.arguments[0]);
    int is_alike = first && first != result && first->size == result->size && first->size <= 1024;
    /* As in `head = remove(head, 3)`. */
    if (is_alike && points_to(first, result->start)) first->is_succeeded = 1;
    /* As in `head = push(head, 3)`, after which the list holds the old head for the caller. */
    if (is_alike && !result->is_handed_over && points_to(result, first->start)) first->is_handed_over = 0;
    result->is_handed_over = 1;
    result->given_to = 0;
}

/* A result is caught after the last hook of its call, and so is dealt with by the next. */
static void settle_return(void) {
    if (!calls.is_unsettled) return;
    calls.is_unsettled = 0;
    for (int index = 0; index < 2; index++) {
        struct block *result = block_at(fairmark_results[index]);
        if (result) hand_over(result);
        fairmark_results[index] = 0;
    }
}

#define CALLERS_FRAME (*(word *)__builtin_frame_address(0))

HIDDEN void __cyg_profile_func_enter(void *function, void *site) {
    word frame = CALLERS_FRAME;
    (void)site;
    /* After `longjmp`, a call may never have been seen to end. */
    if (frame <= calls.frame || !enter_hook()) return;
    settle_return();
    has_seen_calls = 1;
    calls.frame = frame, calls.function = (word)function;
    for (int index = 0; index < ARGUMENTS; index++) calls.arguments[index] = fairmark_arguments[index];
    pass_variables(0);
    for (int index = 0; index < ARGUMENTS; index++) {
        struct block *block = block_at(calls.arguments[index]);
        if (block) block->is_handed_over = 1;
        if (block && index == 0) block->given_to = calls.function, block->is_succeeded = 0;
    }
    leave_hook();
}

HIDDEN void __cyg_profile_func_exit(void *function, void *site) {
    (void)site;
    if (CALLERS_FRAME != calls.frame || (word)function != calls.function || !enter_hook()) return;
    pass_variables(1);
    calls.frame = 0;
    calls.is_unsettled = 1;
    fairmark_awaits_return = 1;
    leave_hook();
}

static void on_allocation(const volatile void *start, size_t size) {
    static struct frames *exact;
    static size_t exact_count;
    if (!enter_hook()) return;
    settle_return();
    struct block *block = add_block((word)start, size);
    if (block) block->is_made_inside = calls.frame != 0;
    if (block && calls.frame && exact_count < MOST_EXACT_STACKS) {
        if (!exact) exact = private_room(MOST_EXACT_STACKS * sizeof *exact);
        exact[exact_count] = active_frames();
        block->made_at = &exact[exact_count++];
    }
    leave_hook();
}

static void on_free(const volatile void *start) {
    if (!enter_hook()) return;
    settle_return();
    struct block *block = block_at((word)start);
    /* A caller that frees a list's head alone has dropped the rest itself. */
    if (block && !calls.frame) {
        EACH_WORD(at, block->start, block->start + block->size) {
            struct block *inner = block_at(*at);
            if (!inner) continue;
            if (!inner->left_by) inner->left_by = block->given_to ? block->given_to : BY_THE_CALLER;
            inner->given_to = block->given_to;
            inner->is_left = 1;
        }
    }
    if (block) drop_block(block);
    leave_hook();
}
