package fairmark;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one submission's cases, one request at a time. The protocol is in docs/drivers.md. */
final class Driver implements Runnable {
    private static final String RETURNED = ",\"outcome\":\"returned\"";

    private final Worker worker = new Worker();
    private final Map<Object, Unit> units = new HashMap<>();

    public static void main(String[] args) {
        Driver driver = new Driver();
        driver.worker.start(driver);
    }

    @Override
    public void run() {
        Channel channel = new Channel();
        Channel.reply("ready", "");
        while (true) {
            Map<?, ?> request = channel.next();
            CharSequence fields;
            try {
                fields = answer(request);
            } catch (IOException | ReflectiveOperationException | RuntimeException own) {
                fields = Json.quote(new StringBuilder(",\"outcome\":\"fault\",\"message\":"), "the Java driver failed: " + own);
            }
            Channel.reply(request.get("id"), fields);
        }
    }

    private CharSequence answer(Map<?, ?> request) throws IOException, ReflectiveOperationException {
        Object target = request.get("target");
        switch ((String) request.get("op")) {
            case "load":
                units.put(target, new Unit((String) target));
                return RETURNED;
            case "call":
                return runCase(units.get(target), request, null);
            case "main":
                return runCase(units.get(target), request, new Terminal((String) request.get("stdin"), (Long) request.get("output_bytes")));
            default:
                return ",\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":\"This cannot be done in Java.\"";
        }
    }

    /** With no terminal it calls the function, and with one it runs main. */
    private StringBuilder runCase(Unit unit, Map<?, ?> request, Terminal terminal) throws ReflectiveOperationException {
        Trace trace = new Trace(unit, (List<?>) request.get("cut"));
        long steps = (Long) request.get("steps");
        Probe.begin(trace, steps, (Long) request.get("depth"), (Long) request.get("seed"));
        StringBuilder out = new StringBuilder(RETURNED);
        Object[] arguments = null;
        OutputStart printed = request.get("keep_bytes") instanceof Long room ? new OutputStart(room) : null;
        try {
            if (terminal == null) {
                Terminal.detach();
                if (printed != null) printed.attach();
                arguments = arguments(unit, (List<?>) request.get("args"));
                unit.initialise();
                if (request.get("before") instanceof List<?> before) makeEarlierCalls(unit, before, (Long) request.get("seed"));
                describe(out.append(",\"value\":"), unit.call(arguments));
            } else {
                terminal.attach();
                worker.runMain(unit, ((List<?>) request.get("argv")).toArray(new String[0]));
            }
            unit.forget();
        } catch (InvocationTargetException | Error thrown) {
            unit.forget();
            out = new StringBuilder(Probe.stopped == null ? outcome(unit, thrown) : "");
        }
        if (Probe.stopped != null) out = new StringBuilder(Probe.stopped);
        else if (arguments != null && request.get("watch") == Boolean.TRUE) Values.list(out.append(",\"args\":"), Arrays.asList(arguments), 0);
        if (terminal != null) terminal.report(out);
        else if (printed != null) printed.report(out);
        trace.report(out);
        out.append(",\"steps\":").append(steps - Probe.stepsRemaining());

        worker.restoreThread();
        boolean isSpent = unit.spoilsProcess || worker.hasStragglers() || terminal != null && terminal.mayLeaveInputBehind();
        return isSpent ? out.append(",\"spent\":true") : out;
    }

    /** Only what they leave behind matters. Their own cases report how they end. */
    private static void makeEarlierCalls(Unit unit, List<?> calls, long seed) throws ReflectiveOperationException {
        for (Object call : calls) {
            try {
                unit.call(arguments(unit, (List<?>) ((Map<?, ?>) call).get("args")));
            } catch (InvocationTargetException thrown) {
                if (Probe.stopped != null) throw thrown;
            }
            Probe.useSeed(seed);
        }
    }

    /** An exception's message may be the student's own code. */
    private static String outcome(Unit unit, Throwable thrown) {
        try {
            return Worker.outcome(unit, thrown);
        } catch (RuntimeException | Error unreadable) {
            return ",\"outcome\":\"threw\",\"types\":[]";
        }
    }

    /** So may a collection's iterator, and what that throws is not the driver's fault. */
    private static void describe(StringBuilder out, Object result) throws ReflectiveOperationException {
        try {
            Values.write(out, result, 0);
        } catch (RuntimeException thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    private static Object[] arguments(Unit unit, List<?> values) throws ReflectiveOperationException {
        Type[] types = unit.function().getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = Values.read(values.get(i), types[i]);
        return arguments;
    }
}
