/** Wrong on purpose: ignores the order of the rolls. */
public class PigRollSequences {
    public static int getNumSequences(int turnTotal) {
        int[] ways = new int[turnTotal + 1];
        ways[0] = 1;
        for (int roll = 2; roll <= 6; roll++) {
            for (int total = roll; total <= turnTotal; total++) {
                ways[total] += ways[total - roll];
            }
        }
        return ways[turnTotal];
    }
}
