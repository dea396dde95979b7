package fairmark;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;

/** Defines a problem's classes anew, and so with fresh static state. */
class CaseLoader extends ClassLoader {
    final Map<String, byte[]> classes;
    /** Only for reading the course's jars, and null if there are none. */
    final URLClassLoader jars;

    CaseLoader(Map<String, byte[]> classes, URLClassLoader jars) {
        // The driver's own loader is the boot loader, which has only some of the JDK.
        super(ClassLoader.getSystemClassLoader());
        this.classes = classes;
        this.jars = jars;
    }

    /** A student's data files are in the working folder, which stands for the class path. */
    @Override
    protected URL findResource(String name) {
        URL inJar = jars == null ? null : jars.findResource(name);
        if (inJar != null) return inJar;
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

    /** A class of a jar that no code names, and that only reflection asks for. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = jars == null ? null : jars.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) throw new ClassNotFoundException(name);
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }
}
