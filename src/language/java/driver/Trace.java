package fairmark;

import java.util.List;

/** Which functions were re-entered during one case, with a few of their arguments and results. */
final class Trace {
    private static final int MOST_OUTER = 4;
    /** Inner calls are the small ones, which a helper that is called once would never show. */
    private static final int MOST_INNER = 6;
    private static final int DEEPEST = 100;
    private static final int MOST_ARGUMENTS = 6;

    final long[] reentries;
    final boolean[] cut;
    private final Unit unit;
    private final Sampled[] sampled;

    private static final class Sampled {
        final StringBuilder samples = new StringBuilder();
        /** The arguments of the unfinished call at each depth, and how many there are. */
        final double[] arguments = new double[DEEPEST * MOST_ARGUMENTS];
        final int[] counts = new int[DEEPEST];
        long reentriesBefore;
        int outer;
        int inner;
    }

    Trace(Unit unit, List<?> cutKeys) {
        this.unit = unit;
        reentries = new long[unit.keys.length];
        cut = new boolean[unit.keys.length];
        sampled = new Sampled[unit.keys.length];
        for (int function = 0; function < cut.length && !cutKeys.isEmpty(); function++) {
            cut[function] = cutKeys.contains(unit.keys[function]);
        }
    }

    int size() {
        return cut.length;
    }

    boolean wantsInnerCalls(int function) {
        return sampled[function] != null && sampled[function].inner < MOST_INNER;
    }

    void argument(int function, int depth, double value) {
        if (sampled[function] == null) sampled[function] = new Sampled();
        Sampled seen = sampled[function];
        if (depth < DEEPEST && seen.counts[depth] < MOST_ARGUMENTS) {
            seen.arguments[depth * MOST_ARGUMENTS + seen.counts[depth]++] = value;
        }
    }

    void result(int function, int depth, double value) {
        Sampled seen = sampled[function];
        if (seen == null || depth >= DEEPEST) return;
        boolean recursed = reentries[function] > seen.reentriesBefore;
        if (depth == 1 ? recursed && seen.outer++ < MOST_OUTER : seen.inner++ < MOST_INNER) {
            seen.samples.append(seen.samples.isEmpty() ? "[" : ",[");
            // The formulas that samples are held against deal in whole numbers.
            for (int i = 0; i < seen.counts[depth]; i++) {
                seen.samples.append(Math.round(seen.arguments[depth * MOST_ARGUMENTS + i])).append(',');
            }
            seen.samples.append(Math.round(value)).append(']');
        }
        if (depth == 1) seen.reentriesBefore = reentries[function];
        seen.counts[depth] = 0;
    }

    void report(StringBuilder out) {
        if (unit.untraced) out.append(",\"untraced\":true");
        out.append(",\"reentered\":[");
        String comma = "";
        for (int function = 0; function < cut.length; function++) {
            if (reentries[function] == 0 || unit.descriptions[function].isEmpty()) continue;
            out.append(comma).append(unit.descriptions[function]).append(",\"samples\":[");
            if (sampled[function] != null) out.append(sampled[function].samples);
            out.append("]}");
            comma = ",";
        }
        out.append(']');
    }
}
