package fairmark;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one submission's cases, one request at a time. The protocol is in docs/drivers.md. */
final class Driver implements Runnable {
    private final Worker worker = new Worker();
    private final Map<Object, Unit> units = new HashMap<>();
    private final Map<Object, Suite> suites = new HashMap<>();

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
        Object path = request.get("target") instanceof Map<?, ?> script ? script.get("unit") : request.get("target");
        switch ((String) request.get("op")) {
            case "load":
                if (!units.containsKey(path)) units.put(path, new Unit((String) path));
                if (request.get("target") instanceof Map<?, ?> target && target.get("suite") instanceof String manifest) {
                    suites.put(path, new Suite(units.get(path), manifest));
                }
                return Worker.RETURNED;
            case "call":
                return runCase(units.get(path), request, Terminal.forCall(request));
            case "main":
                return runCase(units.get(path), request, Terminal.forProgram(request));
            case "scenario":
                return runCase(units.get(path), request, Terminal.forScenario(request));
            case "suite":
                return TestRun.answer(suites.get(path), request, worker);
            default:
                return ",\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":\"This cannot be done in Java.\"";
        }
    }

    private StringBuilder runCase(Unit unit, Map<?, ?> request, Terminal terminal) throws ReflectiveOperationException {
        Trace trace = new Trace(unit, (List<?>) request.get("cut"));
        long steps = (Long) request.get("steps");
        Probe.begin(trace, steps, (Long) request.get("depth"));
        Chance.begin((Long) request.get("seed"), (List<?>) request.get("draws"));
        terminal.attach();
        StringBuilder out = new StringBuilder(Worker.RETURNED);
        Object[] arguments = null;
        try {
            if (request.get("op").equals("call")) {
                arguments = Arguments.of(unit.function(), request.get("args"));
                unit.initialise();
                if (request.get("before") instanceof List<?> before) makeEarlierCalls(unit, before, terminal);
                describe(out.append(",\"value\":"), unit.call(arguments));
            } else if (request.get("op").equals("main")) {
                worker.runMain(unit, ((List<?>) request.get("argv")).toArray(new String[0]));
            } else {
                Steps.takeAll(request, unit, terminal);
            }
            unit.forget();
        } catch (InvocationTargetException | Error thrown) {
            unit.forget();
            out = new StringBuilder(Probe.stopped == null ? Worker.outcome(unit, thrown) : "");
        }
        if (Probe.stopped != null) out = new StringBuilder(Probe.stopped);
        else if (arguments != null && request.get("watch") == Boolean.TRUE) Results.ofCall(out.append(",\"args\":"), arguments);
        terminal.report(out);
        trace.report(out);
        if (Chance.drewWithoutRange) out.append(",\"left_out\":\"The code drew a random number with no range, whose remainder the case could not script\"");
        out.append(",\"steps\":").append(steps - Probe.stepsRemaining());

        worker.restoreThread();
        boolean isSpent = unit.spoilsProcess || worker.hasStragglers() || terminal.mayLeaveInputBehind();
        return isSpent ? out.append(",\"spent\":true") : out;
    }

    /** Only what they leave behind matters. Their own cases report how they end. */
    private static void makeEarlierCalls(Unit unit, List<?> calls, Terminal terminal) throws ReflectiveOperationException {
        for (Object call : calls) {
            try {
                unit.call(Arguments.of(unit.function(), ((Map<?, ?>) call).get("args")));
            } catch (InvocationTargetException thrown) {
                if (Probe.stopped != null) throw thrown;
            }
            Chance.rewind();
            terminal.rewind();
        }
    }

    /** A collection's iterator may be the student's own code, and what that throws is not the driver's fault. */
    private static void describe(StringBuilder out, Object result) throws ReflectiveOperationException {
        try {
            Results.ofCall(out, result);
        } catch (RuntimeException thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}
