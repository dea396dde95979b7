package fairmark;

/** What a compiled suite calls. junit/set_aside.rs and junit/build.rs put the calls there. */
public final class SuiteCalls {
    /** The run that is going on. */
    static volatile TestRun run;

    private SuiteCalls() {}

    /** Stands for code that did not compile. The test is blocked even if it catches this. */
    public static Error setAside(int reason) {
        Error error = new Error("this code did not compile");
        if (run != null) run.block(reason, error);
        return error;
    }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        return forName(name, true, run == null ? null : run.loader);
    }

    /** Finds a class in whatever package the student put it. */
    public static Class<?> forName(String name, boolean initialise, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(name, initialise, loader);
        } catch (ClassNotFoundException absent) {
            if (run == null) throw absent;
            String simple = name.substring(name.lastIndexOf('.') + 1);
            if (run.suite.table("broken_classes").get(simple) instanceof Long reason) throw setAside(reason.intValue());
            String elsewhere = run.suite.unit.ownClassCalled(simple);
            if (elsewhere == null) throw absent;
            return Class.forName(elsewhere, initialise, loader);
        }
    }

    public static Class<?> forName(Module module, String name) {
        return Class.forName(module, name);
    }
}
