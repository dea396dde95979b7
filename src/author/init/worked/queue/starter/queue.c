#include <stdlib.h>

#include "queue.h"

/* queue.h says what each of these must do. */

void queue_join(struct queue *queue, int ticket) {
}

int queue_serve(struct queue *queue) {
    return 0;
}

bool queue_leave(struct queue *queue, int ticket) {
    return false;
}

int queue_length(const struct queue *queue) {
    return 0;
}
