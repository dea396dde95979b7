package fairmark.junit;

import fairmark.Referee;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs samples under each runner, so that what they load and link can be listed for a class-data archive. */
public final class Rehearsal implements Referee {
    private Rehearsal() {}

    /** Each argument names a runner or a sample. */
    public static void main(String[] args) throws Exception {
        fairmark.Rehearsal.main(new String[] {"student"});
        List<Class<?>> samples = new ArrayList<>();
        List<Framework> frameworks = new ArrayList<>();
        for (String name : args) {
            Class<?> type = Class.forName(name);
            if (Framework.class.isAssignableFrom(type)) frameworks.add((Framework) type.getConstructor().newInstance());
            else samples.add(type);
        }
        for (Framework framework : frameworks) {
            framework.prepare(samples);
            framework.run(samples, Map.of(), new Rehearsal());
        }
        System.exit(0);
    }

    @Override public String keyOf(String className) { return className; }
    @Override public boolean isOverloaded(String key) { return false; }
    @Override public boolean wants(String key) { return !key.endsWith("unwanted"); }
    @Override public void enter(Class<?> type) {}
    @Override public void start(Heading test) {}
    @Override public void finish(Throwable thrown, boolean isSkipped) {}
    @Override public void finishAll(Heading holder, List<Heading> known, Throwable thrown, boolean isSkipped) {}
    @Override public boolean recover() { return false; }
}
