#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>

struct node {
    int ticket;
    struct node *next;
};

/* Both are NULL in an empty queue. */
struct queue {
    struct node *first;
    struct node *last;
};

/* Adds a ticket at the back. */
void queue_join(struct queue *queue, int ticket);

/* Removes the ticket at the front and returns it, or returns -1 if there is none. */
int queue_serve(struct queue *queue);

/* Removes this ticket from wherever it stands, and says whether it was there. */
bool queue_leave(struct queue *queue, int ticket);

/* Counts the tickets. It must use recursion, and may have a helper. */
int queue_length(const struct queue *queue);

#endif
