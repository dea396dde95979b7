package fairmark;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;

/** What a framework's runner asks of the driver and tells it. The runners are in junit/runners, and are compiled apart. */
public interface Referee {
    /** A test, or something that holds tests. `method` is null where there is none. */
    record Heading(String key, String name, Method method) {}

    interface Framework {
        /** Does whatever is slow the first time, and runs no test. */
        void prepare(List<Class<?>> classes);

        /** Runs the tests that are its own among the classes. `settings` are the course's. */
        void run(List<Class<?>> classes, Map<String, String> settings, Referee referee);
    }

    /** How the keys of a class's tests open. */
    String keyOf(String className);

    boolean isOverloaded(String key);

    /** Whether this test, or any inside it, is still to be run. */
    boolean wants(String key);

    /** Says that tests of this class come next. */
    void enter(Class<?> type);

    /** One that is not wanted is stopped at its first step. */
    void start(Heading test);

    /** `thrown` is null if it passed or was disabled. */
    void finish(Throwable thrown, boolean isSkipped);

    /** Gives the same ending to all inside `holder` that have not run. `known` are those that the framework has found. */
    void finishAll(Heading holder, List<Heading> known, Throwable thrown, boolean isSkipped);

    /** Whether a limit was passed or an exit asked for since the last test. It is then forgotten. */
    boolean recover();
}
