/* What a call or a step may read. With nothing to read it gets one byte, whose going shows that it
 * tried. */

#ifdef _WIN32
#define open_pipe(ends, room) _pipe(ends, (unsigned)(room) + 256, _O_BINARY)
#else
#include <pthread.h>
#include <sys/ioctl.h>
#define open_pipe(ends, room) pipe(ends)
#endif

/* Every system's pipe holds this much. */
#define SURE_TO_FIT 4096

static int watched_input = -1;
static int has_own_input;

/* Gives the next case an input of its own, holding one byte. */
static int watch_input(void) {
    int ends[2];
    if (watched_input >= 0) close(watched_input);
    if (open_pipe(ends, 1) != 0 || write(ends[1], " ", 1) != 1) return 0;
    close(ends[1]);
    watched_input = ends[0];
    return dup2(watched_input, 0) >= 0;
}

static int has_read_input(void) {
#ifdef _WIN32
    DWORD unread = 0;
    PeekNamedPipe((HANDLE)_get_osfhandle(watched_input), NULL, 0, NULL, &unread, NULL);
#else
    int unread = 1;
    ioctl(watched_input, FIONREAD, &unread);
#endif
    return unread == 0;
}

struct feeding {
    int pipe;
    const struct fairmark_json *text;
};

static void *feed(void *task) {
    struct feeding *feeding = task;
    for (size_t sent = 0; sent < feeding->text->count;) {
        ssize_t more = write(feeding->pipe, feeding->text->text + sent, feeding->text->count - sent);
        if (more < 0 && errno != EINTR) break;
        sent += more > 0 ? (size_t)more : 0;
    }
    close(feeding->pipe);
    free(feeding);
    return NULL;
}

static int start_feeding(struct feeding *feeding) {
#ifndef _WIN32
    if (feeding->text->count > SURE_TO_FIT) {
        pthread_t thread;
        sigset_t all, usual;
        /* The thread takes no signals, so a pipe that was closed early only ends its work. */
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &usual);
        int is_started = pthread_create(&thread, NULL, feed, feeding) == 0;
        pthread_sigmask(SIG_SETMASK, &usual, NULL);
        return is_started && pthread_detach(thread) == 0;
    }
#endif
    feed(feeding);
    return 1;
}

/* Drops what is unread, and offers `text` if it is a string. Says whether that could be done. */
static int offer_input(const struct fairmark_json *text) {
    int ends[2];
    if (has_own_input) {
        while (getc(stdin) != EOF) continue;
        clearerr(stdin);
        dup2(watched_input, 0);
    }
    has_own_input = text->kind == '"';
    if (!has_own_input) return 1;
    if (open_pipe(ends, text->count) != 0 || dup2(ends[0], 0) < 0) return 0;
    if (ends[0] != 0) close(ends[0]);
    struct feeding *feeding = zeroed(1, sizeof *feeding);
    *feeding = (struct feeding){ends[1], text};
    return start_feeding(feeding);
}
