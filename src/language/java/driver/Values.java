package fairmark;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns the protocol's values into the types that a method declares, and results back. */
final class Values {
    private static final int DEEPEST = 30;
    private static final int LONGEST = 16 << 20;

    private Values() {}

    static Object read(Object json, Type type) throws ReflectiveOperationException {
        Class<?> raw = raw(type);
        if (raw == Optional.class) return Optional.ofNullable(read(json, argument(type, 0)));
        if (json instanceof Long number) return whole(number, raw);
        if (json instanceof List<?> items) return sequence(items, type, raw);
        if (!(json instanceof Map<?, ?> tagged)) return json;
        Map.Entry<?, ?> only = tagged.entrySet().iterator().next();
        Object content = only.getValue();
        switch ((String) only.getKey()) {
            case "char":
                return raw == String.class ? content : (Object) ((String) content).charAt(0);
            case "int":
                return new BigInteger((String) content);
            case "float":
                double number = Double.parseDouble(((String) content).replace("inf", "Infinity"));
                return raw == float.class || raw == Float.class ? (Object) (float) number : (Object) number;
            case "map":
                Map<Object, Object> map = raw.isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
                for (Object entry : (List<?>) content) {
                    List<?> pair = (List<?>) entry;
                    map.put(read(pair.get(0), argument(type, 0)), read(pair.get(1), argument(type, 1)));
                }
                return map;
            case "set":
                return sequence((List<?>) content, type, raw == Object.class ? Set.class : raw);
            default:
                return read(content, type);
        }
    }

    private static Object whole(long number, Class<?> raw) {
        if (raw == long.class || raw == Long.class) return number;
        if (raw == double.class || raw == Double.class) return (double) number;
        if (raw == BigInteger.class) return BigInteger.valueOf(number);
        return number == (int) number ? (Object) (int) number : (Object) number;
    }

    private static Object sequence(List<?> items, Type type, Class<?> raw) throws ReflectiveOperationException {
        if (raw.isArray()) {
            Type item = type instanceof GenericArrayType array ? array.getGenericComponentType() : raw.getComponentType();
            Object array = Array.newInstance(raw.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) Array.set(array, i, read(items.get(i), item));
            return array;
        }
        Collection<Object> collection =
                raw.isAssignableFrom(ArrayList.class) ? new ArrayList<>()
                : raw.isAssignableFrom(LinkedList.class) ? new LinkedList<>()
                : raw.isAssignableFrom(LinkedHashSet.class) ? new LinkedHashSet<>()
                : raw.isAssignableFrom(Stack.class) ? new Stack<>()
                : new TreeSet<>();
        for (Object item : items) collection.add(read(item, argument(type, 0)));
        return collection;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) return plain;
        if (type instanceof ParameterizedType generic) return raw(generic.getRawType());
        if (type instanceof GenericArrayType array) return raw(array.getGenericComponentType()).arrayType();
        if (type instanceof WildcardType wildcard) return raw(wildcard.getUpperBounds()[0]);
        return Object.class;
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    static void write(StringBuilder out, Object value, int depth) throws ReflectiveOperationException {
        if (depth > DEEPEST || out.length() > LONGEST) {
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

    private static void compound(StringBuilder out, Object value, int depth) throws ReflectiveOperationException {
        if (value instanceof Set<?> set) {
            sorted(out.append("{\"set\":"), set, depth).append('}');
        } else if (value instanceof Collection<?> items) {
            list(out, items, depth);
        } else if (value instanceof Map<?, ?> map) {
            List<Object> pairs = new ArrayList<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) pairs.add(Arrays.asList(entry.getKey(), entry.getValue()));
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
        } else {
            // Its own toString may hold an address, which differs between runs.
            tagged(out, "other", "a " + value.getClass().getSimpleName());
        }
    }

    private static void tagged(StringBuilder out, String tag, Object content) {
        Json.quote(out.append("{\"").append(tag).append("\":"), content.toString()).append('}');
    }

    static StringBuilder list(StringBuilder out, Collection<?> items, int depth) throws ReflectiveOperationException {
        String before = "[";
        for (Object item : items) {
            write(out.append(before), item, depth + 1);
            if (out.length() > LONGEST) break;
            before = ",";
        }
        return out.append(items.isEmpty() ? "[]" : "]");
    }

    private static StringBuilder sorted(StringBuilder out, Collection<?> items, int depth) throws ReflectiveOperationException {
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
