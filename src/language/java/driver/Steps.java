package fairmark;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;

/** What a compiled scenario calls at the end of each step. scenario/generated.rs declares the same methods. */
public final class Steps {
    private static final Object VOID = new Object();

    private static Map<?, ?> request;
    private static Unit unit;
    private static Terminal terminal;
    private static int taken;
    private static Object value;

    private Steps() {}

    /** Throws whatever ends the case, other than an exception, which is a step's result. */
    static void takeAll(Map<?, ?> scenario, Unit code, Terminal attached) throws ReflectiveOperationException {
        request = scenario;
        unit = code;
        terminal = attached;
        taken = 0;
        prepareStep();
        try {
            unit.runScript((Map<?, ?>) request.get("target"));
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            // A declaration threw, and later steps need its names.
            threw(thrown);
        } finally {
            value = VOID;
            // A step that never ended has no report for its printing to go in.
            terminal.screen.clear();
        }
    }

    public static void keep(Object result) {
        value = result;
    }

    public static void keep(boolean result) { value = result; }
    public static void keep(char result) { value = result; }
    public static void keep(int result) { value = result; }
    public static void keep(long result) { value = result; }
    public static void keep(float result) { value = result; }
    public static void keep(double result) { value = result; }

    /** bytecode/results.rs has the result of a call kept before this, if it has one. */
    public static void called() {
        done();
    }

    public static void done() {
        // The student's code may have caught the error that stopped it.
        if (Probe.stopped != null) throw new Probe.Stop();
        StringBuilder out = terminal.screen.report(new StringBuilder(Worker.RETURNED), "stdout");
        if (value == VOID) {
            out.append(",\"void\":true");
        } else {
            Results.ofStep(out.append(",\"value\":"), value, unit);
            terminal.screen.clear();
        }
        report(out);
    }

    public static void threw(Throwable thrown) {
        // There may be no memory to describe it until the case's variables are gone.
        if (thrown instanceof OutOfMemoryError full) throw full;
        if (Probe.stopped != null) throw new Probe.Stop();
        String outcome = Worker.outcome(unit, thrown);
        if (!outcome.startsWith(Worker.THREW)) throw Probe.stop(outcome);
        report(terminal.screen.report(new StringBuilder(outcome), "stdout"));
    }

    private static void report(StringBuilder fields) {
        Channel.reply(request.get("id"), ",\"step\":{" + fields.substring(1) + "}");
        taken++;
        prepareStep();
    }

    private static void prepareStep() {
        List<?> steps = (List<?>) request.get("script_steps");
        value = VOID;
        terminal.type(taken < steps.size() ? (String) ((Map<?, ?>) steps.get(taken)).get("stdin") : null);
    }
}
