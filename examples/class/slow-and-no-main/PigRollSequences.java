public class PigRollSequences {
    public static int getNumSequences(int turnTotal) {
        int sequences = turnTotal == 0 ? 1 : 0;
        for (int roll = 2; roll <= Math.min(6, turnTotal); roll++) {
            sequences += getNumSequences(turnTotal - roll);
        }
        return sequences;
    }
}
