/* The runtime's part in a sanitized build. It adds a `note` to the reply, of lines that open with a
 * key and have a tab before each field. `watch_report.rs` reads them.
 *
 * This is itself compiled without the sanitizers. It calls no string function and no plain name
 * such as `read`, since a student may have defined their own. */

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

typedef uintptr_t word;

#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define HIDDEN __attribute__((visibility("hidden")))

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
void __asan_set_error_report_callback(void (*)(const char *));
const char *__asan_get_report_description(void);
void *__asan_get_report_address(void);
int __asan_get_report_access_type(void);
const char *__asan_locate_address(void *address, char *name, size_t room, void **start, size_t *size);
size_t __asan_get_alloc_stack(void *address, void **frames, size_t room, int *thread);
size_t __asan_get_free_stack(void *address, void **frames, size_t room, int *thread);
void *__asan_region_is_poisoned(void *start, size_t size);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);

/* JSON, less its quotes. */
static struct { char text[1 << 15]; size_t length; } note;
/* The note is being written, or is whole. Nothing more is watched. */
static int is_closed;
static long watched_process;
/* As by an exception that nothing caught. The calls that led to it are still active. */
static int is_cut_short;

static void note_json(const char *json) {
    while (*json && note.length + 1 < sizeof note.text) note.text[note.length++] = *json++;
}

static void note_key(const char *key) {
    note_json("\\n");
    note_json(key);
}

/* As far as a tab or a line's end. Only a file's name is known to be UTF-8. */
static void note_field(const char *text, int is_utf8) {
    note_json("\\t");
    for (; (unsigned char)*text >= ' '; text++) {
        char escaped[] = {'\\', (unsigned char)*text < 127 || is_utf8 ? *text : '?', 0};
        note_json(escaped + (*text != '"' && *text != '\\'));
    }
}

static void note_number(long long number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", number);
    note_field(digits, 0);
}

/* The length of the text as far as a control code or `stop`. */
static size_t span(const char *text, char stop) {
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ' && text[length] != stop) length++;
    return length;
}

static int are_alike(const char *one, const char *other, size_t length) {
    while (length && *one == *other) one++, other++, length--;
    return length == 0;
}

static int holds(const char *text, const char *part) {
    for (size_t length = span(part, 0); *text; text++)
        if (are_alike(text, part, length)) return 1;
    return 0;
}

/* Zeroed, and outside the heap that is watched. Only what is touched is charged. */
static void *private_room(size_t size) {
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) _Exit(1);
    return room;
}

#include "watch_lines.h"

#include "watch_blocks.h"

#include "watch_calls.h"

#include "watch_faults.h"
#include "watch_leaks.h"

/* Writes the field, with its comma. The first reply of a sanitized run is also its last. */
static void write_note(void) {
    if (!watched_process || syscall(SYS_getpid) != watched_process) return;
    if (!is_closed) {
        settle_return();
        is_closed = 1;
        if (is_cut_short) note_own_line("at", active_frames());
        else note_leaks();
        /* Last, so that a search which breaks off never passes for one that found nothing. */
        note_key(is_cut_short ? "cut-short" : "ended");
    }
    stop_finding_lines();
    fprintf(stderr, "\"note\":\"%s\",", note.text);
}

__attribute__((destructor)) static void report_at_exit(void) {
    if (!is_closed && syscall(SYS_getpid) == watched_process) report_findings();
}

static void start_watching(void) {
    watched_process = syscall(SYS_getpid);
    find_own_code();
    start_blocks();
    __sanitizer_install_malloc_and_free_hooks(on_allocation, on_free);
    watch_faults();
}
