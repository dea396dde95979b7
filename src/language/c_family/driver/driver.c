/* The driver for calls and scenarios. The student's code is a shared library, so none of their names
 * can collide with ours. Each case loads it afresh, in a child process where there is fork(). */

#define _GNU_SOURCE
#include "values.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define NOWHERE "NUL"
#define open_library(path) LoadLibraryA(path)
#define find_symbol(library, name) GetProcAddress(library, name)
#define set_variable(name, text) _putenv_s(name, text)
#else
#include <dlfcn.h>
#include <sys/wait.h>
#define NOWHERE "/dev/null"
#define open_library(path) dlopen(path, RTLD_NOW)
#define find_symbol(library, name) dlsym(library, name)
#define set_variable(name, text) setenv(name, text, 1)
#endif

#define MARK "@fairmark {\"id\":\""
/* A case's process opens a list of its active calls with the first, and gives each with the second. */
#define STACK "@fairmark-stack"
#define FRAME "@fairmark-frame "

static FILE *requests;
/* Where a case's process reports to the driver. */
enum { channel = 2 };

#include "input.h"
#include "lines.h"
#include "sanitizers.h"

#include "case.h"

#include "in_place.h"
#if defined(_WIN32) || defined(FAIRMARK_NO_FORK)
static void answer_request(void) { run_case(&in_place); }
#else
#include "in_child.h"
#endif

/* Reads a request into a buffer that grows. Says whether there was a whole one. */
static int read_request(char **line, size_t *room) {
    size_t length = 0;
    for (int c; (c = getc(requests)) != EOF; length++) {
        if (length + 2 > *room) *line = resized(*line, *room += *room + 256);
        (*line)[length] = c == '\n' ? 0 : (char)c;
        if (c == '\n') return 1;
    }
    return 0;
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    requests = fdopen(dup(0), "r");
    if (!requests) return 1;
    dup2(open(NOWHERE, O_WRONLY), 1);
    fprintf(stderr, "\n" MARK "ready\"}\n");
    while (fflush(stderr) == 0 && read_request(&line, &room)) {
        const char *at = line;
        struct fairmark_json whole = json_read(&at);
        request = &whole;
        const char *id = field("id")->text, *op = field("op")->text;
        if (!watch_input()) return 1;
        if (strcmp(op, "call") == 0 || is_scenario()) answer_request();
        else if (strcmp(op, "load") == 0) fprintf(stderr, "\n" MARK "%s\",\"outcome\":\"returned\"}\n", id);
        else fprintf(stderr, "\n" MARK "%s\",\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":"
                     "\"In this language, fairmark can only call a function with arguments.\"}\n", id);
        json_free(&whole);
    }
    return 0;
}
