public class PigRollSequences {
    /** Returns how many sequences of rolls from 2 to 6 add up to turnTotal, which is at most 50. */
    public static int getNumSequences(int turnTotal) {
        // TODO: solve this with recursion.
        return 0;
    }
}
