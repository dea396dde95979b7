/* Finds the student's own line of a crash or an exception. The case's process lists the addresses
 * of its active calls, and the driver asks addr2line about them. */

#ifdef __linux__
#include <link.h>
#include <ucontext.h>
#include <unwind.h>

#define MOST_FRAMES 48

static struct { uintptr_t base, start, end; } library_place;
static struct sigaction former_actions[NSIG];

static int find_library(struct dl_phdr_info *object, size_t size, void *path) {
    (void)size;
    if (!object->dlpi_name || strcmp(object->dlpi_name, path) != 0) return 0;
    library_place.base = object->dlpi_addr;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[index];
        if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
        library_place.start = object->dlpi_addr + part->p_vaddr;
        library_place.end = library_place.start + part->p_memsz;
    }
    return 1;
}

/* Each is written at once, since a damaged stack may end the walk with another fault. */
static void write_frame(uintptr_t address) {
    char line[40];
    if (address < library_place.start || address >= library_place.end) return;
    int length = snprintf(line, sizeof line, FRAME "%lx\n", (unsigned long)(address - library_place.base));
    if (write(channel, line, (size_t)length) < 0) return;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *count) {
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    /* A return address is just past its call, and may belong to the next line. */
    write_frame(address - !is_exact);
    return ++*(int *)count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void write_stack(uintptr_t caller) {
    static const char opening[] = "\n" STACK "\n";
    int count = 0;
    if (write(channel, opening, sizeof opening - 1) < 0) return;
    if (caller) write_frame(caller - 1);
    else _Unwind_Backtrace(visit_frame, &count);
}

static void note_stack(void) { write_stack(0); }

/* Where a call through a bad pointer came from, which no walk can find. Otherwise 0. */
static uintptr_t stray_caller(const siginfo_t *fault, const ucontext_t *context) {
#if defined(__x86_64__)
    const greg_t *registers = context->uc_mcontext.gregs;
    if ((void *)registers[REG_RIP] == fault->si_addr) return *(uintptr_t *)registers[REG_RSP];
#elif defined(__aarch64__)
    if ((void *)context->uc_mcontext.pc == fault->si_addr) return context->uc_mcontext.regs[30];
#endif
    (void)fault, (void)context;
    return 0;
}

/* Returning runs the faulting instruction again, now with the action that there was before. */
static void on_crash(int number, siginfo_t *fault, void *context) {
    int was_sent = fault->si_code <= 0;
    sigaction(number, &former_actions[number], NULL);
    write_stack(number == SIGSEGV && !was_sent ? stray_caller(fault, context) : 0);
    fflush(stdout);
    if (was_sent) raise(number);
}

static void watch_crashes(const char *library) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (!getenv("FAIRMARK_ADDR2LINE")) return;
    dl_iterate_phdr(find_library, (void *)library);
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++)
        sigaction(numbers[index], &action, &former_actions[numbers[index]]);
}

static struct { char addresses[MOST_FRAMES][20]; int count; } stack;

static void forget_stack(void) { stack.count = 0; }

static void add_frame(const char *address) {
    if (stack.count < MOST_FRAMES) snprintf(stack.addresses[stack.count++], sizeof *stack.addresses, "%s", address);
}

/* Puts the field for a line such as `/a/code/list.c:12`, if that is one of the student's files. */
static int put_place(char *place) {
    char *note = strstr(place, " (discriminator ");
    if (note) *note = 0;
    const char *colon = strrchr(place, ':'), *entry = getenv("FAIRMARK_FILES");
    long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    while (line > 0 && entry && *entry) {
        size_t copy = strcspn(entry, "\t"), whole = strcspn(entry, "\n");
        if (copy < whole && copy <= (size_t)(colon - place) && strncmp(colon - copy, entry, copy) == 0) {
            put("\"at\":{\"file\":");
            put_text(entry + copy + 1, whole - copy - 1);
            put(",\"line\":%ld},", line);
            return 1;
        }
        entry += whole + (entry[whole] != 0);
    }
    return 0;
}

/* Puts `at`, with its comma, for the innermost of the student's lines on the last stack. */
static void put_line(const char *library) {
    const char *words[MOST_FRAMES + 5] = {getenv("FAIRMARK_ADDR2LINE"), "-i", "-e", library};
    int ends[2];
    for (int index = 0; index < stack.count; index++) words[4 + index] = stack.addresses[index];
    if (!words[0] || stack.count == 0 || pipe(ends) != 0) return;
    pid_t tool = fork();
    if (tool == 0) {
        dup2(ends[1], 1);
        dup2(open(NOWHERE, O_WRONLY), 2);
        execv(words[0], (char *const *)words);
        _exit(1);
    }
    close(ends[1]);
    FILE *places = fdopen(ends[0], "r");
    char *place = NULL;
    size_t room = 0;
    while (getline(&place, &room, places) > 0 && !put_place(place)) continue;
    fclose(places);
    free(place);
    if (tool > 0) waitpid(tool, NULL, 0);
}
#else
static void note_stack(void) {}
static void watch_crashes(const char *library) { (void)library; }
#define forget_stack()
#define add_frame(address) (void)(address)
#define put_line(library) (void)(library)
#endif
