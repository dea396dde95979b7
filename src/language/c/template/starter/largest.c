/* Read a count and then that many numbers. Print the largest. */

#include <stdio.h>

int main(void) {
    int count;
    scanf("%d", &count);
}
