package fairmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A warm compiler for a whole class. Source comes in requests and classes go back in replies, so it
 * reads and writes no student's file. With annotation processing off, it runs no student's code.
 */
final class Compiler implements Runnable {
    private static final long STACK_BYTES = 64L << 20;
    private static final String COMPILED = ",\"compiled\":";
    private static final List<String> BASE_MODULE_ALONE = List.of("--limit-modules", "java.base");
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager platform = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);
    private List<?> classPath;
    /** One for each list of options, since these can change what a package holds. */
    private final Map<List<String>, Library> libraries = new HashMap<>();

    Compiler() {
        useJars(List.of());
    }

    public static void main(String[] args) {
        new Thread(null, new Compiler(), "compiler", STACK_BYTES).start();
    }

    @Override
    public void run() {
        Channel channel = new Channel();
        Channel.reply("ready", "");
        while (true) {
            Map<?, ?> request = channel.next();
            useJars((List<?>) request.get("jars"));
            Channel.reply(request.get("id"), compile((List<?>) request.get("sources"), (List<?>) request.get("flags")));
        }
    }

    private void useJars(List<?> paths) {
        if (paths.equals(classPath)) return;
        List<File> jars = new ArrayList<>();
        for (Object path : paths) jars.add(new File((String) path));
        try {
            platform.setLocation(StandardLocation.CLASS_PATH, jars);
            // A jar may hold its sources too, which javac would otherwise compile.
            if (!jars.isEmpty()) platform.setLocation(StandardLocation.SOURCE_PATH, List.of());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        classPath = paths;
        libraries.clear();
    }

    /** Reading all the JDK's modules is a third of the work. Errors come only from a try that sees them all. */
    StringBuilder compile(List<?> sources, List<?> flags) {
        List<Source> units = new ArrayList<>();
        for (Object source : sources) units.add(new Source(units.size(), (Map<?, ?>) source));
        List<String> options = new ArrayList<>(BASE_MODULE_ALONE);
        for (Object flag : flags) options.add((String) flag);
        StringBuilder reply = attempt(units, options);
        if (reply.indexOf(COMPILED + true) == 0) return reply;
        return attempt(units, options.subList(BASE_MODULE_ALONE.size(), options.size()));
    }

    private StringBuilder attempt(List<Source> units, List<String> options) {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        Outputs outputs = new Outputs(libraries.computeIfAbsent(List.copyOf(options), own -> new Library(platform)));
        boolean isCompiled;
        try {
            isCompiled = javac.getTask(Writer.nullWriter(), outputs, diagnostics, options, null, units).call();
        } catch (IllegalArgumentException | IllegalStateException badFlag) {
            // The second is for flags that clash, as Java 8 does with a limit on modules, or wraps a crash.
            if (badFlag instanceof IllegalStateException && badFlag.getCause() != null) throw badFlag;
            return Json.quote(new StringBuilder(",\"bad_flag\":"), String.valueOf(badFlag.getMessage()));
        }
        StringBuilder out = new StringBuilder(COMPILED).append(isCompiled);
        out.append(",\"classes\":[").append(String.join(",", outputs.classes)).append("],\"errors\":[");
        String comma = "";
        for (Diagnostic<? extends JavaFileObject> error : diagnostics.getDiagnostics()) {
            if (error.getKind() != Diagnostic.Kind.ERROR) continue;
            out.append(comma).append("{\"source\":").append(error.getSource() instanceof Source in ? in.index : 0);
            out.append(",\"line\":").append(Math.max(1, error.getLineNumber()));
            out.append(",\"offset\":").append(Math.max(0, error.getPosition())).append(",\"message\":");
            Json.quote(out, error.getMessage(Locale.ROOT)).append('}');
            comma = ",";
        }
        return out.append(']');
    }

    private static final class Source extends SimpleJavaFileObject {
        final int index;
        private final String text;

        Source(int index, Map<?, ?> source) {
            super(URI.create("source:/" + index + "/" + source.get("name") + ".java"), Kind.SOURCE);
            this.index = index;
            this.text = (String) source.get("text");
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** A public class may be in a file of any name. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return !simpleName.contains("-");
        }
    }

    private static final class Outputs extends ForwardingJavaFileManager<JavaFileManager> {
        final List<String> classes = new ArrayList<>();

        Outputs(JavaFileManager platform) {
            super(platform);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject from) {
            return new SimpleJavaFileObject(URI.create("class:/" + classes.size()), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            String bytes = Base64.getEncoder().encodeToString(toByteArray());
                            classes.add("{\"source\":" + ((Source) from).index + ",\"base64\":\"" + bytes + "\"}");
                        }
                    };
                }
            };
        }
    }
}
