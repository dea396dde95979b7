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
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One problem's classes, as bundle.rs wrote them, and the way to give them fresh static state. */
final class Unit {
    /** The name under which the one class with static state keeps its initialiser. */
    private static final String INITIALISER = "fairmark$initialise";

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
    private final Map<String, byte[]> classes = new HashMap<>();
    private final Map<String, String> files = new HashMap<>();

    private Loader loader;
    private final List<Field> staticFields = new ArrayList<>();
    private Method initialiser;
    private Object instance;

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
        loader = new Loader();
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

    private final class Loader extends ClassLoader {
        Loader() {
            // The driver's own loader is the boot loader, which has only some of the JDK.
            super(ClassLoader.getSystemClassLoader());
        }

        /** A student's data files are in the working folder, which stands for the class path. */
        @Override
        protected URL findResource(String name) {
            // Class.getResource puts the package's folders in front of a plain name.
            for (File file : List.of(new File(name), new File(new File(name).getName()))) {
                try {
                    if (file.exists()) return file.toURI().toURL();
                } catch (MalformedURLException impossible) {
                    return null;
                }
            }
            return null;
        }

        /** The student's classes come first, which spares a search that would fail. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
