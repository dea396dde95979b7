package fairmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which of a suite's tests a request still wants. */
final class TestChoice {
    private final Set<Object> done;
    /** The keys of `only`, under themselves and all that holds them. Null where every test is wanted. */
    private final Map<String, List<String>> listed;

    TestChoice(Map<?, ?> request) {
        done = new HashSet<>((List<?>) request.get("skip"));
        listed = request.get("only") == null ? null : new HashMap<>();
        if (listed == null) return;
        for (Object key : (List<?>) request.get("only")) {
            for (String holder : holdersOf((String) key)) {
                if (!listed.containsKey(holder)) listed.put(holder, new ArrayList<>());
                listed.get(holder).add((String) key);
            }
        }
    }

    /** `A`, `A::b` and `A::b[1]` for the last of these. */
    static List<String> holdersOf(String key) {
        List<String> holders = new ArrayList<>();
        for (int at = 1; at < key.length(); at++) {
            if (key.charAt(at) == '[' || key.charAt(at) == '(' || key.startsWith("::", at)) holders.add(key.substring(0, at));
        }
        holders.add(key);
        return holders;
    }

    boolean takesAll() {
        return listed == null;
    }

    boolean wants(String key) {
        if (listed == null) return !done.contains(key);
        for (String inside : listed.getOrDefault(key, List.of())) {
            if (!done.contains(inside)) return true;
        }
        return false;
    }

    /** The keys that the request lists inside this one. */
    List<String> listedIn(String key) {
        return listed == null ? List.of() : listed.getOrDefault(key, List.of());
    }

    /** Whether this very test is wanted, which it then is no longer. */
    boolean take(String key) {
        return (listed == null || listedIn(key).contains(key)) && done.add(key);
    }
}
