/* What the steps of a scenario are written with. The compiler works out each value's type. */

#pragma GCC system_header

enum fairmark_unsigned { fairmark_large = 1 << 30 };

#define FAIRMARK_SAME __builtin_types_compatible_p
#define FAIRMARK_IF __builtin_choose_expr
/* Without qualifiers, and with an array as a pointer. */
#define FAIRMARK_PLAIN_TYPE(...) __typeof__((void)0, (__VA_ARGS__))
#define FAIRMARK_CLASS(type) __builtin_classify_type(*(type *)0)

/* The results of `__builtin_classify_type`. Those below a pointer's are whole numbers. */
enum { fairmark_pointer_class = 5, fairmark_real_class = 8 };

/* An enumeration passes for `unsigned`, but its constants are signed. */
#define FAIRMARK_SORT(type) \
    (FAIRMARK_SAME(type, unsigned) && !FAIRMARK_SAME(type, enum fairmark_unsigned) ? 'i' \
     : __extension__ _Generic(*(type *)0, _Bool: 'b', char: 'c', char *: 's', const char *: 's', \
           unsigned char: 'u', unsigned short: 'u', unsigned: 'u', unsigned long: 'u', unsigned long long: 'u', \
           default: FAIRMARK_CLASS(type) < fairmark_pointer_class ? 'i' \
                  : FAIRMARK_CLASS(type) == fairmark_pointer_class ? 'p' \
                  : FAIRMARK_CLASS(type) == fairmark_real_class ? 'f' : 'o'))

static const struct fairmark_host *fairmark_host;

/* For an array, `value` points to a pointer to its items. */
static __inline__ void fairmark_show(const void *value, fairmark_whole count, fairmark_size size, int sort) {
    fairmark_host->fairmark_end_step_with(count < 0 ? value : *(const void *const *)value, count, size, sort);
}

/* Opens the function that takes the steps of the script at this position. */
#define FAIRMARK_SCENARIO(position) \
    static void fairmark_choose(fairmark_whole); \
    void fairmark_scenario(const struct fairmark_host *fairmark_given, signed position) { \
        fairmark_host = fairmark_given; \
        fairmark_choose(position); \
    } \
    static void fairmark_choose(fairmark_whole position)

#define FAIRMARK_BEGIN fairmark_host->fairmark_begin_step();
#define FAIRMARK_END fairmark_show(0, -1, 0, 0);

/* The expression is evaluated once. `FAIRMARK_IF` needs both of its branches to compile, so each
 * type that a question would not suit is first replaced by one that it does. */
#define FAIRMARK_VALUE(...) { \
    enum { fairmark_is_void = FAIRMARK_SAME(FAIRMARK_PLAIN_TYPE(__VA_ARGS__), void) }; \
    typedef FAIRMARK_PLAIN_TYPE(FAIRMARK_IF(fairmark_is_void, 0, (__VA_ARGS__))) fairmark_plain; \
    enum { fairmark_is_pointer = FAIRMARK_CLASS(fairmark_plain) == fairmark_pointer_class }; \
    typedef __typeof__(FAIRMARK_IF(fairmark_is_pointer, (__VA_ARGS__), *(fairmark_plain *)0)) fairmark_exact; \
    enum { fairmark_is_array = !FAIRMARK_SAME(fairmark_exact, fairmark_plain) }; \
    typedef __typeof__(*FAIRMARK_IF(fairmark_is_array, *(fairmark_plain *)0, (fairmark_plain *)0)) fairmark_item; \
    typedef FAIRMARK_PLAIN_TYPE(*(fairmark_item *)0) fairmark_plain_item; \
    (fairmark_is_void ? fairmark_show_nothing : fairmark_show)( \
        (fairmark_plain[1]){FAIRMARK_IF(fairmark_is_void, ((__VA_ARGS__), 0), (__VA_ARGS__))}, \
        fairmark_is_array ? (fairmark_whole)(sizeof(fairmark_exact) / sizeof(fairmark_item)) : -1, \
        sizeof(fairmark_item), \
        FAIRMARK_SAME(fairmark_item, fairmark_plain_item) ? FAIRMARK_SORT(fairmark_plain_item) : 'o'); \
}

static __inline__ void fairmark_show_nothing(const void *value, fairmark_whole count, fairmark_size size, int sort) {
    FAIRMARK_END
}
