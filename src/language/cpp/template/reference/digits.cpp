// The sum of the decimal digits of n, which is not negative.
int sum_digits(int n) {
    if (n < 10) return n;
    return n % 10 + sum_digits(n / 10);
}
