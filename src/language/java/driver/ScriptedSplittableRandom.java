package fairmark;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Stands in for SplittableRandom, which is final. With no draws left, it gives the very numbers that it does. */
public final class ScriptedSplittableRandom extends ScriptedRandom implements RandomGenerator.SplittableGenerator {
    private static final long serialVersionUID = 1;

    private final transient SplittableRandom real;

    public ScriptedSplittableRandom() {
        this(Chance.otherSeed());
    }

    public ScriptedSplittableRandom(long seed) {
        this(new SplittableRandom(Chance.repeatable(seed)));
    }

    private ScriptedSplittableRandom(SplittableRandom real) {
        super(0);
        this.real = real;
    }

    // All its other numbers are made of these.
    @Override public void nextBytes(byte[] bytes) { real.nextBytes(bytes); }
    @Override public boolean nextBoolean() { return Chance.isScripted() ? super.nextBoolean() : real.nextBoolean(); }
    @Override public int nextInt() { return Chance.isScripted() ? super.nextInt() : real.nextInt(); }
    @Override public int nextInt(int bound) { return Chance.isScripted() ? super.nextInt(bound) : real.nextInt(bound); }
    @Override public long nextLong() { return Chance.isScripted() ? super.nextLong() : real.nextLong(); }
    @Override public float nextFloat() { return Chance.isScripted() ? super.nextFloat() : real.nextFloat(); }
    @Override public double nextDouble() { return Chance.isScripted() ? super.nextDouble() : real.nextDouble(); }
    @Override public double nextGaussian() { return Chance.isScripted() ? super.nextGaussian() : real.nextGaussian(); }

    @Override public ScriptedSplittableRandom split() { return new ScriptedSplittableRandom(real.split()); }
    @Override public ScriptedSplittableRandom split(SplittableGenerator by) { return new ScriptedSplittableRandom(real.split(by)); }
    @Override public Stream<SplittableGenerator> splits(long size) { return real.splits(size); }
    @Override public Stream<SplittableGenerator> splits(SplittableGenerator by) { return real.splits(by); }
    @Override public Stream<SplittableGenerator> splits(long size, SplittableGenerator by) { return real.splits(size, by); }
}
