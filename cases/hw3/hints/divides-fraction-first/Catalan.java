/** Wrong on purpose: rounds the fraction down before multiplying. */
public class Catalan {
    public static long c(int n) {
        return n == 0 ? 1 : (4 * n - 2) / (n + 1) * c(n - 1);
    }
}
