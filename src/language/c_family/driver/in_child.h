/* Runs a case in a child process, and listens to it. The child's standard error carries its
 * replies and reports, and its standard output goes to the driver too where that is wanted. */

#include <poll.h>
#include <sys/time.h>

#define STEP "@fairmark-step "
/* Of a line that is none of ours. Enough for the complaint of an `assert`. */
#define LONGEST_OTHER_LINE 2000

struct bytes {
    char *start;
    size_t length, room;
};

/* What the child prints, and the driver's leave to go on after a step. */
static int screen[2], leave[2];

/* What the driver has heard of the present case. */
static struct {
    struct bytes line, printed;
    size_t all_printed;
    /* The last reply, from just after its id, and the last `assert` that failed. */
    char *reply, *assertion;
} heard;

static void print_to_driver(void) {
    if (screen[1] < 0) return;
    dup2(screen[1], 1);
    close(screen[1]);
    /* So that what was printed before a hang or a crash is seen. */
    static char line[BUFSIZ];
    if (is_printing_judged()) setvbuf(stdout, line, _IOLBF, sizeof line);
    else setvbuf(stdout, NULL, _IONBF, 0);
}

/* It waits until the driver has taken what this step printed. */
static void report_step_to_driver(const char *fields) {
    char byte;
    dprintf(channel, "\n" STEP "%s\n", fields);
    while (read(leave[0], &byte, 1) < 0 && errno == EINTR) continue;
}

/* A real exit completes the files that were written. Nothing that it says counts. */
static void finish_child(const char *fields) {
    fflush(stdout);
    start_reply();
    fprintf(stderr, "%s}\n", fields);
    fflush(stderr);
    if (field("keep_files")->kind != 't') _Exit(0);
    int nowhere = open(NOWHERE, O_WRONLY);
    dup2(nowhere, 1);
    dup2(nowhere, 2);
    exit(0);
}

static void start_child(int talk[2]) {
    static const struct case_place in_child = {print_to_driver, report_step_to_driver, finish_child};
    long milliseconds = (long)number_in(field("cpu_ms"));
    struct itimerval timer = {.it_value = {milliseconds / 1000, (int)(milliseconds % 1000) * 1000}};
    dup2(talk[1], channel);
    int unused[] = {talk[0], talk[1], screen[0], leave[1], fileno(requests)};
    for (size_t index = 0; index < sizeof unused / sizeof *unused; index++) close(unused[index]);
    setitimer(ITIMER_PROF, &timer, NULL);
    run_case(&in_child);
}

static void append(struct bytes *bytes, const char *more, size_t length) {
    if (bytes->room - bytes->length <= length) bytes->start = resized(bytes->start, bytes->room += bytes->room + length + 1);
    memcpy(bytes->start + bytes->length, more, length);
    bytes->start[bytes->length += length] = 0;
}

static int has_printed_too_much(void) { return is_printing_judged() && heard.all_printed > printing_kept(); }

/* Takes one piece of what was printed. Gives its length, 0 at the end, or -1 if none is waiting. */
static ssize_t take_printing(void) {
    static char piece[1 << 16];
    ssize_t length = screen[0] < 0 ? 0 : read(screen[0], piece, sizeof piece);
    if (length <= 0) return length;
    size_t room = printing_kept() - heard.printed.length;
    append(&heard.printed, piece, (size_t)length < room ? (size_t)length : room);
    heard.all_printed += (size_t)length;
    return length;
}

/* A process that the case left behind may still be printing, so only so much is taken. */
static void take_waiting_printing(void) {
    for (int pieces = 0; pieces < 32 && take_printing() > 0; pieces++) continue;
}

static void put_printed(void) {
    if (heard.printed.length == 0) return;
    put("\"stdout\":");
    put_text(heard.printed.start, heard.printed.length);
    put(",");
    heard.printed.length = 0;
}

static int starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static void pass_on_step(const char *fields) {
    take_waiting_printing();
    if (has_printed_too_much()) return;
    answer.length = 0;
    put("\"step\":{");
    put_printed();
    if (starts_with(fields, "\"outcome\":\"threw\"")) put_line(library_path());
    fprintf(stderr, "\n" MARK "%s\",%s%s}}\n", field("id")->text, answer.text, fields);
    forget_stack();
    if (write(leave[1], "", 1) < 0) return;
}

static void keep(char **kept, const char *text, size_t length) {
    free(*kept);
    *kept = strndup(text, length);
}

