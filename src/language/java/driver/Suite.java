package fairmark;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A compiled suite, as junit/manifest.rs describes it. */
final class Suite {
    private static final int MOST_LINES_SHOWN = 8;

    final Unit unit;
    final List<Referee.Framework> frameworks = new ArrayList<>();
    private final Map<?, ?> manifest;

    Suite(Unit unit, String path) throws IOException, ReflectiveOperationException {
        this.unit = unit;
        try (InputStream file = new FileInputStream(path)) {
            manifest = Json.parse(file.readAllBytes());
        }
        // Classes that are made ready here are thrown away, and none of their code gets past its first step.
        Probe.begin(new Trace(unit, List.of()), 0, 0);
        ClassLoader loader = freshLoader();
        Thread.currentThread().setContextClassLoader(loader);
        List<Class<?>> classes = testClasses(loader);
        for (Object name : list("runners")) {
            Class<?> runner = ClassLoader.getSystemClassLoader().loadClass((String) name);
            Referee.Framework framework = (Referee.Framework) runner.getConstructor().newInstance();
            framework.prepare(classes);
            frameworks.add(framework);
        }
    }

    List<?> list(String field) {
        return (List<?>) manifest.get(field);
    }

    Map<?, ?> table(String field) {
        return (Map<?, ?>) manifest.get(field);
    }

    ClassLoader freshLoader() {
        ClassLoader loader = unit.loaderForSuite(list("shared_packages"), list("data"));
        // As Maven, Gradle and IntelliJ run tests.
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    List<Class<?>> testClasses(ClassLoader loader) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (Object name : list("classes")) classes.add(loader.loadClass((String) name));
        return classes;
    }

    Map<String, String> settings() throws IOException {
        Map<String, String> settings = new HashMap<>();
        Properties written = new Properties();
        written.load(new StringReader((String) manifest.get("settings")));
        for (String name : written.stringPropertyNames()) settings.put(name, written.getProperty(name));
        return settings;
    }

    String keyOf(String className) {
        int end = className.indexOf('$') < 0 ? className.length() : className.indexOf('$');
        String outer = className.substring(0, end);
        String key = table("owners").get(outer) instanceof Map<?, ?> owner
                ? (String) owner.get("key")
                : outer.substring(outer.lastIndexOf('.') + 1);
        return key + className.substring(end).replace("$", "::");
    }

    /** The statement that a frame was at, on one line. Null for code that is not the suite's. */
    String statementAt(StackTraceElement frame) {
        String name = frame.getClassName();
        Object owner = table("owners").get(name.indexOf('$') < 0 ? name : name.substring(0, name.indexOf('$')));
        if (owner == null) return null;
        int file = ((Long) ((Map<?, ?>) owner).get("file")).intValue();
        String[] lines = ((String) list("texts").get(file)).split("\n");
        int at = frame.getLineNumber() - 1;
        if (at < 0 || at >= lines.length) return null;
        int first = at;
        int last = at;
        // A lambda is often one of many in a statement.
        boolean isLambda = frame.getMethodName().startsWith("lambda$") && lines[at].contains("->");
        while (!isLambda && first > 0 && at - first < MOST_LINES_SHOWN && runsOn(lines[first - 1])) first--;
        boolean isWhole = isLambda && lines[at].stripTrailing().endsWith("),");
        while (!isWhole && last + 1 < lines.length && last - at < MOST_LINES_SHOWN && runsOn(lines[last])) last++;
        StringBuilder statement = new StringBuilder();
        for (int line = first; line <= last; line++) {
            String code = lines[line].strip();
            statement.append(line == first || code.startsWith(".") ? "" : " ").append(code);
        }
        return statement.toString();
    }

    /** Whether a statement goes on after this line. */
    private static boolean runsOn(String line) {
        String code = line.strip();
        return !code.isEmpty() && ";{}/".indexOf(code.charAt(code.length() - 1)) < 0 && !code.startsWith("@") && !code.contains("//");
    }
}
