public class Digits {
    /** The sum of the decimal digits of n, which is not negative. Use recursion. */
    public static int sumDigits(int n) {
        return -1;
    }
}
