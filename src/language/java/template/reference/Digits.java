public class Digits {
    /** The sum of the decimal digits of n, which is not negative. */
    public static int sumDigits(int n) {
        if (n < 10) return n;
        return n % 10 + sumDigits(n / 10);
    }
}