static void hear_line(const char *line, size_t length) {
    static const char claim[] = "Assertion `";
    const char *after_id = starts_with(line, MARK) ? strstr(line, "\",\"") : NULL;
    const char *claimed = *line == '@' ? NULL : strstr(line, claim);
    const char *failed = claimed ? strstr(claimed, "' failed") : NULL;
    if (after_id) keep(&heard.reply, after_id + 2, length);
    else if (starts_with(line, STEP) && is_scenario()) pass_on_step(line + strlen(STEP));
    else if (starts_with(line, FRAME)) add_frame(line + strlen(FRAME));
    else if (strcmp(line, STACK) == 0) forget_stack();
    else if (failed) keep(&heard.assertion, claimed + strlen(claim), (size_t)(failed - claimed) - strlen(claim));
}

/* Says whether there may be more. */
static int hear_talk(int talk) {
    static char piece[1 << 16];
    ssize_t length = read(talk, piece, sizeof piece);
    for (const char *at = piece; length > 0 && at < piece + length;) {
        const char *end = memchr(at, '\n', (size_t)(piece + length - at));
        /* A flood with no line ends must not fill the memory. */
        if (heard.line.length < LONGEST_OTHER_LINE || starts_with(heard.line.start, "@fairmark"))
            append(&heard.line, at, (size_t)((end ? end : piece + length) - at));
        if (!end) break;
        hear_line(heard.line.start, heard.line.length);
        heard.line.length = 0;
        at = end + 1;
    }
    return length > 0;
}

/* Gives the child's status. */
static int listen_to(pid_t child, int talk) {
    struct pollfd streams[] = {{talk, POLLIN, 0}, {screen[0], POLLIN, 0}};
    int status = 0;
    while (!has_printed_too_much() && poll(streams, 2, -1) > 0) {
        if (streams[1].revents && take_printing() == 0) streams[1].fd = -1;
        if (streams[0].revents && !hear_talk(talk)) break;
    }
    if (has_printed_too_much()) kill(child, SIGKILL);
    waitpid(child, &status, 0);
    take_waiting_printing();
    return status;
}

/* fairmark decides what a signal or an exit code means. */
static void put_ending(int status) {
    if (has_printed_too_much()) return put("\"outcome\":\"output\"}");
    if (has_read_input()) return put("\"outcome\":\"input\"}");
    if (!WIFSIGNALED(status)) return put("\"outcome\":\"ended\",\"code\":%d}", WEXITSTATUS(status));
    if (WTERMSIG(status) != SIGPROF) put_line(library_path());
    /* A sandbox that cannot let signals be sent gives SIGSYS for `abort`. */
    if ((WTERMSIG(status) != SIGABRT && WTERMSIG(status) != SIGSYS) || !heard.assertion)
        return put("\"outcome\":\"ended\",\"signal\":%d}", WTERMSIG(status));
    char message[LONGEST_OTHER_LINE];
    snprintf(message, sizeof message, "assert(%.500s) failed", heard.assertion);
    put("\"outcome\":\"crashed\",\"message\":");
    put_string(message);
    put("}");
}

static void write_reply(int status) {
    char *outcome = heard.reply ? strstr(heard.reply, "\"outcome\":\"") : NULL;
    /* A `returned` with no value only carried findings, and the child went on after it. */
    int is_answered = outcome && strcmp(outcome, "\"outcome\":\"returned\"}") != 0 && !has_printed_too_much();
    answer.length = 0;
    put_json("");
    if (!has_printed_too_much()) put_printed();
    if (is_answered && starts_with(outcome, "\"outcome\":\"threw\"")) put_line(library_path());
    if (is_answered && strcmp(outcome, "\"outcome\":\"deep\"}") == 0) put_line(library_path());
    if (outcome && !is_answered) put_raw(heard.reply, (size_t)(outcome - heard.reply));
    if (!is_answered) put_ending(status);
    fprintf(stderr, "\n" MARK "%s\",%s%s\n", field("id")->text, answer.text, is_answered ? heard.reply : "");
}

static void answer_request(void) {
    int talk[2];
    screen[0] = screen[1] = leave[0] = leave[1] = -1;
    int has_pipes = pipe(talk) == 0 && (printing_kept() == 0 || pipe(screen) == 0) && (!is_scenario() || pipe(leave) == 0);
    pid_t child = has_pipes ? fork() : -1;
    if (child < 0) run_case(&in_place);
    if (child == 0) start_child(talk);
    close(talk[1]);
    close(screen[1]);
    fcntl(screen[0], F_SETFL, O_NONBLOCK);
    forget_stack();
    write_reply(listen_to(child, talk[0]));
    int used[] = {talk[0], screen[0], leave[0], leave[1]};
    for (size_t index = 0; index < sizeof used / sizeof *used; index++) close(used[index]);
    void *kept[] = {heard.line.start, heard.printed.start, heard.reply, heard.assertion};
    for (size_t index = 0; index < sizeof kept / sizeof *kept; index++) free(kept[index]);
    memset(&heard, 0, sizeof heard);
}
