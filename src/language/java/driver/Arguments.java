package fairmark;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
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

/** Turns the protocol's values into the types that a method declares. */
final class Arguments {
    private Arguments() {}

    static Object[] of(Method method, Object values) throws ReflectiveOperationException {
        Type[] types = method.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = read(((List<?>) values).get(i), types[i]);
        return arguments;
    }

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
}
