/* Reads a count and that many numbers, and prints the largest. */

#include <stdio.h>

int main(void) {
    int count, largest;
    scanf("%d %d", &count, &largest);
    for (int read = 1; read < count; read++) {
        int number = 0;
        scanf("%d", &number);
        if (number > largest) largest = number;
    }
    printf("%d\n", largest);
}
