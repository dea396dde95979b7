package fairmark;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Stands in for Random and ThreadLocalRandom. With no draws left, it gives the very numbers that Random does. */
public class ScriptedRandom extends Random {
    private static final long serialVersionUID = 1;

    public ScriptedRandom() {
        super(Chance.plainSeed());
    }

    public ScriptedRandom(long seed) {
        super(seed);
    }

    public static ScriptedRandom current() {
        return Chance.shared();
    }

    /** Random's constructor calls this too. */
    @Override
    public synchronized void setSeed(long seed) {
        super.setSeed(Chance.repeatable(seed));
    }

    /** An empty range is left for Random to refuse. */
    private static boolean lands(boolean isRange) {
        return isRange && Chance.isScripted();
    }

    private static long whole(long origin, long bound) {
        long width = bound - origin;
        double fraction = Chance.draw();
        // A range that is wider than a long is measured in twos.
        long offset = width > 0 ? Math.min((long) (fraction * width), width - 1) : 2 * (long) (fraction * (width >>> 1));
        return origin + offset;
    }

    private static long anySize(long origin, long bound) {
        Chance.drewWithoutRange = true;
        return whole(origin, bound);
    }

    private static double real(double origin, double bound) {
        return Math.min(origin + Chance.draw() * (bound - origin), Math.nextDown(bound));
    }

    private static float single(float origin, float bound) {
        return Math.min((float) real(origin, bound), Math.nextDown(bound));
    }

    /** The point that has the draw's share of the bell curve below it, by Newton's method on Marsaglia's series. */
    private static double normal() {
        double share = Math.max(1e-9, Math.min(Chance.draw(), 1 - 1e-9));
        double x = 0;
        for (int round = 0; round < 50; round++) {
            double sum = x;
            double term = x;
            for (int odd = 3; odd < 300; odd += 2) sum += term *= x * x / odd;
            x -= sum + (0.5 - share) * Math.sqrt(2 * Math.PI) * StrictMath.exp(x * x / 2);
        }
        return x;
    }

    @Override public boolean nextBoolean() { return lands(true) ? Chance.draw() >= 0.5 : super.nextBoolean(); }
    @Override public int nextInt() { return lands(true) ? (int) anySize(Integer.MIN_VALUE, 1L << 31) : super.nextInt(); }
    @Override public int nextInt(int bound) { return lands(0 < bound) ? (int) whole(0, bound) : super.nextInt(bound); }
    @Override public int nextInt(int from, int to) { return lands(from < to) ? (int) whole(from, to) : super.nextInt(from, to); }
    @Override public long nextLong() { return lands(true) ? anySize(Long.MIN_VALUE, Long.MAX_VALUE) : super.nextLong(); }
    @Override public long nextLong(long bound) { return lands(0 < bound) ? whole(0, bound) : super.nextLong(bound); }
    @Override public long nextLong(long from, long to) { return lands(from < to) ? whole(from, to) : super.nextLong(from, to); }
    @Override public float nextFloat() { return lands(true) ? single(0, 1) : super.nextFloat(); }
    @Override public float nextFloat(float bound) { return lands(0 < bound) ? single(0, bound) : super.nextFloat(bound); }
    @Override public float nextFloat(float from, float to) { return lands(from < to) ? single(from, to) : super.nextFloat(from, to); }
    @Override public double nextDouble() { return lands(true) ? Chance.draw() : super.nextDouble(); }
    @Override public double nextDouble(double bound) { return lands(0 < bound) ? real(0, bound) : super.nextDouble(bound); }
    @Override public double nextDouble(double from, double to) { return lands(from < to) ? real(from, to) : super.nextDouble(from, to); }
    @Override public double nextGaussian() { return lands(true) ? normal() : super.nextGaussian(); }

    @Override
    public double nextGaussian(double mean, double deviation) {
        return lands(deviation >= 0) ? mean + deviation * normal() : super.nextGaussian(mean, deviation);
    }

    @Override
    public double nextExponential() {
        return lands(true) ? -StrictMath.log1p(-Chance.draw()) : super.nextExponential();
    }

    // Random's own streams of whole numbers take remainders, which would land anywhere.

    @Override
    public IntStream ints(int from, int to) {
        return lands(from < to) ? IntStream.generate(() -> nextInt(from, to)) : super.ints(from, to);
    }

    @Override
    public IntStream ints(long size, int from, int to) {
        return lands(true) ? ints(from, to).limit(size) : super.ints(size, from, to);
    }

    @Override
    public LongStream longs(long from, long to) {
        return lands(from < to) ? LongStream.generate(() -> nextLong(from, to)) : super.longs(from, to);
    }

    @Override
    public LongStream longs(long size, long from, long to) {
        return lands(true) ? longs(from, to).limit(size) : super.longs(size, from, to);
    }
}
