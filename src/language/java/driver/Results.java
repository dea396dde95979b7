package fairmark;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes what the student's code gave as one of the protocol's values. */
final class Results {
    private static final int DEEPEST = 30;
    private static final int LONGEST = 16 << 20;
    private static final int LONGEST_TEXT = 500;
    /** An iterator that gives more, and more than its collection's size, is taken to be endless. */
    private static final int MOST_ITEMS = 100_000;
    private static final long STEPS_FOR_ITERATORS = 10_000_000;
    private static final long STEPS_FOR_TEXT = 10_000;

    /** Null for a call's result, where an object is only named and a broken iterator fails the case. */
    private final Unit scenario;
    private boolean trustsToString;

    private Results(Unit scenario) {
        this.scenario = scenario;
        trustsToString = scenario != null;
    }

    static void ofCall(StringBuilder out, Object value) throws ReflectiveOperationException {
        new Results(null).write(out, value, 0);
    }

    /** The step may not be judged, so no fault in an iterator or a toString may end the case. */
    static void ofStep(StringBuilder out, Object value, Unit unit) {
        int start = out.length();
        long stepsLeft = Probe.lend(STEPS_FOR_ITERATORS);
        try {
            new Results(unit).write(out, value, 0);
        } catch (Throwable trouble) {
            String why = trouble instanceof Probe.Stop || trouble instanceof VirtualMachineError
                    ? "they never end"
                    : "that threw " + trouble.getClass().getSimpleName();
            out.setLength(start);
            tagged(out, "other", kindOf(value) + " whose items cannot be listed (" + why + ")");
        } finally {
            Probe.takeBack(stepsLeft);
        }
    }

    private void write(StringBuilder out, Object value, int depth) throws ReflectiveOperationException {
        if (depth > DEEPEST || out.length() > LONGEST) {
            if (scenario != null) throw new Probe.Stop();
            tagged(out, "other", "...");
        } else if (value == null || value instanceof Boolean || value instanceof Long || value instanceof Integer
                || value instanceof Short || value instanceof Byte) {
            out.append(value);
        } else if (value instanceof Character) {
            tagged(out, "char", value);
        } else if (value instanceof CharSequence) {
            Json.quote(out, value.toString());
        } else if (value instanceof Number) {
            tagged(out, value instanceof BigInteger ? "int" : "float", value instanceof Float || value instanceof BigInteger
                    ? value : (Object) ((Number) value).doubleValue());
        } else if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Math.min(Array.getLength(value), LONGEST / 8); i++) items.add(Array.get(value, i));
            list(out, items, depth);
        } else {
            compound(out, value, depth);
        }
    }

    private void compound(StringBuilder out, Object value, int depth) throws ReflectiveOperationException {
        if (value instanceof Set<?> set) {
            sorted(out.append("{\"set\":"), bounded(set), depth).append('}');
        } else if (value instanceof Collection<?> items) {
            list(out, bounded(items), depth);
        } else if (value instanceof Map<?, ?> map) {
            List<Object> pairs = new ArrayList<>();
            for (Map.Entry<?, ?> entry : bounded(map.entrySet())) pairs.add(Arrays.asList(entry.getKey(), entry.getValue()));
            sorted(out.append("{\"map\":"), pairs, depth).append('}');
        } else if (value instanceof Map.Entry<?, ?> entry) {
            list(out.append("{\"tuple\":"), Arrays.asList(entry.getKey(), entry.getValue()), depth).append('}');
        } else if (value instanceof Record) {
            List<Object> parts = new ArrayList<>();
            for (RecordComponent part : value.getClass().getRecordComponents()) {
                var accessor = part.getAccessor();
                accessor.setAccessible(true);
                parts.add(accessor.invoke(value));
            }
            list(out.append("{\"tuple\":"), parts, depth).append('}');
        } else if (value instanceof Optional<?> optional) {
            write(out, optional.orElse(null), depth + 1);
        } else if (value instanceof Enum<?> constant) {
            tagged(out, "symbol", constant.name());
        } else if (scenario != null && value instanceof Iterable<?> items && !(value instanceof Path)) {
            // A method that promises an Iterable may give a list, or something of the student's own.
            list(out, bounded(items), depth);
        } else {
            tagged(out, "other", text(value));
        }
    }

    private <T> Iterable<T> bounded(Iterable<T> items) {
        if (scenario == null) return items;
        List<T> copy = new ArrayList<>();
        for (T item : items) {
            boolean isPromised = copy.size() < MOST_ITEMS || items instanceof Collection<?> sized && copy.size() < sized.size();
            if (!isPromised) throw new Probe.Stop();
            copy.add(item);
        }
        return copy;
    }

    /** Object's own toString holds an address, which differs between runs. */
    private String text(Object value) throws NoSuchMethodException {
        if (!trustsToString || value.getClass().getMethod("toString").getDeclaringClass() == Object.class) return kindOf(value);
        long stepsLeft = Probe.lend(STEPS_FOR_TEXT);
        try {
            String text = value.toString();
            return scenario.inOwnTerms(text.substring(0, Math.min(text.length(), LONGEST_TEXT))).replaceAll("@[0-9a-f]{5,8}\\b", "@...");
        } catch (Throwable broken) {
            trustsToString = false;
            return kindOf(value);
        } finally {
            Probe.takeBack(stepsLeft);
        }
    }

    private static String kindOf(Object value) {
        Class<?> type = value.getClass();
        if (type.isAnonymousClass() || type.isHidden()) {
            type = type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass();
        }
        String name = type.getSimpleName();
        return ("AEIO".indexOf(name.charAt(0)) < 0 ? "a " : "an ") + name;
    }

    private static void tagged(StringBuilder out, String tag, Object content) {
        Json.quote(out.append("{\"").append(tag).append("\":"), content.toString()).append('}');
    }

    private StringBuilder list(StringBuilder out, Iterable<?> items, int depth) throws ReflectiveOperationException {
        out.append('[');
        String comma = "";
        for (Object item : items) {
            write(out.append(comma), item, depth + 1);
            if (out.length() > LONGEST) break;
            comma = ",";
        }
        return out.append(']');
    }

    private StringBuilder sorted(StringBuilder out, Iterable<?> items, int depth) throws ReflectiveOperationException {
        List<String> written = new ArrayList<>();
        for (Object item : items) {
            StringBuilder one = new StringBuilder();
            write(one, item, depth + 1);
            written.add(one.toString());
        }
        Collections.sort(written);
        return out.append('[').append(String.join(",", written)).append(']');
    }
}
