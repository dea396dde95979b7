public class Catalan {
    /** Returns the Catalan number C(n), where C(0) = 1 and C(n + 1) = (4n + 2) C(n) / (n + 2). */
    public static long c(int n) {
        // TODO: solve this with recursion.
        return 0;
    }
}
