/* What is added to a student's file. It is read before any of their code, includes nothing, and
 * every name in it is prefixed, so that none of their macros or names can collide with it. */

#ifndef FAIRMARK_H
#define FAIRMARK_H
#pragma GCC system_header

typedef long long fairmark_whole;
typedef __SIZE_TYPE__ fairmark_size;

/* How the generated call gets its arguments and hands back its result. A class is one of
 * i (signed), u (unsigned), f (floating), b (truth), c (character) and s (string). */
struct fairmark_host {
    /* Storage for a scalar (depth 0), an array (1) or an array of arrays (2). The rows of the
     * last lie `row` bytes apart, or with 0 behind pointers. */
    void *(*fairmark_argument)(int index, int depth, fairmark_size size, int class,
                               fairmark_size row);
    fairmark_whole (*fairmark_length)(int index, int depth);
    /* Zeroed room for a result. */
    void *(*fairmark_room)(fairmark_size size);
    /* Each of these adds one part of the result. Several parts make a tuple. */
    void (*fairmark_scalar)(const void *value, fairmark_size size, int class);
    /* A negative count means as far as the first zero. */
    void (*fairmark_array)(const void *items, fairmark_whole count, fairmark_size size, int class);
};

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

#endif
