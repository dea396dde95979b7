// Reads a count and that many numbers, and prints the largest.

#include <iostream>

int main() {
    int count, largest;
    std::cin >> count >> largest;
    for (int read = 1; read < count; read++) {
        int number = 0;
        std::cin >> number;
        if (number > largest) largest = number;
    }
    std::cout << largest << '\n';
}
