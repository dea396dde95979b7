package fairmark;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/** Under a suite the course's jars are on the JVM's own class path too, where only the testing libraries are to be found. */
final class SuiteLoader extends CaseLoader {
    private final List<?> sharedPackages;
    /** The names of the suite's other files, in the working folder. */
    private final List<?> data;

    SuiteLoader(Map<String, byte[]> classes, URLClassLoader jars, List<?> sharedPackages, List<?> data) {
        super(classes, jars);
        this.sharedPackages = sharedPackages;
        this.data = data;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (jars == null || classes.containsKey(name) || isShared(name) || jars.findResource(name.replace('.', '/') + ".class") == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    private boolean isShared(String name) {
        for (Object start : sharedPackages) {
            if (name.startsWith((String) start)) return true;
        }
        return name.startsWith("java.");
    }

    /** The suite may keep its files in a folder such as `resources`. No file of a student's may set a framework up. */
    @Override
    protected URL findResource(String name) {
        for (Object path : data) {
            if (("/" + path).endsWith("/" + name)) return super.findResource((String) path);
        }
        boolean isSetting = name.equals("junit-platform.properties") || name.startsWith("META-INF/") || name.startsWith("mockito-extensions/");
        return isSetting ? null : super.findResource(name);
    }

    /** Frameworks look for their settings in this way. */
    @Override
    protected Enumeration<URL> findResources(String name) {
        boolean isOfSuite = false;
        for (Object path : data) isOfSuite |= ("/" + path).endsWith("/" + name);
        URL found = isOfSuite ? findResource(name) : null;
        return Collections.enumeration(found == null ? List.of() : List.of(found));
    }
}
