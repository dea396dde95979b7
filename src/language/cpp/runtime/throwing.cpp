// Hears of each exception as it is thrown, in the student's code or in the standard library. It is
// a file of its own since compilers and headers disagree over the types of `__cxa_throw`.

#ifdef __linux__
#include <dlfcn.h>

extern "C" void fairmark_note_throw();

extern "C" __attribute__((weak, noreturn)) void __cxa_throw(void *thrown, void *type, void (*destroy)(void *)) {
    static void *real;
    if (!real) real = dlsym(RTLD_NEXT, "__cxa_throw");
    fairmark_note_throw();
    reinterpret_cast<void (*)(void *, void *, void (*)(void *))>(real)(thrown, type, destroy);
    __builtin_unreachable();
}
#endif
