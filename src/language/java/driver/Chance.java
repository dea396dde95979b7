package fairmark;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * One case's random numbers: its scripted draws, and then those of its seed. bytecode/stand_ins.rs
 * sends the library's static methods to the ones here that have their names.
 */
public final class Chance {
    private static long caseSeed;
    private static List<?> draws = List.of();
    private static int drawn;
    /** Whether a draw went to a number of any size, of which only a remainder is likely to be used. */
    static boolean drewWithoutRange;
    /** For Math.random and new Random(). Recorded answers depend on it, so nothing else may use it. */
    private static long plainSeed;
    private static long otherSeed;
    private static Random forMath;
    private static ScriptedRandom shared;
    /** The last time that was read, and the seed which stands for it. */
    private static Long clock;
    private static Long clockSeed;

    private Chance() {}

    static void begin(long seed, List<?> fractions) {
        caseSeed = seed;
        draws = fractions == null ? List.of() : fractions;
        rewind();
    }

    static synchronized void rewind() {
        drawn = 0;
        drewWithoutRange = false;
        plainSeed = caseSeed;
        otherSeed = ~caseSeed;
        forMath = null;
        shared = null;
        clock = null;
    }

    static boolean isScripted() {
        return drawn < draws.size();
    }

    /** The next draw, which is less than 1. Threads that race for the last one all get it. */
    static synchronized double draw() {
        return Math.min(((Number) draws.get(Math.min(drawn++, draws.size() - 1))).doubleValue(), Math.nextDown(1.0));
    }

    static long plainSeed() {
        plainSeed = spread(plainSeed);
        return plainSeed >>> 16;
    }

    static synchronized long otherSeed() {
        otherSeed = spread(otherSeed);
        return otherSeed >>> 16;
    }

    /** Close seeds give close first values. */
    private static long spread(long seed) {
        return (seed ^ seed >>> 29) * 0xBF58476D1CE4E5B9L + 0x9E3779B97F4A7C15L;
    }

    /** A seed that was read from the clock gives way to one of the case's. */
    static synchronized long repeatable(long seed) {
        if (clock == null || clock != seed) return seed;
        if (clockSeed == null) clockSeed = otherSeed();
        return clockSeed;
    }

    private static synchronized long noted(long time) {
        clock = time;
        clockSeed = null;
        return time;
    }

    static synchronized ScriptedRandom shared() {
        if (shared == null) shared = new ScriptedRandom(otherSeed());
        return shared;
    }

    public static long currentTimeMillis() {
        return noted(System.currentTimeMillis());
    }

    public static long nanoTime() {
        return noted(System.nanoTime());
    }

    public static double random() {
        if (isScripted()) return draw();
        if (forMath == null) forMath = new Random(plainSeed());
        return forMath.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, shared());
    }

    public static void shuffle(List<?> list, Random random) {
        Collections.shuffle(list, random);
    }

    /** The library has this form from JDK 21. */
    public static void shuffle(List<?> list, RandomGenerator random) {
        for (int size = list.size(); size > 1; size--) Collections.swap(list, size - 1, random.nextInt(size));
    }

    public static RandomGenerator getDefault() {
        return shared();
    }

    public static RandomGenerator of(String algorithm) {
        return shared();
    }
}
