// The sum of the decimal digits of n, which is not negative. Use recursion.
int sum_digits(int n) {
    return -1;
}
