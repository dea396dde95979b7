public class Catalan {
    public static long c(int n) {
        int value = 1;
        for (int i = 1; i <= n; i++) {
            value = value * (4 * i - 2) / (i + 1);
        }
        return value;
    }
}
