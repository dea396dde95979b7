package fairmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** The classes of the JDK and the course's jars, listed once. javac would list them for every compilation. */
final class Library extends ForwardingJavaFileManager<JavaFileManager> {
    /** The JDK's anonymous and local classes, to which no source or signature can refer. */
    private static final Pattern UNNAMEABLE = Pattern.compile("\\$\\d");

    private final Map<List<?>, List<JavaFileObject>> packages = new HashMap<>();
    private final Map<JavaFileObject, String> names = new IdentityHashMap<>();

    Library(JavaFileManager platform) {
        super(platform);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        List<?> key = List.of(location, name, Set.copyOf(kinds), recurse);
        List<JavaFileObject> files = packages.get(key);
        if (files != null) return files;
        files = new ArrayList<>();
        for (JavaFileObject file : super.list(location, name, kinds, recurse)) {
            String binaryName = super.inferBinaryName(location, file);
            // Every compilation pays for each class that is listed.
            if (location != StandardLocation.CLASS_PATH && UNNAMEABLE.matcher(binaryName).find()) continue;
            files.add(file);
            names.put(file, binaryName);
        }
        packages.put(key, files);
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        String name = names.get(file);
        return name != null ? name : super.inferBinaryName(location, file);
    }
}
