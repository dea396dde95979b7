/* What AddressSanitizer needs in a sandbox, which may show it nothing of /proc. It then finds
 * neither its options nor the stack. */

#ifdef FAIRMARK_SANITIZED
/* The leak checker needs ptrace, which the sandbox denies. Signals are left to the runtime. */
__attribute__((weak, used, visibility("default"))) const char *__asan_default_options(void) {
    return "detect_leaks=0:abort_on_error=1:symbolize=0:allocator_may_return_null=1:"
           "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_odr_violation=0:"
           "quarantine_size_mb=16:max_malloc_fill_size=65536:"
           "detect_stack_use_after_return=1:max_uar_stack_size_log=17";
}
#endif

#if defined(FAIRMARK_SANITIZED) && defined(__linux__)
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/resource.h>

void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
void __sanitizer_finish_switch_fiber(void *saved, const void **old_bottom, size_t *old_size);

static struct { uintptr_t bottom, top; } main_stack;

/* Without the bounds, an exception leaves its frames poisoned, and sound code is then reported. */
__attribute__((constructor(101), no_sanitize_address)) static void show_stack_to_sanitizer(void) {
    struct rlimit limit;
    void *saved = NULL;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
    /* The program's name is the last thing on the stack. */
    main_stack.top = (getauxval(AT_EXECFN) | 4095) + 1;
    main_stack.bottom = main_stack.top - limit.rlim_cur;
    __sanitizer_start_switch_fiber(&saved, (void *)main_stack.bottom, limit.rlim_cur);
    __sanitizer_finish_switch_fiber(saved, NULL, NULL);
}
#endif
