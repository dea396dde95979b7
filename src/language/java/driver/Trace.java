package fairmark;

import java.util.List;

/** Which functions were re-entered during one case, with a few of their arguments and results. */
final class Trace {
    private static final int MOST_SAMPLES = 4;

    final long[] reentries;
    final boolean[] cut;
    private final Unit unit;
    private final Sampled[] sampled;

    private static final class Sampled {
        final StringBuilder samples = new StringBuilder();
        final StringBuilder call = new StringBuilder();
        long reentriesBefore;
        int count;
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

    void argument(int function, double value) {
        if (sampled[function] == null) sampled[function] = new Sampled();
        Sampled seen = sampled[function];
        if (seen.count < MOST_SAMPLES && seen.call.length() < 200) number(seen.call, value).append(',');
    }

    void result(int function, double value) {
        Sampled seen = sampled[function];
        if (seen == null) return;
        if (reentries[function] > seen.reentriesBefore && seen.count < MOST_SAMPLES) {
            number(seen.samples.append(seen.count++ == 0 ? "[" : ",[").append(seen.call), value).append(']');
        }
        seen.reentriesBefore = reentries[function];
        seen.call.setLength(0);
    }

    /** The formulas that samples are held against deal in whole numbers. */
    private static StringBuilder number(StringBuilder out, double value) {
        return out.append(Math.round(value));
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
