#include <stdlib.h>

#include "queue.h"

void queue_join(struct queue *queue, int ticket) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){ticket, NULL};
    if (queue->last == NULL) {
        queue->first = node;
    } else {
        queue->last->next = node;
    }
    queue->last = node;
}

bool queue_leave(struct queue *queue, int ticket) {
    struct node *before = NULL;
    for (struct node *node = queue->first; node != NULL; node = node->next) {
        if (node->ticket == ticket) {
            if (before == NULL) {
                queue->first = node->next;
            } else {
                before->next = node->next;
            }
            if (queue->last == node) {
                queue->last = before;
            }
            free(node);
            return true;
        }
        before = node;
    }
    return false;
}

int queue_serve(struct queue *queue) {
    if (queue->first == NULL) {
        return -1;
    }
    int ticket = queue->first->ticket;
    queue_leave(queue, ticket);
    return ticket;
}

static int count_from(const struct node *node) {
    return node == NULL ? 0 : 1 + count_from(node->next);
}

int queue_length(const struct queue *queue) {
    return count_from(queue->first);
}
