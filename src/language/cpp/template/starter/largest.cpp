// Read a count and then that many numbers. Print the largest.

#include <iostream>

int main() {
    int count;
    std::cin >> count;
}
