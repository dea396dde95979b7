import java.util.HashMap;
import java.util.Map;

/** Counts the ways to reach a turn total in Pig. */
public class PigRollSequences {
    private static final Map<Integer, Integer> counted = new HashMap<>();

    /** The number of sequences of rolls from 2 to 6 that add up to turnTotal. */
    public static int getNumSequences(int turnTotal) {
        if (turnTotal < 0) {
            return 0;
        }
        if (turnTotal == 0) {
            return 1;
        }
        if (!counted.containsKey(turnTotal)) {
            int sequences = 0
            for (int lastRoll = 2; lastRoll <= 6; lastRoll++) {
                sequences += getNumSequences(turnTotal - lastRoll);
            }
            counted.put(turnTotal, sequences);
        }
        return counted.get(turnTotal);
    }
}
