package fairmark.junit;

import fairmark.Referee;
import java.util.List;
import java.util.Map;

/** Runs no test. A process's first mock takes a second or more, which no test should be charged for. */
public final class Mocking implements Referee.Framework {
    public Mocking() {}

    @Override
    public void prepare(List<Class<?>> classes) {
        try {
            // By name, so that this can be checked on a machine without Mockito.
            Object mock = Class.forName("org.mockito.Mockito").getMethod("mock", Class.class).invoke(null, Runnable.class);
            ((Runnable) mock).run();
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
            // Each test that makes a mock meets the same trouble, and reports it.
        }
    }

    @Override
    public void run(List<Class<?>> classes, Map<String, String> settings, Referee referee) {}
}
