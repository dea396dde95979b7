/** Catalan numbers: C(0) = 1, and C(n) = (4n - 2) C(n - 1) / (n + 1). */
public class Catalan {
    /** Exact for n from 0 to 33. The product comes first because only it is sure to divide evenly. */
    public static long c(int n) {
        return n == 0 ? 1 : (4 * n - 2) * c(n - 1) / (n + 1);
    }
}
