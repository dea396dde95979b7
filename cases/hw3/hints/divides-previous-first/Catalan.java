/** Wrong on purpose: divides the previous number before multiplying. */
public class Catalan {
    public static long c(int n) {
        return n == 0 ? 1 : c(n - 1) / (n + 1) * (4 * n - 2);
    }
}
