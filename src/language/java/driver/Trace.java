package fairmark;

import java.util.List;

/** Which functions were re-entered during one case. */
final class Trace {
    final boolean[] reentered;
    final boolean[] cut;
    private final Unit unit;

    Trace(Unit unit, List<?> cutKeys) {
        this.unit = unit;
        reentered = new boolean[unit.keys.length];
        cut = new boolean[unit.keys.length];
        for (int function = 0; function < cut.length && !cutKeys.isEmpty(); function++) {
            cut[function] = cutKeys.contains(unit.keys[function]);
        }
    }

    int size() {
        return cut.length;
    }

    void report(StringBuilder out) {
        if (unit.untraced) out.append(",\"untraced\":true");
        out.append(",\"reentered\":[");
        String comma = "";
        for (int function = 0; function < cut.length; function++) {
            if (!reentered[function] || unit.descriptions[function].isEmpty()) continue;
            out.append(comma).append(unit.descriptions[function]);
            comma = ",";
        }
        out.append(']');
    }
}
