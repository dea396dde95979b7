package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One problem's classes, as bundle.rs wrote them, and the way to give them fresh static state. */
final class Unit {
    /** The name under which the one class with static state keeps its initialiser. */
    private static final String INITIALISER = "fairmark$initialise";
    /** As in scenario/generated.rs. */
    private static final String TAKE_STEPS = "fairmark$steps";

    final String[] keys;
    /** Each function's entry in `reentered`; empty for one that is not reported. */
    final String[] descriptions;
    final boolean untraced;
    /** It can change the whole JVM, so each case needs a new one. */
    final boolean spoilsProcess;
    private final boolean needsNewLoader;
    private final String resettable;
    private final Entry function;
    private final Entry main;
    private final URLClassLoader jars;
    private final Map<String, byte[]> classes = new HashMap<>();
    private final Map<String, String> files = new HashMap<>();

    private CaseLoader loader;
    private final List<Field> staticFields = new ArrayList<>();
    private Method initialiser;
    private Object instance;
    /** The class that holds the running scenario and its helpers. */
    private String scenarioClass;

    private static final class Entry {
        String owner;
        String name;
        String descriptor;
        Method method;
    }

    Unit(String path) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
            untraced = in.readBoolean();
            spoilsProcess = in.readBoolean();
            needsNewLoader = in.readBoolean();
            resettable = text(in);
            function = entry(in);
            main = entry(in);
            URL[] paths = new URL[in.readInt()];
            for (int i = 0; i < paths.length; i++) paths[i] = new File(text(in)).toURI().toURL();
            jars = paths.length == 0 ? null : new URLClassLoader(paths, null);
            keys = new String[in.readInt()];
            descriptions = new String[keys.length];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = text(in);
                descriptions[i] = text(in);
            }
            for (int left = in.readInt(); left > 0; left--) {
                String name = text(in);
                files.put(name, text(in));
                classes.put(name, in.readNBytes(in.readInt()));
            }
        }
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }

    private static Entry entry(DataInputStream in) throws IOException {
        Entry entry = new Entry();
        entry.owner = text(in);
        entry.name = text(in);
        entry.descriptor = text(in);
        return entry;
    }

    /** The student's file that a class came from; null or empty for any other class. */
    String fileOf(String className) {
        return files.get(className);
    }

    /** A scenario's `throws` must find the student's class in any package. */
    String nameOf(Class<?> type) {
        String name = type.getName();
        boolean isMovable = scenarioClass != null && type.getClassLoader() instanceof CaseLoader;
        return isMovable ? inOwnTerms(name.substring(name.lastIndexOf('.') + 1)) : name;
    }

    /** The JVM's words, without the names that fairmark made up. */
    String inOwnTerms(String text) {
        if (text.contains("fairmark.")) text = text.replaceAll(" \\(.*fairmark\\.(Case|Suite)Loader.*\\)$", "");
        if (scenarioClass == null || !text.contains("Fairmark_")) return text;
        return text.replaceAll("(\\w+\\.)*(Fairmark_\\w+[.$]\\d*)+", "");
    }

    Method function() throws ReflectiveOperationException {
        return find(function);
    }

    /** Gives the static fields their first values, once for each case. */
    void initialise() throws ReflectiveOperationException {
        if (loader == null) load();
        if (initialiser != null) initialiser.invoke(null);
    }

    Object call(Object[] arguments) throws ReflectiveOperationException {
        Method method = function();
        return method.invoke(receiverFor(method), arguments);
    }

    void runMain(String[] arguments) throws ReflectiveOperationException {
        Method method = find(main);
        initialise();
        method.invoke(receiverFor(method), method.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    /** A scenario's own classes come with its request, since another case could read a file. */
    void runScript(Map<?, ?> target) throws ReflectiveOperationException {
        Map<String, byte[]> all = new HashMap<>(classes);
        for (Map.Entry<?, ?> own : ((Map<?, ?>) target.get("classes")).entrySet()) {
            all.put((String) own.getKey(), Base64.getDecoder().decode((String) own.getValue()));
        }
        String entry = (String) target.get("entry");
        scenarioClass = entry.substring(0, entry.lastIndexOf('$'));
        CaseLoader fresh = new CaseLoader(all, jars);
        // An assert in a scenario would otherwise never fail.
        fresh.setClassAssertionStatus(scenarioClass, true);
        Method steps = fresh.loadClass(entry).getDeclaredMethod(TAKE_STEPS);
        steps.setAccessible(true);
        steps.invoke(null);
    }

    ClassLoader loaderForSuite(List<?> sharedPackages, List<?> data) {
        return new SuiteLoader(classes, jars, sharedPackages, data);
    }

    /** The full name of the student's class that has this one in some package, or null. */
    String ownClassCalled(String simpleName) {
        String found = null;
        for (String name : files.keySet()) {
            boolean fits = !files.get(name).isEmpty() && ("." + name).endsWith("." + simpleName);
            if (fits && (found == null || name.compareTo(found) < 0)) found = name;
        }
        return found;
    }

    /** One object serves a whole case, since a compact source file's fields are its global variables. */
    private Object receiverFor(Method method) throws ReflectiveOperationException {
        if (instance == null && !Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        return instance;
    }

    /** Forgets all static state, which also frees whatever it held. */
    void forget() throws IllegalAccessException {
        instance = null;
        if (needsNewLoader) {
            loader = null;
            function.method = null;
            main.method = null;
        }
        for (Field field : staticFields) {
            Class<?> type = field.getType();
            field.set(null, type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null);
        }
    }

    private Method find(Entry entry) throws ReflectiveOperationException {
        if (loader == null) load();
        if (entry.method != null) return entry.method;
        for (Method method : loader.loadClass(entry.owner).getDeclaredMethods()) {
            if (method.getName().equals(entry.name) && descriptor(method).equals(entry.descriptor)) {
                method.setAccessible(true);
                return entry.method = method;
            }
        }
        throw new NoSuchMethodException(entry.owner + "." + entry.name);
    }

    private void load() throws ClassNotFoundException {
        loader = new CaseLoader(classes, jars);
        if (resettable.isEmpty()) return;
        Class<?> owner = loader.loadClass(resettable);
        for (Field field : owner.getDeclaredFields()) {
            // Only compile-time constants are still final.
            if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
                field.setAccessible(true);
                staticFields.add(field);
            }
        }
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(INITIALISER)) (initialiser = method).setAccessible(true);
        }
    }

    private static String descriptor(Method method) {
        StringBuilder out = new StringBuilder("(");
        for (Class<?> type : method.getParameterTypes()) out.append(type.descriptorString());
        return out.append(')').append(method.getReturnType().descriptorString()).toString();
    }
}
