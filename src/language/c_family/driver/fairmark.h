/* What is added to a student's file. It is read before any of their code, includes nothing, and
 * every name in it is prefixed, so that none of their macros or names can collide with it. */

#ifndef FAIRMARK_H
#define FAIRMARK_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef long long fairmark_whole;
typedef __SIZE_TYPE__ fairmark_size;

/* A value of a request. */
struct fairmark_json {
    char kind;          /* The first character of its text. */
    const char *source; /* Its text in the request. */
    fairmark_size source_length;
    char *text;          /* A string's content, or any other atom as it is written. */
    fairmark_size count; /* Bytes of `text`, or items. An object's keys and values alternate. */
    struct fairmark_json *items;
};

/* How the generated call gets its arguments and hands back its result. A sort is one of
 * i (signed), u (unsigned), f (floating), b (truth), c (character), s (string), p (any other
 * pointer) and o (anything else). */
struct fairmark_host {
    /* Storage for a scalar (depth 0), an array (1) or an array of arrays (2). The rows of the
     * last lie `row` bytes apart, or with 0 behind pointers. With `is_exact` there is no room to
     * spare after them. */
    void *(*fairmark_argument)(int index, int depth, fairmark_size size, int sort,
                               fairmark_size row, int is_exact);
    fairmark_whole (*fairmark_length)(int index, int depth);
    /* Zeroed room for a result. */
    void *(*fairmark_room)(fairmark_size size);
    /* Each of these adds one part of the result. Several parts make a tuple. */
    void (*fairmark_scalar)(const void *value, fairmark_size size, int sort);
    /* A negative count means as far as the first zero. */
    void (*fairmark_array)(const void *items, fairmark_whole count, fairmark_size size, int sort);

    /* Code that words its own reply, or a step's, adds to it with these. The first takes JSON. */
    void (*fairmark_put)(const char *json);
    void (*fairmark_put_string)(const char *bytes, fairmark_size length);
    void (*fairmark_put_scalar)(const void *value, fairmark_size size, int sort);
    /* Remembers the calls that are active. The next `threw` gets its `at` from them. */
    void (*fairmark_note_stack)(void);
    /* Gives the next step its input, and starts its report afresh. */
    void (*fairmark_begin_step)(void);
    /* Reports the fields that were put, with what the step printed. */
    void (*fairmark_end_step)(void);
    /* Ends a step that returned this. `count` is that of an array's items, or else negative. With
     * no `value` it had none. */
    void (*fairmark_end_step_with)(const void *value, fairmark_whole count, fairmark_size size,
                                   int sort);
};

/* A library defines one of these three. */
void fairmark_call(const struct fairmark_host *) __attribute__((__no_instrument_function__));
/* Takes the function's number, the arguments and `watch`. Puts all its fields, `outcome` first. */
void fairmark_answer(const struct fairmark_host *, int, const struct fairmark_json *, int);
/* Takes the script's position in the plan. */
void fairmark_scenario(const struct fairmark_host *, int);

/* One for each function that is watched for recursion. */
struct fairmark_probe {
    const char *key, *name, *at; /* The last two are JSON. */
    int active, seen, cut;
    struct fairmark_probe *next;
};

extern fairmark_whole fairmark_steps_left, fairmark_depth_left;
/* Ends the case. `fields` are the last of its reply, with the closing brace. */
void fairmark_end_with(const char *fields);
void fairmark_over_limit(const struct fairmark_probe *probe);
void fairmark_first_reentry(struct fairmark_probe *probe);

/* Says whether the call is to be cut short. */
static __inline__ int fairmark_enter(struct fairmark_probe *probe) {
    if (--fairmark_steps_left < 0 || --fairmark_depth_left < 0) fairmark_over_limit(probe);
    if (probe->active++ == 0) return 0;
    if (!probe->seen) fairmark_first_reentry(probe);
    return probe->cut;
}

static __inline__ void fairmark_leave(struct fairmark_probe **probe) {
    fairmark_depth_left++;
    (*probe)->active--;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
