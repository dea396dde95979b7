/* Says whose code an address is in. addr2line is started only once there is something to ask. */

#define MOST_FRAMES 40

/* Innermost first. Each address lies within the instruction that was running. */
struct frames {
    size_t count;
    word at[MOST_FRAMES];
};

enum author { by_library, by_course, by_student };

struct code_place {
    word address;
    enum author author;
    /* The student's own name for the file. */
    const char *file;
    long line;
    /* Without its parameters or any template's arguments. */
    char function[200];
};

/* The program or library that holds the student's code, and this too. */
static struct { word base, start, end; const char *path; } own_code;
static struct { long process; int questions, answers; } finder;
/* Some address could not be looked up. */
static int lacks_lines;

static int look_for_own_code(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[index];
        word start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type != PT_LOAD || (word)address - start >= part->p_memsz) continue;
        own_code.base = object->dlpi_addr, own_code.start = start, own_code.end = start + part->p_memsz;
        own_code.path = *object->dlpi_name ? object->dlpi_name : (const char *)getauxval(AT_EXECFN);
    }
    return 0;
}

static void find_own_code(void) { dl_iterate_phdr(look_for_own_code, (void *)look_for_own_code); }

static int is_in_own_code(word address) { return address >= own_code.start && address < own_code.end; }

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *list) {
    struct frames *frames = list;
    int is_exact = 0;
    word address = _Unwind_GetIPInfo(frame, &is_exact);
    if (address) frames->at[frames->count++] = address - !is_exact;
    return frames->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static struct frames active_frames(void) {
    struct frames frames = {0};
    _Unwind_Backtrace(add_frame, &frames);
    return frames;
}

/* What the sanitizer remembers of a block's making or freeing. */
static struct frames recorded_frames(size_t (*record)(void *, void **, size_t, int *), word block) {
    struct frames frames = {0};
    int thread;
    frames.count = record((void *)block, (void **)frames.at, MOST_FRAMES, &thread);
    return frames;
}

static void start_finding_lines(void) {
    const char *words[] = {getenv("FAIRMARK_ADDR2LINE"), "-fC", "-e", own_code.path, NULL}, *nothing[] = {NULL};
    int questions[2], answers[2];
    finder.process = -1;
    if (!words[0] || syscall(SYS_pipe2, questions, 0) != 0 || syscall(SYS_pipe2, answers, 0) != 0) return;
    signal(SIGPIPE, SIG_IGN);
    finder.process = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (finder.process == 0) {
        syscall(SYS_dup3, questions[0], 0, 0);
        syscall(SYS_dup3, answers[1], 1, 0);
        syscall(SYS_close, questions[1]);
        syscall(SYS_execve, words[0], words, nothing);
        syscall(SYS_exit_group, 1);
    }
    syscall(SYS_close, questions[0]);
    syscall(SYS_close, answers[1]);
    finder.questions = questions[1], finder.answers = answers[0];
}

static void stop_finding_lines(void) {
    if (finder.process <= 0) return;
    syscall(SYS_close, finder.questions);
    syscall(SYS_wait4, finder.process, NULL, 0, NULL);
    finder.process = -1;
}

/* Reads one line, less whatever lies between angle brackets. */
static void read_answer(char *line, size_t room) {
    size_t length = 0, depth = 0;
    char c = 0;
    while (syscall(SYS_read, finder.answers, &c, 1) == 1 && c != '\n') {
        if (c == '<') depth++;
        else if (c == '>' && depth) depth--;
        else if (!depth && length + 1 < room) line[length++] = c;
    }
    line[length] = 0;
    lacks_lines |= c != '\n';
}

/* The student's name for the file whose copy has a path of this length, if it is one of theirs. */
static const char *own_file(const char *path, size_t length) {
    for (const char *entry = getenv("FAIRMARK_FILES"); entry && *entry;) {
        size_t copy = span(entry, 0);
        if (entry[copy] && copy <= length && are_alike(path + length - copy, entry, copy)) return entry + copy + 1;
        while (*entry && *entry++ != '\n') continue;
    }
    return NULL;
}

static void ask_finder(struct code_place *place) {
    static char line[4096];
    int length = snprintf(line, sizeof line, "%lx\n", (unsigned long)(place->address - own_code.base));
    if (!finder.process) start_finding_lines();
    if (finder.process < 0 || syscall(SYS_write, finder.questions, line, length) != length) {
        lacks_lines = 1;
        return;
    }
    read_answer(place->function, sizeof place->function);
    place->function[span(place->function, '(')] = 0;
    read_answer(line, sizeof line);
    size_t colon = span(line, 0);
    while (colon && line[colon] != ':') colon--;
    place->line = strtol(line + colon + (colon > 0), NULL, 10);
    place->file = own_file(line, colon);
    /* This runtime has no lines. A scenario may replace `new`, to count what the student allocates. */
    if (place->line == 0 || are_alike(place->function, "operator new", 12)) return;
    if (place->file) place->author = by_student;
    else if (!holds(line, "/include/") || holds(line, "/code/")) place->author = by_course;
}

static struct code_place place_of(word address) {
    enum { room = 4099 };
    static struct code_place *known;
    if (!is_in_own_code(address)) return (struct code_place){.address = address};
    if (!known) known = private_room(room * sizeof *known);
    struct code_place *place = &known[address % room];
    if (place->address != address) {
        *place = (struct code_place){.address = address};
        ask_finder(place);
    }
    return *place;
}

/* The position of the innermost frame of this author's or a later one's, or else the count. */
static size_t innermost(enum author least, const struct frames *frames) {
    size_t index = 0;
    while (index < frames->count && place_of(frames->at[index]).author < least) index++;
    return index;
}

static void note_place(const char *key, const char *file, long line) {
    note_key(key);
    note_field(file, 1);
    note_number(line);
}

static void note_own_line(const char *key, struct frames frames) {
    size_t index = innermost(by_student, &frames);
    if (index == frames.count) return;
    struct code_place place = place_of(frames.at[index]);
    note_place(key, place.file, place.line);
}

/* Whether the name is one of the lines of this variable. */
static int is_listed(const char *variable, const char *name, size_t length) {
    for (const char *entry = getenv(variable); entry && *entry;) {
        if (span(entry, 0) == length && are_alike(entry, name, length)) return 1;
        while (*entry && *entry++ != '\n') continue;
    }
    return 0;
}
