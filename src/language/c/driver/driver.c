/* The driver for calls. The student's code is a shared library, so none of their names can
 * collide with ours. Each case loads it afresh, in a child process where there is fork(). */

#define _GNU_SOURCE
#include "values.h"
#include <fcntl.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define NOWHERE "NUL"
#define pipe(ends) _pipe(ends, 256, _O_BINARY)
#define open_library(path) LoadLibraryA(path)
#define find_symbol(library, name) GetProcAddress(library, name)
#define set_variable(name, text) _putenv_s(name, text)
#else
#include <dlfcn.h>
#include <sys/time.h>
#include <sys/wait.h>
#define NOWHERE "/dev/null"
#define open_library(path) dlopen(path, RTLD_NOW)
#define find_symbol(library, name) dlsym(library, name)
#define set_variable(name, text) setenv(name, text, 1)
#endif

#define MARK "@fairmark {\"id\":\""

static FILE *requests;
static int watched_input = -1;

/* Gives the next case an input of its own, holding one byte. */
static int watch_input(void) {
    int ends[2];
    if (watched_input >= 0) close(watched_input);
    if (pipe(ends) != 0 || write(ends[1], " ", 1) != 1) return 0;
    close(ends[1]);
    watched_input = ends[0];
    return dup2(watched_input, 0) >= 0;
}

/* It takes the byte, so it can be asked only once for a case. */
static int has_read_input(void) {
    char byte;
    return read(watched_input, &byte, 1) == 0;
}

/* Reads a line into a buffer that grows. Says whether it was a whole one. */
static int read_line(FILE *stream, char **line, size_t *room) {
    size_t length = 0;
    for (int c; (c = getc(stream)) != EOF;) {
        if (length + 2 > *room) *line = resized(*line, *room += *room + 256);
        (*line)[length] = c == '\n' ? 0 : (char)c;
        if (c == '\n') return 1;
        /* A flood with no line ends must not fill the memory. */
        if (length == 0 || stream == requests || **line == MARK[0]) length++;
    }
    return 0;
}

/* The runtime in the student's library reads these as it loads, just as it does in a program. */
static void set_limits(const struct json *request) {
    const struct json *cut = json_field(request, "cut");
    set_variable("FAIRMARK_CUT", strncpy(zeroed(cut->source_length + 1, 1), cut->source, cut->source_length));
    set_variable("FAIRMARK_STEPS", json_field(request, "steps")->text);
    set_variable("FAIRMARK_DEPTH", json_field(request, "depth")->text);
}

/* Makes the calls that the request is to follow. Each leaves the random numbers as they start. */
static void call_before(void (*call)(const struct fairmark_host *), const struct json *before) {
    for (size_t index = 0; index < before->count; index++) {
        call_with(call, json_field(&before->items[index], "args"), 0);
        srand(1);
    }
}

/* Ends the process. `last_fields` are added to the reply. */
static void run_case(const struct json *request, const char *last_fields) {
    const char *id = json_field(request, "id")->text;
    set_limits(request);
    void *library = open_library(json_field(request, "target")->text);
    void (*call)(const struct fairmark_host *) = library ? (void *)find_symbol(library, "fairmark_call") : NULL;
    void (*open_reply)(const char *) = library ? (void *)find_symbol(library, "fairmark_open_reply") : NULL;
    if (!call || !open_reply) {
        fprintf(stderr, "\n" MARK "%s\",\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":"
                "\"The code compiles, but could not be loaded. Are its arrays too large?\"%s}\n", id, last_fields);
    } else {
        int watch = json_field(request, "watch")->kind == 't';
        call_before(call, json_field(request, "before"));
        const char *fields = call_with(call, json_field(request, "args"), watch);
        open_reply(id);
        if (has_read_input()) fprintf(stderr, "\"outcome\":\"input\"%s}\n", last_fields);
        else fprintf(stderr, "\"outcome\":\"returned\",%s%s}\n", fields, last_fields);
    }
    fflush(stderr);
    _Exit(0);
}

#if defined(_WIN32) || defined(FAIRMARK_NO_FORK)
static void answer_request(const struct json *request) { run_case(request, ",\"spent\":true"); }
#else
/* Nobody reads the pipe until the child has ended, so what does not fit in it is dropped. */
static int open_screen(int screen[2]) {
    if (pipe(screen) != 0) return 0;
    fcntl(screen[0], F_SETFL, O_NONBLOCK);
    fcntl(screen[1], F_SETFL, O_NONBLOCK);
    return 1;
}

