/* Linked with every student's code: reports recursion and limits, as docs/drivers.md specifies.
 *
 * A student's global can take over any name in the C library, so this keeps to names that a
 * program has no reason to define. fairmark goes by the last reply, so each finding is sent at
 * once and survives any kind of ending. */

#define _GNU_SOURCE
#include "fairmark.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "sanitizers.h"

#define UNLIMITED 0x7fffffffffffffffLL

fairmark_whole fairmark_steps_left = UNLIMITED, fairmark_depth_left = UNLIMITED;
static struct fairmark_probe *reentered;

static void report_findings(void);

#ifdef FAIRMARK_WATCHED
#include "watch.h"
#else
#define write_note()
#define start_watching()
#endif

static void write_probe(const struct fairmark_probe *probe) {
    fprintf(stderr, "{\"key\":\"%s\",\"name\":%s,\"at\":%s}%s", probe->key, probe->name, probe->at,
            probe->next ? "," : "");
}

/* Writes a reply as far as its outcome, which always comes last. */
void fairmark_open_reply(const char *id) {
    fprintf(stderr, "\n@fairmark {\"id\":\"%s\",\"reentered\":[", id);
    for (const struct fairmark_probe *probe = reentered; probe; probe = probe->next)
        write_probe(probe);
    fprintf(stderr, "],\"untraced\":%s,", getenv("FAIRMARK_UNTRACED") ? "true" : "false");
    write_note();
}

static void reply(const char *outcome, const char *at) {
    fairmark_open_reply("program");
    fprintf(stderr, "\"outcome\":\"%s\"%s%s}\n", outcome, at ? ",\"at\":" : "", at ? at : "");
    fflush(stderr);
}

/* With no value, `returned` leaves the outcome to the way that the process ends. */
static void report_findings(void) { reply("returned", NULL); }

void fairmark_end_with(const char *fields) {
#ifdef FAIRMARK_WATCHED
    is_cut_short = 1;
#endif
    fairmark_open_reply("program");
    fprintf(stderr, "%s\n", fields);
    fflush(stderr);
    _Exit(1);
}

void fairmark_over_limit(const struct fairmark_probe *probe) {
    if (fairmark_steps_left < 0) reply("slow", NULL);
    else reply("deep", probe->at);
    _Exit(1);
}

void fairmark_first_reentry(struct fairmark_probe *probe) {
    const char *cut = getenv("FAIRMARK_CUT");
    /* A key is bracketed, so none lies inside another. */
    probe->cut = cut && strstr(cut, probe->key);
    probe->seen = 1;
    probe->next = reentered;
    reentered = probe;
    report_findings();
}

#ifndef _WIN32
static char *stack_top;
static size_t stack_size;

/* Returning runs the faulting instruction again, now with the default action. */
static void on_fault(int number, siginfo_t *fault, void *context) {
    size_t below = (size_t)stack_top - (size_t)fault->si_addr;
    (void)number, (void)context;
    /* A fault near the stack's end is an overflow, and any other is a bad pointer. */
    if (below > stack_size / 2 && below < stack_size + (1 << 20)) reply("deep", NULL);
}

static void watch_stack(void) {
    static char room[1 << 16];
    static stack_t spare = {.ss_sp = room, .ss_size = sizeof room};
    static struct sigaction action = {.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    static struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    stack_top = __builtin_frame_address(0);
    stack_size = limit.rlim_cur;
    action.sa_sigaction = on_fault;
    sigaltstack(&spare, NULL);
    sigaction(SIGSEGV, &action, NULL);
}
#else
static void watch_stack(void) {}
#endif

static void read_number(const char *variable, fairmark_whole *number) {
    const char *text = getenv(variable);
    if (text) *number = strtoll(text, NULL, 10);
}

__attribute__((constructor)) static void start(void) {
    const char *typed = getenv("FAIRMARK_TYPED");
    if (typed && *typed == '1') setvbuf(stdout, NULL, _IONBF, 0);
    fairmark_whole seed = 1;
    read_number("FAIRMARK_SEED", &seed);
    /* The first seed is the one that `rand` starts with. */
    if (seed != 1) srand((unsigned)seed);
    read_number("FAIRMARK_STEPS", &fairmark_steps_left);
    read_number("FAIRMARK_DEPTH", &fairmark_depth_left);
    watch_stack();
    start_watching();
    if (getenv("FAIRMARK_UNTRACED")) report_findings();
}
