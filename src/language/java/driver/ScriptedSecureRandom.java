package fairmark;

import java.security.SecureRandom;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Stands in for SecureRandom, and must be one for the library's ciphers to take it. */
public class ScriptedSecureRandom extends SecureRandom {
    private static final long serialVersionUID = 1;

    private final Random source = new ScriptedRandom(Chance.otherSeed());

    public ScriptedSecureRandom() {}

    /** SecureRandom only adds such a seed to its own. */
    public ScriptedSecureRandom(byte[] seed) {}

    public static SecureRandom getInstanceStrong() {
        return new ScriptedSecureRandom();
    }

    @Override public void nextBytes(byte[] bytes) { source.nextBytes(bytes); }
    @Override public boolean nextBoolean() { return source.nextBoolean(); }
    @Override public int nextInt() { return source.nextInt(); }
    @Override public int nextInt(int bound) { return source.nextInt(bound); }
    @Override public int nextInt(int from, int to) { return source.nextInt(from, to); }
    @Override public long nextLong() { return source.nextLong(); }
    @Override public long nextLong(long bound) { return source.nextLong(bound); }
    @Override public long nextLong(long from, long to) { return source.nextLong(from, to); }
    @Override public float nextFloat() { return source.nextFloat(); }
    @Override public double nextDouble() { return source.nextDouble(); }
    @Override public double nextGaussian() { return source.nextGaussian(); }
    @Override public double nextGaussian(double mean, double deviation) { return source.nextGaussian(mean, deviation); }
    @Override public double nextExponential() { return source.nextExponential(); }
    @Override public IntStream ints(int from, int to) { return source.ints(from, to); }
    @Override public IntStream ints(long size, int from, int to) { return source.ints(size, from, to); }
    @Override public LongStream longs(long from, long to) { return source.longs(from, to); }
    @Override public LongStream longs(long size, long from, long to) { return source.longs(size, from, to); }
}