/* Writes the reply's field for the first `room` bytes that the child printed. */
static void write_printed(int screen[2], size_t room) {
    unsigned char *start = zeroed(room + 1, 1);
    ssize_t length = read(screen[0], start, room);
    for (ssize_t at = 0; at < length; at++) start[at] = start[at] ? start[at] : '?';
    answer.length = 0;
    put_string(start);
    fprintf(stderr, "\"stdout\":%s,", answer.text);
    free(start);
    close(screen[0]);
    close(screen[1]);
}

static void start_child(const struct json *request, int channel[2]) {
    long milliseconds = strtol(json_field(request, "cpu_ms")->text, NULL, 10);
    struct itimerval timer = {.it_value = {milliseconds / 1000, (int)(milliseconds % 1000) * 1000}};
    dup2(channel[1], 2);
    close(channel[0]);
    close(channel[1]);
    close(fileno(requests));
    setitimer(ITIMER_PROF, &timer, NULL);
    run_case(request, "");
}

/* The last reply that the child wrote, from just after its id. */
static char *last_reply(int channel) {
    FILE *stream = fdopen(channel, "r");
    char *line = NULL, *last = NULL;
    size_t room = 0;
    while (read_line(stream, &line, &room)) {
        if (strncmp(line, MARK, strlen(MARK)) != 0 || !strstr(line, "\",\"")) continue;
        free(last);
        last = strdup(strstr(line, "\",\"") + 2);
    }
    fclose(stream);
    free(line);
    return last;
}

/* fairmark decides what a signal or an exit code means. */
static void write_ending(int status) {
    if (has_read_input()) fprintf(stderr, "\"outcome\":\"input\"}\n");
    else if (WIFSIGNALED(status)) fprintf(stderr, "\"outcome\":\"ended\",\"signal\":%d}\n", WTERMSIG(status));
    else fprintf(stderr, "\"outcome\":\"ended\",\"code\":%d}\n", WEXITSTATUS(status));
}

static void answer_request(const struct json *request) {
    int channel[2], screen[2], status = 0;
    size_t room = strtoul(json_field(request, "keep_bytes")->text, NULL, 10);
    int keeps_printing = room > 0 && open_screen(screen);
    pid_t child = pipe(channel) == 0 ? fork() : -1;
    /* With no child to be had, the case runs here, and fairmark starts another driver. */
    if (child < 0) run_case(request, ",\"spent\":true");
    /* Unbuffered, so that what it printed before a crash is seen. */
    if (child == 0 && keeps_printing && dup2(screen[1], 1) >= 0) setvbuf(stdout, NULL, _IONBF, 0);
    if (child == 0) start_child(request, channel);
    close(channel[1]);
    char *reply = last_reply(channel[0]);
    waitpid(child, &status, 0);
    /* A `returned` with no value only carried findings, and the child went on after it. */
    char *unfinished = reply ? strstr(reply, "\"outcome\":\"returned\"}") : NULL;
    if (unfinished) *unfinished = 0;
    fprintf(stderr, "\n" MARK "%s\",", json_field(request, "id")->text);
    if (keeps_printing) write_printed(screen, room);
    fputs(reply ? reply : "", stderr);
    if (reply && !unfinished) fprintf(stderr, "\n");
    else write_ending(status);
    free(reply);
}
#endif

int main(void) {
    char *line = NULL;
    size_t room = 0;
    requests = fdopen(dup(0), "r");
    if (!requests) return 1;
    dup2(open(NOWHERE, O_WRONLY), 1);
    fprintf(stderr, "\n" MARK "ready\"}\n");
    while (fflush(stderr) == 0 && read_line(requests, &line, &room)) {
        const char *at = line;
        struct json request = json_read(&at);
        const char *id = json_field(&request, "id")->text, *op = json_field(&request, "op")->text;
        if (!watch_input()) return 1;
        if (strcmp(op, "call") == 0) answer_request(&request);
        else if (strcmp(op, "load") == 0) fprintf(stderr, "\n" MARK "%s\",\"outcome\":\"returned\"}\n", id);
        else fprintf(stderr, "\n" MARK "%s\",\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":"
                     "\"In C, fairmark can only call a function with arguments.\"}\n", id);
        json_free(&request);
    }
    return 0;
}
