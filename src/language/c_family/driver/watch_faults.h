/* Ends the case at the first fault, with the facts of it. A fault is AddressSanitizer's report, a
 * signal, or one of the compiler's checks for undefined behaviour. */

/* What fills a new block, and a new variable. */
static int is_never_set(uint32_t half) { return half == 0xbebebebe || half == 0xfefefefe; }

static void open_fault(const char *kind) {
    is_closed = 1;
    note.length = 0;
    note_key("fault");
    note_field(kind, 0);
}

static void close_fault(void) {
    report_findings();
    _Exit(1);
}

/* Notes the student's line, and the library's function that was called on the way to the fault. */
static void note_where(struct frames frames) {
    size_t caller = innermost(by_course, &frames);
    Dl_info found;
    note_own_line("at", frames);
    if (caller == 0 || caller == frames.count) return;
    struct code_place called = place_of(frames.at[caller - 1]);
    if (called.line == 0 && (!dladdr((void *)called.address, &found) || !found.dli_sname)) return;
    note_key("through");
    note_field(called.line ? called.function : found.dli_sname, 0);
}

static void on_sanitizer_report(const char *text) {
    char name[100] = "";
    void *address = __asan_get_report_address(), *start = NULL;
    size_t size = 0;
    struct frames last_called = {1, {calls.function}};
    (void)text;
    open_fault(__asan_get_report_description());
    note_where(active_frames());
    note_own_line("called", last_called);
    if (__asan_get_report_access_type()) note_key("writes");
    if (!address) close_fault();
    __asan_locate_address(address, name, sizeof name, &start, &size);
    note_key("region");
    note_field(name, 0);
    note_number((char *)address - (char *)start);
    note_number((long long)size);
    note_own_line("made", recorded_frames(__asan_get_alloc_stack, (word)address));
    note_own_line("freed", recorded_frames(__asan_get_free_stack, (word)address));
    close_fault();
}

/* The call that recurs. Which line meets the stack's end is a matter of chance. */
static struct frames recurring_call(struct frames frames) {
    struct frames call = {0};
    for (size_t one = 0; one < frames.count; one++)
        for (size_t other = 0; other < one; other++) {
            word address = frames.at[one];
            int recurs = address == frames.at[other] && place_of(address).author == by_student;
            if (recurs && (!call.count || address < call.at[0])) call = (struct frames){1, {address}};
        }
    return call;
}

static const char *kind_of_signal(int number, const siginfo_t *fault, const ucontext_t *context) {
    word address = (word)fault->si_addr;
    if (number == SIGABRT || number == SIGSYS) return "abort";
    if (number == SIGFPE) return "arithmetic";
    if (number == SIGILL || number == SIGTRAP || fault->si_code <= 0) return "trap";
    if (address < main_stack.top && address + (1 << 20) > main_stack.bottom) return "deep";
    if (is_in_hook) return "in-hook";
    /* For an address that no program could have, the system does not say what it was. */
    if (address < 1 << 16 && fault->si_code != SI_KERNEL) return "null";
    if (number == SIGSEGV && fault->si_code == SEGV_ACCERR && address >> 28 == own_code.start >> 28) return "constant";
    EACH_WORD(at, (word)&context->uc_mcontext, (word)(&context->uc_mcontext + 1))
        if (is_never_set((uint32_t)(*at >> 4 * sizeof *at))) return "unset-pointer";
    return "wild";
}

static void on_signal(int number, siginfo_t *fault, void *context) {
    const char *kind = kind_of_signal(number, fault, context);
    /* A damaged stack may end the walk with another fault. */
    if (is_closed) close_fault();
    open_fault(kind);
    if (are_alike(kind, "deep", 4)) note_own_line("at", recurring_call(active_frames()));
    else note_where(active_frames());
    close_fault();
}

static void watch_faults(void) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
    stack_t spare = {.ss_sp = private_room(1 << 18), .ss_size = 1 << 18};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaltstack(&spare, NULL);
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) sigaction(numbers[index], &action, NULL);
    __asan_set_error_report_callback(on_sanitizer_report);
}

/* The compiler's checks call these in place of UndefinedBehaviorSanitizer's library. Each is given
 * the place first. Code that is not the student's carries on. */
struct checked_place {
    const char *file;
    uint32_t line, column;
    /* Of the operands, or of the array and then its index. */
    const struct { uint16_t kind, width; char name[]; } *types[2];
};

static int open_check(const char *kind, const struct checked_place *place, word one, word other) {
    const char *file = own_file(place->file, span(place->file, 0));
    if (!file || is_closed) return 0;
    open_fault(is_never_set((uint32_t)one) || is_never_set((uint32_t)other) ? "unset-value" : kind);
    note_place("at", file, place->line);
    return 1;
}

#define CHECK(name, kind) \
    HIDDEN void __ubsan_handle_##name(const struct checked_place *place, word one, word other) { \
        if (open_check(kind, place, one, other)) close_fault(); \
    }

CHECK(add_overflow, "overflow")
CHECK(sub_overflow, "overflow")
CHECK(mul_overflow, "overflow")
CHECK(divrem_overflow, other == 0 ? "division" : "overflow")
CHECK(shift_out_of_bounds, "shift")

HIDDEN void __ubsan_handle_negate_overflow(const struct checked_place *place, word value) {
    if (open_check("overflow", place, value, 0)) close_fault();
}

HIDDEN void __ubsan_handle_out_of_bounds(const struct checked_place *place, word index) {
    /* Twice the logarithm of its bits, and one more if it has a sign. */
    int is_int = place->types[1]->width == 11;
    /* A struct may end in an array of one that stands for many. The sanitizer knows its true end. */
    if (holds(place->types[0]->name, "[1]") || holds(place->types[0]->name, "[0]")) return;
    if (!open_check("index", place, index, 0)) return;
    note_key("region");
    note_field(place->types[0]->name, 0);
    note_number(is_int ? (int32_t)index : (intptr_t)index);
    close_fault();
}

HIDDEN void __ubsan_handle_missing_return(const struct checked_place *place) {
    if (!open_check("no-return", place, 0, 0)) open_fault("no-return");
    close_fault();
}
