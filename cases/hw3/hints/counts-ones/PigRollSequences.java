/** Wrong on purpose: lets a roll of 1 add to the total. */
public class PigRollSequences {
    public static int getNumSequences(int turnTotal) {
        int[] ways = new int[turnTotal + 1];
        ways[0] = 1;
        for (int total = 1; total <= turnTotal; total++) {
            for (int roll = 1; roll <= Math.min(6, total); roll++) {
                ways[total] += ways[total - roll];
            }
        }
        return ways[turnTotal];
    }
}
